// Package token cuts C, C++ and OpenCL text into tokens, and walks over them.
package token

import (
	"slices"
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

// Token is a slice of the text, or of a macro's expansion. It has four fields, the most with which Go keeps a struct in registers.
type Token struct {
	Text string
	Kind Kind
	Context
	Extent
}

// Extent has byte offsets. Tokens from a macro have those of its use, and tokens that are not from the user's text have none.
type Extent struct{ Start, Stop int32 }

// Context is what a token's surroundings say of it.
type Context struct {
	// Spaced says that white space comes before the token, and First that it starts a line.
	Spaced, First bool
	// Final says that the word is never expanded, since it arose from the macro that it names.
	Final bool
	// Pack is the #pragma pack in force, or 0.
	Pack uint8
}

// Is reports whether the token is spelled in one of the ways.
func (t Token) Is(texts ...string) bool { return slices.Contains(texts, t.Text) }

// LooksLikeMacro reports whether a word is spelled as macros are: in capitals, or as a reserved name.
func (t Token) LooksLikeMacro() bool {
	if t.Kind != Word || len(t.Text) <= 2 || t.Text[0] >= utf8.RuneSelf {
		return false
	}
	return strings.HasPrefix(t.Text, "__") || !strings.ContainsFunc(t.Text, unicode.IsLower)
}

// Join spells tokens on one line, so that they scan the same again.
func Join(tokens []Token) string {
	var out strings.Builder
	for i, t := range tokens {
		wouldMerge := i > 0 && t.Kind != Punctuation && tokens[i-1].Kind != Punctuation
		if i > 0 && t.Spaced || wouldMerge {
			out.WriteByte(' ')
		}
		out.WriteString(t.Text)
	}
	return out.String()
}

// Holds reports whether one of the tokens is spelled in one of the ways.
func Holds(tokens []Token, texts ...string) bool {
	return slices.ContainsFunc(tokens, func(t Token) bool { return t.Is(texts...) })
}
