package terminal

import "unicode"

// undoList holds the earlier states of a cell, the oldest first.
type undoList struct {
	states []state
	// inWord says that the last key typed part of a word, which is undone as a whole.
	inWord bool
}

type state struct{ before, after string }

// record keeps the state from before a key, if the key changed the text.
func (e *editor) record(key rune, earlier state) {
	u, inWord := &e.undoable, unicode.In(key, unicode.Letter, unicode.Digit)
	if key != keyUndo && earlier.before+earlier.after != e.text() && (!inWord || !u.inWord) {
		u.states = append(u.states, earlier)
	}
	u.inWord = inWord
}

func (e *editor) undo() {
	if states := e.undoable.states; len(states) > 0 {
		last := states[len(states)-1]
		e.undoable.states = states[:len(states)-1]
		e.set(last.before, last.after)
	}
}
