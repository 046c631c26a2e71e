package stablehlo

import "slices"

// lowerScan writes a loop whose state is the step's number, the carries and the stacked results.
func lowerScan(w *writer, a application) []value {
	consts, sequences := a.in[:a.Consts], a.in[a.Consts+a.Carries:]
	state := append([]value{w.index(0)}, a.in[a.Consts:a.Consts+a.Carries]...)
	for _, stacked := range a.out[a.Carries:] {
		state = append(state, w.fill(stacked, 0))
	}
	if a.Size == 0 {
		return state[1:]
	}
	goesOn := func(state []value) []value { return []value{w.compare("LT", state[0], w.index(a.Size))} }
	step := func(state []value) []value {
		row := state[0]
		if a.Reverse {
			row = w.apply("subtract", w.index(a.Size-1), row)
		}
		in := slices.Concat(consts, state[1:1+a.Carries])
		for _, xs := range sequences {
			in = append(in, w.reshape(w.dynamicSlice(xs, row, 1, 0), xs.Shape[1:]))
		}
		next := w.graph(a.Body, in)
		for i := a.Carries; i < len(next); i++ {
			stacked := state[1+i]
			operands := []value{stacked, w.reshape(next[i], withLength(stacked.Shape, 0, 1))}
			next[i] = w.apply("dynamic_update_slice", append(operands, w.corner(stacked, row, 0)...)...)
		}
		return append([]value{w.apply("add", state[0], w.index(1))}, next...)
	}
	types := typesOf(state)
	return w.opWithRegions("while", "", types, state, region{types, goesOn}, region{types, step})[1:]
}
