package assembly

import (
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
	line, indent     int
}

func (src *source) next() (statement, bool) {
	for src.text != "" {
		var text string
		text, src.text, _ = strings.Cut(src.text, "\n")
		src.line++
		if s := parseStatement(text, 0, src.line-1); s.indent < len(text) {
			return s, true
		}
	}
	return statement{}, false
}

func parseStatement(text string, from, line int) statement {
	for from < len(text) && (text[from] == ' ' || text[from] == '\t') {
		from++
	}
	end := from
	if end < len(text) && text[end] == '#' {
		end++
	}
	end += len(leadingSymbol(text[end:]))
	return statement{text: text, word: foldDirective(text[from:end]), rest: strings.TrimSpace(text[end:]), line: line, indent: from}
}

// foldDirective puts the assembler's own directives in lower case, since it takes them in any. Macros keep theirs.
func foldDirective(word string) string {
	if len(word) < 3 || word[0] != '.' || word[1] > 'Z' || word[1] == 'L' {
		return word
	}
	switch lower := strings.ToLower(word); lower {
	case ".set", ".equ", ".equiv", ".if", ".ifdef", ".ifndef", ".ifnotdef", ".ifb", ".ifnb", ".ifc", ".ifnc", ".ifeqs", ".ifnes",
		".ifeq", ".ifne", ".ifgt", ".ifge", ".iflt", ".ifle", ".elseif", ".else", ".endif", ".macro", ".endm", ".exitm", ".purgem",
		".altmacro", ".noaltmacro", ".rept", ".rep", ".irp", ".irpc", ".endr", ".include", ".end":
		return lower
	}
	return word
}

func (s statement) hasLabel() bool { return s.word != "" && strings.HasPrefix(s.rest, ":") }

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
	n := 0
	for n < len(text) && isSymbolByte(text[n]) {
		n++
	}
	return text[:n]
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

// blankComments keeps every line and column in its place. The assembler drops
// comments inside the metadata too, before it reads that as YAML.
func blankComments(text string) string {
	out := []byte(text)
	lastClose := strings.LastIndex(text, "*/")
	// Quotes before plainUntil are not looked at: one has been found open to the end of that line.
	plainUntil := 0
	for i := 0; i < len(text); i++ {
		length := 0
		switch text[i] {
		case ';':
			length = lineLength(text[i:])
		case '#':
			if (i == 0 || text[i-1] <= ' ') && !isPreprocessorWord(leadingSymbol(text[i+1:])) {
				length = lineLength(text[i:])
			}
		case '/':
			if strings.HasPrefix(text[i:], "//") {
				length = lineLength(text[i:])
			} else if strings.HasPrefix(text[i:], "/*") && lastClose >= i+2 {
				length = strings.Index(text[i+2:], "*/") + 4
			}
		case '"', '\'':
			if i < plainUntil || text[i] == '\'' && i > 0 && isSymbolByte(text[i-1]) && !strings.HasPrefix(text[i:], "''") {
				continue
			}
			if n := quotedLength(text[i:]); n > 0 {
				i += n - 1
			} else {
				plainUntil = i + lineLength(text[i:])
			}
		}
		if length > 0 {
			blank(out[i : i+length])
			i += length - 1
		}
	}
	return string(out)
}

func blank(text []byte) {
	for i, c := range text {
		if c != '\n' {
			text[i] = ' '
		}
	}
}

func lineLength(text string) int {
	line, _, _ := strings.Cut(text, "\n")
	return len(line)
}

// isPreprocessorWord tells the C preprocessor's lines, which a .S file may have, from comments.
func isPreprocessorWord(word string) bool {
	switch word {
	case "if", "ifdef", "ifndef", "elif", "else", "endif", "define", "undef", "include":
		return true
	}
	return false
}
