package assembly

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"kernmap/engine/diag"
	"kernmap/engine/read/lex"
)

// source is the text that is left to read, and the number of its first line.
type source struct {
	text string
	line int
}

// statement is a line that is not blank.
type statement struct {
	// text is the whole line. Its first word starts at indent.
	text, word, rest string
	// keyword is a word that starts with . or #, in lower case, since the assembler takes its directives in any.
	keyword      string
	line, indent int
}

func (src *source) next() (statement, bool) {
	for src.text != "" {
		text, rest, _ := strings.Cut(src.text, "\n")
		s := parseStatement(strings.ReplaceAll(text, joinedLine, " "), 0, src.line)
		src.text, src.line = rest, src.line+1+strings.Count(text, joinedLine)
		if s.indent < len(text) {
			return s, true
		}
	}
	return statement{}, false
}

func parseStatement(text string, from, line int) statement {
	body := strings.TrimLeft(text[from:], " \t")
	afterHash := strings.TrimPrefix(body, "#")
	end := len(body) - len(afterHash) + len(leadingSymbol(afterHash))
	s := statement{text: text, word: body[:end], rest: strings.TrimSpace(body[end:]), line: line, indent: len(text) - len(body)}
	if end > 0 && (body[0] == '.' || body[0] == '#') {
		s.keyword = strings.ToLower(s.word)
	}
	return s
}

func (s statement) hasLabel() bool { return s.word != "" && strings.HasPrefix(s.rest, ":") }

func (s statement) definesSymbol() bool { return s.hasLabel() || strings.HasPrefix(s.rest, "=") }

func (s statement) afterLabel() statement {
	end := s.indent + len(s.word)
	return parseStatement(s.text, end+strings.IndexByte(s.text[end:], ':')+1, s.line)
}

func (s statement) withoutLabels() statement {
	for s.hasLabel() {
		s = s.afterLabel()
	}
	return s
}

// isGap recognises lines that a diff or a person has left out.
func (s statement) isGap() bool { return s.word == "..." && s.rest == "" }

func (s statement) span() diag.Span {
	return diag.Span{Line: s.line, Column: s.indent + 1, Length: len(s.word)}
}

func (s statement) fail(fault *diag.Diagnostic) { diag.Fail(fault.At(s.span())) }

// failUnclosed refuses the block that the statement opens.
func (s statement) failUnclosed(end string) {
	s.fail(diag.Errorf(diag.CutShort, "`%s` has no %s", s.word, end).Try("Give the whole block."))
}

// restSpan is the place of what follows the first word.
func (s statement) restSpan() diag.Span {
	start := len(strings.TrimRight(s.text, " \t")) - len(s.rest)
	return diag.Span{Line: s.line, Column: utf8.RuneCountInString(s.text[:start]) + 1, Length: utf8.RuneCountInString(s.rest)}
}

func isSymbolByte(c byte) bool { return lex.IsWord(c) || c == '.' || c == '$' }

// leadingSymbol gives the name, number or quoted name that the text starts with.
func leadingSymbol(text string) string {
	if strings.HasPrefix(text, `"`) {
		return text[:quotedLength(text)]
	}
	return text[:symbolLength(text)]
}

func symbolLength(text string) (n int) {
	for n < len(text) && isSymbolByte(text[n]) {
		n++
	}
	return n
}

// quotedLength measures the string that the text starts with, or gives 0 if its line does not close it.
func quotedLength(text string) int {
	for i := 1; i < len(text) && text[i] != '\n'; i++ {
		if text[i] == text[0] {
			return i + 1
		}
		if text[i] == '\\' && text[0] == '"' && !strings.HasPrefix(text[i+1:], "\n") {
			i++
		}
	}
	return 0
}

// cutName takes "name, rest" or "name rest" apart.
func cutName(text string) (name, rest string) {
	name = leadingSymbol(text)
	return name, strings.TrimSpace(strings.TrimPrefix(strings.TrimSpace(text[len(name):]), ","))
}

// unquote reads a symbol or file name that may be in quotes.
func unquote(name string) string {
	if plain, err := strconv.Unquote(name); err == nil && name[0] == '"' {
		return plain
	}
	return name
}
