package session

import (
	"fmt"
	"go/ast"
	"go/types"
	"reflect"
	"strings"

	"github.com/ravel-go/ravel/internal/bundle"
)

// value is what an expression or a magic gave.
type value struct {
	parts    []any      // several, of a call with several results
	variable *types.Var // holds the first part with its static type, or is nil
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

	t := piece.Info.TypeOf(piece.Node.(*ast.ExprStmt).X)
	if tuple, ok := t.(*types.Tuple); ok {
		t = tuple.At(tuple.Len() - 1).Type()
	}
	if n := len(parts) - 1; parts[n] == nil && types.Identical(t, errorType) {
		parts = parts[:n]
	}
	if len(parts) == 0 {
		return
	}
	v := value{parts: append([]any(nil), parts...)}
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
		s.keep(m.count, v)
	}
	if !m.silent {
		s.options.Frontend.Result(s.Count(), s.bundle(v.parts))
	}
}

// bundle returns the forms in which a value is shown. It may call the user's code.
func (s *Session) bundle(parts []any) Bundle {
	if len(parts) == 1 {
		if data := bundle.Of(parts[0], s.options.Rich); data != nil {
			return data
		}
		return Bundle{"text/plain": fmt.Sprintf("%+v", parts[0])}
	}
	texts, separator := make([]string, len(parts)), ", "
	for i := range parts {
		if texts[i], _ = s.bundle(parts[i : i+1])["text/plain"].(string); strings.Contains(texts[i], "\n") {
			separator = "\n"
		}
	}
	return Bundle{"text/plain": strings.Join(texts, separator)}
}
