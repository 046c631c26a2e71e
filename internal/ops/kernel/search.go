package kernel

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"slices"
	"unsafe"

	"github.com/ravel-go/ravel/internal/ops/graph"
	"github.com/ravel-go/ravel/internal/ops/parallel"
	"github.com/ravel-go/ravel/internal/ops/simd"
	"github.com/ravel-go/ravel/internal/ops/tensor"
)

// Search returns the index of the extreme along an axis, by Argmin or Argmax.
func Search(op Op, x *tensor.Tensor, along int, keepDims bool) *tensor.Tensor {
	set := uint64(1) << along
	out := newReduced(graph.Int64, x, set, keepDims)
	if out.Size() > 0 {
		b := block{at: [4]unsafe.Pointer{out.Data(), x.Data()}, cols: axis{x.Shape()[along], [4]int{0, stepOf(x, along, x.Rank())}}}
		var room axisRoom
		outer := keptAxes(room[:0], out, x, nil, set)
		outer, b.rows = outer.pull(outer.densest(1))
		sweep(suites[x.DType()].blocks[op], &b, outer, wholeRows(&b, 2*grain))
	}
	return out
}

// SearchFlat finds the extreme of a tensor that has elements, as if it had one axis.
func SearchFlat(op Op, x *tensor.Tensor) *tensor.Tensor {
	out := tensor.New(graph.Int64, nil)
	suites[x.DType()].blocks[op](block{
		at:   [4]unsafe.Pointer{out.Data(), Contiguous(x).Data()},
		rows: axis{n: 1},
		cols: axis{x.Size(), [4]int{0, x.DType().Size()}},
	})
	return out
}

// beats reports whether v replaces the best so far. The first NaN beats everything.
func beats[O foldOp, T simd.Number](v, best T) bool {
	if is[O, least]() {
		return !(v >= best) && best == best
	}
	return !(v <= best) && best == best
}

// searchBlock finds the index of each row's extreme.
func searchBlock[O foldOp, T simd.Number](b block) bool {
	n, step := b.cols.n, b.cols.step[1]
	if b.isWorthPacking(widthOf[T]()) {
		searchPacked[O, T](&b)
		return true
	}
	if b.isWide() {
		searchTogether[O, T](&b)
		return true
	}
	for r := range b.rows.n {
		x, place := b.row(1, r), 0
		switch long := b.hasLongRows(widthOf[T]()); {
		case long && is[O, least]():
			place = simd.Argmin(run[T](x, n))
		case long:
			place = simd.Argmax(run[T](x, n))
		default:
			for c, best := 1, *(*T)(x); c < n; c++ {
				if v := *element[T](x, c*step); beats[O](v, best) {
					best, place = v, c
				}
			}
		}
		*(*int64)(b.row(0, r)) = int64(place)
	}
	return true
}

// firstBlock finds the extreme of bools, which is the first that is wanted or else the first of all.
func firstBlock(wanted byte, general blockKernel) blockKernel {
	return func(b block) bool {
		if !b.hasLongRows(1) {
			return general(b)
		}
		for r := range b.rows.n {
			*(*int64)(b.row(0, r)) = int64(max(bytes.IndexByte(run[byte](b.row(1, r), b.cols.n), wanted), 0))
		}
		return true
	}
}

func searchPacked[O foldOp, T simd.Number](b *block) {
	locate := simd.Argmax[T]
	if is[O, least]() {
		locate = simd.Argmin[T]
	}
	var best [packedRows]T
	inPieces(b, func(r, c int, piece []T) {
		if place := locate(piece); c == 0 || beats[O](piece[place], best[r%packedRows]) {
			best[r%packedRows], *(*int64)(b.row(0, r)) = piece[place], int64(c+place)
		}
	})
}

func searchTogether[O foldOp, T simd.Number](b *block) {
	var room [laneCount]T
	step := b.rows.step[1]
	for first := 0; first < b.rows.n; first += laneCount {
		best := room[:min(laneCount, b.rows.n-first)]
		for r := range best {
			best[r], *(*int64)(b.row(0, first+r)) = *(*T)(b.row(1, first+r)), 0
		}
		for c := 1; c < b.cols.n; c++ {
			x := unsafe.Add(b.row(1, first), c*b.cols.step[1])
			for r := range best {
				if v := *element[T](x, r*step); beats[O](v, best[r]) {
					best[r], *(*int64)(b.row(0, first+r)) = v, int64(c)
				}
			}
		}
	}
}

// Nonzero returns the places of the true elements in a flattened mask.
func Nonzero(mask *tensor.Tensor) *tensor.Tensor {
	flags := Contiguous(mask).Bytes()
	if !parallel.Splits(len(flags), grain) {
		out := tensor.New(graph.Int64, []int{int(simd.SumIntegers(flags))})
		listTrue(tensor.Elements[int64](out), flags, 0)
		return out
	}
	pieces := slices.Collect(slices.Chunk(flags, grain))
	starts := make([]int, len(pieces)+1)
	for i, piece := range pieces {
		starts[i+1] = starts[i] + int(simd.SumIntegers(piece))
	}
	out := tensor.New(graph.Int64, []int{starts[len(pieces)]})
	places := tensor.Elements[int64](out)
	parallel.For(len(pieces), 1, func(i, _ int) { listTrue(places[starts[i]:starts[i+1]], pieces[i], i*grain) })
	return out
}

// listTrue fills places, which has room for exactly the true flags, with their indices plus an offset.
func listTrue(places []int64, flags []byte, offset int) {
	const word, run = 8, 64
	const gather = 0x0102040810204080 // a product with it has the lowest bit of each byte in its highest byte
	i, found := 0, 0
	for ; i+run <= len(flags); i += run {
		// The end of the inner loop is a guess for the processor, so it takes many flags at a time.
		var set uint64
		for at := 0; at < run; at += word {
			set |= binary.LittleEndian.Uint64(flags[i+at:]) * gather >> (run - word) << at
		}
		for ; set != 0; set &= set - 1 {
			places[found] = int64(offset + i + bits.TrailingZeros64(set))
			found++
		}
	}
	for ; found < len(places); i++ {
		places[found] = int64(offset + i)
		found += int(flags[i])
	}
}
