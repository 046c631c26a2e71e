package plot

import (
	"math"

	"github.com/ravel-go/ravel/internal/interrupt"
)

// bitmap marks the pixels that shapes cover, row by row from the top.
type bitmap struct {
	width, height int
	marks         []bool
}

// rasterize marks lines one pixel wide, and dots of the given width.
func (f frame) rasterize(s shapes, dotWidth int) bitmap {
	b := bitmap{f.width, f.height, make([]bool, f.width*f.height)}
	for _, path := range s.paths {
		for i, p := range path[1:] {
			interrupt.Check()
			b.segment(path[i], p)
		}
	}
	reach := float64(dotWidth-1) / 2
	for _, p := range s.dots {
		b.fill(f.clamp(point{p.x - reach, p.y - reach}), point{p.x + reach, p.y + reach})
	}
	for _, box := range s.boxes {
		b.fill(box[0], box[1])
	}
	return b
}

func (b bitmap) pixel(p point) (column, row int) {
	return min(int(p.x), b.width-1), b.height - 1 - min(int(p.y), b.height-1)
}

func (b bitmap) fill(bottomLeft, topRight point) {
	left, bottom := b.pixel(bottomLeft)
	right, top := b.pixel(topRight)
	for row := top; row <= bottom; row++ {
		for column := left; column <= right; column++ {
			b.marks[row*b.width+column] = true
		}
	}
}

// segment steps one pixel at a time in fixed point, where a million segments have to be quick.
func (b bitmap) segment(from, to point) {
	const fraction = 32
	x0, y0 := b.pixel(from)
	x1, y1 := b.pixel(to)
	steps := int64(max(math.Abs(float64(x1-x0)), math.Abs(float64(y1-y0)), 1))
	dx, dy := int64(x1-x0)<<fraction/steps, int64(y1-y0)<<fraction/steps
	x, y := int64(x0)<<fraction+1<<(fraction-1), int64(y0)<<fraction+1<<(fraction-1)
	marks, width := b.marks, int64(b.width)
	for range steps + 1 {
		marks[(y>>fraction)*width+x>>fraction] = true
		x, y = x+dx, y+dy
	}
}
