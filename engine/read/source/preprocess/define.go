package preprocess

import (
	"cmp"
	"slices"
	"strings"

	"kernmap/engine/read/source/token"
)

// symbol is what the directives and flags so far have made of a word.
type symbol struct {
	// macro is nil while it is not defined, and isAbsent says that this is no assumption.
	macro    *macro
	isAbsent bool
	// doubt is behind a branch, taken or not, that defines or undefines it. otherBodies are the definitions that were skipped.
	doubt       *Assumption
	otherBodies []token.Token
	// pushed holds what #pragma push_macro saved.
	pushed []*macro
}

type macro struct {
	// parameters maps names to positions. It is nil for a macro without brackets.
	parameters map[string]int
	guessed    bool
	body       []token.Token
	// expanding keeps a macro from expanding inside itself.
	expanding bool
}

func (m *macro) takes(word token.Token) bool {
	_, isParameter := m.parameters[word.Text]
	return isParameter
}

// newMacro reads what follows a #define.
func newMacro(line []token.Token) *macro {
	end := slices.IndexFunc(line, func(t token.Token) bool { return t.Text == ")" })
	if end < 2 || line[1].Text != "(" || line[1].Spaced {
		return &macro{body: line[1:]}
	}
	m := &macro{parameters: map[string]int{}, body: line[end+1:]}
	for i := 2; i < end; i++ {
		if line[i].Kind == token.Word {
			m.parameters[line[i].Text] = len(m.parameters)
		} else if line[i].Text == "..." && line[i-1].Kind != token.Word {
			m.parameters["__VA_ARGS__"] = len(m.parameters)
		}
	}
	return m
}

func (p *preprocessor) set(name string, s symbol) {
	p.symbols[name] = s
	p.lengths[name[0]] |= 1 << (len(name) % 64)
}

// mayBeSymbol tells most tokens from the symbols by their first byte and their length, far sooner than the map can.
func (p *preprocessor) mayBeSymbol(t token.Token) bool {
	return t.Kind == token.Word && p.lengths[t.Text[0]]&(1<<(len(t.Text)%64)) != 0
}

func (p *preprocessor) defineEnvironment() {
	for i, definition := range slices.Concat(p.environment.Guessed, p.environment.Macros) {
		line := token.Scan(definition)
		p.defineOrUndefine(true, line)
		p.symbols[line[0].Text].macro.guessed = i < len(p.environment.Guessed)
	}
	for _, flag := range p.environment.Flags {
		name, value, assigns := strings.Cut(flag[len("-D"):], "=")
		if !assigns {
			value = "1"
		}
		if line := token.Scan(name + " " + value); len(line) > 0 {
			p.defineOrUndefine(strings.HasPrefix(flag, "-D"), line)
		}
	}
	for _, name := range p.environment.Doubted {
		p.set(name, symbol{macro: p.symbols[name].macro, doubt: &Assumption{Macro: name}})
	}
}

// defineOrUndefine takes what follows a #define or an #undef.
func (p *preprocessor) defineOrUndefine(define bool, line []token.Token) {
	name := line[0].Text
	if p.active() && define && len(line) == 1 {
		p.spotIncludeGuard(name)
	}
	if !p.active() && p.enclosing() == nil {
		return
	}
	s := p.symbols[name]
	s.doubt = p.enclosing()
	switch {
	case p.active() && define:
		s.macro = newMacro(line)
	case p.active():
		s.macro, s.isAbsent = nil, true
	case define:
		s.otherBodies = append(s.otherBodies, newMacro(line).body...)
	}
	if s.doubt == nil {
		s.otherBodies = nil
	}
	p.set(name, s)
}

// saveOrRestore follows #pragma push_macro and pop_macro.
func (p *preprocessor) saveOrRestore(save bool, name string) {
	s := p.symbols[name]
	s.doubt = cmp.Or(p.enclosing(), s.doubt)
	switch last := len(s.pushed) - 1; {
	case !p.active():
	case save:
		s.pushed = append(s.pushed, s.macro)
	case last >= 0:
		s.macro, s.pushed = s.pushed[last], s.pushed[:last]
	}
	p.set(name, s)
}
