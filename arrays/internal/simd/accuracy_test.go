package simd

import (
	"flag"
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"sync"
	"testing"
)

var samples = flag.Int("samples", 500, "arguments of each sort on which accuracy is measured")

// ulp returns the spacing of T's numbers at x.
func ulp[T Float](x T) float64 {
	_, exponent := math.Frexp(float64(x))
	if x == 0 {
		exponent = math.MinInt16
	}
	if SizeOf[T]() == 4 {
		return math.Ldexp(1, max(exponent-24, -149))
	}
	return math.Ldexp(1, max(exponent-53, -1074))
}

// The references sum power series in 160 bits, and reduce angles with 1400 bits of π.

func precise(x float64) *big.Float { return big.NewFloat(x).SetPrec(160) }

// powerSeries sums first, first*x/divisor(1), that*x/divisor(2), and so on.
func powerSeries(first, x *big.Float, divisor func(i float64) float64) *big.Float {
	sum, term := new(big.Float).Copy(first), new(big.Float).Copy(first)
	for i := 1.0; term.Sign() != 0 && term.MantExp(nil) > sum.MantExp(nil)-int(sum.Prec()); i++ {
		sum.Add(sum, term.Quo(term.Mul(term, x), big.NewFloat(divisor(i))))
	}
	return sum
}

func preciseExpm1(x float64) *big.Float {
	const halvings = 12
	r := new(big.Float).SetMantExp(precise(x), -halvings)
	e := powerSeries(r, r, func(i float64) float64 { return i + 1 })
	for range halvings {
		e.Mul(e, precise(0).Add(e, precise(2)))
	}
	return e
}

func preciseExp(x float64) *big.Float {
	e := precise(0).Add(preciseExpm1(math.Abs(x)), precise(1))
	if x < 0 {
		return e.Quo(precise(1), e)
	}
	return e
}

// preciseLog takes one step of Newton's method from a good guess.
func preciseLog(x float64) *big.Float {
	guess := log(x)
	step := precise(0).Quo(precise(x), preciseExp(guess))
	return step.Add(step.Sub(step, precise(1)), precise(guess))
}

func preciseTanh(x float64) *big.Float {
	e := preciseExpm1(2 * x)
	return e.Quo(e, precise(0).Add(e, precise(2)))
}

func seriesSin(x *big.Float) *big.Float {
	return powerSeries(x, new(big.Float).Mul(x, x), func(i float64) float64 { return -2 * i * (2*i + 1) })
}

// precisePi iterates x + sin x, which triples the correct digits each time.
var precisePi = sync.OnceValue(func() *big.Float {
	pi := big.NewFloat(math.Pi).SetPrec(1400)
	for range 4 {
		pi.Add(pi, seriesSin(pi))
	}
	return pi
})

func preciseSine(x, halfTurnsAhead float64) *big.Float {
	turns := new(big.Float).Quo(big.NewFloat(x), precisePi())
	whole, _ := turns.Add(turns, big.NewFloat(halfTurnsAhead)).Int(nil)
	y := seriesSin(precise(0).Mul(turns.Sub(turns, new(big.Float).SetInt(whole)), precisePi()))
	if whole.Bit(0) == 1 {
		y.Neg(y)
	}
	return y
}

// A spread draws arguments of one sort.
type spread func(*rand.Rand) float64

func between(low, high float64) spread {
	return func(r *rand.Rand) float64 { return low + (high-low)*r.Float64() }
}

func magnitudes(low, high int) spread {
	return func(r *rand.Rand) float64 { return math.Ldexp(1+r.Float64(), low+r.IntN(high-low)) }
}

func nearQuarterTurns(r *rand.Rand) float64 { return math.Round(magnitudes(0, 42)(r)) * (math.Pi / 2) }

// hardestAngle is the float64 that comes closest to a multiple of π/2.
func hardestAngle(*rand.Rand) float64 { return 6381956970095103 * 0x1p797 }

var angles = []spread{between(-7, 7), magnitudes(-1074, 1023), magnitudes(-149, 127), magnitudes(10, 44), nearQuarterTurns, hardestAngle}

