package preprocess

import (
	"slices"
	"strconv"

	"kernmap/engine/diag"
	"kernmap/engine/read/source/token"
)

type macro struct {
	// parameters maps names to positions. It is nil for a macro without brackets.
	parameters        map[string]int
	variadic, guessed bool
	body              []token.Token
	// expanding keeps a macro from expanding inside itself.
	expanding bool
	// reachesOut is what the function of that name says of the body, and keptIn counts up to the last skipped branch that has it.
	reachesOut bool
	keptIn     int
}

// input is the tokens still to be read: expansions, innermost last, and then whatever more gives.
type input struct {
	expansions []expansion
	more       func() token.Token
}

type expansion struct {
	tokens []token.Token
	at     int
	// macro is nil where the tokens are only lent.
	macro *macro
}

func (p *preprocessor) next(in *input) token.Token {
	for len(in.expansions) > 0 {
		top := &in.expansions[len(in.expansions)-1]
		if top.at < len(top.tokens) {
			top.at++
			return top.tokens[top.at-1]
		}
		if top.macro != nil {
			top.macro.expanding = false
			p.spare.giveBack(top.tokens)
		}
		in.expansions = in.expansions[:len(in.expansions)-1]
	}
	if in.more == nil {
		return token.Token{}
	}
	return in.more()
}

func (in *input) push(m *macro, tokens ...token.Token) {
	in.expansions = append(in.expansions, expansion{tokens: tokens, macro: m})
}

// isPlain reports whether a token is sure to be no macro, and not the end.
func (p *preprocessor) isPlain(t *token.Token) bool {
	if t.Kind == token.Word {
		return !p.special.mayHave(t.Text)
	}
	return t.Kind != token.End
}

// takePlain takes the plain tokens that come next in the innermost expansion.
func (p *preprocessor) takePlain(in *input) []token.Token {
	if len(in.expansions) == 0 {
		return nil
	}
	top := &in.expansions[len(in.expansions)-1]
	start := top.at
	for top.at < len(top.tokens) && p.isPlain(&top.tokens[top.at]) {
		top.at++
	}
	return top.tokens[start:top.at]
}

func (p *preprocessor) define(line []token.Token) {
	if len(line) == 0 {
		return
	}
	m := &macro{body: line[1:], reachesOut: reachesOut(line)}
	p.macros[line[0].Text] = m
	p.special.add(line[0].Text)
	end := slices.IndexFunc(line, func(t token.Token) bool { return t.Text == ")" })
	if end < 2 || line[1].Text != "(" || line[1].Spaced {
		return
	}
	m.parameters, m.body, m.variadic = map[string]int{}, line[end+1:], line[end-1].Text == "..."
	for i := 2; i < end; i++ {
		if line[i].Kind == token.Word {
			m.parameters[line[i].Text] = len(m.parameters)
		} else if line[i].Text == "..." && line[i-1].Kind != token.Word {
			m.parameters["__VA_ARGS__"] = len(m.parameters)
		}
	}
}

// expandNext gives the next token that is not a macro.
func (p *preprocessor) expandNext(in *input) token.Token {
	for {
		t := p.next(in)
		if t.Kind != token.Word || t.Final || !p.special.mayHave(t.Text) {
			return t
		}
		if doubt := p.macroDoubts[t.Text]; doubt != nil {
			p.using = doubt
			p.keepOtherBody(t.Text, doubt)
		}
		m := p.macros[t.Text]
		if m == nil || m.expanding {
			t.Final = m != nil
			return t
		}
		if m.guessed {
			p.using = &Assumption{Macro: t.Text, At: p.Places.Span(t)}
		}
		var arguments [][]token.Token
		if m.parameters != nil {
			if after := p.next(in); after.Text != "(" {
				in.push(nil, after)
				return t
			}
			arguments = p.arguments(in, m, &t)
		}
		tokens := p.substitute(m, arguments, t)
		for _, argument := range arguments {
			p.spare.giveBack(argument)
		}
		m.expanding = true
		in.push(m, tokens...)
	}
}

func (p *preprocessor) expandAll(tokens []token.Token) []token.Token {
	return p.appendExpanded(make([]token.Token, 0, len(tokens)), tokens)
}

