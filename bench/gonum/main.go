// Gonum is the Go peer of bench/race.py: the workloads that gonum can express, as compiled code.
// Each makes a new result, as the other peers do.
//
// It reads a JSON request on each line, and answers with the seconds that the turns took and a sample of the result.
package main

import (
	"encoding/json"
	"log"
	"math"
	"os"
	"slices"
	"strings"
	"time"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas32"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

type request struct {
	Name        string
	Size, Turns int // Size is the number of elements in each input
}

type reply struct {
	Seconds float64   `json:"seconds"`
	Sample  []float64 `json:"sample"` // nil where gonum has no such operation
}

func input[T float32 | float64](size, phase int) []T {
	x := make([]T, size)
	for i := range x {
		x[i] = T(math.Sin(float64(i)*0.37 + float64(phase)))
	}
	return x
}

func measure[T float32 | float64](r request, work func(x, y []T) []T) reply {
	x, y := input[T](r.Size, 0), input[T](r.Size, 1)
	var result []T
	start := time.Now()
	for range r.Turns {
		result = work(x, y)
	}
	answer := reply{Seconds: time.Since(start).Seconds()}
	for i := 0; i < len(result); i += len(result)/499 + 1 {
		answer.Sample = append(answer.Sample, float64(result[i]))
	}
	return answer
}

func add(x, y []float64) []float64 { return floats.AddTo(make([]float64, len(x)), x, y) }

func each(f func(float64) float64) func(x, _ []float64) []float64 {
	return func(x, _ []float64) []float64 {
		var result mat.Dense
		result.Apply(func(_, _ int, v float64) float64 { return f(v) }, mat.NewDense(1, len(x), x))
		return result.RawMatrix().Data
	}
}

var float64Work = map[string]func(x, y []float64) []float64{
	"add_in_cache": add, "add": add, "add_huge": add, "exp64": each(math.Exp), "sin64": each(math.Sin),
	"sum_all":     func(x, _ []float64) []float64 { return []float64{floats.Sum(x)} },
	"cumsum_long": func(x, _ []float64) []float64 { return floats.CumSum(make([]float64, len(x)), x) },
	"sort": func(x, _ []float64) []float64 {
		result := slices.Clone(x)
		slices.Sort(result)
		return result
	},
	"expression": func(x, y []float64) []float64 {
		result := floats.MulTo(make([]float64, len(x)), x, y)
		floats.AddScaled(result, 2, x)
		floats.Sub(result, y)
		return result
	},
}

func matmul64(x, y []float64) []float64 {
	n := int(math.Sqrt(float64(len(x))))
	var result mat.Dense
	result.Mul(mat.NewDense(n, n, x), mat.NewDense(n, n, y))
	return result.RawMatrix().Data
}

func matmul32(x, y []float32) []float32 {
	n := int(math.Sqrt(float64(len(x))))
	square := func(data []float32) blas32.General { return blas32.General{Rows: n, Cols: n, Stride: n, Data: data} }
	result := make([]float32, len(x))
	blas32.Gemm(blas.NoTrans, blas.NoTrans, 1, square(x), square(y), 0, square(result))
	return result
}

func answer(r request) reply {
	switch isMatmul := strings.HasPrefix(r.Name, "matmul"); {
	case isMatmul && strings.HasSuffix(r.Name, "float32"):
		return measure(r, matmul32)
	case isMatmul:
		return measure(r, matmul64)
	case float64Work[r.Name] != nil:
		return measure(r, float64Work[r.Name])
	}
	return reply{}
}

func main() {
	for requests := json.NewDecoder(os.Stdin); requests.More(); {
		var r request
		if err := requests.Decode(&r); err != nil {
			log.Fatal(err)
		}
		if err := json.NewEncoder(os.Stdout).Encode(answer(r)); err != nil {
			log.Fatal(err)
		}
	}
}
