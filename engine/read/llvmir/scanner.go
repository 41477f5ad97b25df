package llvmir

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"kernmap/engine/diag"
	"kernmap/engine/read/lex"
)

type tokenKind uint8

const (
	endOfText tokenKind = iota
	word                // keywords, numbers and "..."
	quoted              // "text"
	local               // %name
	global              // @name
	metadata            // !name, !0, or the ! before a string or a brace
	group               // #0
	symbol              // any other single character
)

// token is a slice of the source, with its sigil and quotes.
type token struct {
	kind  tokenKind
	text  string
	start int
}

func (t token) end() int { return t.start + len(t.text) }

// scanner hands out tokens from any offset, so that only what matters is ever tokenised.
type scanner struct {
	src        string
	lineStarts lex.LineStarts

	tok token
	// previousEnd is where the token before tok ended.
	previousEnd int
	// columnOffset and column remember the last column worked out, since one line can hold thousands of parameters.
	columnOffset, column int
}

func newScanner(src string) scanner {
	return scanner{src: src, lineStarts: lex.IndexLines(src), column: 1}
}

func isNameByte(c byte) bool {
	isMark := c == '.' || c == '$' || c == '-'
	return lex.IsWord(c) || isMark
}

// byteAt gives 0 past the end.
func (s *scanner) byteAt(at int) byte {
	if at < len(s.src) {
		return s.src[at]
	}
	return 0
}

func (s *scanner) nameEnd(at int) int {
	for at < len(s.src) && isNameByte(s.src[at]) {
		at++
	}
	return at
}

// stringEnd takes the offset of an opening quote. A string left open ends with its line,
// so that a stray quote cannot swallow the kernels after it.
func (s *scanner) stringEnd(at int) int {
	end := s.lineEnd(at)
	if n := strings.IndexByte(s.src[at+1:end], '"'); n >= 0 {
		return at + n + 2
	}
	return end
}

// identifierEnd takes the offset just after a sigil.
func (s *scanner) identifierEnd(at int) int {
	if s.byteAt(at) == '"' {
		return s.stringEnd(at)
	}
	return s.nameEnd(at)
}

func (s *scanner) lineEnd(at int) int { return s.lineStarts.End(s.line(at), s.src) }

func (s *scanner) skipBlanks(at int) int {
	for at < len(s.src) && (s.src[at] == ' ' || s.src[at] == '\t') {
		at++
	}
	return at
}

// seek makes the first token at or after an offset the current one.
func (s *scanner) seek(at int) {
	s.previousEnd = at
	at = s.skipSpace(at)
	kind, end := symbol, at+1
	switch c := s.byteAt(at); {
	case at >= len(s.src):
		kind, end = endOfText, at
	case c == '"':
		kind, end = quoted, s.stringEnd(at)
	case c == '%':
		kind, end = local, s.identifierEnd(at+1)
	case c == '@':
		kind, end = global, s.identifierEnd(at+1)
	case c == '!':
		kind, end = metadata, s.nameEnd(at+1)
	case c == '#':
		kind, end = group, s.nameEnd(at+1)
	case isNameByte(c):
		kind, end = word, s.nameEnd(at)
	case c >= utf8.RuneSelf:
		_, size := utf8.DecodeRuneInString(s.src[at:])
		end = at + size
	}
	s.tok = token{kind, s.src[at:end], at}
}

func (s *scanner) skipSpace(at int) int {
	for at < len(s.src) {
		switch c := s.src[at]; {
		case c == ';':
			at = s.lineEnd(at)
		case c == '/' && s.byteAt(at+1) == '*':
			at = s.blockCommentEnd(at)
		case c > ' ':
			return at
		default:
			at++
		}
	}
	return at
}

func (s *scanner) blockCommentEnd(at int) int {
	if n := strings.Index(s.src[at+2:], "*/"); n >= 0 {
		return at + n + 4
	}
	return len(s.src)
}

// next consumes the current token and returns it.
func (s *scanner) next() token {
	t := s.tok
	s.seek(t.end())
	return t
}

func (s *scanner) accept(text string) bool {
	if s.tok.text != text {
		return false
	}
	s.next()
	return true
}

func (s *scanner) expect(text string) {
	if !s.accept(text) {
		s.unexpected(strconv.Quote(text), "Check the punctuation before it.")
	}
}

func (s *scanner) number() uint64 {
	digits, base := s.tok.text, 10
	if hexadecimal, ok := strings.CutPrefix(digits, "u0x"); ok {
		digits, base = hexadecimal, 16
	}
	n, err := strconv.ParseUint(digits, base, 63)
	if err != nil {
		s.unexpected("a whole number", "Write it in decimal digits.")
	}
	s.next()
	return n
}

// startsLine reports whether the current token is the first on its line.
func (s *scanner) startsLine() bool {
	return strings.IndexByte(s.src[s.previousEnd:s.tok.start], '\n') >= 0
}

// atFragmentEnd reports whether the text ends, or the current token starts the next part of the module.
func (s *scanner) atFragmentEnd() bool {
	return s.tok.kind == endOfText || s.startsLine() && s.startsEntity(s.tok.start)
}

// atWordOrString reports whether an attribute could come next. "..." scans as a word, but stands for what is left out.
func (s *scanner) atWordOrString() bool {
	return s.tok.kind == quoted || s.tok.kind == word && s.tok.text != "..."
}

// startsEntity reports whether a line whose text begins at the offset belongs to the module, not to a function.
func (s *scanner) startsEntity(at int) bool {
	switch c := s.byteAt(at); c {
	case '@', '!':
		return s.byteAt(s.skipBlanks(s.identifierEnd(at+1))) == '='
	case '*':
		return strings.HasPrefix(s.src[at:], "*** IR Dump")
	case 'd', 'a', 't', 's', '.':
		end := s.nameEnd(at)
		switch s.src[at:end] {
		case "define", "declare", "attributes", "target", "source_filename":
			return s.byteAt(end) == ' ' || s.byteAt(end) == '\t'
		case "...":
			return true
		}
	}
	return false
}

// line counts from 1.
func (s *scanner) line(at int) int { return s.lineStarts.Line(at) }

func (s *scanner) span(t token) diag.Span {
	line := s.line(t.start)
	if start := s.lineStarts.Start(line); s.columnOffset < start || s.columnOffset > t.start {
		s.columnOffset, s.column = start, 1
	}
	s.column += utf8.RuneCountInString(s.src[s.columnOffset:t.start])
	s.columnOffset = t.start
	return diag.Span{Line: line, Column: s.column, Length: utf8.RuneCountInString(t.text)}
}

func (s *scanner) fail(t token, d *diag.Diagnostic) { diag.Fail(d.At(s.span(t))) }

func (s *scanner) unexpected(want, hint string) {
	if s.tok.kind == endOfText || s.tok.text == "..." {
		s.fail(token{start: s.previousEnd}, diag.Errorf(diag.CutShort, "the text is cut short where %s should follow", want).
			Try("Paste the whole signature and the whole of each type."))
	}
	s.fail(s.tok, diag.Errorf(diag.Syntax, "expected %s, but found %.40q", want, s.tok.text).Try("%s", hint))
}
