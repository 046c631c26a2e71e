package terminal

import (
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/chzyer/readline"
	"github.com/rivo/uniseg"
)

// buffer is a cell being edited. The cursor's line is in readline's buffer, which moves by
// words, kills and yanks; it draws nothing, as it misplaces wide characters and wrapped lines.
type buffer struct {
	above, below []string
	line         *readline.RuneBuffer
}

func newBuffer() buffer {
	silent := &readline.Config{FuncIsTerminal: func() bool { return false }}
	return buffer{line: readline.NewRuneBuffer(io.Discard, "", silent, 0)}
}

// left and right return the parts of the cursor's line.
func (b *buffer) left() string  { return string(b.line.Runes()[:b.line.Pos()]) }
func (b *buffer) right() string { return string(b.line.Runes()[b.line.Pos():]) }

// before and after return the parts of the cell.
func (b *buffer) before() string { return strings.Join(append(slices.Clip(b.above), b.left()), "\n") }
func (b *buffer) after() string  { return strings.Join(append([]string{b.right()}, b.below...), "\n") }

func (b *buffer) text() string { return b.before() + b.after() }

// set replaces the cell, with the cursor between the two parts.
func (b *buffer) set(before, after string) {
	above, below := strings.Split(before, "\n"), strings.Split(after, "\n")
	left, right := above[len(above)-1], below[0]
	b.above, b.below = above[:len(above)-1], below[1:]
	b.line.SetWithIdx(utf8.RuneCountInString(left), []rune(left+right))
}

func (b *buffer) insert(text string) { b.set(b.before()+text, b.after()) }

// moveTo puts the cursor at a byte offset.
func (b *buffer) moveTo(offset int) {
	text := b.text()
	b.set(text[:offset], text[offset:])
}

// previous and next return the length of the character, as the user sees one, on each side of the cursor.
func (b *buffer) previous() int {
	length := min(len(b.above), 1)
	for g := uniseg.NewGraphemes(b.left()); g.Next(); {
		length = len(g.Str())
	}
	return length
}

func (b *buffer) next() int {
	character, _, _, _ := uniseg.FirstGraphemeClusterInString(b.after(), -1)
	return len(character)
}

func (b *buffer) backward() { b.moveTo(len(b.before()) - b.previous()) }
func (b *buffer) forward()  { b.moveTo(len(b.before()) + b.next()) }
func (b *buffer) delete()   { b.set(b.before(), b.after()[b.next():]) }

func (b *buffer) backspace() {
	before := b.before()
	b.set(before[:len(before)-b.previous()], b.after())
}

// kill cuts to the end of the line, or there joins the next one.
func (b *buffer) kill() {
	if b.right() == "" {
		b.delete()
	} else {
		b.line.Kill()
	}
}

// killWord cuts the word before the cursor. On a line's first word, readline would clear the whole line.
func (b *buffer) killWord() {
	at := b.line.Pos()
	b.line.MoveToPrevWord()
	first := b.line.Pos() == 0
	b.line.SetWithIdx(at, b.line.Runes())
	switch {
	case at == 0:
		b.backspace()
	case first:
		b.line.KillFront()
	default:
		b.line.BackEscapeWord()
	}
}

// moveLine goes up (-1) or down (1) in the same column, and reports whether there is such a line.
func (b *buffer) moveLine(step int) bool {
	lines, row := strings.Split(b.text(), "\n"), len(b.above)+step
	if row < 0 || row >= len(lines) {
		return false
	}
	column, at := columns(b.left()), 0
	for g := uniseg.NewGraphemes(lines[row]); g.Next(); at += len(g.Runes()) {
		if column -= columns(g.Str()); column < 0 {
			break
		}
	}
	b.above, b.below = lines[:row], lines[row+1:]
	b.line.SetWithIdx(at, []rune(lines[row]))
	return true
}
