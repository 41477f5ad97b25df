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
	fault := ctype.Unsupported("a size that rests on this declaration of " + ctype.Abbreviate(name.Text)).At(p.span(name))
	p.declare(name.Text, &entity{fault: fault, unread: true})
}

// atDeclaredName reports whether a word of a declaration that is passed over stands where the name does.
func (p *parser) atDeclaredName() bool {
	if p.Peek().Kind != token.Word || p.isKeyword(p.Peek().Text) {
		return false
	}
	switch p.Ahead(1).Text {
	case "=", "(", "{", "[", ";", ",", "__attribute__":
	default:
		return false
	}
	switch before := p.Ahead(-1); before.Text {
	case "operator", "return", "else", "case", "goto", "do", "new", "delete", "throw", "const":
		return before.Text == "const" && p.Ahead(1).Text != "("
	case ">", ")", "]", "*", "&", ",":
		return true
	default:
		return before.Kind == token.Word
	}
}

// atBracketedConstant tells the name of "constexpr int N(8)" from that of a function.
func (p *parser) atBracketedConstant(n int) bool {
	if p.Ahead(n).Kind != token.Word || p.Ahead(n+1).Text != "(" || p.isKeyword(p.Ahead(n).Text) {
		return false
	}
	first := p.Ahead(n + 2)
	if first.Kind != token.Word {
		return first.Kind == token.Number || slices.Contains([]string{"(", "-", "+", "~", "!"}, first.Text)
	}
	if slices.Contains([]string{"sizeof", "alignof", "true", "false"}, first.Text) {
		return true
	}
	e := p.lookUp(first.Text, false)
	return e != nil && e.value != nil
}

// readMemberSpecialisation reads from after the "template <>" of "template <> constexpr int Traits<double>::N = 8;".
// It reports false, and stays, where the declaration is of another form.
func (p *parser) readMemberSpecialisation() bool {
	start, nameAt := p.At, 0
	for !p.atBoundary() && !p.Is("=") && !p.Is("{") && !p.atMemberValue() {
		if p.Peek().Kind == token.Word && p.Ahead(-1).Text != "::" && !p.isKeyword(p.Peek().Text) {
			nameAt = p.At
		}
		if p.Is("<") {
			p.skipAngles()
		} else {
			p.skipOne()
		}
	}
	name, valueAt := p.Ahead(-1), p.At
	isMember := nameAt > 0 && p.Ahead(-2).Text == "::" && !p.atBoundary()
	if p.rewind(start); !isMember {
		return false
	}
	// Without its last "::" and name, the qualified name is the class's.
	var class *entity
	_ = p.visit(place{p.Tokens[:valueAt-2], nameAt, p.scope, p.declaration}, func() { class, _ = p.qualifiedName(false) })
	p.At = valueAt
	p.specialiseMember(class, name)
	p.skipStatement()
	return true
}

func (p *parser) atMemberValue() bool {
	return p.Ahead(-2).Text == "::" && p.atBracketedConstant(-1)
}

// specialiseMember gives a class's constant the value at the cursor.
func (p *parser) specialiseMember(class *entity, name token.Token) {
	var members *scope
	if class != nil && class.typ != nil && class.typ.Tag != nil {
		class.typ.Tag.Complete()
		members = p.members[class.typ.Tag]
	}
	if members == nil || members.names[name.Text] == nil {
		// The class is not known, so it may be any that has such a member.
		p.file.addRival(name.Text, p.unknownWord(name, "this specialisation is for another class", "Paste the class and the types that it names."))
		return
	}
	earlier := members.names[name.Text]
	for other, e := range members.names {
		if p.spend(1); earlier.used && e.at > earlier.at {
			// It was worked out at once, and a compiler would wait for the new value.
			fault := ctype.Unsupported("a member that may rest on this specialisation of " + ctype.Abbreviate(name.Text)).At(p.span(name))
			members.names[other] = &entity{fault: fault, at: e.at}
		}
	}
	defer p.enter(members)()
	p.readConstant(name.Text, earlier.valueType)
	p.assume(p.file.Optional(p.At - 1))
}

// namesField reports whether a word is a data member of a class that is being read.
func (p *parser) namesField(word token.Token) bool {
	for s := p.scope; s != nil && s.names[word.Text] == nil; s = s.parent {
		if s.class == nil {
			continue
		}
		if p.spend(len(s.class.Fields) / 16); slices.ContainsFunc(s.class.Fields, func(f ctype.Field) bool { return f.Name == word.Text }) {
			return true
		}
	}
	return false
}
