package arrayio

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// layout is what the top of a file says about the table in it.
type layout struct {
	separator rune
	notation
	widthLine int // the line that sets the number of cells: the header, or else the first of data
	dataLine  int // 0 if the sample holds no data
	width     int
	columns   []column // those to read
}

type column struct {
	name   string
	place  int
	isText bool
}

func (o Options) check() error {
	switch {
	case o.Decimal != 0 && o.Decimal != '.' && o.Decimal != ',':
		return fmt.Errorf("Options.Decimal is %q, and must be '.' or ','", o.Decimal)
	case !utf8.ValidRune(o.Separator) || strings.ContainsRune("\"\r\n", o.Separator):
		return fmt.Errorf("Options.Separator cannot be %q", o.Separator)
	case o.HeaderLine < 0 || o.DataLine < 0 || o.DataLine != 0 && o.DataLine <= o.HeaderLine:
		return errors.New("Options.HeaderLine and DataLine count from 1, and the data comes after the header")
	case o.LastLine != 0 && o.LastLine < max(o.HeaderLine, o.DataLine, 1):
		return errors.New("Options.LastLine counts from 1, and does not come before HeaderLine or DataLine")
	}
	return nil
}

func findLayout(sample []string, usual rune, o Options) (*layout, error) {
	from := cmp.Or(o.HeaderLine, o.DataLine)
	if declaredSeparator(sample) != 0 {
		from = max(from, 2)
	}
	l := &layout{separator: o.Separator}
	if l.separator == 0 {
		l.separator = findSeparator(sample, from, usual)
	}
	l.notation = notation{decimal: byte(o.Decimal), doubtPoint: l.separator == ';', missing: o.Missing}
	// A bad quote further down is reported when the load gets there. The sample's end may also cut a good one.
	rows, err := sampleRows(sample, l.separator, from)
	if len(rows) == 0 && err != nil {
		return nil, err
	}
	header, data, err := l.divide(surveyRows(rows, &l.notation), o)
	if err != nil {
		return nil, err
	}
	l.measure(header, data)
	if err := l.chooseColumns(header, data, o); err != nil {
		return nil, err
	}
	l.learnDecimal(data)
	return l, nil
}

// divide returns the header, if any, and the rows of data, where the options or the sample say they are.
func (l *layout) divide(sample []survey, o Options) (header *survey, data []survey, err error) {
	switch {
	case o.HeaderLine > 0 && (len(sample) == 0 || sample[0].line != o.HeaderLine):
		return nil, nil, fmt.Errorf("Options.HeaderLine is %d, and there is nothing on that line", o.HeaderLine)
	case len(sample) == 0:
		return nil, nil, errors.New("it holds no rows")
	case o.HeaderLine > 0:
		return &sample[0], slices.DeleteFunc(sample[1:], func(s survey) bool { return s.line < o.DataLine }), nil
	case o.DataLine > 0:
		return nil, sample, nil
	}
	return findHeader(sample, l.separator)
}

// measure finds where the data starts and how wide it is, not counting empty columns at the end.
func (l *layout) measure(header *survey, data []survey) {
	if len(data) > 0 {
		l.dataLine = data[0].line
	}
	top := header
	if top == nil {
		top = &data[0]
	}
	l.widthLine, l.width = top.line, len(top.cells)
	filled := func(s survey) bool { return l.width <= len(s.cells) && s.cells[l.width-1] != "" }
	for !filled(*top) && !slices.ContainsFunc(data, filled) {
		l.width--
	}
}

func (l *layout) chooseColumns(header *survey, data []survey, o Options) error {
	names := make([]string, l.width)
	if header != nil {
		copy(names, header.cells)
	}
	places := tidyNames(names)
	for _, name := range slices.Concat(o.Columns, o.Text) {
		if _, ok := places[name]; !ok {
			return fmt.Errorf("no column is named %q; the columns are %s", name, listNames(names))
		}
	}
	lead := make([]int, l.width)
	for _, s := range data {
		s.tally(lead)
	}
	if len(o.Columns) > 0 {
		names = o.Columns
	}
	for _, name := range names {
		place := places[name]
		l.columns = append(l.columns, column{name, place, lead[place] < 0 || slices.Contains(o.Text, name)})
	}
	return nil
}

func (l *layout) learnDecimal(data []survey) {
	for _, s := range data {
		for _, c := range l.columns {
			if !c.isText && c.place < len(s.cells) {
				l.learn(s.cells[c.place])
			}
		}
	}
}
