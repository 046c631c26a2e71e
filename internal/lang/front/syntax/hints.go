package syntax

import (
	"regexp"

	"github.com/ravel-go/ravel/internal/lang/front/source"
)

// syntaxHints match the line of a syntax error.
var syntaxHints = []struct {
	line string // a pattern, compiled only after an error so that start-up does not pay for it
	hint string
}{
	{`\x00.\x00`, `this is not UTF-8 text, but perhaps UTF-16: save it as UTF-8`},
	{`[\x{A0}\x{200B}\x{2212}\x{2013}]`, `this line has a space or a dash that is not ASCII, as text copied from a page often does: type it again`},
	{`^\s*(import \w+|from \w+.* import )`, `this is Go: arrays and the standard library need no import, as in arrays.Zeros(3)`},
	{`^\s*def \w+\(`, `a Go function is written func f(x *arrays.Array) *arrays.Array { … }`},
	{`^\s*func *\([^()]*\) *\w+\[\w+(, *\w+)* [^()]*\]\(`, `ravel has no methods with type parameters of their own: make this a function`},
	{`^\s*for \w+(, *\w+)? in `, `a Go loop is written for i := range n { … }, or for i, row := range x { … }`},
	{`(^|\s)#`, `a comment starts with //`},
	{`\b\d+\.?j\b`, `Go writes an imaginary number with i, as in 2i`},
	{`\*\*=`, `Go has no ** operator: write x = x.Pow(2)`},
	{`[(,] *keepdims *= *\w`, `Go has no keyword arguments: write x.KeepDims().Sum(0)`},
	{`\w\((.*, *)?\w+ *= *[^=]`, `Go has no keyword arguments: pass them in order, as in x.Sum(0)`},
	{`(^|[(=,]) *\[+ *-?[\d.]+ *,`, `a Go list has a type: write arrays.New([]float64{1, 2, 3})`},
	{`\w\(\(\w+, *\w*`, `Go has no tuples: pass the sizes one by one, as in arrays.Zeros(2, 3)`},
	{`'[^'\\]{2,}'`, `a Go string has double quotes`},
	{`^(\s*%|\s+!)\w`, `a magic or a shell command stands only at the top level of a cell, but for %time and %timeit`},
	{`\s(and|or)\s|(^|[\s(])not\s`, `write &&, || and ! for numbers, and for arrays (a > 0) & (b > 0), | and !`},
	{`\blambda\b`, `a Go function literal is written func(x *arrays.Array) *arrays.Array { return … }`},
	{`~[\w(]`, TildeHint},
	{`\w\(\[[A-Za-z(]`, `a list of arrays is written arrays.List{a, b}`},
	{`^\s*(var|range|type|func|map|select|default|case|go|chan|const) *(,.*)?:?=`, `that word is one of Go's keywords: choose another name`},
	{`^\s*[.*/@&|]|\([^)]*[\w)\]]\s*$`, ContinuationHint},
}

// Hints that errors of type give too.
const (
	TildeHint        = "write !m to negate a mask, and ^x to flip bits"
	ContinuationHint = "an expression goes on to the next line only after an operator, a dot or a comma"
)

func syntaxHint(at source.Span) string {
	line := at.Source.Line(at.Source.Positions.PositionFor(at.Pos(), false).Line)
	for _, row := range syntaxHints {
		if regexp.MustCompile(row.line).MatchString(line) {
			return row.hint
		}
	}
	return ""
}
