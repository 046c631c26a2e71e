package arrayio

import (
	"fmt"
	"slices"
	"strings"
)

// A total is a row with a label such as "Total": its line, and how many rows end with it.
type total struct{ line, rows int }

var totalLabels = []string{"total", "totals", "sum", "grand total"}

func isTotalLabel(cell string) bool {
	cell = strings.TrimSuffix(strings.TrimSpace(cell), ":")
	return slices.ContainsFunc(totalLabels, func(label string) bool { return len(cell) == len(label) && strings.EqualFold(cell, label) })
}

// withoutDoubt refuses a table that ends in a row of totals, which as data would double every sum.
func (t *tableReader) withoutDoubt(table *Table) (*Table, error) {
	if t.total.rows != t.count || t.count < 2 || t.rows.lines.last > 0 {
		return table, nil
	}
	return nil, fmt.Errorf("line %d may be totals or data; say which, with LoadTable and Options{LastLine: %d} or Options{LastLine: %[1]d}",
		t.total.line, t.total.line-1)
}
