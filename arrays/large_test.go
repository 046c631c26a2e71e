package arrays_test

import (
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/ravel-go/ravel/arrays"
	"github.com/ravel-go/ravel/internal/ops/kernel"
	"github.com/ravel-go/ravel/internal/ops/reuse"
	"github.com/ravel-go/ravel/internal/ops/tensor"
)

// With tiles forced, a few dozen elements count as large. Memory that is given back too soon is spoiled.
func TestShortcutsOfLargeArraysChangeNothing(t *testing.T) {
	inputs, cases := numpyTable()
	for _, name := range []string{"extreme/float64", "extreme/int16", "matrix/complex64", "matrix/float16", "matrix/float32", "matrix/bool", "cube/uint8", "cube/int64"} {
		given := grown(inputs[name], 3)
		turned := scope{}
		for key, x := range given {
			turned[key] = x.T().Copy().T()
		}
		for _, c := range cases {
			if strings.HasPrefix(name, "extreme") && dependsOnOrder(c.source) {
				continue
			}
			want, wantErr := given.results(c.expression)
			for _, s := range []scope{given, turned} {
				restoreTiles, restoreReuse := kernel.ForceTiles(), reuse.Force()
				got, err := s.results(c.expression)
				restoreReuse()
				restoreTiles()
				if (err == nil) != (wantErr == nil) || !slices.EqualFunc(got, want, sameResult) {
					t.Errorf("%s on %s:\n got %v, %v\nwant %v, %v", c.source, name, got, err, want, wantErr)
				}
			}
		}
	}
}

// dependsOnOrder reports whether an expression adds or multiplies many floats, which may overflow in one order and not in another.
func dependsOnOrder(source string) bool {
	return slices.ContainsFunc(strings.Fields("sum prod mean var std average dot matmul inner cov corr convolve trapezoid"), func(op string) bool {
		return strings.Contains(strings.ToLower(source), op)
	})
}

func TestALargeResultLiesAsItsOperandsDo(t *testing.T) {
	x := arrays.Arange(40*50*60.0).Reshape(40, 50, 60)
	turned, other := x.Transpose(2, 0, 1), x.Reshape(50, 60, 40).Transpose(1, 2, 0)
	for name, c := range map[string]struct {
		got, want *arrays.Array
		strides   []int
	}{
		"alone":       {turned.Add(1), turned.Copy().Add(1), []int{1, 3000, 60}},
		"with a row":  {turned.Lt(turned.Index(3)), turned.Copy().Lt(turned.Index(3)), []int{1, 3000, 60}},
		"disagreeing": {turned.Sub(other), turned.Copy().Sub(other.Copy()), []int{2000, 50, 1}},
	} {
		if strides := (*tensor.Tensor)(c.got).Strides(); !slices.Equal(strides, c.strides) || !slices.Equal(c.got.Floats(), c.want.Floats()) {
			t.Errorf("%s: the strides are %v, or the values are wrong", name, strides)
		}
	}
}

func TestSeededDrawsAreThoseOfGosGenerator(t *testing.T) {
	const n, sequence = 70_000, 0x7261_7665_6c
	mixer := rand.NewPCG(5, sequence)
	ours, theirs := arrays.Rand(5), rand.New(rand.NewPCG(mixer.Uint64(), mixer.Uint64()))
	for i, got := range ours.Random(n).Floats() {
		if want := theirs.Float64(); got != want {
			t.Fatalf("float %d is %v, not %v", i, got, want)
		}
	}
	for _, bound := range []int{1, 64, 100, 1<<62 + 1} {
		for i, got := range ours.Integers(0, bound, n).Ints() {
			if want := theirs.IntN(bound); got != want {
				t.Fatalf("integer %d below %d is %v, not %v", i, bound, got, want)
			}
		}
	}
}

