package native

import (
	"math"
	"math/rand/v2"
	"testing"
	"unsafe"

	"github.com/ravel-go/ravel/internal/graph"
)

var supported = []graph.Prim{
	graph.Add, graph.Sub, graph.Mul, graph.Div, graph.Min, graph.Max,
	graph.Neg, graph.Abs, graph.Sqrt, graph.Round, graph.Floor, graph.Ceil, graph.Trunc,
}

func twin[T float32 | float64](prim graph.Prim, x, y T) T {
	wide := float64(x)
	return map[graph.Prim]T{
		graph.Add: x + y, graph.Sub: x - y, graph.Mul: x * y, graph.Div: x / y, graph.Min: min(x, y), graph.Max: max(x, y),
		graph.Neg: -x, graph.Abs: T(math.Abs(wide)), graph.Sqrt: T(math.Sqrt(wide)), graph.Round: T(math.RoundToEven(wide)),
		graph.Floor: T(math.Floor(wide)), graph.Ceil: T(math.Ceil(wide)), graph.Trunc: T(math.Trunc(wide)),
	}[prim]
}

func randomChain(r *rand.Rand, dtype graph.DType) Chain {
	c := Chain{DType: dtype}
	for range 1 + r.IntN(16) {
		c.Varies = append(c.Varies, r.IntN(2) == 0)
	}
	count := 1 + r.IntN(40)
	for i := range count {
		v := len(c.Varies) + i
		c.Ops = append(c.Ops, Op{supported[r.IntN(len(supported))], r.IntN(v), r.IntN(v)})
		if i == count-1 || r.IntN(4) == 0 {
			c.Results = append(c.Results, v)
		}
	}
	return c
}

// checkRoutine runs two lines of the width, with guard elements on both sides of each.
func checkRoutine[T float32 | float64](t *testing.T, r *rand.Rand, c Chain, routine *Routine, width int) {
	const lines, guard = 2, 12345
	special := []float64{0, math.Copysign(0, -1), math.NaN(), math.Inf(1), math.Inf(-1), 0.5, -2.5}
	pitch := width + 2
	var frame Frame
	memory := make([][]T, len(c.Varies)+len(c.Results))
	for i := range memory {
		memory[i] = make([]T, lines*pitch)
		for j := range memory[i] {
			if memory[i][j] = guard; i < len(c.Varies) {
				memory[i][j] = T([]float64{r.NormFloat64() * 3, special[r.IntN(len(special))]}[r.IntN(4)/3])
			}
		}
		frame.Place(i, unsafe.Pointer(&memory[i][1]), pitch*c.DType.Size())
	}
	routine.Run(&frame, lines, width)
	for at := range lines * pitch {
		var values []T
		for i, varies := range c.Varies {
			if values = append(values, memory[i][at]); !varies {
				values[i] = memory[i][at/pitch*pitch+1]
			}
		}
		for _, op := range c.Ops {
			values = append(values, twin(op.Prim, values[op.X], values[op.Y]))
		}
		for i, v := range c.Results {
			got, want := float64(memory[len(c.Varies)+i][at]), float64(values[v])
			if at%pitch == 0 || at%pitch > width {
				want = guard
			}
			if math.Float64bits(got) != math.Float64bits(want) && !(math.IsNaN(got) && math.IsNaN(want)) {
				t.Fatalf("%+v at width %d: value %d at %d is %v, want %v", c, width, v, at, got, want)
			}
		}
	}
}

func TestRoutinesMatchGoAtEveryTail(t *testing.T) {
	if vectorBytes() == 0 {
		t.Skip("this system runs no routines")
	}
	r := rand.New(rand.NewPCG(1, 2))
	for bytes := 32; bytes <= vectorBytes(); bytes *= 2 {
		ran := 0
		for i := range 200 {
			c := randomChain(r, graph.Float32+graph.DType(i%2))
			code, ok := generate(c, bytes)
			if !ok {
				continue
			}
			ran++
			routine := &Routine{install(code), bytes / c.DType.Size(), c.DType.Size()}
			if c.DType == graph.Float32 {
				checkRoutine[float32](t, r, c, routine, 1+i/2%40)
			} else {
				checkRoutine[float64](t, r, c, routine, 1+i/2%40)
			}
		}
		if ran < 100 {
			t.Errorf("only %d chains fit the registers of %d bytes", ran, bytes)
		}
	}
}
