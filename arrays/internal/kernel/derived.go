package kernel

import (
	"math"
	"unsafe"

	"github.com/ravel-go/ravel/arrays/internal/simd"
	"github.com/ravel-go/ravel/internal/graph"
)

// derivedFunctions are built on the vector Exp and Log. Each sets y from x, which lies in other memory.
var derivedFunctions = map[graph.Prim]func(y, x []float64){
	graph.Log2: log2, graph.Log10: log10, graph.Log1p: log1p, graph.Expm1: expm1, graph.Sinh: sinh, graph.Cosh: cosh,
}

// derivedLoop makes a Loop that computes in float64, a bufferful at a time.
func derivedLoop[T simd.Float](f func(y, x []float64)) Loop {
	return unaryLoop(func(dst, x []T) {
		buffer := buffers.Get().(*[4][maxBufferLen]uint64)
		for at := 0; at < len(dst); at += maxBufferLen {
			n := min(maxBufferLen, len(dst)-at)
			in, out := run[float64](unsafe.Pointer(&buffer[0]), n), run[float64](unsafe.Pointer(&buffer[1]), n)
			convert(in, x[at:])
			f(out, in)
			convert(dst[at:][:n], out)
		}
		buffers.Put(buffer)
	})
}

func convert[D, S simd.Float](dst []D, x []S) {
	if widthOf[D]() == widthOf[S]() {
		copy(dst, run[D](unsafe.Pointer(&x[0]), len(dst)))
	} else {
		simd.Convert(dst, x)
	}
}

// rounder, added and taken away again, rounds a number to a whole one.
const rounder = 3 << 51

// log2 and log10 are exact at the powers of their bases, so that Floor(Log10(1000)) is 3.
func log2(y, x []float64) {
	simd.Unary(simd.Log, y, x)
	for i, v := range x {
		y[i] *= math.Log2E
		if whole := y[i] + rounder - rounder; math.Abs(y[i]-whole) < 1e-11 && math.Ldexp(1, int(whole)) == v {
			y[i] = whole
		}
	}
}

func log10(y, x []float64) {
	simd.Unary(simd.Log, y, x)
	for i, v := range x {
		y[i] *= math.Log10E
		if whole := y[i] + rounder - rounder; math.Abs(y[i]-whole) < 1e-11 && math.Pow10(int(whole)) == v {
			y[i] = whole
		}
	}
}

// log1p corrects the logarithm of 1 + x by what rounding that sum lost.
func log1p(y, x []float64) {
	simd.BinaryVS(simd.Add, y, x, 1)
	simd.Unary(simd.Log, y, y)
	for i, v := range x {
		if sum := v + 1; sum == 1 {
			y[i] = v
		} else if sum > 0 && sum < 1<<53 {
			y[i] += (v - (sum - 1)) / sum
		}
	}
}

// nearZero is where taking Exp's results apart would cancel their digits, and a series takes over.
const nearZero = 0.7

// oddSeries is sinh, and evenSeries cosh minus 1, near zero.
func oddSeries(x float64) float64 {
	z := x * x
	return x * (1 + z*(1./6+z*(1./120+z*(1./5040+z*(1./362880+z*(1./39916800+z*(1./6227020800+z*(1./1307674368000))))))))
}

func evenSeries(x float64) float64 {
	z := x * x
	return z * (1./2 + z*(1./24+z*(1./720+z*(1./40320+z*(1./3628800+z*(1./479001600+z*(1./87178291200+z*(1./20922789888000))))))))
}

func expm1(y, x []float64) {
	simd.Unary(simd.Exp, y, x)
	for i, v := range x {
		if y[i]--; math.Abs(v) < nearZero {
			y[i] = math.Copysign(oddSeries(v)+evenSeries(v), v)
		}
	}
}

// halfExp sets y to e^|x| / 2, which stays finite just past the point where Exp overflows.
func halfExp(y, x []float64) {
	simd.Unary(simd.Abs, y, x)
	simd.Unary(simd.Exp, y, y)
	for i, v := range x {
		if y[i] /= 2; y[i] > math.MaxFloat64 {
			root := math.Exp(math.Abs(v) / 2)
			y[i] = root / 2 * root
		}
	}
}

func sinh(y, x []float64) {
	halfExp(y, x)
	for i, v := range x {
		if math.Abs(v) < nearZero {
			y[i] = oddSeries(v)
		} else {
			y[i] = math.Copysign(y[i]-0.25/y[i], v)
		}
	}
}

func cosh(y, x []float64) {
	halfExp(y, x)
	for i, half := range y {
		y[i] = max(half+0.25/half, 1)
	}
}
