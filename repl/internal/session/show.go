package session

import (
	"go/ast"
	"go/types"
	"reflect"
	"slices"

	"github.com/ravel-go/ravel/internal/bundle"
	"github.com/ravel-go/ravel/repl/internal/export"
	"github.com/ravel-go/ravel/repl/internal/front"
)

// value is what an expression or a magic gave.
type value struct {
	parts     []any      // several, of a call with several results
	variable  *types.Var // holds the first part with its static type, or is nil
	statement *front.Piece
}

var errorType = types.Universe.Lookup("error").Type()

// show is the hook that gets the value of a top-level expression.
func (s *Session) show(parts ...any) {
	s.state.Lock()
	e := s.execution
	if e == nil || e.reached >= len(e.step.Statements) {
		s.state.Unlock()
		return // an interrupted cell has come back from compiled code
	}
	piece, last := e.step.Statements[e.reached], e.reached == len(e.step.Statements)-1
	s.state.Unlock()

	if parts[0] == nil && types.Identical(piece.Info.TypeOf(piece.Node.(*ast.ExprStmt).X), errorType) {
		return
	}
	v := value{parts: slices.Clone(parts), statement: piece}
	if last && e.step.Result != nil {
		if v.variable = e.step.Result; parts[0] != nil {
			s.engine.Var(v.variable).Set(reflect.ValueOf(parts[0]))
		}
	}
	s.present(v, e.manner)
}

// present shows and keeps a value. It may call the user's code.
func (s *Session) present(v value, m manner) {
	if m.hold != nil && v.variable != nil {
		*m.hold = v
		return
	}
	if v.variable != nil {
		s.keep(m.count, v.variable)
	}
	if !m.silent {
		s.options.Frontend.Result(s.Count(), bundle.Values(v.parts, s.options.Rich))
		s.record(func(j *export.Journal) { j.Shown(v.statement) })
	}
}
