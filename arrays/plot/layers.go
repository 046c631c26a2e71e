package plot

import (
	"image"
	"image/color"

	gonum "gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

var palette = [...]color.NRGBA{
	{31, 119, 180, 255}, {255, 127, 14, 255}, {44, 160, 44, 255}, {214, 39, 40, 255}, {148, 103, 189, 255},
	{140, 86, 75, 255}, {227, 119, 194, 255}, {127, 127, 127, 255}, {188, 189, 34, 255}, {23, 190, 207, 255},
}

func seriesColour(i int) color.NRGBA { return palette[i%len(palette)] }

// layers draws a plot's data for gonum.
type layers struct {
	plot *Plot
	x, y scale
}

func frameOf(c draw.Canvas, x, y scale) frame {
	return frame{x, y, max(int(c.Size().X/pixel), 1), max(int(c.Size().Y/pixel), 1)}
}

// Plot draws the grid or the heat map, and the series in order over it. Dense series share an
// image, which costs the same however many points they have, and keeps an SVG file small.
func (l *layers) Plot(c draw.Canvas, chart *gonum.Plot) {
	f := frameOf(c, l.x, l.y)
	if l.plot.heat != nil {
		drawImage(c, l.plot.heat.image(f))
	} else {
		drawGrid(c, chart)
	}
	var dense *image.NRGBA
	flush := func() {
		if dense != nil {
			drawImage(c, dense)
		}
		dense = nil
	}
	const mostCurves = 30
	for i, s := range l.plot.series {
		shapes := f.shapes(s)
		if s.kind == bars || len(l.plot.series) <= mostCurves && !shapes.isDense() {
			flush()
			drawShapes(c, f, shapes, seriesColour(i))
			continue
		}
		if dense == nil {
			dense = image.NewNRGBA(image.Rect(0, 0, f.width, f.height))
		}
		for at, marked := range f.rasterize(shapes, 2).marks {
			if marked {
				dense.SetNRGBA(at%f.width, at/f.width, seriesColour(i))
			}
		}
	}
	flush()
}

func drawGrid(c draw.Canvas, chart *gonum.Plot) {
	for _, t := range chart.X.Tick.Marker.Ticks(0, 1) {
		if t.Value > 0 {
			c.StrokeLine2(gridStyle, c.X(t.Value), c.Min.Y, c.X(t.Value), c.Max.Y)
		}
	}
	for _, t := range chart.Y.Tick.Marker.Ticks(0, 1) {
		if t.Value > 0 {
			c.StrokeLine2(gridStyle, c.Min.X, c.Y(t.Value), c.Max.X, c.Y(t.Value))
		}
	}
}

func drawImage(c draw.Canvas, picture image.Image) { c.DrawImage(c.Rectangle, picture) }

func drawShapes(c draw.Canvas, f frame, s shapes, colour color.NRGBA) {
	place := func(p point) vg.Point {
		return vg.Point{X: c.X(p.x / float64(f.width)), Y: c.Y(p.y / float64(f.height))}
	}
	for _, path := range s.paths {
		points := make([]vg.Point, len(path))
		for i, p := range path {
			points[i] = place(p)
		}
		c.StrokeLines(draw.LineStyle{Color: colour, Width: 1.8 * pixel}, points)
	}
	// Dots and bars let those beneath show through.
	colour.A = 0xb0
	radius := 3 * pixel
	if len(s.dots) > 500 {
		radius = 2 * pixel
	}
	for _, p := range s.dots {
		c.DrawGlyphNoClip(draw.GlyphStyle{Color: colour, Radius: radius, Shape: draw.CircleGlyph{}}, place(p))
	}
	c.SetColor(colour)
	for _, box := range s.boxes {
		bar := vg.Rectangle{Min: place(box[0]), Max: place(box[1])}
		if bar.Size().X > 5*pixel {
			bar.Max.X -= pixel
		}
		c.Fill(bar.Path())
	}
}

// thumbnail is a series' mark in the legend.
type thumbnail struct {
	kind   kind
	colour color.NRGBA
}

// Thumbnail draws the mark across c.
func (t thumbnail) Thumbnail(c *draw.Canvas) {
	marks := [...]shapes{
		line: {paths: [][]point{{{0, 5}, {10, 5}}}},
		dots: {dots: []point{{5, 5}}},
		bars: {boxes: [][2]point{{{0, 1}, {10, 9}}}},
	}
	drawShapes(*c, frame{width: 10, height: 10}, marks[t.kind], t.colour)
}
