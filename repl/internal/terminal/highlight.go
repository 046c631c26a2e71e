package terminal

import (
	"go/scanner"
	"go/token"
	"go/types"
	"iter"
	"regexp"
	"strings"

	"github.com/fatih/color"
)

// lexeme is a token with its place in the source.
type lexeme struct {
	token  token.Token
	offset int
	text   string
}

// lexemes scans source that may be unfinished, or no Go at all.
func lexemes(source string) iter.Seq[lexeme] {
	return func(yield func(lexeme) bool) {
		var s scanner.Scanner
		file := token.NewFileSet().AddFile("", -1, len(source))
		s.Init(file, []byte(source), nil, scanner.ScanComments)
		for {
			pos, tok, text := s.Scan()
			if tok == token.EOF || tok != token.SEMICOLON && !yield(lexeme{tok, file.Offset(pos), text}) {
				return
			}
		}
	}
}

// inRawString reports whether source ends inside backquotes, where indentation would be content.
func inRawString(source string) (inside bool) {
	for l := range lexemes(source) {
		inside = l.token == token.STRING && l.text[0] == '`' && strings.Count(l.text, "`") == 1
	}
	return inside
}

var magicName = regexp.MustCompile(`(?m)^(%%?[A-Za-z]\w*|!)`)

// highlight returns the style of each byte of source, or nil for plain ones.
func highlight(source string) []*color.Color {
	styles := make([]*color.Color, len(source))
	paint := func(start, end int, style *color.Color) {
		for i := start; i < min(end, len(source)); i++ {
			styles[i] = style
		}
	}
	for l := range lexemes(source) {
		paint(l.offset, l.offset+len(l.text), styleOf(l))
	}
	for _, span := range magicName.FindAllStringIndex(source, -1) {
		if styles[span[0]] == nil {
			paint(span[0], span[1], magicStyle)
		}
	}
	return styles
}

// markBrackets styles the pair of which one is just before the cursor, or else under it.
func markBrackets(styles []*color.Color, source string, cursor int) {
	var open []int
	partners := map[int]int{}
	for l := range lexemes(source) {
		switch l.token {
		case token.LPAREN, token.LBRACK, token.LBRACE:
			open = append(open, l.offset)
		case token.RPAREN, token.RBRACK, token.RBRACE:
			if last := len(open) - 1; last >= 0 {
				partners[open[last]], partners[l.offset], open = l.offset, open[last], open[:last]
			}
		}
	}
	for _, at := range []int{cursor - 1, cursor} {
		if partner, paired := partners[at]; paired {
			styles[at], styles[partner] = bracketStyle, bracketStyle
			return
		}
	}
}

func styleOf(l lexeme) *color.Color {
	switch {
	case l.token.IsKeyword():
		return keywordStyle
	case l.token == token.COMMENT:
		return faintStyle
	case l.token == token.STRING || l.token == token.CHAR:
		return stringStyle
	case l.token == token.IDENT && types.Universe.Lookup(l.text) != nil:
		return builtinStyle
	case l.token != token.IDENT && l.token.IsLiteral():
		return numberStyle
	}
	return nil
}
