package arrayio

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// findHeader splits the sample into the header, if any, and the data. What lies above them is dropped.
// A row that might be data is never dropped: it is read, and so gives an error if it is not.
func findHeader(sample []survey, separator rune) (header *survey, data []survey, err error) {
	dropTrailingSeparators(sample)
	width := commonWidth(sample)
	fits := func(s survey) bool { return s.hasNumber() && len(s.cells) == width }
	lead := make([]int, width)
	for _, s := range sample {
		if fits(s) {
			s.tally(lead)
		}
	}
	first := slices.IndexFunc(sample, func(s survey) bool { return fits(s) && !s.hasTextOverNumbers(lead) })
	if first < 0 {
		// Nothing sets a header apart from rows of text, so it is the first row that spans the table.
		if first = slices.IndexFunc(sample, func(s survey) bool { return s.isWords() && !s.isTitle(width) }); first < 0 {
			return nil, sample, nil
		}
		return &sample[first], sample[first+1:], nil
	}
	title := -1
	for i, s := range slices.Backward(sample[:first]) {
		if !s.isWords() || !s.comment && len(s.cells) == width && !s.hasTextOverNumbers(lead) {
			continue
		}
		if !s.isTitle(width) {
			return &sample[i], sample[i+1:], checkOneHeader(sample[:i+1])
		}
		title = max(title, i)
	}
	if title >= 0 {
		return nil, sample[title+1:], checkTitle(sample[title], sample[title+1:], separator)
	}
	return nil, sample, checkNoHeader(sample[0])
}

// dropTrailingSeparators shortens the rows while all that have several cells end in an empty one.
func dropTrailingSeparators(sample []survey) {
	several := func(s survey) bool { return len(s.cells) > 1 }
	endsFilled := func(s survey) bool { return several(s) && s.cells[len(s.cells)-1] != "" }
	for slices.ContainsFunc(sample, several) && !slices.ContainsFunc(sample, endsFilled) {
		for i, s := range sample {
			n := max(len(s.cells)-1, 1)
			sample[i].cells, sample[i].contents = s.cells[:n], s.contents[:n]
		}
	}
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

// checkOneHeader refuses a header, the last of rows, if the row just above it is as likely to be the header.
func checkOneHeader(rows []survey) error {
	if len(rows) < 2 {
		return nil
	}
	above, last := rows[len(rows)-2], rows[len(rows)-1]
	if above.line == last.line-1 && !above.comment && !last.comment && above.isWords() && len(above.cells) == len(last.cells) && above.count[text] >= last.count[text] {
		return fmt.Errorf("lines %d and %d both look like a header, since neither %.40q nor %.40q is a number; say which is, with LoadTable and Options{HeaderLine: %[1]d, DataLine: %[5]d} or Options{HeaderLine: %[2]d}",
			above.line, last.line, above.firstText(), last.firstText(), last.line+1)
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
