package arrays

import (
	"math"

	"github.com/ravel-go/ravel/arrays/internal/fault"
	"github.com/ravel-go/ravel/internal/graph"
)

// Bincount counts how often each of 0, 1, … up to the greatest occurs in a 1-d array of integers.
// The result is at least as long as the optional minimum. For weighted counts, use ScatterAdd.
func (x *Array) Bincount(minLength ...int) *Array {
	x.needRank(1, 1, "a 1-d array")
	if x.DType() == Bool {
		x = x.AsType(Int64)
	}
	indices, length := x.asIndices(), optional(minLength, 0, "minimum length")
	if known := (*Array)(indices.values(needShape)); known.Size() > 0 {
		if least := known.Min().Int(); least < 0 {
			panic(fault.Hinted(fault.New(ErrValue, "cannot count the negative number %d", least), "use UniqueCounts"))
		}
		length = max(length, min(known.Max().Int(), math.MaxInt-1)+1)
	}
	return tally(indices, length)
}

func tally(indices *Array, length int) *Array {
	return scalar(Int64, 0).BroadcastTo(length).ScatterAdd(indices, 1, 0)
}

// Histogram counts the elements in each bin. bins is a number of equal bins from the least element
// to the greatest, or an operand of ascending edges. A bin holds its left edge, and the last its right one too.
func (x *Array) Histogram(bins any) (counts, edges *Array) {
	if t := termOf(bins); t.array == nil {
		edges = x.equalBins(t)
	} else {
		edges = ascending(t.array)
	}
	if edges.Len() == 0 {
		panic(fault.New(ErrValue, "needs at least one edge"))
	}
	x = x.Ravel()
	places := edges.Searchsorted(x, "right")
	places = Where(x.Eq(edges.Index(-1)), edges.Len()-1, places)
	return tally(places, edges.Len()+1).Index("1:-1"), edges
}

func (x *Array) equalBins(bins term) *Array {
	if !bins.dtype.IsInteger() || bins.float() < 1 {
		panic(fault.New(ErrValue, "the number of bins must be a positive integer, not %s", bins.String()))
	}
	dtype := quotientOf(x.DType())
	low, high := scalar(dtype, 0), scalar(dtype, 1)
	if x.Size() > 0 {
		low, high = x.Min().AsType(dtype), x.Max().AsType(dtype)
	}
	if high.Sub(low).holdsAny(func(span *Array) *Array { return span.IsFinite().Not() }) {
		panic(fault.Hinted(fault.New(ErrValue, "the values range from %v to %v, which is not finite", low, high),
			"pass the edges, or drop those values with x[x.IsFinite()]"))
	}
	margin := pairwise(graph.Eq, low, high).AsType(dtype).Mul(0.5)
	return Linspace(low.Sub(margin), high.Add(margin), product([]int{bins.int()})+1)
}
