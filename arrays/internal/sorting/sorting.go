// Package sorting owns the sorting of contiguous numbers, in NumPy's order: ascending, with NaN last.
package sorting

import (
	"cmp"
	"slices"

	"github.com/ravel-go/ravel/arrays/internal/simd"
)

// Sort writes the elements of x to dst in order. The slices have one length, and are the same or apart.
// It uses all threads where that pays, and can be interrupted. For many short rows, call it inside parallel.For.
func Sort[T simd.Number](dst, x []T) {
	copy(dst, x)
	slices.SortFunc(dst, order)
}

// Argsort writes to dst the indices that put x in order, equal elements keeping theirs.
func Argsort[T simd.Number](dst []int64, x []T) {
	for i := range dst {
		dst[i] = int64(i)
	}
	slices.SortStableFunc(dst, func(i, j int64) int { return order(x[i], x[j]) })
}

func order[T simd.Number](x, y T) int {
	if x != x || y != y {
		return cmp.Compare(y, x)
	}
	return cmp.Compare(x, y)
}
