// Package tracing lets the packages under arrays get a function's graph, which package arrays does not export.
package tracing

import (
	"github.com/ravel-go/ravel/arrays/internal/tensor"
	"github.com/ravel-go/ravel/internal/graph"
)

// Graph traces f, any function of arrays, on the types of the arguments. It panics
// with an error of the named op where Jit would. Package arrays sets it.
var Graph func(op string, f any, arguments []*tensor.Tensor) *graph.Graph
