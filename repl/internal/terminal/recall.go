package terminal

import (
	"strings"

	"github.com/chzyer/readline"
)

// recall is the editor's place in the history.
type recall struct {
	// back counts cells from the newest, and is 0 at draft, the cell that was being typed.
	back  int
	draft string
}

// vertical moves inside the cell, and past its edge through the history.
func (e *editor) vertical(step int) {
	if !e.moveLine(step) {
		e.browse(step)
	}
}

// browse shows the older (-1) or newer (1) cell that starts with what was typed.
func (e *editor) browse(step int) {
	if e.recall.back == 0 {
		e.recall.draft = e.text()
	}
	cells := e.history.Cells()
	for back := e.recall.back - step; back >= 0 && back <= len(cells); back -= step {
		cell := e.recall.draft
		if back > 0 {
			cell = cells[len(cells)-back]
		}
		if back == 0 || strings.HasPrefix(cell, e.recall.draft) && cell != e.text() {
			e.recall.back = back
			e.set(cell, "")
			return
		}
	}
}

// search is an incremental search of the history.
type search struct {
	query  []rune
	found  int
	failed bool
	// original comes back if the search is cancelled.
	original string
}

func (s *search) status() string {
	if s.failed {
		return "failed reverse-i-search: " + string(s.query)
	}
	return "reverse-i-search: " + string(s.query)
}

func (e *editor) startSearch() {
	e.search = &search{found: len(e.history.Cells()) - 1, original: e.text()}
}

// searchKey reports whether the search used a key. Any other key ends it, and acts on the cell found.
func (e *editor) searchKey(key rune) bool {
	s := e.search
	switch {
	case key == readline.CharBckSearch:
		e.find(s.found, -1, e.text())
	case key == readline.CharFwdSearch:
		e.find(s.found, 1, e.text())
	case key == readline.CharBackspace || key == readline.CharCtrlH:
		s.query = s.query[:max(0, len(s.query)-1)]
		e.find(len(e.history.Cells())-1, -1, "")
	case isText(key):
		s.query = append(s.query, key)
		e.find(s.found, -1, "")
	case key == readline.CharBell || key == readline.CharInterrupt:
		e.search = nil
		e.set(s.original, "")
	default:
		e.search = nil
		if key == readline.CharEnter || key == readline.CharCtrlJ {
			e.set(e.text(), "")
		}
		return false
	}
	return true
}

// find shows the nearest cell from an index on, other than skip, that holds the query.
func (e *editor) find(from, step int, skip string) {
	s, cells := e.search, e.history.Cells()
	s.failed = true
	for i := from; i >= 0 && i < len(cells); i += step {
		if at := strings.Index(cells[i], string(s.query)); at >= 0 && cells[i] != skip {
			s.found, s.failed = i, false
			e.set(cells[i][:at], cells[i][at:])
			return
		}
	}
}
