package terminal

import (
	"slices"
	"strings"

	"github.com/fatih/color"
)

// suggestion returns the rest of the newest one-line cell that starts with what is typed.
// Without colour there is none, as it would look like typed text.
func (e *editor) suggestion() string {
	typed := e.before()
	if color.NoColor || e.menu != nil || e.search != nil || e.recall.back > 0 || e.after() != "" || strings.TrimSpace(typed) == "" {
		return ""
	}
	for _, cell := range slices.Backward(e.history.Cells()) {
		if rest, found := strings.CutPrefix(cell, typed); found && !strings.Contains(cell, "\n") {
			return rest
		}
	}
	return ""
}

// acceptOr returns an action that takes the suggestion, or moves where there is none.
func acceptOr(move func(*editor)) func(*editor) {
	return func(e *editor) {
		if rest := e.suggestion(); rest != "" {
			e.insert(rest)
		} else {
			move(e)
		}
	}
}
