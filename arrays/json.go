package arrays

import (
	"encoding/json"
)

// MarshalJSON writes x as NumPy's tolist gives it: nested lists, or one value for a 0-d array. As for
// any Go float, NaN and infinities are errors. To read it back, decode it into slices and call New.
func (x *Array) MarshalJSON() (text []byte, err error) {
	var elements []any
	if err := Try(func() { elements = x.jsonElements() }); err != nil {
		return nil, err
	}
	return json.Marshal(nestedLists(elements, x.shape()))
}

func (x *Array) jsonElements() []any {
	switch x.DType() {
	case Bool:
		return boxed(x.Bools(), func(v bool) any { return v })
	case Float32:
		return boxed(x.Floats(), func(v float64) any { return float32(v) })
	case Float64:
		return boxed(x.Floats(), func(v float64) any { return v })
	case Uint64:
		return boxed(x.AsType(Int64).Ints(), func(v int) any { return uint64(v) })
	}
	return boxed(x.Ints(), func(v int) any { return v })
}

func boxed[T any](values []T, box func(T) any) []any {
	boxes := make([]any, len(values))
	for i, v := range values {
		boxes[i] = box(v)
	}
	return boxes
}

// nestedLists cuts elements in row-major order into lists of lists.
func nestedLists(elements []any, shape []int) any {
	if len(shape) == 0 {
		return elements[0]
	}
	rows := make([]any, shape[0])
	for i := range rows {
		size := len(elements) / len(rows)
		rows[i] = nestedLists(elements[i*size:(i+1)*size], shape[1:])
	}
	return rows
}
