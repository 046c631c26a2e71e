package arrays

import (
	"github.com/ravel-go/ravel/arrays/internal/fault"
	"github.com/ravel-go/ravel/internal/graph"
)

// Sort returns x in ascending order along an axis, with NaN last. For descending order, Flip the result.
func (x *Array) Sort(axis int) *Array { return x.along(graph.Sort, axis) }

// Argsort returns the indices that sort x along an axis. Equal elements keep their order.
func (x *Array) Argsort(axis int) *Array { return x.along(graph.Argsort, axis) }

// Searchsorted returns where each of the values would go in the sorted 1-d x to keep it in order:
// before the elements equal to it or, with the side "right", after them.
func (x *Array) Searchsorted(values any, side ...string) *Array {
	x.needRank(1, 1, "a sorted 1-d array")
	chosen := optional(side, "left", "side")
	if chosen != "left" && chosen != "right" {
		panic(fault.New(ErrValue, `the side is "left" or "right", not %q`, chosen))
	}
	sorted, v := promoted(x, asArray(values))
	return bind(graph.SearchSorted, &graph.Params{Right: chosen == "right"}, sorted, v)
}

// Digitize returns for each element the number of its bin: i where edges[i-1] <= x < edges[i]. The edges ascend.
func (x *Array) Digitize(edges any) *Array { return ascending(edges).Searchsorted(x, "right") }

func ascending(edges any) *Array {
	x := asArray(edges)
	x.needRank(1, 1, "a 1-d array of edges")
	if x.holdsAny(func(x *Array) *Array { return x.Index("1:").Ge(x.Index(":-1")).Not() }) {
		panic(fault.Hinted(fault.New(ErrValue, "the edges do not ascend"), "Sort them"))
	}
	return x
}

// IsIn reports which elements of x are among those of an operand.
func (x *Array) IsIn(elements any) *Array {
	sorted := asArray(elements).Ravel().Sort(0)
	if sorted.Size() == 0 {
		return Full(x.shape(), false)
	}
	return sorted.Take(sorted.Searchsorted(x).Minimum(sorted.Size()-1), 0).Eq(x)
}

// Unique returns the distinct elements in ascending order. All NaNs count as one.
func (x *Array) Unique() *Array {
	sorted := x.Ravel().Sort(0)
	return sorted.Index(sorted.runStarts())
}

// runStarts reports which elements of the sorted x differ from the one before.
func (x *Array) runStarts() *Array {
	later, earlier := x.Index("1:"), x.Index(":-1")
	return Full(x.shape(), true).With(later.Ne(earlier).And(earlier.Eq(earlier)), "1:")
}

// UniqueCounts returns Unique, and how often each value occurs.
func (x *Array) UniqueCounts() (values, counts *Array) {
	sorted := x.Ravel().Sort(0)
	starts := sorted.runStarts().Flatnonzero()
	return sorted.Take(starts, 0), starts.Append(x.Size(), 0).Diff(0)
}

// UniqueInverse returns Unique, and in x's shape the index of each element among those values.
func (x *Array) UniqueInverse() (values, inverse *Array) {
	values = x.Unique()
	return values, values.Searchsorted(x)
}

// UniqueAll returns Unique, the first place of each value in x.Ravel(), and the results of UniqueInverse and UniqueCounts.
func (x *Array) UniqueAll() (values, indices, inverse, counts *Array) {
	values, counts = x.UniqueCounts()
	return values, x.Ravel().Argsort(0).Take(counts.Cumsum(0).Sub(counts), 0), values.Searchsorted(x), counts
}
