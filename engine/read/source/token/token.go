// Package token cuts C, C++ and OpenCL text into tokens, and walks over them.
package token

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Kind is the lexical class of a token.
type Kind uint8

// The kinds.
const (
	End Kind = iota
	Word
	Number
	String
	Character
	Punctuation
	// Gap stands for lines that a diff, or the user, left out.
	Gap
)

// Include is the text of the token that stands for an #include.
const Include = "#include"

// UnknownPack is the Pack of tokens after a #pragma pack that could not be read.
const UnknownPack = 255

// Token is a slice of the text, or of a macro's expansion.
type Token struct {
	Text string
	// Start and Stop are byte offsets. Tokens from a macro have those of its use,
	// and tokens that are not from the user's text have none.
	Start, Stop int32
	Kind        Kind
	// Spaced says that white space comes before the token, and First that it starts a line.
	Spaced, First bool
	// Final says that the word is never expanded, since it arose from the macro that it names.
	Final bool
	// Pack is the #pragma pack in force, or 0.
	Pack uint8
	// Assumed says that the token is in a branch that was taken on an assumption.
	Assumed bool
}

// LooksLikeMacro reports whether a word is spelled as macros are: in capitals, or as a reserved name.
func (t Token) LooksLikeMacro() bool {
	if t.Kind != Word || len(t.Text) <= 2 || t.Text[0] >= utf8.RuneSelf {
		return false
	}
	return strings.HasPrefix(t.Text, "__") || !strings.ContainsFunc(t.Text, unicode.IsLower)
}

// Write spells tokens on one line, so that they scan the same again.
func Write(out *strings.Builder, tokens []Token) {
	for i, t := range tokens {
		if i > 0 && (t.Spaced || t.Kind != Punctuation && tokens[i-1].Kind != Punctuation) {
			out.WriteByte(' ')
		}
		out.WriteString(t.Text)
	}
}

// Join is Write to a string.
func Join(tokens []Token) string {
	var out strings.Builder
	Write(&out, tokens)
	return out.String()
}
