package arrayio

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

// row is one record of a table.
type row struct {
	line    int
	cells   []string
	comment bool // it starts with "# ", as numpy.savetxt writes a header
}

// rows splits lines into cells. encoding/csv reads the rows that have a quoted cell. The others are
// split in place, because the string that it makes of each row would double a load's memory.
type rows struct {
	lines     *lines
	separator string
	quoted    *csv.Reader
	pending   bytes.Buffer // what quoted has not yet read of the current line
	rowBytes  int
	current   row
}

func newRows(l *lines, separator rune) *rows {
	r := &rows{lines: l, separator: string(separator)}
	r.quoted = csv.NewReader(r)
	r.quoted.Comma, r.quoted.FieldsPerRecord, r.quoted.ReuseRecord = separator, -1, true
	r.quoted.TrimLeadingSpace = separator != '\t'
	return r
}

// skipTo passes over the lines before the given one, whatever they hold.
func (r *rows) skipTo(line int) {
	for r.lines.number+1 < line {
		if _, err := r.lines.next(); err != nil {
			return
		}
	}
}

// next returns the next row that has something in it, valid until the next call.
func (r *rows) next() (*row, error) {
	for {
		line, err := r.lines.next()
		if err != nil {
			return nil, err
		}
		if next, err := r.startingWith(line); next != nil || err != nil {
			return next, err
		}
	}
}

// startingWith returns the row that starts on the line just read, or nil if there is nothing in it.
func (r *rows) startingWith(line string) (*row, error) {
	// A table copied from Markdown brings its fences along.
	if strings.HasPrefix(line, "```") {
		return nil, nil
	}
	r.current.line = r.lines.number
	line, r.current.comment = strings.CutPrefix(line, "# ")
	if err := r.split(line); err != nil || !slices.ContainsFunc(r.current.cells, isFilled) {
		return nil, err
	}
	return &r.current, nil
}

func isFilled(cell string) bool { return strings.TrimSpace(cell) != "" }

func (r *rows) split(line string) error {
	cells := r.current.cells[:0]
	if r.separator == " " {
		for cell := range strings.FieldsSeq(line) {
			if cells = append(cells, cell); len(cells) > maxColumns {
				break
			}
		}
	} else {
		for rest, more := line, true; more && len(cells) <= maxColumns; {
			var cell string
			cell, rest, more = strings.Cut(rest, r.separator)
			cells = append(cells, cell)
		}
	}
	if r.current.cells = cells; len(cells) > maxColumns {
		return fmt.Errorf("line %d has more than the limit of %d columns", r.current.line, maxColumns)
	}
	if strings.Contains(line, `"`) && slices.ContainsFunc(cells, opensQuote) {
		return r.splitQuoted(line)
	}
	return nil
}

func opensQuote(cell string) bool { return strings.HasPrefix(strings.TrimLeft(cell, " "), `"`) }

func (r *rows) splitQuoted(line string) error {
	r.rowBytes = 0
	r.offer(strings.TrimRight(line, " "))
	cells, err := r.quoted.Read()
	if bad, ok := errors.AsType[*csv.ParseError](err); ok {
		return fmt.Errorf("line %d: %w", r.current.line, bad.Err)
	}
	r.current.cells = append(r.current.cells[:0], cells...)
	return err
}

// Read gives the CSV reader at most one line at a time, so that it never reads past its row.
func (r *rows) Read(p []byte) (int, error) {
	if r.pending.Len() == 0 {
		line, err := r.lines.next()
		if err != nil {
			return 0, err
		}
		if r.rowBytes += len(line) + 1; r.rowBytes > maxRowBytes {
			return 0, fmt.Errorf("line %d opens a quote that is not closed within %d MiB", r.current.line, maxRowBytes>>20)
		}
		r.offer(line)
	}
	return r.pending.Read(p)
}

func (r *rows) offer(line string) {
	r.pending.WriteString(line)
	r.pending.WriteByte('\n')
}

// sampleRows returns the rows of sample from a line on, and the error, if any, that ends them early.
func sampleRows(sample []string, separator rune, from int) ([]row, error) {
	r := newRows(&lines{ahead: sample}, separator)
	r.skipTo(from)
	var all []row
	for {
		next, err := r.next()
		if err == io.EOF {
			return all, nil
		} else if err != nil {
			return all, err
		}
		all = append(all, row{next.line, slices.Clone(next.cells), next.comment})
	}
}
