package plot

import (
	"math"
	"strconv"
)

// scale maps values onto an axis that runs from 0 to 1.
type scale struct {
	from, to float64 // the values at 0 and 1, or their logarithms
	log      bool
	whole    bool // ticks stand only at whole numbers
}

// spanning returns a scale from low to high, widened if they are too close to tell apart.
func spanning(low, high float64) scale {
	if low > high {
		return scale{from: 0, to: 1}
	}
	if size := max(-low, high); high-low <= size*1e-14 || high-low < 1e-300 {
		pad := max(size/20, 0.5)
		if 1e-290 < size && size < 1 {
			pad = size / 2
		}
		low, high = max(low-pad, -math.MaxFloat64), min(high+pad, math.MaxFloat64)
	}
	return scale{from: low, to: high}
}

// place returns where v lies. Halving first keeps the widest range from overflowing.
func (s scale) place(v float64) float64 {
	if s.log {
		v = math.Log10(v)
	}
	return (v/2 - s.from/2) / (s.to/2 - s.from/2)
}

// at is the inverse of place for a linear scale.
func (s scale) at(place float64) float64 {
	return min(max(2*(s.from/2+place*(s.to/2-s.from/2)), -math.MaxFloat64), math.MaxFloat64)
}

// scales fits the axes around the data, unless the user has set their limits.
func (p *Plot) scales() (x, y scale) {
	if p.heat != nil {
		x = scale{from: -0.5, to: float64(p.heat.cols) - 0.5, whole: true}
		y = scale{from: float64(p.heat.rows) - 0.5, to: -0.5, whole: true}
		return p.x.limit(x), p.y.limit(y)
	}
	var xs, ys [][]float64
	grounded := false
	for _, s := range p.series {
		xs, ys = append(xs, s.x), append(ys, s.y)
		grounded = grounded || s.kind == bars
	}
	return p.x.limit(fit(xs, p.x.log, false)), p.y.limit(fit(ys, p.y.log, grounded))
}

func (a axis) limit(s scale) scale {
	if a.limits != nil {
		s.from, s.to = a.limits[0], a.limits[1]
		if s.log {
			s.from, s.to = math.Log10(s.from), math.Log10(s.to)
		}
	}
	return s
}

// fit returns a scale with a margin around the values. A grounded one shows the foot of a bar.
func fit(values [][]float64, log, grounded bool) scale {
	low, high := extent(log, values...)
	if grounded && log {
		low = min(low, 0.5)
	} else if grounded {
		low = min(low, 0)
	}
	if log && low <= high {
		low, high = math.Log10(low), math.Log10(high)
	}
	const margin = 0.03
	inner := spanning(low, high)
	s := scale{from: inner.at(-margin), to: inner.at(1 + margin), log: log}
	if grounded && inner.from == 0 {
		s.from = 0
	}
	return s
}

// extent returns the least and greatest of the finite values, or of those that are positive too.
func extent(positive bool, values ...[]float64) (low, high float64) {
	low, high = math.Inf(1), math.Inf(-1)
	for _, list := range values {
		for _, v := range list {
			if isFinite(v) && (v > 0 || !positive) {
				low, high = min(low, v), max(high, v)
			}
		}
	}
	return low, high
}

type tick struct {
	place float64
	label string
}

// ticks returns at most about count ticks at round values.
func (s scale) ticks(count int) (ticks []tick) {
	low, high := min(s.from, s.to), max(s.from, s.to)
	decades := s.log && math.Floor(high) > math.Ceil(low)
	if s.log && !decades {
		low, high = math.Pow(10, low), min(math.Pow(10, high), math.MaxFloat64)
	}
	step := roundStep((high/2 - low/2) / float64(count) * 2)
	if s.whole || decades {
		step = max(step, 1)
	}
	first := math.Ceil(low / step)
	for i := range count + 1 {
		v := (first + float64(i)) * step
		if !(v <= high) {
			break
		}
		label := tickLabel(v, step, max(-low, high))
		if decades {
			v = math.Pow(10, v)
			label = tickLabel(v, v, v)
		}
		ticks = append(ticks, tick{min(max(s.place(v), 0), 1), label})
	}
	return ticks
}

// roundStep returns the least of 1, 2 or 5 times a power of ten that is at least step.
func roundStep(step float64) float64 {
	power := math.Pow(10, math.Floor(math.Log10(step)))
	for _, multiple := range []float64{1, 2, 5} {
		if step <= multiple*power {
			return multiple * power
		}
	}
	return 10 * power
}

// tickLabel writes v with the digits that tell it from its neighbours, on an axis that reaches size.
func tickLabel(v, step, size float64) string {
	// Log10 of a power of ten may fall just short of the whole number.
	exponent := func(v float64) int { return int(math.Floor(math.Log10(v) + 1e-9)) }
	switch {
	case v == 0:
		return "0"
	case 1e-3 <= size && size < 1e7 || size >= 1 && size < 1e15 && step < size/1e3:
		return strconv.FormatFloat(v, 'f', max(-exponent(step), 0), 64)
	}
	return strconv.FormatFloat(v, 'e', max(exponent(math.Abs(v))-exponent(step), 0), 64)
}
