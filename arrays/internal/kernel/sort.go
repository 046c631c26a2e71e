package kernel

import (
	"unsafe"

	"github.com/ravel-go/ravel/arrays/internal/simd"
	"github.com/ravel-go/ravel/arrays/internal/sorting"
	"github.com/ravel-go/ravel/arrays/internal/tensor"
	"github.com/ravel-go/ravel/internal/graph"
)

func sortOp(prim graph.Prim, p *graph.Params, in []*tensor.Tensor) *tensor.Tensor {
	x, last := in[0], in[0].Rank()-1
	if p.Axis == last {
		return sortRows(prim, x)
	}
	order := make([]int, x.Rank())
	for i := range order {
		order[i] = i
	}
	order[p.Axis], order[last] = last, p.Axis
	return Contiguous(inOrder(sortRows(prim, inOrder(x, order)), order))
}

func sortRows(prim graph.Prim, x *tensor.Tensor) *tensor.Tensor {
	dtype := x.DType()
	if prim == graph.Argsort {
		dtype = graph.Int64
	}
	x = Contiguous(x)
	out := tensor.New(dtype, x.Shape())
	if out.Size() > 0 {
		var b block
		var room axisRoom
		outer := b.takeLanes(room[:0], x.Shape(), x.Rank()-1, out, x)
		tensor.Reserve(graph.Int64, 2*b.cols.n) // the sort's own buffers
		sweep(suites[x.DType()].blocks[prim], &b, outer, wholeRows(&b, grain/8))
	}
	return out
}

func sortBlock[T simd.Number](b block) bool {
	for r := range b.rows.n {
		sorting.Sort(run[T](b.row(0, r), b.cols.n), run[T](b.row(1, r), b.cols.n))
	}
	return true
}

func argsortBlock[T simd.Number](b block) bool {
	for r := range b.rows.n {
		sorting.Argsort(run[int64](b.row(0, r), b.cols.n), run[T](b.row(1, r), b.cols.n))
	}
	return true
}

func searchSorted(prim graph.Prim, p *graph.Params, in []*tensor.Tensor) *tensor.Tensor {
	sorted, values := Contiguous(in[0]), Contiguous(in[1])
	n := sorted.Shape()[sorted.Rank()-1]
	if n == 0 || values.Size() == 0 {
		return tensor.Zeroed(graph.Int64, values.Shape())
	}
	out := tensor.New(graph.Int64, values.Shape())
	rows, width, index := sorted.Size()/n, values.DType().Size(), graph.Int64.Size()
	cols := values.Size() / rows
	b := block{
		at:      [4]unsafe.Pointer{out.Data(), values.Data(), sorted.Data()},
		rows:    axis{rows, [4]int{cols * index, cols * width, n * width}},
		cols:    axis{cols, [4]int{index, width}},
		indexed: line{n, width},
		right:   p.Right,
	}
	sweep(suites[values.DType()].blocks[prim], &b, nil, anyCut(&b, grain/8))
	return out
}

func bisectBlock[T simd.Number](b block) bool {
	for r := range b.rows.n {
		places, sorted := run[int64](b.row(0, r), b.cols.n), run[T](b.row(2, r), b.indexed.n)
		for c, v := range run[T](b.row(1, r), b.cols.n) {
			places[c] = int64(bisect(sorted, v, b.right))
		}
	}
	return true
}

// bisect counts the elements that sort before v and, on the right, those equal to it.
// It halves by arithmetic, since a branch would be mispredicted every other step.
func bisect[T simd.Number](sorted []T, v T, right bool) int {
	isNaN, ties := bit(v != v), bit(right)
	if isNaN&ties != 0 {
		return len(sorted)
	}
	first := 0
	for n := len(sorted); n > 0; n /= 2 {
		e := sorted[first+n/2]
		first += (n - n/2) * (bit(e < v) | ties&bit(e == v) | isNaN&bit(e == e))
	}
	return first
}
