package timing

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

const defaultPrecision = 3

func brief(seconds float64) string { return formatSeconds(seconds, defaultPrecision) }

// formatSeconds spells a duration as IPython does, except that what rounds to 1000 moves up a unit.
func formatSeconds(seconds float64, precision int) string {
	if seconds >= 60 {
		return formatLong(int(seconds))
	}
	units := []struct {
		name  string
		scale float64
	}{{"ns", 1e9}, {"μs", 1e6}, {"ms", 1e3}, {"s", 1}}
	var value float64
	var name string
	for _, unit := range units {
		value, _ = strconv.ParseFloat(strconv.FormatFloat(seconds*unit.scale, 'g', precision, 64), 64)
		if name = unit.name; value < 1000 {
			break
		}
	}
	return strconv.FormatFloat(value, 'f', -1, 64) + " " + name
}

func formatLong(seconds int) string {
	var parts []string
	for _, unit := range []struct {
		name   string
		length int
	}{{"d", 24 * 60 * 60}, {"h", 60 * 60}, {"min", 60}, {"s", 1}} {
		if seconds >= unit.length {
			parts = append(parts, strconv.Itoa(seconds/unit.length)+unit.name)
			seconds %= unit.length
		}
	}
	return strings.Join(parts, " ")
}

// counted spells a count with thousands separators and its noun, such as "1,000 loops".
func counted(n int, noun string) string {
	digits := strconv.Itoa(n)
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	if n != 1 {
		noun += "s"
	}
	return digits + " " + noun
}

func formatBytes(bytes float64) string {
	bytes = math.Round(bytes)
	unit := "B"
	for _, larger := range []string{"kB", "MB", "GB", "TB"} {
		if bytes < 999.5 {
			break
		}
		bytes, unit = bytes/1000, larger
	}
	return fmt.Sprintf("%.3g %s", bytes, unit)
}
