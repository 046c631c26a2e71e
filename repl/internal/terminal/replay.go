package terminal

import (
	"fmt"
	"regexp"

	"github.com/ravel-go/ravel/repl/internal/history"
)

// replayWord accepts the offer. In a new session it can mean nothing else, so the offer need not hold up the prompt.
var replayWord = regexp.MustCompile(`^\s*(y|Y|yes)$`)

func (r *repl) openHistory() {
	folder, err := history.Folder()
	if r.history = new(history.History); err == nil {
		r.history, err = history.Open(folder)
	}
	if err != nil {
		r.warn(fmt.Errorf("history: %w", err))
	}
}

// offerReplay returns the cells of a session that crashed, if there is one, and tells the user of them.
func (r *repl) offerReplay() []string {
	cells := r.history.Crashed()
	if len(cells) > 0 {
		r.view.print(fmt.Sprintf("An earlier session crashed. Enter y to replay its history, or just carry on.\n"+
			"That runs again the %d cell(s) that had succeeded, with any files they write or commands they start.\n", len(cells)))
	}
	return cells
}

// replay goes on past a failure, since most later cells do not depend on it.
func (r *repl) replay(cells []string) {
	for _, cell := range cells {
		r.view.print("\n")
		r.view.commit(r.session.Count()+1, cell)
		if r.run(cell) {
			return
		}
	}
}