func (p *preprocessor) appendExpanded(out, tokens []token.Token) []token.Token {
	p.depth++
	if p.depth > token.MaxNesting {
		diag.Fail(diag.Errorf(diag.TooLarge, "macro calls nest more than %d deep", token.MaxNesting).At(p.Places.Span(p.ahead)))
	}
	p.spend(len(tokens), &p.ahead)
	for len(tokens) > 0 && p.isPlain(&tokens[0]) {
		out, tokens = append(out, tokens[0]), tokens[1:]
	}
	if len(tokens) > 0 {
		in := input{expansions: append(make([]expansion, 0, 4), expansion{tokens: tokens})}
		for t := p.expandNext(&in); t.Kind != token.End; t = p.expandNext(&in) {
			out = append(append(out, t), p.takePlain(&in)...)
		}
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
	arguments := append(make([][]token.Token, 0, len(m.parameters)+1), p.spare.take())
	for depth := 1; ; {
		t := p.next(in)
		p.spend(1, use)
		switch depth += nesting(t); {
		case depth == 0 || t.Kind == token.End:
			use.Stop = max(use.Stop, t.Stop)
			p.spend(len(m.parameters), use)
			return append(arguments, make([][]token.Token, max(0, len(m.parameters)-len(arguments)))...)
		case depth == 1 && t.Text == "," && (!m.variadic || len(arguments) < len(m.parameters)):
			arguments = append(arguments, p.spare.take())
		default:
			arguments[len(arguments)-1] = append(arguments[len(arguments)-1], t)
		}
	}
}

func (p *preprocessor) substitute(m *macro, arguments [][]token.Token, use token.Token) []token.Token {
	p.spend(len(m.body)+1, &use)
	out, expanded := p.spare.take(), p.spare.take()
	body := token.Cursor{Tokens: m.body}
	// operand is where the left side of a ## starts in out.
	for operand := 0; !body.Done(); {
		pastes := body.Take("##")
		if !pastes {
			operand = len(out)
		}
		piece := p.piece(m, arguments, &body, pastes, &expanded)
		p.spend(len(piece), &use)
		if last := len(out) - 1; pastes && last >= operand && len(piece) > 0 && out[last].Text != "," {
			joined := out[last].Text + piece[0].Text
			p.spend(len(joined), &use)
			out, piece = append(out[:last], token.Scan(joined)...), piece[1:]
		} else if pastes && last >= operand && len(piece) == 0 && out[last].Text == "," {
			out = out[:last]
		}
		out = append(out, piece...)
	}
	p.spare.giveBack(expanded)
	for i := range out {
		out[i].Start, out[i].Stop = use.Start, use.Stop
	}
	if len(out) > 0 {
		out[0].Spaced = true
	}
	return out
}

// piece gives what the next token of a macro's body stands for. It expands an argument into the buffer.
func (p *preprocessor) piece(m *macro, arguments [][]token.Token, body *token.Cursor, pasted bool, buffer *[]token.Token) []token.Token {
	if body.Done() {
		return nil
	}
	own := body.Tokens[body.At : body.At+1]
	body.At++
	t := &own[0]
	if t.Kind != token.Word && t.Text != "#" {
		return own
	}
	if i, named := m.parameters[body.Peek().Text]; named && t.Text == "#" {
		body.Next()
		text := strconv.Quote(token.Join(arguments[i]))
		p.spend(len(text), &p.ahead)
		return []token.Token{{Kind: token.String, Text: text}}
	}
	switch i, named := m.parameters[t.Text]; {
	case !named:
		return own
	case pasted || body.Is("##"):
		return arguments[i]
	default:
		*buffer = p.appendExpanded((*buffer)[:0], arguments[i])
		return *buffer
	}
}

func (p *preprocessor) spend(tokens int, use *token.Token) {
	p.expanded += tokens
	if p.expanded > MaxExpansion {
		p.failAsTooExpanded(use)
	}
}

func (p *preprocessor) failAsTooExpanded(use *token.Token) {
	diag.Fail(diag.Errorf(diag.TooLarge, "the macros expand to more than the limit of %d tokens", MaxExpansion).
		At(p.Places.Span(*use)).Try("Leave out the macros that the kernel's signature does not need."))
}

// saveOrRestore follows #pragma push_macro and pop_macro.
func (p *preprocessor) saveOrRestore(save bool, name string) {
	if doubt := p.enclosing(); doubt != nil {
		p.doubt(name, doubt)
	}
	switch saved := p.pushedMacros[name]; {
	case !p.active():
	case save:
		p.pushedMacros[name] = append(saved, p.macros[name])
	case len(saved) > 0:
		p.macros[name], p.pushedMacros[name] = saved[len(saved)-1], saved[:len(saved)-1]
	}
}