var functions = []struct {
	name      string
	op        UnaryOp
	reference func(float64) *big.Float
	spreads   []spread
}{
	{"exp", Exp, preciseExp, []spread{between(-1, 1), between(-105, 89), between(-746, 710), between(709, 709.79), magnitudes(-60, 0)}},
	{"log", Log, preciseLog, []spread{between(0.5, 2), between(0.999, 1.001), magnitudes(-1074, 1023), magnitudes(-1074, -1020), magnitudes(-149, 127)}},
	{"tanh", Tanh, preciseTanh, []spread{between(-1, 1), between(-25, 25), magnitudes(-1074, 0), magnitudes(-30, 8)}},
	{"sin", Sin, func(x float64) *big.Float { return preciseSine(x, 0) }, angles},
	{"cos", Cos, func(x float64) *big.Float { return preciseSine(x, 0.5) }, angles},
}

// TestAccuracy logs the greatest error of each function: go test -v -run Accuracy -samples 100000.
func TestAccuracy(t *testing.T) {
	measure[float32](t)
	measure[float64](t)
}

func measure[T Float](t *testing.T) {
	for _, f := range functions {
		var x []T
		var want []*big.Float
		random := rand.New(rand.NewPCG(5, 6))
		for i := range *samples * len(f.spreads) {
			if v := T(f.spreads[i%len(f.spreads)](random)); v != 0 && v-v == 0 {
				x, want = append(x, v), append(want, f.reference(float64(v)))
			}
		}
		got, report := make([]T, len(x)), ""
		EachLevel(func(l Level) {
			Unary(f.op, got, x)
			worst := 0.0
			for i := range x {
				e := errorInUlp(got[i], want[i])
				if worst = max(worst, e); e > 4 {
					t.Fatalf("%v: %s(%T(%v)) = %v, which is %.1f ulp off", l, f.name, x[i], x[i], got[i], e)
				}
			}
			report += fmt.Sprintf("  %v %.2f", l, worst)
		})
		t.Logf("%-4s %T%s ulp", f.name, x[0], report)
	}
}

func errorInUlp[T Float](got T, want *big.Float) float64 {
	rounded, _ := want.Float64()
	if got-got != 0 {
		if got == T(rounded) {
			return 0
		}
		return math.Inf(1)
	}
	difference := precise(0).Sub(precise(float64(got)), want)
	e, _ := difference.Quo(difference, big.NewFloat(ulp(T(rounded)))).Float64()
	return math.Abs(e)
}

func TestExactValues(t *testing.T) {
	inf, nan, minusZero := math.Inf(1), math.NaN(), math.Copysign(0, -1)
	cases := map[UnaryOp][][2]float64{
		Exp:  {{0, 1}, {inf, inf}, {-inf, 0}, {nan, nan}, {1e30, inf}, {-1e30, 0}},
		Log:  {{1, 0}, {2, math.Ln2}, {0, -inf}, {minusZero, -inf}, {-1, nan}, {inf, inf}, {-inf, nan}, {nan, nan}},
		Tanh: {{0, 0}, {minusZero, minusZero}, {inf, 1}, {-inf, -1}, {1e30, 1}, {nan, nan}},
		Sin:  {{0, 0}, {minusZero, minusZero}, {math.Pi / 2, 1}, {inf, nan}, {-inf, nan}, {nan, nan}},
		Cos:  {{0, 1}, {math.Pi, -1}, {inf, nan}, {nan, nan}},
	}
	EachLevel(func(l Level) {
		for op, pairs := range cases {
			for _, pair := range pairs {
				wide, narrow := []float64{pair[0]}, []float32{float32(pair[0])}
				Unary(op, wide, wide)
				Unary(op, narrow, narrow)
				if !same(wide[0], pair[1]) || !same(narrow[0], float32(pair[1])) {
					t.Errorf("%v: op %d of %v gives %v and %v, want %v", l, op, pair[0], wide[0], narrow[0], pair[1])
				}
			}
		}
	})
}
