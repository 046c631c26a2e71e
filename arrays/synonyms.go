package arrays

// The array API standard and NumPy have a second name for some functions. Each is here, so that a guess works.

// Asarray is New.
func Asarray(v any) *Array { return New(v) }

// Empty is Zeros: an immutable array cannot be filled in later.
func Empty(shape ...int) *Array { return Zeros(shape...) }

// EmptyLike is ZerosLike.
func (x *Array) EmptyLike() *Array { return x.ZerosLike() }

// Identity is Eye.
func Identity(n int) *Array { return Eye(n) }

// Concat is Concatenate.
func Concat(seq any, axis int) *Array { return Concatenate(seq, axis) }

// PermuteDims is Transpose.
func (x *Array) PermuteDims(axes ...int) *Array { return x.Transpose(axes...) }

// PutAlongAxis is Scatter.
func (x *Array) PutAlongAxis(indices, values any, axis int) *Array {
	return x.Scatter(indices, values, axis)
}

// CumulativeSum is Cumsum.
func (x *Array) CumulativeSum(axis int) *Array { return x.Cumsum(axis) }

// CumulativeProd is Cumprod.
func (x *Array) CumulativeProd(axis int) *Array { return x.Cumprod(axis) }

// UniqueValues is Unique.
func (x *Array) UniqueValues() *Array { return x.Unique() }

// Remainder is Mod.
func (x *Array) Remainder(y any) *Array { return x.Mod(y) }

// BitwiseAnd is And.
func (x *Array) BitwiseAnd(y any) *Array { return x.And(y) }

// BitwiseOr is Or.
func (x *Array) BitwiseOr(y any) *Array { return x.Or(y) }

// BitwiseXor is Xor.
func (x *Array) BitwiseXor(y any) *Array { return x.Xor(y) }

// BitwiseInvert is Not.
func (x *Array) BitwiseInvert() *Array { return x.Not() }

// BitwiseLeftShift is LeftShift.
func (x *Array) BitwiseLeftShift(y any) *Array { return x.LeftShift(y) }

// BitwiseRightShift is RightShift.
func (x *Array) BitwiseRightShift(y any) *Array { return x.RightShift(y) }

// Radians is Deg2rad.
func (x *Array) Radians() *Array { return x.Deg2rad() }

// Degrees is Rad2deg.
func (x *Array) Degrees() *Array { return x.Rad2deg() }

// Isfinite is IsFinite.
func (x *Array) Isfinite() *Array { return x.IsFinite() }

// Isclose is IsClose.
func (x *Array) Isclose(y any, tolerances ...float64) *Array { return x.IsClose(y, tolerances...) }

// Isin is IsIn.
func (x *Array) Isin(elements any) *Array { return x.IsIn(elements) }
