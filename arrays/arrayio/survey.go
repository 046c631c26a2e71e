package arrayio

import (
	"slices"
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

func (s survey) firstText() string { return s.cells[slices.Index(s.contents, text)] }

// isTitle reports whether s is words that do not span a table of that width.
func (s survey) isTitle(width int) bool {
	return s.comment && len(s.cells) != width || width > 1 && !slices.ContainsFunc(s.cells[1:], isFilled)
}

// tally adds one to the lead of each column where s has a number, and takes one where it has text.
func (s survey) tally(lead []int) {
	for j, c := range s.contents[:min(len(s.contents), len(lead))] {
		lead[j] += [...]int{number: 1, text: -1}[c]
	}
}

// hasTextOverNumbers reports whether s has text in a column where text does not lead.
func (s survey) hasTextOverNumbers(lead []int) bool {
	for j, c := range s.contents[:min(len(s.contents), len(lead))] {
		if c == text && lead[j] >= 0 {
			return true
		}
	}
	return false
}
