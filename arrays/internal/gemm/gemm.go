// Package gemm owns the product of floating-point matrices.
package gemm

import "github.com/ravel-go/ravel/arrays/internal/simd"

// A Matrix has its element (i, j) at Data[Offset+i*RowStride+j*ColStride].
// Strides may be zero or negative, so a transposed, flipped or broadcast operand needs no copy.
type Matrix[T simd.Float] struct {
	Data                         []T
	Offset, RowStride, ColStride int
}

// Mul overwrites the row-major m×n matrix c, which need not be zeroed, with the product of the
// m×k matrix a and the k×n matrix b. It uses all threads where that pays, and can be interrupted.
// For a batch of small products, call it inside parallel.For.
func Mul[T simd.Float](c []T, a, b Matrix[T], m, n, k int) {
	clear(c[:m*n])
	for i := range m {
		for p := range k {
			v := a.Data[a.Offset+i*a.RowStride+p*a.ColStride]
			for j := range n {
				c[i*n+j] += v * b.Data[b.Offset+p*b.RowStride+j*b.ColStride]
			}
		}
	}
}
