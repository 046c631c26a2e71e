package plot

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/ravel-go/ravel/arrays"
)

func picture(t *testing.T, p *Plot) image.Image {
	t.Helper()
	decoded, err := png.Decode(bytes.NewReader(p.Display()["image/png"].([]byte)))
	if err != nil {
		t.Fatal(err)
	}
	return decoded
}

func count(picture image.Image, want color.NRGBA) (n int) {
	for y := range picture.Bounds().Dy() {
		for x := range picture.Bounds().Dx() {
			if color.NRGBAModel.Convert(picture.At(x, y)) == want {
				n++
			}
		}
	}
	return n
}

func TestEachSeriesHasItsColourOnWhite(t *testing.T) {
	noise := arrays.Rand(1).StandardNormal(20_000)
	got := picture(t, Line(noise).Line([]int{0, 20_000}, []int{5, 5}).Size(400, 300))
	if size := got.Bounds().Size(); size != image.Pt(400, 300) {
		t.Errorf("the size is %v", size)
	}
	for _, colour := range []color.NRGBA{palette[0], palette[1], {255, 255, 255, 255}} {
		if n := count(got, colour); n < 100 {
			t.Errorf("%d pixels are %v", n, colour)
		}
	}
}

func TestGapsAndEdgesBreakALine(t *testing.T) {
	f := frame{scale{from: 0, to: 8}, scale{from: 0, to: 8}, 8, 8}
	got := f.shapes(Line([]float64{1, 2, math.NaN(), 3, math.Inf(1), 4, 12, 4}).series[0])
	if want := "{[[{0 1} {1 2}] [{5 4} {5.5 8}] [{6.5 8} {7 4}]] [{3 3}] []}"; fmt.Sprint(got) != want {
		t.Errorf("got %v, want %s", got, want)
	}
}

func TestThinningKeepsASpike(t *testing.T) {
	y := make([]float64, 100_000)
	y[54_321] = 1
	path := frame{scale{from: 0, to: 1e5}, scale{from: 0, to: 1}, 100, 10}.shapes(Line(y).series[0]).paths[0]
	if len(path) > 400 || !slices.ContainsFunc(path, func(p point) bool { return p.y == 10 }) {
		t.Errorf("got %v", path)
	}
}

func TestHistogramCounts(t *testing.T) {
	for want, p := range map[string]*Plot{
		"[0 0.5 1] [2 2]":           Hist([]float64{0, 0.4, 0.5, 1, math.NaN()}, 2),
		"[0.5 1.5 2.5 3.5] [1 0 2]": Hist([]int{1, 3, 3}),
	} {
		if s := p.series[0]; fmt.Sprint(s.x, s.y) != want {
			t.Errorf("got %v %v, want %s", s.x, s.y, want)
		}
	}
}

func TestTicks(t *testing.T) {
	for want, s := range map[string]scale{
		"0 0.2 0.4 0.6 0.8 1.0":   {from: 0, to: 1},
		"-10 -5 0 5 10":           {from: 12, to: -11},
		"0.01 0.1 1 10":           {from: -2.1, to: 1.2, log: true},
		"1e+09 2e+09 3e+09 4e+09": {from: 0.5e9, to: 4.5e9},
		"0 1":                     {from: -0.5, to: 1.5, whole: true},
	} {
		var labels []string
		for _, tick := range s.ticks(5) {
			labels = append(labels, tick.label)
		}
		if got := strings.Join(labels, " "); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestMarkupAndEscapeCodesStayText(t *testing.T) {
	const hostile, shown = "</text><script>&\x1b[2J", `</text><script>&\x1b[2J`
	p := Line([]int{1, 2}).Title(hostile).XLabel(hostile).YLabel(hostile).Legend(hostile)
	if text := p.String(); strings.Count(text, shown) != 4 {
		t.Errorf("got\n%s", text)
	}
	path := filepath.Join(t.TempDir(), "a.SVG")
	if err := p.Save(path); err != nil {
		t.Fatal(err)
	}
	content, _ := os.ReadFile(path)
	found := 0
	for decoder := xml.NewDecoder(bytes.NewReader(content)); ; {
		token, err := decoder.Token()
		if err == io.EOF {
			break
		} else if err != nil {
			t.Fatal(err)
		}
		if text, ok := token.(xml.CharData); ok && string(text) == shown {
			found++
		}
	}
	if found != 4 {
		t.Errorf("the SVG has the text %d times", found)
	}
}

func TestAwkwardDataStillDraws(t *testing.T) {
	for _, values := range [][]float64{
		{}, {3}, {0, 0}, {math.NaN()}, {-math.MaxFloat64, math.MaxFloat64}, {5e-324, 1e-323}, {1, 1 + 1e-15}, {1e18, 1e18}, {1e-200, 1e200},
	} {
		plots := []*Plot{Line(values), Scatter(values, values).LogX().LogY(), Hist(values), Hist(values, 3).LogY(), Line(values).YLim(2, -2)}
		if len(values) > 0 {
			plots = append(plots, Heatmap([][]float64{values}))
		}
		for i, p := range plots {
			if picture(t, p.Size(200, 200)).Bounds().Empty() || strings.Contains(p.String(), "NaN") {
				t.Errorf("plot %d of %v:\n%s", i, values, p)
			}
		}
	}
}

func TestRefusals(t *testing.T) {
	for _, c := range []struct {
		call func()
		kind error
		want string
	}{
		{func() { Line([]int{1, 2}, []int{1}) }, arrays.ErrShape, "Line: x has 2 values and y has shape (1,)"},
		{func() { Scatter([]int{1}, "red") }, arrays.ErrType, "Scatter: takes numbers"},
		{func() { Heatmap([]int{1}) }, arrays.ErrShape, "Heatmap: needs a matrix"},
		{func() { Hist([]int{1}, 0) }, arrays.ErrValue, "Hist: takes one number of bins"},
		{func() { Line([]int{1}).XLim(0, 1).LogX() }, arrays.ErrValue, "LogX: limits"},
	} {
		if err := arrays.Try(c.call); !errors.Is(err, c.kind) || !strings.HasPrefix(err.Error(), c.want) {
			t.Errorf("got %v, want %s", err, c.want)
		}
	}
}

func BenchmarkMillionPoints(b *testing.B) {
	r := arrays.Rand(1)
	x, y := r.Random(1_000_000), r.Random(1_000_000)
	for name, draw := range map[string]func() *Plot{
		"Line":           func() *Plot { return Line(y) },
		"Line unordered": func() *Plot { return Line(x, y) },
		"Scatter":        func() *Plot { return Scatter(x, y) },
		"Hist":           func() *Plot { return Hist(x) },
		"Heatmap":        func() *Plot { return Heatmap(x.Reshape(1000, 1000)) },
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				draw().Display()
			}
		})
	}
}

func TestSkippingSolidAreasChangesNoPixel(t *testing.T) {
	f, values := frame{width: 300, height: 200}, arrays.Rand(2).Random(60_000).Floats()
	want := bitmap{f.width, f.height, make([]bool, f.width*f.height)}
	var path []point
	for i := 0; i < len(values); i += 2 {
		if path = append(path, point{values[i] * 300, values[i+1] * 200}); i > 0 {
			want.segment(path[i/2-1], path[i/2])
		}
	}
	if got := f.rasterize(shapes{paths: [][]point{path}}, 1); !slices.Equal(got.marks, want.marks) {
		t.Error("the pictures differ")
	}
}
