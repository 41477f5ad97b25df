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
	macro  *macro
}

func (in *input) next() token.Token {
	for len(in.expansions) > 0 {
		top := &in.expansions[len(in.expansions)-1]
		if len(top.tokens) > 0 {
			t := top.tokens[0]
			top.tokens = top.tokens[1:]
			return t
		}
		if top.macro != nil {
			top.macro.expanding = false
		}
		in.expansions = in.expansions[:len(in.expansions)-1]
	}
	if in.more == nil {
		return token.Token{}
	}
	return in.more()
}

func (in *input) push(m *macro, tokens ...token.Token) {
	in.expansions = append(in.expansions, expansion{tokens, m})
}

func (p *preprocessor) define(line []token.Token) {
	if len(line) == 0 {
		return
	}
	m := &macro{body: line[1:], reachesOut: reachesOut(line)}
	p.macros[line[0].Text] = m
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
		t := in.next()
		if t.Kind != token.Word || t.Final {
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
			if after := in.next(); after.Text != "(" {
				in.push(nil, after)
				return t
			}
			arguments = p.arguments(in, m, &t)
		}
		tokens := p.substitute(m, arguments, t)
		m.expanding = true
		in.push(m, tokens...)
	}
}

func (p *preprocessor) expandAll(tokens []token.Token) []token.Token {
	p.depth++
	if p.depth > token.MaxNesting {
		diag.Fail(diag.Errorf(diag.TooLarge, "macro calls nest more than %d deep", token.MaxNesting).At(p.Places.Span(p.ahead)))
	}
	p.spend(len(tokens), p.ahead)
	var in input
	in.push(nil, tokens...)
	out := make([]token.Token, 0, len(tokens))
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
	arguments := make([][]token.Token, 1, len(m.parameters)+1)
	for depth := 1; ; {
		t := in.next()
		p.spend(1, *use)
		switch depth += nesting(t); {
		case depth == 0 || t.Kind == token.End:
			use.Stop = max(use.Stop, t.Stop)
			p.spend(len(m.parameters), *use)
			return append(arguments, make([][]token.Token, max(0, len(m.parameters)-len(arguments)))...)
		case depth == 1 && t.Text == "," && (!m.variadic || len(arguments) < len(m.parameters)):
			arguments = append(arguments, nil)
		default:
			arguments[len(arguments)-1] = append(arguments[len(arguments)-1], t)
		}
	}
}

func (p *preprocessor) substitute(m *macro, arguments [][]token.Token, use token.Token) []token.Token {
	p.spend(len(m.body)+1, use)
	out := make([]token.Token, 0, len(m.body))
	body := token.Cursor{Tokens: m.body}
	// operand is where the left side of a ## starts in out.
	for operand := 0; !body.Done(); {
		pastes := body.Take("##")
		if !pastes {
			operand = len(out)
		}
		piece := p.piece(m, arguments, &body, pastes)
		p.spend(len(piece), use)
		if last := len(out) - 1; pastes && last >= operand && len(piece) > 0 && out[last].Text != "," {
			joined := out[last].Text + piece[0].Text
			p.spend(len(joined), use)
			out, piece = append(out[:last], token.Scan(joined)...), piece[1:]
		} else if pastes && last >= operand && len(piece) == 0 && out[last].Text == "," {
			out = out[:last]
		}
		out = append(out, piece...)
	}
	for i := range out {
		out[i].Start, out[i].Stop = use.Start, use.Stop
	}
	if len(out) > 0 {
		out[0].Spaced = true
	}
	return out
}

// piece gives what the next token of a macro's body stands for.
func (p *preprocessor) piece(m *macro, arguments [][]token.Token, body *token.Cursor, pasted bool) []token.Token {
	if body.Done() {
		return nil
	}
	t := body.Next()
	if i, named := m.parameters[body.Peek().Text]; named && t.Text == "#" {
		body.Next()
		text := strconv.Quote(token.Join(arguments[i]))
		p.spend(len(text), p.ahead)
		return []token.Token{{Kind: token.String, Text: text}}
	}
	switch i, named := m.parameters[t.Text]; {
	case !named:
		return body.Tokens[body.At-1 : body.At]
	case pasted || body.Is("##"):
		return arguments[i]
	default:
		return p.expandAll(arguments[i])
	}
}

func (p *preprocessor) spend(tokens int, use token.Token) {
	p.expanded += tokens
	if p.expanded > MaxExpansion {
		diag.Fail(diag.Errorf(diag.TooLarge, "the macros expand to more than the limit of %d tokens", MaxExpansion).
			At(p.Places.Span(use)).Try("Leave out the macros that the kernel's signature does not need."))
	}
}

// saveOrRestore follows #pragma push_macro and pop_macro.
func (p *preprocessor) saveOrRestore(save bool, name string) {
	if doubt := p.enclosing(); doubt != nil {
		p.macroDoubts[name] = doubt
	}
	switch saved := p.pushedMacros[name]; {
	case !p.active():
	case save:
		p.pushedMacros[name] = append(saved, p.macros[name])
	case len(saved) > 0:
		p.macros[name], p.pushedMacros[name] = saved[len(saved)-1], saved[:len(saved)-1]
	}
}
