package plot

import (
	"image/color"

	gonum "gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// pixel is the length of one, at the 96 to the inch of PNG files and browsers.
const pixel = vg.Inch / 96

var (
	ink       = color.Gray{0x30}
	axisStyle = draw.LineStyle{Color: color.Gray{0x80}, Width: pixel}
	gridStyle = draw.LineStyle{Color: color.Gray{0xe8}, Width: pixel}
)

func typeface(size vg.Length) font.Font {
	return font.Font{Typeface: "Liberation", Variant: "Sans", Size: size}
}

// draw paints p on an opaque white ground, so that it reads on a page of any colour.
func (p *Plot) draw(c draw.Canvas) {
	c.SetColor(color.White)
	c.Fill(c.Rectangle.Path())
	c = draw.Crop(c, 10*pixel, -14*pixel, 8*pixel, -12*pixel)
	x, y := p.scales()
	size := c.Size()
	xTicks := x.ticks(int(size.X / (80 * pixel)))
	if len(xTicks) > 0 && len(xTicks[0].label) > 8 {
		xTicks = x.ticks(int(size.X/(160*pixel)) + 1)
	}
	chart := newChart(xTicks, y.ticks(int(size.Y/(50*pixel))))
	chart.Title.Text, chart.X.Label.Text, chart.Y.Label.Text = p.title, p.x.label, p.y.label
	chart.Add(&layers{p, x, y})

	legend := p.legend()
	legendWidth := min(legend.Rectangle(c).Size().X, size.X/3)
	if legendWidth > 0 {
		legendWidth += 10 * pixel
	}
	barWidth := vg.Length(0)
	if p.heat != nil {
		barWidth = 90 * pixel
	}
	main := draw.Crop(c, 0, -legendWidth-barWidth, 0, 0)
	chart.Draw(main)

	beside := chart.DataCanvas(main)
	beside.Min.X, beside.Max.X = main.Max.X+10*pixel, c.Max.X
	if p.heat != nil {
		drawColourBar(beside, p.heat.shades)
	}
	legend.Draw(draw.Crop(beside, barWidth, 0, 0, 0))
}

// newChart returns axes that run from 0 to 1. The scales place the ticks and the data,
// so that a picture and its characters agree.
func newChart(xTicks, yTicks []tick) *gonum.Plot {
	chart := gonum.New()
	chart.BackgroundColor = nil
	chart.Title.TextStyle.Font, chart.Title.TextStyle.Color, chart.Title.Padding = typeface(13), ink, 8*pixel
	for axis, ticks := range map[*gonum.Axis][]tick{&chart.X: xTicks, &chart.Y: yTicks} {
		var marks gonum.ConstantTicks
		for _, t := range ticks {
			marks = append(marks, gonum.Tick{Value: t.place, Label: t.label})
		}
		axis.Min, axis.Max, axis.Padding, axis.LineStyle = 0, 1, 0, axisStyle
		axis.Label.TextStyle.Font, axis.Label.TextStyle.Color, axis.Label.Padding = typeface(11), ink, 6*pixel
		axis.Tick.Label.Font, axis.Tick.Label.Color = typeface(10), ink
		axis.Tick.Marker, axis.Tick.LineStyle, axis.Tick.Length = marks, axisStyle, 5*pixel
	}
	return chart
}

func (p *Plot) legend() gonum.Legend {
	legend := gonum.NewLegend()
	legend.Top, legend.Left, legend.Padding, legend.ThumbnailWidth = true, true, 3*pixel, 20*pixel
	legend.TextStyle.Font, legend.TextStyle.Color = typeface(10), ink
	for i, name := range p.names[:min(len(p.names), len(p.series))] {
		if name != "" {
			legend.Add(name, thumbnail{p.series[i].kind, seriesColour(i)})
		}
	}
	return legend
}

func drawColourBar(c draw.Canvas, shades scale) {
	c.Max.X = c.Min.X + 16*pixel
	bar := colourBar()
	x, y := bar.scales()
	drawImage(c, bar.heat.image(frameOf(c, x, y)))
	style := newChart(nil, nil).Y.Tick.Label
	style.XAlign, style.YAlign = draw.XLeft, draw.YCenter
	for _, t := range shades.ticks(max(int(c.Size().Y/(50*pixel)), 2)) {
		c.StrokeLine2(axisStyle, c.Max.X, c.Y(t.place), c.Max.X+4*pixel, c.Y(t.place))
		c.FillText(style, vg.Point{X: c.Max.X + 7*pixel, Y: c.Y(t.place) + style.FontExtents().Descent}, t.label)
	}
}
