package token

import (
	"strconv"

	"kernmap/engine/diag"
)

// MaxNesting bounds how deep declarations, expressions and macro calls may nest.
const MaxNesting = 200

// Cursor walks over tokens. A mistake unwinds, through diag.Fail, to the nearest diag.Catch.
type Cursor struct {
	Tokens []Token
	At     int
	Places *Places
	depth  int
}

// Ahead gives the token n places on, or End.
func (c *Cursor) Ahead(n int) Token {
	if i := c.At + n; i >= 0 && i < len(c.Tokens) {
		return c.Tokens[i]
	}
	return Token{}
}

// Peek gives the current token.
func (c *Cursor) Peek() Token { return c.Ahead(0) }

// Done reports whether no token is left.
func (c *Cursor) Done() bool { return c.At >= len(c.Tokens) }

// Is reports whether the current token is spelled in one of the ways.
func (c *Cursor) Is(texts ...string) bool { return c.Peek().Is(texts...) }

// Next takes the current token.
func (c *Cursor) Next() Token {
	t := c.Peek()
	c.At = min(c.At+1, len(c.Tokens))
	return t
}

// Take takes the current token if it is spelled in one of the ways.
func (c *Cursor) Take(texts ...string) bool {
	if !c.Is(texts...) {
		return false
	}
	c.At++
	return true
}

// Expect takes a token that must be spelled so.
func (c *Cursor) Expect(text string) {
	if !c.Take(text) {
		diag.Fail(c.Unexpected(strconv.Quote(text)))
	}
}

// Span is the place of the current token, or of the last where none is left.
func (c *Cursor) Span() diag.Span { return c.Places.Span(c.Ahead(min(0, len(c.Tokens)-1-c.At))) }

// Unexpected says that the current token is not what the grammar wants.
func (c *Cursor) Unexpected(want string) *diag.Diagnostic {
	switch t := c.Peek(); {
	case t.Kind == End:
		return diag.Errorf(diag.CutShort, "the text ends where %s should follow", want).At(c.Span()).
			Try("Paste the whole declaration.")
	case t.Text == Include:
		return diag.Errorf(diag.NeedsDefinition, "the declaration goes on in an #include that is not read").At(c.Span()).
			Try("Paste the file in its place. On the command line, name its folder with -I.")
	case t.Kind == Gap || t.Text == "...":
		return diag.Errorf(diag.CutShort, `the declaration is not whole: "..." stands for a part that is left out`).At(c.Span()).
			Try("Paste all of it. For a diff, ask for more context, as with `git diff -U100`.")
	default:
		return diag.Errorf(diag.Syntax, "expected %s, found %.40q", want, t.Text).At(c.Span()).
			Try("Correct the declaration, or supply the macros that it uses. If it is right, ask your compiler with `kernmap explain --compile`.")
	}
}

// Enter counts one level of recursion. Defer Leave after it.
func (c *Cursor) Enter() {
	if c.depth >= MaxNesting {
		diag.Fail(c.TooDeep())
	}
	c.depth++
}

// Leave undoes Enter.
func (c *Cursor) Leave() { c.depth-- }

// TooDeep refuses what nests past MaxNesting.
func (c *Cursor) TooDeep() *diag.Diagnostic {
	return diag.Errorf(diag.TooLarge, "the declaration nests more than %d deep", MaxNesting).At(c.Span())
}
