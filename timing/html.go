package timing

import (
	"fmt"
	"html"
	"strings"
)

// Display returns the comparison as text and as an HTML table that draws every sample, keyed by MIME type.
func (c *Comparison) Display() map[string]any {
	lines := c.lines()
	axis := axisOf(lines)
	var page strings.Builder
	fmt.Fprintf(&page, "<table><thead><tr><th></th><th>median</th><th>quartiles</th><th>%s</th><th>delta</th></tr></thead><tbody>", axis)
	for _, l := range lines {
		median, quartiles, delta := l.cells(c.precision)
		fmt.Fprintf(&page, "<tr><th>%s</th><td>%s</td><td>%s</td><td>%s</td><td>%s</td></tr>",
			html.EscapeString(l.label), median, quartiles, strip(l.times, axis), delta)
	}
	page.WriteString("</tbody></table>")
	return map[string]any{"text/plain": c.String(), "text/html": page.String()}
}

// strip draws a dot for each sample over a box for the middle half, in the theme's text colour.
func strip(times Samples, axis logAxis) string {
	const width, margin = 240, 4
	x := func(seconds float64) float64 { return margin + axis.place(seconds)*(width-2*margin) }
	low, high := x(times.Quantile(0.25)), x(times.Quantile(0.75))
	var svg strings.Builder
	fmt.Fprintf(&svg, `<svg width="%d" height="14" style="vertical-align:middle">`, width)
	fmt.Fprintf(&svg, `<rect x="%.1f" y="1" width="%.1f" height="12" fill="#2196f3" opacity=".5"/>`, low-1, high-low+2)
	for _, seconds := range times {
		fmt.Fprintf(&svg, `<circle cx="%.1f" cy="7" r="1.5" fill="currentColor" opacity=".5"/>`, x(seconds))
	}
	fmt.Fprintf(&svg, `<path d="M%.1f 0v14" stroke="currentColor"/></svg>`, x(times.Quantile(0.5)))
	return svg.String()
}
