package arrays

// KeepDims makes the reduced axes stay with length 1, so that the result broadcasts with the array.
func (x *Array) KeepDims() Reducer { return Reducer{x: x}.KeepDims() }

// Ddof makes Var and Std divide by the count minus n: 1 gives the sample variance.
func (x *Array) Ddof(n int) Reducer { return Reducer{x: x}.Ddof(n) }

// Sum adds the elements along the axes, or all of them. Bools and integers give 64-bit integers.
func (x *Array) Sum(axes ...int) *Array { return Reducer{x: x}.Sum(axes...) }

// Prod multiplies the elements along the axes, or all of them.
func (x *Array) Prod(axes ...int) *Array { return Reducer{x: x}.Prod(axes...) }

// Min returns the least element along the axes, or of all. It is NaN if any is, and panics if there are none.
func (x *Array) Min(axes ...int) *Array { return Reducer{x: x}.Min(axes...) }

// Max returns the greatest element along the axes, or of all. It is NaN if any is, and panics if there are none.
func (x *Array) Max(axes ...int) *Array { return Reducer{x: x}.Max(axes...) }

// Ptp returns Max minus Min.
func (x *Array) Ptp(axes ...int) *Array { return Reducer{x: x}.Ptp(axes...) }

// Any reports whether any element along the axes, or at all, is true or not zero.
func (x *Array) Any(axes ...int) *Array { return Reducer{x: x}.Any(axes...) }

// All reports whether every element along the axes, or at all, is true or not zero.
func (x *Array) All(axes ...int) *Array { return Reducer{x: x}.All(axes...) }

// CountNonzero counts the elements along the axes, or at all, that are true or not zero.
func (x *Array) CountNonzero(axes ...int) *Array { return Reducer{x: x}.CountNonzero(axes...) }

// Mean returns the average along the axes, or of all elements. Bools and integers give Float64.
func (x *Array) Mean(axes ...int) *Array { return Reducer{x: x}.Mean(axes...) }

// Var returns the variance along the axes, or of all elements. It divides by their count, unless Ddof says otherwise.
func (x *Array) Var(axes ...int) *Array { return Reducer{x: x}.Var(axes...) }

// Std returns the standard deviation: the square root of Var.
func (x *Array) Std(axes ...int) *Array { return Reducer{x: x}.Std(axes...) }

// Argmin returns the index of the first least element, or first NaN, along one axis or in the flattened array.
func (x *Array) Argmin(axis ...int) *Array { return Reducer{x: x}.Argmin(axis...) }

// Argmax returns the index of the first greatest element, or first NaN, along one axis or in the flattened array.
func (x *Array) Argmax(axis ...int) *Array { return Reducer{x: x}.Argmax(axis...) }

// Median returns the middle value along the axes, or of all elements. It is NaN if any is.
func (x *Array) Median(axes ...int) *Array { return Reducer{x: x}.Median(axes...) }

// Nanmedian is Median of the elements that are not NaN.
func (x *Array) Nanmedian(axes ...int) *Array { return Reducer{x: x}.Nanmedian(axes...) }

// Quantile interpolates linearly between the sorted elements at the operand q, from 0 to 1. The axes of q lead the result.
func (x *Array) Quantile(q any, axes ...int) *Array { return Reducer{x: x}.Quantile(q, axes...) }

// Percentile is Quantile with q from 0 to 100.
func (x *Array) Percentile(q any, axes ...int) *Array { return Reducer{x: x}.Percentile(q, axes...) }

// Nanquantile is Quantile of the elements that are not NaN.
func (x *Array) Nanquantile(q any, axes ...int) *Array { return Reducer{x: x}.Nanquantile(q, axes...) }

// Nanpercentile is Percentile of the elements that are not NaN.
func (x *Array) Nanpercentile(q any, axes ...int) *Array {
	return Reducer{x: x}.Nanpercentile(q, axes...)
}

// Nansum is Sum with NaN as zero.
func (x *Array) Nansum(axes ...int) *Array { return Reducer{x: x}.Nansum(axes...) }

// Nanprod is Prod with NaN as one.
func (x *Array) Nanprod(axes ...int) *Array { return Reducer{x: x}.Nanprod(axes...) }

// Nanmean is Mean of the elements that are not NaN.
func (x *Array) Nanmean(axes ...int) *Array { return Reducer{x: x}.Nanmean(axes...) }

// Nanvar is Var of the elements that are not NaN.
func (x *Array) Nanvar(axes ...int) *Array { return Reducer{x: x}.Nanvar(axes...) }

// Nanstd is Std of the elements that are not NaN.
func (x *Array) Nanstd(axes ...int) *Array { return Reducer{x: x}.Nanstd(axes...) }

// Nanmin is Min of the elements that are not NaN, and NaN where there are none.
func (x *Array) Nanmin(axes ...int) *Array { return Reducer{x: x}.Nanmin(axes...) }

// Nanmax is Max of the elements that are not NaN, and NaN where there are none.
func (x *Array) Nanmax(axes ...int) *Array { return Reducer{x: x}.Nanmax(axes...) }

// Nanargmin is Argmin of the elements that are not NaN. It panics where there are none.
func (x *Array) Nanargmin(axis ...int) *Array { return Reducer{x: x}.Nanargmin(axis...) }

// Nanargmax is Argmax of the elements that are not NaN. It panics where there are none.
func (x *Array) Nanargmax(axis ...int) *Array { return Reducer{x: x}.Nanargmax(axis...) }