func TestFusedOpsGiveTheBitsOfTheirSteps(t *testing.T) {
	const rows, piece = 30_000, 5000
	rng := arrays.Rand(3)
	for _, dtype := range []arrays.DType{arrays.Float64, arrays.Float32, arrays.Float16} {
		x, y := rng.Normal(0, 9, rows, 3).AsType(dtype), rng.Normal(0, 9, rows, 3).AsType(dtype)
		x = x.With(arrays.NaN, "::7, 1").With(arrays.Inf, "::11, 2").With(arrays.NaN, 40)
		for name, op := range map[string]func(x, y *arrays.Array) *arrays.Array{
			"Cross":     (*arrays.Array).Cross,
			"Fmax":      func(x, y *arrays.Array) *arrays.Array { return x.Fmax(y) },
			"Gradient":  func(x, _ *arrays.Array) *arrays.Array { return x.Gradient(1) },
			"Interp":    func(x, _ *arrays.Array) *arrays.Array { return x.Interp([]float64{-7, 0.1, 9}, []float64{0.3, 5, -2}) },
			"IsClose":   func(x, y *arrays.Array) *arrays.Array { return x.IsClose(y, 0.3, 0.1) },
			"Logaddexp": func(x, y *arrays.Array) *arrays.Array { return x.Logaddexp(y) },
			"Nanmin":    func(x, _ *arrays.Array) *arrays.Array { return x.Nanmin(1) },
			"Nanvar":    func(x, _ *arrays.Array) *arrays.Array { return x.Nanvar(1) },
			"Round":     func(x, _ *arrays.Array) *arrays.Array { return x.Round(2) },
		} {
			var pieces []*arrays.Array
			for start := 0; start < rows; start += piece {
				part := arrays.Slice(start, start+piece, nil)
				pieces = append(pieces, op(x.Index(part), y.Index(part)))
			}
			if !slices.EqualFunc(op(x, y).Floats(), arrays.Concatenate(pieces, 0).Floats(), func(a, b float64) bool { return a == b || a != a && b != b }) {
				t.Errorf("%s of %v differs on a large array", name, dtype)
			}
		}
	}
}

func TestALongDrawFromAKeyHasTheBitsOfShortOnes(t *testing.T) {
	for name, draw := range map[string]func(*arrays.Generator, ...int) *arrays.Array{
		"Random": (*arrays.Generator).Random, "StandardNormal": (*arrays.Generator).StandardNormal,
	} {
		long, short := draw(arrays.RandFrom(arrays.Key(4)), 70_000).Floats(), arrays.RandFrom(arrays.Key(4))
		for part := range slices.Chunk(long, 7) {
			if want := draw(short, len(part)).Floats(); !slices.Equal(part, want) {
				t.Fatalf("%s gives %v, not %v", name, part, want)
			}
		}
	}
}

func TestAFewOfTheGreatestAreThoseOfASort(t *testing.T) {
	ties := arrays.Rand(6).Integers(-40, 40, 3, 700)
	for _, x := range []*arrays.Array{ties.AsType(arrays.Int8), ties.Gt(38), ties.Mul(-0.5).With(arrays.NaN, "1:, 3::90").With(arrays.NaN, "2, 1::2")} {
		_, all := x.TopK(700, 1)
		for _, k := range []int{1, 2, 21} {
			if _, few := x.T().TopK(k, 0); differs(few.T(), all.Index(":", arrays.Slice(0, k, nil))) {
				t.Errorf("the %d greatest of %v are at %v", k, x.DType(), few.T())
			}
		}
	}
}

func TestExtremesOfStridedLinesAreThoseOfContiguousOnes(t *testing.T) {
	x := arrays.Rand(7).Integers(0, 5000, 3000, 74).AsType(arrays.Float32).With(arrays.NaN, "2000::7, ::5")
	for _, view := range []*arrays.Array{x, x.Index(":, ::2"), x.Index("::-1, :3"), x.NanToNum().AsType(arrays.Int16).Index("::2, ::2")} {
		lines := view.T().Copy()
		if differs(view.Argmax(0), lines.Argmax(1)) || differs(view.Argmin(0), lines.Argmin(1)) || differs(view.Min(0), lines.Min(1)) || differs(view.Max(0), lines.Max(1)) {
			t.Errorf("the columns of %v %v have other extremes than their copies", view.DType(), view.Shape())
		}
	}
}

func TestATransformKeepsTheConvertedOperandThatItCaptures(t *testing.T) {
	defer reuse.Force()()
	counts := arrays.Arange(100_000)
	f := func(w *arrays.Array) *arrays.Array { return w.Mul(counts).Add(arrays.Sub(counts, w)) }
	w := arrays.Full(counts.Shape(), 2.0)
	if got := arrays.Jit(f)(w); differs(got, counts.Mul(3.0).Sub(2)) {
		t.Errorf("got %v", got)
	}
}

func TestLongSumsOfComplexNumbersAndWithGaps(t *testing.T) {
	for _, n := range []int{128, 131, 4096, 4099, 200_001} {
		x, total := arrays.Arange(float64(n)), float64(n)*float64(n-1)/2
		if got := x.Mul(1 - 2i).Sum().Complex(); got != complex(total, -2*total) {
			t.Errorf("%d complex numbers add up to %v, not %v", n, got, complex(total, -2*total))
		}
		if got := x.Repeat(6, 0).Reshape(n, 6).Index(":, ::2").Sum(0).Floats(); !slices.Equal(got, []float64{total, total, total}) {
			t.Errorf("columns of %d add up to %v, not %v", n, got, total)
		}
	}
}

