package engine

import (
	"fmt"
	"io"
	"reflect"
	"strings"
	"unsafe"

	"github.com/traefik/yaegi/interp"

	"github.com/ravel-go/ravel/repl/internal/engine/vm"
)

// instance is what yaegi makes for a frame: the addresses of its variables, and the body that uses them.
type instance struct {
	variables []unsafe.Pointer
	body      func()
}

// compile hands a function to yaegi. Each gets an interpreter of its own, so that
// the cost does not grow with the session, and the memory goes when the function does.
//
// yaegi allocates every variable of a function on every call. So the body is a closure
// over its variables, which are made once for a frame that many calls then reuse.
func compile(code *vm.Code) (binder vm.Binder, err error) {
	in := interp.New(interp.Options{Stderr: io.Discard, Args: []string{}})
	var made reflect.Value
	if err = in.Use(exports(code)); err == nil {
		_, err = in.Eval(source(code))
	}
	if err == nil {
		made, err = in.Eval("body.New")
	}
	if err != nil {
		return nil, fmt.Errorf("internal error: yaegi cannot compile %s: %w", code.Name, err)
	}
	instantiate := made.Interface().(func(unsafe.Pointer, unsafe.Pointer))
	return func(f *vm.Frame) ([]unsafe.Pointer, *int, func()) {
		var i instance
		instantiate(unsafe.Pointer(f), unsafe.Pointer(&i))
		return i.variables[1:], (*int)(i.variables[0]), i.body
	}, nil
}

func source(code *vm.Code) string {
	var declarations, addresses strings.Builder
	for i, s := range code.Slots {
		if s.Interpreted {
			fmt.Fprintf(&declarations, "var v%d %s\n", i, s.Type.Kind())
			fmt.Fprintf(&addresses, ", &v%d", i)
		}
	}
	return fmt.Sprintf(`package body
import . "vm"
func New(frame, instance Pointer) {
var exit int
%s
body := func() {
%s}
Bind(instance, body, &exit%s)
}`, &declarations, code.Source, &addresses)
}

func bind(p unsafe.Pointer, body func(), variables ...any) {
	i := (*instance)(p)
	i.body, i.variables = body, make([]unsafe.Pointer, len(variables))
	for n, v := range variables {
		i.variables[n] = reflect.ValueOf(v).UnsafePointer()
	}
}

// exports returns the symbols that a body uses. A call out of yaegi goes through reflect, but a
// conversion can be hooked by a plain function at a tenth of the cost. So Sn is a type, *[n]byte,
// and converting the frame to it starts run n.
func exports(code *vm.Code) interp.Exports {
	symbols := map[string]reflect.Value{"Pointer": reflect.ValueOf((*unsafe.Pointer)(nil)), "Bind": reflect.ValueOf(bind)}
	for n := range code.Runs {
		marker := reflect.PointerTo(reflect.ArrayOf(n, reflect.TypeFor[byte]()))
		symbols[fmt.Sprint("S", n)] = reflect.Zero(reflect.PointerTo(marker))
	}
	convert := func(_, marker reflect.Type) func(frame, _ reflect.Value) {
		run := code.Runs[marker.Elem().Len()]
		return func(frame, _ reflect.Value) { (*vm.Frame)(frame.UnsafePointer()).Run(run) }
	}
	return interp.Exports{"vm/vm": symbols, "github.com/traefik/yaegi/yaegi": {"convert": reflect.ValueOf(convert)}}
}
