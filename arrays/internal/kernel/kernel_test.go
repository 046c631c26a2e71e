package kernel

import (
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"
	"unsafe"

	"github.com/ravel-go/ravel/internal/graph"
)

func TestEveryPrimitiveHasAKernel(t *testing.T) {
	for prim := range graph.NumPrims {
		if ops[prim] == nil && Many[prim] == nil && prim.Class() != graph.Nested {
			t.Errorf("%v has no kernel", prim)
		}
	}
}

// takes reports whether package arrays passes operands of that dtype to a primitive.
func takes(prim graph.Prim, dtype graph.DType) bool {
	switch {
	case prim == graph.Not || graph.And <= prim && prim <= graph.ShiftRight:
		return !dtype.IsFloat()
	case prim == graph.Div || graph.Atan2 <= prim && prim <= graph.Nextafter || graph.Sqrt <= prim && prim <= graph.Trunc:
		return dtype.IsFloat()
	}
	return true
}

func TestEveryDTypeHasItsLoops(t *testing.T) {
	for dtype := range graph.NumDTypes {
		for prim := range graph.NumPrims {
			for result := range graph.NumDTypes {
				if prim.IsPointwise() && takes(prim, dtype) && LoopFor(prim, dtype, result) == nil {
					t.Fatalf("%v of %v has no loop", prim, dtype)
				}
			}
			if class := prim.Class(); graph.Reduction <= class && class <= graph.Running && suites[dtype].blocks[prim] == nil {
				t.Errorf("%v of %v has no block kernel", prim, dtype)
			}
		}
	}
}

// precisePow returns x to the power of eighths/8, rounded once.
func precisePow(x float64, eighths int) float64 {
	base, result := big.NewFloat(x).SetPrec(300), big.NewFloat(1).SetPrec(300)
	base.Sqrt(base).Sqrt(base).Sqrt(base)
	if eighths < 0 {
		base.Quo(result, base)
	}
	for n := max(eighths, -eighths); n > 0; n >>= 1 {
		if n&1 != 0 {
			result.Mul(result, base)
		}
		base.Mul(base, base)
	}
	rounded, _ := result.Float64()
	return rounded
}

func TestPowIsWithinOneUnit(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		eighths := (1 + r.IntN(1<<r.IntN(40))) * (1 - 2*r.IntN(2))
		x := math.Exp((2*r.Float64() - 1) * min(700, 8*740/math.Abs(float64(eighths))))
		got, want := pow(x, float64(eighths)/8), precisePow(x, eighths)
		if got != want && math.Nextafter(got, want) != want {
			t.Fatalf("%v to the power %d/8 is %v, not %v", x, eighths, want, got)
		}
	}
}

func TestPowIsExactWhereItCanBe(t *testing.T) {
	for x := -40.0; x <= 40; x++ {
		for y, want := 0.0, 1.0; y < 60 && math.Abs(want) < 1<<53; y, want = y+1, want*x {
			if got := pow(x, y); got != want {
				t.Fatalf("%v to the power %v is %v, not %v", x, y, want, got)
			}
		}
	}
	for _, c := range [][3]float64{{4, 1.5, 8}, {16, -0.25, 0.5}, {10, 308, 1e308}, {10, -5, 1e-5}, {2, -1074, 0x1p-1074}, {2, 1024, math.Inf(1)}, {27, 1. / 3, 3}, {-1, 1e300, 1}} {
		if got := pow(c[0], c[1]); got != c[2] {
			t.Errorf("%v to the power %v is %v, not %v", c[0], c[1], c[2], got)
		}
	}
}

func TestDerivedFunctionsAreWithinFourUnits(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	x := []float64{0, math.Copysign(0, -1), 1, -1, nearZero, -nearZero, 1e300, math.Inf(1), math.Inf(-1), math.NaN()}
	for range 20_000 {
		x = append(x, r.NormFloat64()*math.Pow10(2-r.IntN(1+r.IntN(20))), 1+r.NormFloat64()/1e3)
	}
	for prim, oracle := range map[graph.Prim]func(float64) float64{
		graph.Log2: func(v float64) float64 { return math.Log(v) / math.Ln2 }, graph.Log10: math.Log10,
		graph.Log1p: math.Log1p, graph.Expm1: math.Expm1, graph.Sinh: math.Sinh, graph.Cosh: math.Cosh,
	} {
		y := slices.Clone(x)
		LoopFor(prim, graph.Float64, graph.Float64)(len(y), unsafe.Pointer(&y[0]), unsafe.Pointer(&y[0]), nil, nil, 0)
		for i, got := range y {
			want := oracle(x[i])
			if units := int64(math.Float64bits(got) - math.Float64bits(want)); (units > 4 || units < -4) && (got == got || want == want) {
				t.Fatalf("%v of %v is %v, not %v", prim, x[i], want, got)
			}
		}
	}
}

func TestLogarithmsAreExactAtPowersOfTheirBases(t *testing.T) {
	for k := -300; k <= 300; k++ {
		var y [2]float64
		log2(y[:1], []float64{math.Ldexp(1, 3*k)})
		if log10(y[1:], []float64{math.Pow10(k)}); y != [2]float64{float64(3 * k), float64(k)} {
			t.Fatalf("got %v at %d", y, k)
		}
	}
}
