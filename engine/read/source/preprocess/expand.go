package preprocess

import (
	"slices"
	"strconv"

	"kernmap/engine/diag"
	"kernmap/engine/read/source/token"
)

// input is the tokens still to be read: expansions, innermost last, and then whatever more gives.
type input struct {
	expansions []expansion
	more       func() token.Token
}

type expansion struct {
	tokens []token.Token
	at     int
	// macro is nil where the tokens come from none.
	macro *macro
}

func (p *preprocessor) next(in *input) token.Token {
	for last := len(in.expansions) - 1; last >= 0; last-- {
		top := &in.expansions[last]
		if top.at < len(top.tokens) {
			top.at++
			return top.tokens[top.at-1]
		}
		if top.macro != nil {
			top.macro.expanding = false
			p.spare = append(p.spare, top.tokens)
		}
		in.expansions = in.expansions[:last]
	}
	if in.more == nil {
		return token.Token{}
	}
	return in.more()
}

func (in *input) push(m *macro, tokens ...token.Token) {
	in.expansions = append(in.expansions, expansion{tokens: tokens, macro: m})
}

// expandNext gives the next token that is not a macro.
func (p *preprocessor) expandNext(in *input) token.Token {
	for {
		t := p.next(in)
		if !p.mayBeSymbol(t) || t.Final {
			return t
		}
		m := p.use(t)
		if m == nil || m.expanding {
			t.Final = m != nil
			return t
		}
		var arguments [][]token.Token
		if m.parameters != nil {
			if after := p.next(in); after.Text != "(" {
				in.push(nil, after)
				return t
			}
			arguments = p.arguments(in, m, &t)
		}
		in.push(m, p.substitute(m, arguments, t)...)
		m.expanding, p.spare = true, append(p.spare, arguments...)
	}
}

// use gives the macro that a word names, or nil, and notes what that rests on.
func (p *preprocessor) use(word token.Token) *macro {
	s := p.symbols[word.Text]
	if s.doubt != nil {
		p.using = s.doubt
	}
	if s.macro != nil && s.macro.guessed {
		p.using = &Assumption{Macro: word.Text, At: p.Places.Span(word)}
	}
	if s.doubt != nil && s.otherBodies != nil {
		// What the word would expand to counts as a skipped branch at this place.
		p.spend(len(s.otherBodies)+directiveCost, word)
		p.Skipped = append(p.Skipped, Branch{Before: len(p.Tokens), Tokens: slices.Clip(s.otherBodies), Assumption: s.doubt})
	}
	if word.Text == cPlusPlus {
		p.Named[cPlusPlus] = true
	}
	return s.macro
}

// expandApart expands tokens that do not go into the result, and gives the assumption behind their macros, or nil.
func (p *preprocessor) expandApart(tokens []token.Token) ([]token.Token, *Assumption) {
	defer func(outer *Assumption) { p.using = outer }(p.using)
	p.using = nil
	expanded := p.appendExpanded(make([]token.Token, 0, len(tokens)), tokens)
	return expanded, p.using
}

func (p *preprocessor) appendExpanded(out, tokens []token.Token) []token.Token {
	p.depth++
	if p.depth > token.MaxNesting {
		diag.Fail(diag.Errorf(diag.TooLarge, "macro calls nest more than %d deep", token.MaxNesting).At(p.Places.Span(p.ahead)))
	}
	in := input{expansions: append(make([]expansion, 0, 4), expansion{tokens: tokens})}
	for t := p.expandNext(&in); t.Kind != token.End; t = p.expandNext(&in) {
		out = append(out, t)
	}
	p.depth--
	return out
}

func nesting(t token.Token) int {
	switch t.Text {
	case "(":
		return 1
	case ")":
		return -1
	}
	return 0
}

// arguments reads up to the closing bracket, and stretches the use of the macro over it.
func (p *preprocessor) arguments(in *input, m *macro, use *token.Token) [][]token.Token {
	p.spend(len(m.parameters), *use)
	arguments := make([][]token.Token, max(1, len(m.parameters)))
	for i := range arguments {
		arguments[i] = p.takeSpare()
	}
	for depth, i := 1, 0; ; {
		t := p.next(in)
		p.spend(1, *use)
		depth += nesting(t)
		switch {
		case depth == 0 || t.Kind == token.End:
			use.Stop = max(use.Stop, t.Stop)
			return arguments
		case depth == 1 && t.Text == "," && i+1 < len(arguments):
			i++
		default:
			arguments[i] = append(arguments[i], t)
		}
	}
}

func (p *preprocessor) substitute(m *macro, arguments [][]token.Token, use token.Token) []token.Token {
	p.spend(len(m.body)+1, use)
	out, body := p.takeSpare(), &token.Cursor{Tokens: m.body}
	// operand is where the left side of a ## starts in out.
	for operand := 0; !body.Done(); {
		pastes, start := body.Take("##"), len(out)
		out = p.appendPiece(out, m, arguments, body)
		p.spend(len(out)-start, use)
		if !pastes {
			operand = start
		} else if start > operand {
			out = p.paste(out, start, use)
		}
	}
	for i := range out {
		out[i].Extent, out[i].Spaced = use.Extent, out[i].Spaced || i == 0
	}
	return out
}

// appendPiece adds what the next token of a macro's body stands for.
func (p *preprocessor) appendPiece(out []token.Token, m *macro, arguments [][]token.Token, body *token.Cursor) []token.Token {
	t := body.Next()
	if t.Kind == token.End {
		return out
	}
	if t.Kind != token.Word && t.Text != "#" {
		return append(out, t)
	}
	if t.Text == "#" && m.takes(body.Peek()) {
		text := strconv.Quote(token.Join(arguments[m.parameters[body.Next().Text]]))
		p.spend(len(text), p.ahead)
		return append(out, token.Token{Kind: token.String, Text: text})
	}
	switch i, isParameter := m.parameters[t.Text]; {
	case !isParameter:
		return append(out, t)
	case body.Ahead(-2).Is("##") || body.Is("##"):
		return append(out, arguments[i]...)
	default:
		p.spend(len(arguments[i]), p.ahead)
		return p.appendExpanded(out, arguments[i])
	}
}

// paste joins the token at an index to the one before it. A comma is not joined, and goes if nothing follows it.
func (p *preprocessor) paste(tokens []token.Token, at int, use token.Token) []token.Token {
	switch left := tokens[at-1].Text; {
	case at == len(tokens) && left == ",":
		return tokens[:at-1]
	case at == len(tokens) || left == ",":
		return tokens
	default:
		joined := left + tokens[at].Text
		p.spend(len(joined), use)
		return slices.Replace(tokens, at-1, at+1, token.Scan(joined)...)
	}
}

// takeSpare gives an empty list, with room if a finished expansion left one. Macros can expand a hundred thousand times in a file.
func (p *preprocessor) takeSpare() (list []token.Token) {
	if last := len(p.spare) - 1; last >= 0 {
		list, p.spare = p.spare[last][:0], p.spare[:last]
	}
	return list
}

func (p *preprocessor) spend(tokens int, use token.Token) {
	p.expanded += tokens
	if p.expanded > MaxExpansion {
		diag.Fail(diag.Errorf(diag.TooLarge, "the macros expand to more than the limit of %d tokens", MaxExpansion).
			At(p.Places.Span(use)).Try("Leave out the macros that the kernel's signature does not need."))
	}
}
