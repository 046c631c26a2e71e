package arrayio

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// content is what a cell holds.
type content uint8

const (
	nothing content = iota
	number
	text
)

// survey is a row of the sample with the content of each cell.
type survey struct {
	row
	contents []content
	count    [text + 1]int
}

func surveyRows(rows []row, n *notation) []survey {
	surveys := make([]survey, len(rows))
	for i, r := range rows {
		s := survey{row: r, contents: make([]content, len(r.cells))}
		for j, cell := range r.cells {
			r.cells[j] = strings.TrimSpace(cell)
			if n.isMissing(r.cells[j]) {
				s.contents[j] = nothing
			} else if isNumber(r.cells[j]) {
				s.contents[j] = number
			} else {
				s.contents[j] = text
			}
			s.count[s.contents[j]]++
		}
		surveys[i] = s
	}
	return surveys
}

func (s survey) hasNumber() bool { return s.count[number] > 0 && !s.comment }
func (s survey) isWords() bool   { return s.comment || s.count[number] == 0 && s.count[text] > 0 }

// isTitle reports whether s is words that do not span a table of that width.
func (s survey) isTitle(width int) bool {
	return s.comment && len(s.cells) != width || width > 1 && !slices.ContainsFunc(s.cells[1:], isFilled)
}

// findHeader splits the sample into the header, if any, and the data. What lies above them is dropped.
// A row that might be data is never dropped: it is read, and so gives an error if it is not.
func findHeader(sample []survey, separator rune) (header *survey, data []survey, err error) {
	width := commonWidth(sample)
	first := firstDataRow(sample, width)
	if first < 0 {
		// Nothing sets a header apart from rows of text, so it is the first row that spans the table.
		if first = slices.IndexFunc(sample, func(s survey) bool { return s.isWords() && !s.isTitle(width) }); first < 0 {
			return nil, sample, nil
		}
		return &sample[first], sample[first+1:], nil
	}
	for i, s := range slices.Backward(sample[:first]) {
		if !s.isWords() {
			continue
		}
		if !s.isTitle(width) {
			return &sample[i], sample[i+1:], checkOneHeader(sample[:i+1])
		}
		if slices.ContainsFunc(sample[:i], func(s survey) bool { return s.isWords() && len(s.cells) == width && !s.isTitle(width) }) {
			continue
		}
		return nil, sample[i+1:], checkTitle(s, sample[i+1:], separator)
	}
	return nil, sample, checkNoHeader(sample[0])
}

// commonWidth returns the commonest number of cells, among the rows with numbers if there are any.
func commonWidth(sample []survey) int {
	anyNumber := slices.ContainsFunc(sample, survey.hasNumber)
	counts, best := map[int]int{}, 0
	for _, s := range sample {
		if width := len(s.cells); s.hasNumber() || !anyNumber {
			if counts[width]++; counts[width] > counts[best] || counts[width] == counts[best] && width > best {
				best = width
			}
		}
	}
	return best
}

// firstDataRow returns the first row that has numbers, and no text in a column of numbers; or -1.
func firstDataRow(sample []survey, width int) int {
	fits := func(s survey) bool { return s.hasNumber() && len(s.cells) == width }
	lead := make([]int, width) // of numbers over text
	for _, s := range sample {
		if fits(s) {
			s.tally(lead)
		}
	}
	return slices.IndexFunc(sample, func(s survey) bool {
		if !fits(s) {
			return false
		}
		for j, c := range s.contents {
			if c == text && lead[j] >= 0 {
				return false
			}
		}
		return true
	})
}

// tally adds one to the lead of each column where s has a number, and takes one where it has text.
func (s survey) tally(lead []int) {
	for j, c := range s.contents[:min(len(s.contents), len(lead))] {
		lead[j] += [...]int{number: 1, text: -1}[c]
	}
}

// checkOneHeader refuses a header, the last of rows, if the row just above it is as likely to be the header.
func checkOneHeader(rows []survey) error {
	if len(rows) < 2 {
		return nil
	}
	above, last := rows[len(rows)-2], rows[len(rows)-1]
	if above.line == last.line-1 && !above.comment && above.isWords() && len(above.cells) == len(last.cells) && above.count[text] >= last.count[text] {
		return fmt.Errorf("lines %d and %d both look like a header; say which is, with LoadTable and Options{HeaderLine: %[1]d, DataLine: %[3]d} or Options{HeaderLine: %[2]d}",
			above.line, last.line, last.line+1)
	}
	return nil
}

// checkTitle refuses a title that may as well be the name of one column with decimal commas.
func checkTitle(title survey, data []survey, separator rune) error {
	notDecimal := func(s survey) bool { return len(s.cells) > 2 || !isNumber(strings.Join(s.cells, ",")) }
	if separator != ',' || title.comment || len(title.cells) > 1 || title.line != data[0].line-1 || slices.ContainsFunc(data, notDecimal) {
		return nil
	}
	return fmt.Errorf("line %d is either a title above two columns or the name of one column with decimal commas; say which, with LoadTable and Options{DataLine: %d} or Options{Separator: ';'}",
		title.line, data[0].line)
}

// checkNoHeader refuses a first row that may be a header of years, or of the numbers that pandas gives to columns.
func checkNoHeader(first survey) error {
	if len(first.cells) < 3 || first.contents[0] == number || first.contents[len(first.cells)-1] != number {
		return nil
	}
	years, places := first.count[number] > 1, first.cells[0] == ""
	for j, cell := range first.cells[1:] {
		n, _ := strconv.Atoi(cell)
		years = years && (first.contents[j+1] == text || 1800 <= n && n <= 2200)
		places = places && cell == strconv.Itoa(j)
	}
	if years || places {
		return fmt.Errorf("line %d may be a header or data; say which, with LoadTable and Options{HeaderLine: %[1]d} or Options{DataLine: %[1]d}", first.line)
	}
	return nil
}
