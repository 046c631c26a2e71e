package simd

import "math"

// Unary sets dst[i] = op(x[i]).
func Unary[T Float](op UnaryOp, dst, x []T) {
	k, n := kernels[T]().unary[op], len(dst)
	if k == nil || n == 0 {
		unaryTwin(op, dst, x[:n:len(x)])
		return
	}
	var missed T
	k(first(dst, n), first(x, n), Address(&missed), nil, n, caching(dst, x, x))
	if missed != 0 {
		finishHuge(op, dst)
	}
}

// finishHuge takes the sine or cosine of the arguments that the kernel passed through as too large.
// They are the elements outside [-1, 1]. The float64 kernel reaches further, so float32 tries that first.
func finishHuge[T Float](op UnaryOp, dst []T) {
	var wide [256]float64
	for len(dst) > 0 {
		block := dst[:min(len(dst), len(wide))]
		dst = dst[len(block):]
		if KindOf[T]() == F32 {
			Convert(wide[:len(block)], block)
			Unary(op, wide[:len(block)], wide[:])
		}
		for i, v := range block {
			switch {
			case math.Abs(float64(v)) <= 1:
			case KindOf[T]() == F32:
				block[i] = T(wide[i])
			default:
				block[i] = T(scalarFunctions[op](float64(v)))
			}
		}
	}
}

var scalarFunctions = [unaryOps]func(float64) float64{
	Floor: math.Floor, Ceil: math.Ceil, Round: math.RoundToEven, Trunc: math.Trunc,
	Exp: exp, Log: log, Tanh: math.Tanh, Sin: sin, Cos: cos,
}

func unaryTwin[T Float](op UnaryOp, dst, x []T) {
	// The first three cost less than a call.
	switch op {
	case Neg:
		for i, v := range x {
			dst[i] = -v
		}
	case Abs:
		for i, v := range x {
			dst[i] = T(math.Abs(float64(v)))
		}
	case Sqrt:
		for i, v := range x {
			dst[i] = T(math.Sqrt(float64(v)))
		}
	default:
		f := scalarFunctions[op]
		for i, v := range x {
			dst[i] = T(f(float64(v)))
		}
	}
}

// exp is math.Exp, which on amd64 overflows a little too early.
func exp(x float64) float64 {
	if x > 709 {
		return math.Exp(x-1) * math.E
	}
	return math.Exp(x)
}

// log is math.Log, which on amd64 is wrong for denormals.
func log(x float64) float64 {
	if x < 0x1p-1022 {
		return math.Log(x*0x1p64) - 64*math.Ln2
	}
	return math.Log(x)
}