func TestAPartitionsDerivativeFollowsItsElements(t *testing.T) {
	x := arrays.Rand(8).Normal(0, 1, 900, 3)
	part := func(x *arrays.Array) *arrays.Array { return x.Partition(-300, 0) }
	got, weights := part(x), arrays.Arange(2700.0).Reshape(900, 3)
	if sorted := x.Sort(0); differs(got.Index(600), sorted.Index(600)) || differs(got.Index(":600").Sort(0), sorted.Index(":600")) {
		t.Error("the entries are on the wrong sides")
	}
	lanes := arrays.Vmap(part)(x.T()).T()
	if differs(arrays.Jit(part)(x), got) || differs(lanes, got) {
		t.Error("a transform changes the order")
	}
	slope := arrays.Grad(func(x *arrays.Array) *arrays.Array { return part(x).Mul(weights).Sum() })
	for _, places := range []*arrays.Array{slope(x), arrays.Jit(slope)(x)} {
		if differs(got.Ravel().Take(places.AsType(arrays.Int64), 0), x) {
			t.Error("an element has the weight of another's place")
		}
	}
}

func TestLargeVecdotsAreSumsOfProducts(t *testing.T) {
	rng := arrays.Rand(9)
	for _, dtype := range []arrays.DType{arrays.Float32, arrays.Float64, arrays.Complex64, arrays.Complex128} {
		x := rng.Integers(-9, 9, 4, 7, 2501).AsType(dtype) // whole numbers, whose sums are exact
		if dtype.IsComplex() {
			x = x.Add(rng.Integers(-9, 9, 4, 7, 2501).Mul(1i)).AsType(dtype)
		}
		for _, pair := range []arrays.List{
			{x, x.Flip(0)}, {x, x.Index(1, 2)}, {x.Index(":, :1"), x}, {x, x.Flip(2)}, {x.Ravel(), x.Flip(1).Ravel()},
		} {
			if got, want := pair[0].Vecdot(pair[1]), pair[0].Conj().Mul(pair[1]).Sum(-1); got.DType() != dtype || differs(got, want) {
				t.Errorf("%v %v and %v: got %v, want %v", dtype, pair[0].Shape(), pair[1].Shape(), got, want)
			}
		}
		if z := x.Div(7); z.Vecdot(z).Imag().Any().Bool() {
			t.Errorf("the squared length of a vector of %v is not real", dtype)
		}
	}
}

func TestLargeMasksListEveryTruePlace(t *testing.T) {
	rng := arrays.Rand(4)
	for _, size := range []int{1 << 15, 1<<15 + 1, 1 << 17, 200_003} {
		for _, trueInAMillion := range []int{0, 10, 500_000, 1_000_000} {
			mask := rng.Integers(0, 1_000_000, size).Lt(trueInAMillion)
			var want []int
			for place, isTrue := range mask.Bools() {
				if isTrue {
					want = append(want, place)
				}
			}
			if got := mask.Flatnonzero().Ints(); !slices.Equal(got, want) {
				t.Errorf("%d flags: got %d places, which are not the %d true ones", size, len(got), len(want))
			}
		}
	}
}

func TestLargeBlocksAreJoinedAsSmallOnes(t *testing.T) {
	x := arrays.Arange(2*300*300).Reshape(2, 300, 300)
	a, b := x.Index(0), x.Index(1)
	for _, rows := range [][]arrays.List{
		{{a, b.Index(":, :5")}, {b.Index(":7, :5"), a.T().Index(":7")}, {arrays.Arange(305).Reshape(1, -1)}},
		{{x, x.Flip(0)}, {x.Flip(2), x}},
		{{a, b}, {b.Mul(0.5), a}},
	} {
		var joined arrays.List
		for _, row := range rows {
			joined = append(joined, arrays.Concatenate(row, -1))
		}
		if differs(arrays.Block(rows), arrays.Concatenate(joined, -2)) {
			t.Errorf("wrong blocks of shape %v", arrays.Block(rows).Shape())
		}
	}
	if err := arrays.Try(func() { arrays.Block([]arrays.List{{a, b}, {a}}) }); !errors.Is(err, arrays.ErrShape) {
		t.Errorf("rows of two lengths give %v", err)
	}
}

func TestShortRowsAreTakenWhole(t *testing.T) {
	picks := arrays.Rand(10).Integers(-50, 50, 99)
	for width := 1; width < 40; width++ {
		x := arrays.Rand(11).Integers(0, 256, 2, 50, width).AsType(arrays.Uint8)
		if differs(x.Take(picks, 1), x.T().Copy().T().Take(picks, 1)) {
			t.Errorf("wrong rows of %d bytes", width)
		}
		if arrays.Try(func() { x.Take(picks.With(50, 70), 1) }) == nil {
			t.Errorf("rows of %d bytes are taken past the end", width)
		}
	}
}
