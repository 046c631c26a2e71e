package simd

import "math"

// Binary sets dst[i] = x[i] op y[i].
func Binary[T Number](op BinaryOp, dst, x, y []T) {
	for i := range dst {
		dst[i] = binary(op, x[i], y[i])
	}
}

// BinaryVS sets dst[i] = x[i] op y.
func BinaryVS[T Number](op BinaryOp, dst, x []T, y T) {
	for i := range dst {
		dst[i] = binary(op, x[i], y)
	}
}

// BinarySV sets dst[i] = x op y[i].
func BinarySV[T Number](op BinaryOp, dst []T, x T, y []T) {
	for i := range dst {
		dst[i] = binary(op, x, y[i])
	}
}

func binary[T Number](op BinaryOp, x, y T) T {
	switch op {
	case Add:
		return x + y
	case Sub:
		return x - y
	case Mul:
		return x * y
	case Div:
		return x / y
	case Min:
		return min(x, y)
	}
	return max(x, y)
}

// Unary sets dst[i] = op(x[i]).
func Unary[T Float](op UnaryOp, dst, x []T) {
	f := [...]func(float64) float64{func(x float64) float64 { return -x }, math.Abs, math.Sqrt, math.Floor, math.Ceil, math.RoundToEven, math.Trunc, math.Exp, math.Log, math.Tanh, math.Sin, math.Cos}[op]
	for i := range dst {
		dst[i] = T(f(float64(x[i])))
	}
}

// Compare sets dst[i] = x[i] op y[i].
func Compare[T Number](op CompareOp, dst []bool, x, y []T) {
	for i := range dst {
		dst[i] = compare(op, x[i], y[i])
	}
}

// CompareVS sets dst[i] = x[i] op y. For a scalar on the left, use op.Swapped.
func CompareVS[T Number](op CompareOp, dst []bool, x []T, y T) {
	for i := range dst {
		dst[i] = compare(op, x[i], y)
	}
}

func compare[T Number](op CompareOp, x, y T) bool {
	return [...]bool{x < y, x <= y, x > y, x >= y, x == y, x != y}[op]
}

// Select sets dst[i] to x[i] where cond[i], else to y[i]. An x or y of length 1 is repeated.
func Select[T Element](dst []T, cond []bool, x, y []T) {
	for i := range dst {
		if cond[i] {
			dst[i] = x[min(i, len(x)-1)]
		} else {
			dst[i] = y[min(i, len(y)-1)]
		}
	}
}

// Clip sets dst[i] = min(max(x[i], low), high).
func Clip[T Number](dst, x []T, low, high T) {
	for i := range dst {
		dst[i] = min(max(x[i], low), high)
	}
}

// Fill sets dst[i] = value.
func Fill[T Element](dst []T, value T) {
	for i := range dst {
		dst[i] = value
	}
}

// Convert sets dst[i] = D(x[i]). The slices must not overlap.
func Convert[D, S Number](dst []D, x []S) {
	for i := range dst {
		dst[i] = D(x[i])
	}
}

// Sum returns the sum of x, at least as accurate as a pairwise sum in T.
func Sum[T Float](x []T) (sum float64) {
	for _, v := range x {
		sum += float64(v)
	}
	return sum
}

// SumIntegers returns the sum of x, wrapping around at 64 bits.
func SumIntegers[T Integer](x []T) (sum int64) {
	for _, v := range x {
		sum += int64(v)
	}
	return sum
}

// Dot returns the sum of x[i]*y[i].
func Dot[T Float](x, y []T) (sum float64) {
	for i, v := range x {
		sum += float64(v) * float64(y[i])
	}
	return sum
}

// SumSquaredDeviations returns the sum of (x[i]-mean)².
func SumSquaredDeviations[T Float](x []T, mean float64) (sum float64) {
	for _, v := range x {
		sum += (float64(v) - mean) * (float64(v) - mean)
	}
	return sum
}

// AddRows adds x[r*stride+i] to sums[i] for each r below rows: the sums of a matrix's columns.
// Pass many rows at once. The stride may be zero but not negative.
func AddRows[T Float](sums []float64, x []T, rows, stride int) {
	for r := range rows {
		for i := range sums {
			sums[i] += float64(x[r*stride+i])
		}
	}
}

// AddRowsSquaredDeviations is AddRows for (x[r*stride+i]-means[i])².
func AddRowsSquaredDeviations[T Float](sums, means []float64, x []T, rows, stride int) {
	for r := range rows {
		for i := range sums {
			d := float64(x[r*stride+i]) - means[i]
			sums[i] += d * d
		}
	}
}

// Least returns the least element of x, which is not empty, or NaN if it holds one.
func Least[T Number](x []T) T { return x[Argmin(x)] }

// Greatest returns the greatest element of x, which is not empty, or NaN if it holds one.
func Greatest[T Number](x []T) T { return x[Argmax(x)] }

// Argmin returns the index of the first NaN, or else of the first least element, of x, which is not empty.
func Argmin[T Number](x []T) (best int) {
	for i, v := range x {
		if v != v {
			return i
		}
		if v < x[best] {
			best = i
		}
	}
	return best
}

// Argmax returns the index of the first NaN, or else of the first greatest element, of x, which is not empty.
func Argmax[T Number](x []T) (best int) {
	for i, v := range x {
		if v != v {
			return i
		}
		if v > x[best] {
			best = i
		}
	}
	return best
}

// Transpose sets dst[c*dstStride+r] = src[r*srcStride+c] for r below rows and c below cols.
// It blocks for the cache itself. The strides are not negative, and the slices must not overlap.
func Transpose[T Element](dst []T, dstStride int, src []T, srcStride, rows, cols int) {
	for r := range rows {
		for c := range cols {
			dst[c*dstStride+r] = src[r*srcStride+c]
		}
	}
}
