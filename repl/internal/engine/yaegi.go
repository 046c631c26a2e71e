package engine

import (
	"fmt"
	"io"
	"reflect"
	"strings"
	"unsafe"

	"github.com/traefik/yaegi/interp"

	"github.com/ravel-go/ravel/repl/internal/engine/abi"
	"github.com/ravel-go/ravel/repl/internal/engine/vm"
)

// instance is what yaegi makes for a frame: the addresses of its variables, and the body that uses them.
type instance struct {
	variables []unsafe.Pointer // exit, then the runs, then the slots
	body      func()
}

// boundRun is a run of steps in one frame. yaegi holds it as a slice of one.
type boundRun struct {
	frame *vm.Frame
	run   vm.Run
}

// symbols are all that a body imports. A call out of yaegi goes through reflect, but a conversion
// can be hooked by a plain function at a tenth of the cost. So Start is a type, and converting a Run
// to it starts the run. It has no size, as yaegi allocates each conversion's result on every call.
var symbols = interp.Exports{
	"vm/vm": {
		"Pointer": reflect.ValueOf((*unsafe.Pointer)(nil)),
		"Run":     reflect.ValueOf((*[]boundRun)(nil)),
		"Start":   reflect.ValueOf((*[0]boundRun)(nil)),
		"Bind":    reflect.ValueOf(bind),
	},
	"github.com/traefik/yaegi/yaegi": {
		"convert": reflect.ValueOf(func(_, _ reflect.Type) func(_, _ reflect.Value) { return start }),
	},
}

func start(run, _ reflect.Value) {
	bound := (*boundRun)(run.UnsafePointer())
	bound.frame.Run(bound.run)
}

func bind(p unsafe.Pointer, body func(), variables ...any) {
	i := (*instance)(p)
	i.body, i.variables = body, make([]unsafe.Pointer, len(variables))
	for n, v := range variables {
		i.variables[n] = reflect.ValueOf(v).UnsafePointer()
	}
}

// compile hands a function to yaegi. Each gets an interpreter of its own, so that
// the cost does not grow with the session, and the memory goes when the function does.
//
// yaegi allocates every variable of a function on every call. So the body is a closure
// over its variables, which are made once for a frame that many calls then reuse.
func compile(code *vm.Code) (binder vm.Binder, err error) {
	in := interp.New(interp.Options{Stderr: io.Discard, Args: []string{}})
	var made reflect.Value
	if err = in.Use(symbols); err == nil {
		_, err = in.Eval(source(code))
	}
	if err == nil {
		made, err = in.Eval("body.New")
	}
	if err != nil {
		return nil, fmt.Errorf("internal error: yaegi cannot compile %s: %w", code.Name, err)
	}
	instantiate := made.Interface().(func(unsafe.Pointer))
	return func(f *vm.Frame) ([]unsafe.Pointer, *int, func([]reflect.Value) []reflect.Value) {
		var i instance
		instantiate(unsafe.Pointer(&i))
		runs := make([]boundRun, len(code.Runs))
		for n, run := range code.Runs {
			runs[n] = boundRun{f, run}
			*(*[]boundRun)(i.variables[1+n]) = runs[n : n+1]
		}
		return i.variables[1+len(runs):], (*int)(i.variables[0]), abi.Made(i.body).Body
	}, nil
}

func source(code *vm.Code) string {
	var declarations, addresses strings.Builder
	declare := func(name string, typ any) {
		fmt.Fprintf(&declarations, "var %s %s\n", name, typ)
		fmt.Fprintf(&addresses, ", &%s", name)
	}
	declare("exit", "int")
	for i := range code.Runs {
		declare(fmt.Sprint("r", i), "Run")
	}
	for i, s := range code.Slots {
		if s.Interpreted {
			declare(fmt.Sprint("v", i), s.Type.Kind())
		}
	}
	return fmt.Sprintf(`package body
import . "vm"
func New(instance Pointer) {
%s
body := func() {
%s}
Bind(instance, body%s)
}`, &declarations, code.Source, &addresses)
}
