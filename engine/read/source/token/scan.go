package token

import (
	"slices"
	"strings"
	"unicode/utf8"

	"kernmap/engine/read/lex"
	"kernmap/engine/read/paste"
)

// Scanner yields the tokens of a text. It accepts anything, since pasted code comes amid prose.
type Scanner struct {
	text string
	at   int
	// base is the offset of the text's first byte.
	base int32
	// cut holds the tokens still to come, where the text has been scanned before.
	cut []cutToken
	// OpenComment is the token "/*" of a comment that never closes, once it is reached.
	OpenComment *Token
}

// NewScanner starts at the beginning of the text.
func NewScanner(text string) *Scanner { return &Scanner{text: text} }

// Scan cuts up a text that is not the user's, so the tokens have no place.
func Scan(text string) []Token {
	var tokens []Token
	s := NewScanner(text)
	for t := s.Next(); t.Kind != End; t = s.Next() {
		t.Extent = Extent{}
		tokens = append(tokens, t)
	}
	return tokens
}

// cutToken is a Token without its text, which is cheap to keep.
type cutToken struct {
	Kind
	Context
	Extent
}

func cutUp(text string) []cutToken {
	cut, s := make([]cutToken, 0, len(text)/6), NewScanner(text)
	for t := s.Next(); t.Kind != End; t = s.Next() {
		cut = append(cut, cutToken{t.Kind, t.Context, t.Extent})
	}
	return cut
}

// Next gives the next token, and End for ever after the last.
func (s *Scanner) Next() (t Token) {
	if len(s.cut) > 0 {
		c := &s.cut[0]
		s.cut, s.at = s.cut[1:], int(c.Stop)
		return Token{s.text[c.Start:c.Stop], c.Kind, c.Context, Extent{s.base + c.Start, s.base + c.Stop}}
	}
	before := s.at
	t.First = s.skipSpace() || before == 0
	start := s.at
	t.Spaced = start > before
	if start < len(s.text) {
		var length int
		t.Kind, length = measure(s.text[start:])
		s.at += length
	}
	t.Text, t.Start, t.Stop = s.text[start:s.at], s.base+int32(start), s.base+int32(s.at)
	if t.First && t.Text == paste.Gap[1:] && s.atLineEnd() {
		t.Kind = Gap
	}
	return t
}

func (s *Scanner) atLineEnd() bool { return s.at == len(s.text) || s.text[s.at] == '\n' }

// skipSpace passes white space, comments and line splices, and reports whether a line ended.
func (s *Scanner) skipSpace() (newLine bool) {
	for s.at < len(s.text) {
		switch rest := s.text[s.at:]; {
		case rest[0] <= ' ':
			newLine = newLine || rest[0] == '\n'
			s.at++
		case rest[0] == '\\' && strings.HasPrefix(strings.TrimLeft(rest[1:], " \t"), "\n"):
			s.at += strings.IndexByte(rest, '\n') + 1
		case strings.HasPrefix(rest, "//"):
			s.at += lineLength(rest)
		case strings.HasPrefix(rest, "/*"):
			length := strings.Index(rest[2:], "*/")
			if length < 0 {
				s.OpenComment = &Token{Text: "/*", Extent: Extent{s.base + int32(s.at), s.base + int32(s.at+2)}}
			}
			s.at += through(rest, 2, length, 2)
		default:
			return newLine
		}
	}
	return true
}

// through is the length up to and including a closer found at skip+found, or of all the text.
func through(text string, skip, found, closer int) int {
	if found < 0 {
		return len(text)
	}
	return skip + found + closer
}

// lineLength follows line splices, and stops before the newline.
func lineLength(text string) int {
	for at := 0; ; {
		n := strings.IndexByte(text[at:], '\n')
		if n < 0 {
			return len(text)
		}
		if !strings.HasSuffix(strings.TrimRight(text[at:at+n], " \t"), `\`) {
			return at + n
		}
		at += n + 1
	}
}

func inWord(c byte) bool { return lex.IsWord(c) || c == '$' || c >= utf8.RuneSelf }

func continuesNumber(rest string) bool {
	separatesDigits := rest[0] == '\'' && len(rest) > 1 && inWord(rest[1])
	return inWord(rest[0]) || rest[0] == '.' || separatesDigits
}

func measure(text string) (Kind, int) {
	n := 1
	switch c := text[0]; {
	case lex.IsDigit(c):
		for n < len(text) && continuesNumber(text[n:]) {
			n++
		}
		return Number, n
	case inWord(c):
		for n < len(text) && inWord(text[n]) {
			n++
		}
		if strings.HasPrefix(text[n:], `"`) && slices.Contains([]string{"R", "LR", "uR", "UR", "u8R"}, text[:n]) {
			return String, n - 1 + rawStringLength(text[n-1:])
		}
		return Word, n
	case c == '"':
		n, _ = quotedLength(text)
		return String, n
	case c == '\'':
		// An apostrophe in prose must not swallow the code after it.
		if length, closed := quotedLength(text[:min(len(text), 12)]); closed {
			return Character, length
		}
	case strings.HasPrefix(text, "..."):
		n = 3
	case len(text) > 1:
		// ">>" stays two tokens, since it may close two templates.
		switch text[:2] {
		case "::", "##", "&&", "||", "==", "!=", "<=", ">=", "<<", "->":
			n = 2
		}
	}
	return Punctuation, n
}

func quotedLength(text string) (length int, closed bool) {
	for n := 1; n < len(text); n++ {
		switch text[n] {
		case '\\':
			n++
		case '\n':
			return n, false
		case text[0]:
			return n + 1, true
		}
	}
	return len(text), false
}

func rawStringLength(text string) int {
	const longestOpener = len(`R"(`) + 16
	open := strings.IndexByte(text[:min(len(text), longestOpener)], '(')
	if open < 2 {
		return 2
	}
	closer := ")" + text[2:open] + `"`
	return through(text, open, strings.Index(text[open:], closer), len(closer))
}
