package parse

import (
	"slices"

	"kernmap/engine/read/source/ctype"
	"kernmap/engine/read/source/token"
)

// hide declares a name whose declaration is not read, so that an outer one does not show through.
func (p *parser) hide(name token.Token) {
	if name.Kind != token.Word || p.scope == p.global || p.scope.names[name.Text] != nil {
		return
	}
	p.countName()
	fault := ctype.Unsupported("a size that rests on this declaration of `%s`", ctype.Abbreviate(name.Text)).At(p.span(name))
	p.declare(name.Text, &entity{fault: fault, unread: true})
}

// atDeclaredName reports whether a word of a declaration that is passed over stands where the name does.
func (p *parser) atDeclaredName() bool {
	before, after := p.Ahead(-1), p.Ahead(1)
	switch {
	case !p.atWord() || !after.Is("=", "(", "{", "[", ";", ",", "__attribute__") || p.isKeyword(p.Peek().Text):
		return false
	case before.Is("const"):
		return !after.Is("(")
	case before.Kind == token.Word:
		return !before.Is("operator", "return", "else", "case", "goto", "do", "new", "delete", "throw")
	}
	return before.Is(">", ")", "]", "*", "&", ",")
}

// atBracketedConstant tells the name of "constexpr int N(8)" from that of a function.
func (p *parser) atBracketedConstant(n int) bool {
	if p.Ahead(n).Kind != token.Word || p.Ahead(n+1).Text != "(" || p.isKeyword(p.Ahead(n).Text) {
		return false
	}
	first := p.Ahead(n + 2)
	if first.Kind == token.Number || first.Is("(", "-", "+", "~", "!", "sizeof", "alignof", "true", "false") {
		return true
	}
	e := p.lookUp(first.Text, false)
	return e != nil && e.value != nil
}

// namesField reports whether a word is a data member of a class that is being read.
func (p *parser) namesField(word token.Token) bool {
	for s := p.scope; s != nil && s.names[word.Text] == nil; s = s.parent {
		if s.class == nil {
			continue
		}
		p.spend(len(s.class.Fields) / 16)
		if slices.ContainsFunc(s.class.Fields, func(f ctype.Field) bool { return f.Name == word.Text }) {
			return true
		}
	}
	return false
}
