package parse

import (
	"kernmap/engine/diag"
	"kernmap/engine/read/source/ctype"
	"kernmap/engine/read/source/token"
)

// readMemberSpecialisation reads from after the "template <>" of "template <> constexpr int Traits<double>::N = 8;".
// It reports false, and stays, where the declaration is of another form.
func (p *parser) readMemberSpecialisation() bool {
	start, nameAt := p.At, 0
	for ; !p.atBoundary("=", "{") && !p.atMemberValue(); p.skipPart() {
		startsName := p.atWord() && p.Ahead(-1).Text != "::" && !p.isKeyword(p.Peek().Text)
		if startsName || p.Is("::") && p.isKeyword(p.Ahead(-1).Text) {
			nameAt = p.At
		}
	}
	name, valueAt := p.Ahead(-1), p.At
	isMember := nameAt > 0 && p.Ahead(-2).Text == "::" && !p.atBoundary()
	p.rewind(start)
	if !isMember {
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
	if earlier.used {
		p.doubtEarlyUse(earlier.declaration, name)
	}
	defer p.enter(members)()
	p.readConstant(name.Text, earlier.valueType)
	p.declaration.assume(p.file.Optional(p.At - 1))
}

// doubtEarlyUse notes that something was worked out before its specialisation came. A compiler waits until it is needed.
func (p *parser) doubtEarlyUse(d *Declaration, name token.Token) {
	cause := p.unknownWord(name, "what comes before this specialisation does not see it", "Move the specialisation up, to just after its template.")
	cause.Macro = "a specialisation of " + cause.Macro
	d.assume(cause)
}

// addSpecialisation reads from the "<" of a class's specialisation, and stays there.
func (p *parser) addSpecialisation(t *template, s specialisation) {
	t.specialisations = append(t.specialisations, s)
	candidates := t.instances
	if len(s.parameters) == 0 && len(candidates) > 1 {
		// Only one instance can fit, and a long list of specialisations must not try them all.
		b := t.bind()
		_ = p.visit(p.here(), func() {
			p.Next()
			p.readArguments(b)
			p.addDefaults(b)
		})
		key := argumentsKey(b.arguments)
		candidates = map[string]*ctype.Type{key: t.instances[key]}
	}
	for _, instance := range candidates {
		p.spend(1)
		if isDefined := instance != nil && instance.Tag != nil && instance.Tag.Defined; isDefined && p.mayFit(t, s, instance.Tag.Arguments) {
			p.doubtEarlyUse(t.declaration, p.Ahead(-1))
		}
	}
}

// mayFit reports whether a specialisation fits an instance, or cannot be told not to.
func (p *parser) mayFit(t *template, s specialisation, arguments []ctype.Argument) (fits bool) {
	fault := diag.Catch(func() { fits = p.match(t, s, arguments) != nil })
	return fits || fault != nil
}
