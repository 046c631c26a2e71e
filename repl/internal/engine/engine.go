// Package engine runs checked, plain Go on yaegi.
package engine

import (
	"errors"
	"go/ast"
	"go/importer"
	"go/token"
	"go/types"
	"reflect"

	"github.com/ravel-go/ravel/internal/site"
)

// Unit is one checked package: a cell, a whole program or a local package. It may
// use the objects of any unit that was loaded before it.
type Unit struct {
	Pkg   *types.Package
	Files []*ast.File
	Info  *types.Info // from NewInfo
	// Inherit maps a new global to an old one of the same layout, whose storage it takes over.
	Inherit map[*types.Var]*types.Var
}

// NewInfo returns an Info that records all that Load needs.
func NewInfo() *types.Info {
	return &types.Info{
		Types:        map[ast.Expr]types.TypeAndValue{},
		Defs:         map[*ast.Ident]types.Object{},
		Uses:         map[*ast.Ident]types.Object{},
		Implicits:    map[ast.Node]types.Object{},
		Instances:    map[*ast.Ident]types.Instance{},
		Scopes:       map[ast.Node]*types.Scope{},
		Selections:   map[*ast.SelectorExpr]*types.Selection{},
		FileVersions: map[*ast.File]string{},
	}
}

// Refusal is Load's error for a construct that the engine cannot run.
type Refusal struct {
	Pos     token.Pos
	Message string
}

func (r *Refusal) Error() string { return r.Message }

// Cause is why code stopped early.
type Cause int

// The causes of a Failure.
const (
	Panicked    Cause = iota // a panic that nothing recovered
	Exited                   // os.Exit or log.Fatal
	Interrupted              // Interrupt
	TooDeep                  // runaway recursion
	Fatal                    // what Go treats as a fatal error, such as unlocking an unlocked mutex
)

// Frame is one of the user's calls.
type Frame struct {
	Pos      token.Pos
	Function string // such as f, f.func1, T.Method or (*T).Method
}

// Failure says why and where code stopped early.
type Failure struct {
	Cause     Cause
	Message   string  // such as "panic: boom" or "exit status 3"
	Value     any     // what was passed to panic
	Code      int     // the exit status
	Frames    []Frame // the innermost first
	Omitted   int     // how many frames past the innermost 50 are left out
	Goroutine bool    // whether it happened on another goroutine than Run's
}

func (f *Failure) Error() string { return f.Message }

// Package is compiled code that units can import.
type Package struct {
	Path string
	// Either Export holds gcexportdata, or Source holds a Go file whose functions have no bodies.
	Export []byte
	Source string
	// Symbols holds each function, the address of each variable, and a nil pointer to each type.
	Symbols map[string]any
}

// Engine holds the code and the variables of one session.
type Engine struct {
	// OnFailure hears of a goroutine or timer that fails after the Run that started it. It is called on that goroutine.
	OnFailure func(*Failure)
	// Locate turns a call into what package site reports. By default it asks the file set.
	Locate func(Frame) site.Frame

	importer types.Importer
}

// New returns an engine for units whose positions are in fset.
func New(fset *token.FileSet) *Engine {
	return &Engine{importer: importer.ForCompiler(fset, "gc", nil)}
}

// Register makes a compiled package available to every engine, also without an import line.
func Register(Package) {}

// Add makes a compiled package importable in this engine alone.
func (e *Engine) Add(Package) {}

// Import returns a compiled package, or a loaded unit whose path is not main. It makes Engine a types.Importer.
func (e *Engine) Import(path string) (*types.Package, error) { return e.importer.Import(path) }

// Packages maps the name of each package that needs no import line to its path. Callers must not change it.
func Packages() map[string]string { return map[string]string{"fmt": "fmt"} }

// Paths lists every compiled package, sorted.
func Paths() []string { return []string{"fmt"} }

// Load prepares a unit and runs none of it. A construct that cannot run gives a *Refusal.
func (e *Engine) Load(Unit) error { return errors.New("engine: Load has not landed") }

// Init returns the function that runs a loaded unit's variable initializers and init functions, once.
func (e *Engine) Init(*types.Package) func() { return nil }

// Func returns a loaded function that is not generic. Call it inside Run.
func (e *Engine) Func(*types.Func) reflect.Value { return reflect.Value{} }

// Var returns a loaded global, addressable and of its real type.
func (e *Engine) Var(*types.Var) reflect.Value { return reflect.Value{} }

// Release zeroes a global that no code uses any more, unless another has inherited its storage.
func (e *Engine) Release(*types.Var) {}

// Run calls fn on a goroutine of its own and waits until it returns, or until it or a goroutine that it started fails.
// Whatever may call the user's code, printing a value included, belongs inside Run. Runs may nest.
func (e *Engine) Run(fn func()) *Failure { fn(); return nil }

// Interrupt stops the Run in progress and the goroutines that it started. Any goroutine may call it.
func (e *Engine) Interrupt() {}
