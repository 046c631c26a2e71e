package arrays

import (
	"fmt"
	"reflect"
	"slices"
)

// Func is a function of arrays with one result, as Jit, Grad and Vmap return it.
type Func func(...*Array) *Array

// FuncN is a function of arrays with several results, as JitN and ValueAndGrad return it.
type FuncN func(...*Array) []*Array

// function is the user's function of arrays, behind one signature.
type function struct {
	op       string // the transform that it was given to
	invoke   func([]*Array) []*Array
	arity    int  // the arguments that it needs
	variadic bool // whether it takes more
	single   bool // whether its result is one *Array
}

// misuse returns an error of a transform.
func misuse(op string, kind error, hint, format string, args ...any) *Error {
	return &Error{Op: op, Kind: kind, Message: fmt.Sprintf(format, args...), Hint: hint}
}

// functionOf accepts any function of arrays. The common signatures avoid reflection's cost.
func functionOf(op string, f any) function {
	v := reflect.ValueOf(f)
	if v.Kind() != reflect.Func || v.IsNil() {
		what := fmt.Sprintf("%T", f)
		if v.Kind() == reflect.Func {
			what = "a nil one"
		}
		panic(misuse(op, ErrType, "pass the function itself and call the result, as in "+op+"(f)(x)", "needs a function of arrays, not %s", what))
	}
	switch f := f.(type) {
	case func(*Array) *Array:
		return function{op, func(x []*Array) []*Array { return List{f(x[0])} }, 1, false, true}
	case func(*Array, *Array) *Array:
		return function{op, func(x []*Array) []*Array { return List{f(x[0], x[1])} }, 2, false, true}
	case func(*Array, *Array, *Array) *Array:
		return function{op, func(x []*Array) []*Array { return List{f(x[0], x[1], x[2])} }, 3, false, true}
	case Func:
		return function{op, func(x []*Array) []*Array { return List{f(x...)} }, 0, true, true}
	case FuncN:
		return function{op, func(x []*Array) []*Array { return f(x...) }, 0, true, false}
	}
	return reflected(op, v)
}

var arrayType, listType = reflect.TypeFor[*Array](), reflect.TypeFor[List]()

// reflected takes arrays, perhaps followed by a list for the remaining ones, and gives arrays or lists of them.
func reflected(op string, f reflect.Value) function {
	t := f.Type()
	in, out := slices.Collect(t.Ins()), slices.Collect(t.Outs())
	takesList := len(in) > 0 && in[len(in)-1] == listType
	if takesList {
		in = in[:len(in)-1]
	}
	if slices.ContainsFunc(in, func(t reflect.Type) bool { return t != arrayType }) {
		panic(misuse(op, ErrType, "wrap it in a function that takes only *arrays.Array and captures the rest", "%s takes something other than arrays", t))
	}
	if len(out) == 0 || slices.ContainsFunc(out, func(t reflect.Type) bool { return t != arrayType && t != listType }) {
		panic(misuse(op, ErrType, "return *arrays.Array, and read numbers from the result afterwards", "%s must return arrays, and nothing else", t))
	}
	call := f.Call
	if t.IsVariadic() {
		call = f.CallSlice
	}
	invoke := func(x []*Array) (results []*Array) {
		var arguments []reflect.Value
		for i := range in {
			arguments = append(arguments, reflect.ValueOf(x[i]))
		}
		if takesList {
			arguments = append(arguments, reflect.ValueOf(x[len(in):]))
		}
		for _, result := range call(arguments) {
			if list, ok := result.Interface().(List); ok {
				results = append(results, list...)
			} else {
				results = append(results, result.Interface().(*Array))
			}
		}
		return results
	}
	return function{op, invoke, len(in), takesList, len(out) == 1 && out[0] == arrayType}
}

// withOneResult panics, with the hint, unless f returns one array.
func (f function) withOneResult(hint string) function {
	if !f.single {
		panic(misuse(f.op, ErrType, hint, "needs a function that returns one array, not several"))
	}
	return f
}

// checkArguments panics unless f can take them.
func (f function) checkArguments(arguments []*Array) {
	if len(arguments) < f.arity || len(arguments) > f.arity && !f.variadic {
		panic(misuse(f.op, ErrType, "pass one array for each of its parameters", "the function takes %s, but was called with %d", counted(f.arity, "array"), len(arguments)))
	}
	if i := slices.Index(arguments, nil); i >= 0 {
		panic(misuse(f.op, ErrValue, "assign it first, for example with arrays.New or arrays.Zeros", "argument %d is nil", i))
	}
}

func (f function) call(arguments []*Array) []*Array {
	results := f.invoke(arguments)
	if slices.Contains(results, nil) {
		panic(misuse(f.op, ErrValue, "return an array on every path", "the function returned nil"))
	}
	return results
}

func counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}
