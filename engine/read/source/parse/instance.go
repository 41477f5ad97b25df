package parse

import (
	"cmp"
	"slices"
	"strings"

	"kernmap/engine/diag"
	"kernmap/engine/read/source/ctype"
)

// instance reads a template's arguments, from the "<", and gives the type that they make.
func (p *parser) instance(t *template) *ctype.Type {
	b, at := t.bind(), p.Peek()
	fault := p.attempt(func() {
		p.Expect("<")
		p.readArguments(b)
		p.Expect(">")
		p.addDefaults(b)
		if !b.complete() {
			diag.Fail(diag.Errorf(diag.Syntax, "`%s` takes %s", t.name, diag.Count(len(b.parameters), "argument")).At(p.span(at)))
		}
	})
	if fault != nil {
		p.skipAngles()
		return ctype.Faulty(t.name.String()+"<…>", fault)
	}
	key := argumentsKey(b.arguments)
	p.charge(len(key) / 32)
	if t.instances[key] == nil {
		t.instances[key] = p.newInstance(t, b.arguments)
	}
	return t.instances[key]
}

func argumentsKey(arguments []ctype.Argument) string {
	var key strings.Builder
	for _, argument := range arguments {
		key.WriteString(argument.Key())
	}
	return key.String()
}

func (p *parser) newInstance(t *template, arguments []ctype.Argument) *ctype.Type {
	// Every use shares the instance, so it must not be spelled with the typedefs of the first.
	b := t.bind()
	for _, argument := range arguments {
		argument.Type = argument.Type.WithoutAliases()
		b.add(argument)
	}
	name := &ctype.Name{Parent: t.name.Parent, Text: t.name.Text, Template: t.name, Arguments: b.arguments}
	// Spelling it now keeps a long chain of instances from being spelled by recursion.
	spelling := name.String()
	if t.alias {
		var aliased *ctype.Type
		// clang ignores an alignment that an alias template asks for.
		if fault := p.visit(b.placeAt(t.bodyAt), func() { aliased, _ = p.aliasedType(spelling) }); fault != nil {
			return ctype.Faulty(spelling, fault)
		}
		return aliased
	}
	instance := &ctype.Type{Kind: ctype.Record, Tag: &ctype.Tag{Name: name, Keyword: "struct"}}
	instance.Tag.Instantiate = func() {
		p.instantiating++
		fault := diag.Catch(func() { p.instantiate(t, b.arguments, instance) })
		instance.Tag.Fault = cmp.Or(fault, instance.Tag.Fault)
		p.instantiating--
	}
	return instance
}

func (p *parser) instantiate(t *template, arguments []ctype.Argument, instance *ctype.Type) {
	for _, s := range t.skipped {
		if p.mayFit(t, s, arguments) {
			t.declaration.assume(s.skippedOn)
		}
	}
	b, bodyAt := p.chooseDefinition(t, arguments)
	if bodyAt != t.bodyAt && b.declaration != nil {
		t.declaration.assume(p.file.Optional(bodyAt))
	}
	if bodyAt == 0 {
		return
	}
	b.names.names = addTo(b.names.names, t.name.Text, &entity{typ: instance, template: t})
	p.within(b.placeAt(bodyAt), func() {
		instance.Tag.Keyword = p.Next().Text
		var a attributes
		p.readAttributes(&a)
		for p.Ahead(1).Text == "::" {
			p.At += 2
		}
		instance.Tag.Span = p.span(p.tagName(&a))
		p.skipAngles()
		p.Take("final")
		if !p.Is(";") {
			p.defineRecord(instance, a)
		}
	})
}

// chooseDefinition picks the specialisation that fits the arguments, or else the template itself.
func (p *parser) chooseDefinition(t *template, arguments []ctype.Argument) (chosen *binding, bodyAt int) {
	rivals := 0
	// A definition comes after its forward declaration.
	for _, s := range slices.Backward(t.specialisations) {
		b := p.match(t, s, arguments)
		if b != nil && len(s.parameters) == 0 {
			return b, s.bodyAt
		} else if b != nil {
			chosen, bodyAt, rivals = b, s.bodyAt, rivals+1
		}
	}
	if rivals > 1 {
		diag.Fail(ctype.Unsupported("a choice among several partial specialisations of `%s`", t.name.String()))
	} else if rivals == 0 {
		chosen, bodyAt = t.bind(arguments...), t.bodyAt
	}
	return chosen, bodyAt
}

// match binds a specialisation's parameters to the arguments, or gives nil where it does not fit.
func (p *parser) match(t *template, s specialisation, arguments []ctype.Argument) *binding {
	pattern, deduced := p.readPattern(t, s, arguments)
	if pattern == nil {
		diag.Fail(ctype.Unsupported("this specialisation of `%s`", t.name.String()).At(p.span(s.tokens[s.patternAt])))
	}
	for _, argument := range slices.Concat(arguments, pattern.arguments) {
		if fault := argument.Type.Unidentified(); fault != nil {
			diag.Fail(fault)
		}
	}
	if argumentsKey(pattern.arguments) != argumentsKey(arguments) {
		return nil
	}
	return s.bind(deduced...)
}

// readPattern fills a specialisation's pattern in from the arguments. It gives nil unless
// each part is one of the specialisation's parameters, or does not depend on them.
func (p *parser) readPattern(t *template, s specialisation, arguments []ctype.Argument) (pattern *binding, deduced []ctype.Argument) {
	unknown := &scope{parent: s.scope}
	for _, parameter := range s.parameters {
		unknown.names = addTo(unknown.names, parameter.name.Text, &entity{dependent: true})
	}
	pattern, deduced = t.bind(), make([]ctype.Argument, len(s.parameters))
	before, constrained := p.dependent, s.constrained
	fault := p.visit(place{s.tokens, s.patternAt + 1, unknown, s.declaration}, func() {
		for more := !p.Is(">"); more && !pattern.complete() && len(pattern.arguments) < len(arguments); more = p.Take(",") {
			p.spend(len(s.parameters))
			i := slices.IndexFunc(s.parameters, func(parameter templateParameter) bool { return p.Is(parameter.name.Text) })
			if i < 0 || !p.Ahead(1).Is(",", ">") {
				pattern.add(p.readArgument(pattern))
				continue
			}
			p.Next()
			if deduced[i].Type == nil {
				deduced[i] = arguments[len(pattern.arguments)]
			}
			// A type for what looked like a value: the parameter is constrained by a concept.
			constrained = constrained || s.parameters[i].isType == deduced[i].IsValue
			pattern.add(deduced[i])
		}
		p.Expect(">")
		p.addDefaults(pattern)
	})
	isDeduced := p.dependent == before && !slices.ContainsFunc(deduced, func(a ctype.Argument) bool { return a.Type == nil })
	if cmp.Or(fault, s.fault) != nil || constrained || !isDeduced {
		return nil, nil
	}
	return pattern, deduced
}
