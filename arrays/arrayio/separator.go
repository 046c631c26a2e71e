package arrayio

import (
	"slices"
	"strings"
)

// findSeparator returns the separator that makes the most numbers of sample, from a line on.
// Where none does better, as with a single column, it is the usual one.
func findSeparator(sample []string, from int, usual rune) rune {
	if declared := declaredSeparator(sample); declared != 0 {
		return declared
	}
	best, bestScore := usual, scoreSeparator(sample, from, usual)
	for _, separator := range "\t;,| " {
		if separator == usual || !slices.ContainsFunc(sample, func(line string) bool { return strings.ContainsRune(line, separator) }) {
			continue
		}
		score := scoreSeparator(sample, from, separator)
		// Blanks are common inside cells, so they are the last resort.
		unfit := !score.throughout || separator == ' ' && (bestScore.numberRows > 0 || score.numberRows == 0)
		if !unfit && slices.Compare(score.rank(), bestScore.rank()) > 0 {
			best, bestScore = separator, score
		}
	}
	return best
}

// declaredSeparator reads Excel's first line "sep=;". It returns 0 if there is none.
func declaredSeparator(sample []string) rune {
	if len(sample) > 0 && len(sample[0]) == len("sep=;") && strings.HasPrefix(sample[0], "sep=") {
		return rune(sample[0][len("sep=")])
	}
	return 0
}

// separatorScore counts only the rows that the separator splits.
type separatorScore struct {
	rows, numberRows, numberBytes int
	throughout                    bool // it splits most rows, or the last, and not just a title
}

func (s separatorScore) rank() []int { return []int{s.numberRows, s.numberBytes, s.rows} }

func scoreSeparator(sample []string, from int, separator rune) (score separatorScore) {
	// Rows up to a bad quote are evidence enough.
	rows, _ := sampleRows(sample, separator, from)
	for _, r := range rows {
		if score.throughout = len(r.cells) > 1; !score.throughout {
			continue
		}
		score.rows++
		before := score.numberBytes
		const enough = 100
		for _, cell := range r.cells[:min(len(r.cells), enough)] {
			if cell = strings.TrimSpace(cell); isNumber(cell) {
				score.numberBytes += len(cell)
			}
		}
		if score.numberBytes > before {
			score.numberRows++
		}
	}
	score.throughout = score.throughout || 2*score.rows > len(rows)
	return score
}
