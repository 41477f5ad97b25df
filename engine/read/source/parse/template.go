package parse

import (
	"cmp"

	"kernmap/engine/diag"
	"kernmap/engine/read/source/constant"
	"kernmap/engine/read/source/ctype"
	"kernmap/engine/read/source/token"
)

// templateHead is the list after "template". It is read again for each instance, since its parts can depend on one another.
type templateHead struct {
	place
	parameters []templateParameter
	// fault is a parameter that is not followed.
	fault *diag.Diagnostic
	// constrained says that a requires-clause follows.
	constrained bool
}

type templateParameter struct {
	name   token.Token
	isType bool
	// typeAt and defaultAt are the places of a value's type and of the default. The latter is 0 for none.
	typeAt, defaultAt int
}

// template is a class template or an alias template.
type template struct {
	*templateHead
	name *ctype.Name
	// bodyAt is at the class's keyword or after the alias's name. It is 0 while the class is only declared.
	bodyAt          int
	alias           bool
	specialisations []specialisation
	skipped         []skippedSpecialisation
	instances       map[string]*ctype.Type
}

type specialisation struct {
	*templateHead
	// bodyAt is at the class's keyword, and patternAt at its "<".
	bodyAt, patternAt int
}

func (p *parser) readTemplateHead() *templateHead {
	p.Expect("template")
	h := &templateHead{place: p.here()}
	p.Expect("<")
	for more := !p.Is(">"); more; more = p.Take(",") {
		parameter := templateParameter{typeAt: p.At}
		parameter.isType = (p.Is("class") || p.Is("typename")) && p.Ahead(2).Text != "::" && p.Ahead(2).Text != "<"
		for !p.atBoundary() && !p.Is(",") && !p.Is(">") && !p.Is("=") {
			if p.Is("...") || p.Is("template") {
				h.fault = ctype.Unsupported("a template that takes a pack or a template").At(p.Span())
			}
			if p.Is("<") {
				p.skipAngles()
			} else {
				p.skipOne()
			}
		}
		if last := p.Ahead(-1); p.At > parameter.typeAt+1 && last.Kind == token.Word && !p.isTypeKeyword(last.Text) {
			parameter.name = last
		}
		if p.Take("=") {
			parameter.defaultAt = p.At
			p.skipItem(">")
		}
		h.parameters = append(h.parameters, parameter)
	}
	p.Expect(">")
	h.constrained = p.Take("requires")
	for more := h.constrained; more; more = p.Take("&&") || p.Take("||") {
		p.skipConstraint()
	}
	return h
}

// skipConstraint passes one term of a requires-clause.
func (p *parser) skipConstraint() {
	if p.Take("requires") && p.Is("(") {
		p.skipGroup()
	}
	for more := true; more; more = p.Take("::") {
		p.skipOne()
		if p.Is("<") {
			p.skipAngles()
		}
	}
}

// readTypeTemplate notes where a class template, a specialisation of one, or an alias template is.
func (p *parser) readTypeTemplate(h *templateHead) {
	h.declaration = p.declaration
	bodyAt, alias, name := p.At, p.Is("using"), ""
	owner := &entity{namespace: p.scope}
	p.Next()
	for !p.atBoundary() && !p.Is("{") && !p.Is(":") && !p.Is("<") && !p.Is("=") {
		if p.Ahead(1).Text == "::" && p.Ahead(-1).Text == "::" {
			owner = p.member(owner, p.Peek(), false)
		} else if p.Ahead(1).Text == "::" {
			owner = p.member(nil, p.Peek(), false)
		}
		if word := p.Peek(); word.Kind == token.Word && !isDecoration(word.Text) && p.Ahead(1).Text != "(" {
			name = word.Text
			if alias {
				bodyAt = p.At + 1
			}
		}
		p.skipOne()
	}
	var t *template
	e := p.scope.names[name]
	if owner.namespace != p.scope {
		e = p.member(owner, p.Ahead(-1), false)
		h.scope = &scope{parent: h.scope}
		if e.template != nil {
			h.scope.using = []*scope{e.template.scope}
		}
	}
	if e != nil && e.template != nil && &e.template.tokens[0] == &h.tokens[0] {
		t = e.template
		p.redeclare(e, name)
	}
	switch {
	case p.Is("<") && t != nil:
		p.addSpecialisation(t, specialisation{h, bodyAt, p.At})
	case p.Is("<"):
		p.orphans = append(p.orphans, orphan{name, specialisation{h, bodyAt, p.At}})
	case t == nil:
		t = &template{templateHead: h, name: &ctype.Name{Parent: p.scope.enclosingName(), Text: name}, instances: map[string]*ctype.Type{}}
		p.declare(name, &entity{template: t})
		fallthrough
	default:
		if !p.Is(";") {
			t.templateHead, t.bodyAt, t.alias = h.inheritDefaults(t.templateHead), bodyAt, alias
		}
	}
	p.skipTemplateBody(name)
}

// skipTemplateBody passes a class template, whose members are read only for an instance. Its code counts as one function.
func (p *parser) skipTemplateBody(class string) {
	body := Range{Start: p.At}
	p.skipStatement()
	body.Stop = p.At
	if !p.inText() || p.instantiating > 0 {
		return
	}
	p.file.Functions = append(p.file.Functions, Function{class, body})
	for p.At = body.Start; p.At < body.Stop; {
		before, start := p.Ahead(-1).Text, p.At
		if p.Is("{") && (before == "const" || before == "noexcept" || before == ")" && !p.afterAlignment()) {
			p.skipGroup()
			p.omit(Range{start, p.At})
		}
		p.At = max(p.At, start+1)
	}
	p.At = body.Stop
}

// afterAlignment tells the brace of "struct alignas(8) {" from that of a function, by a tag's keyword just before.
func (p *parser) afterAlignment() bool {
	const reach = 24
	for n := 1; n < reach; n++ {
		switch p.Ahead(-n).Text {
		case "struct", "union", "class":
			return isDecoration(p.Ahead(1 - n).Text)
		case ";", "{", "}":
			return false
		}
	}
	return false
}

func (h *templateHead) inheritDefaults(earlier *templateHead) *templateHead {
	for i := range min(len(h.parameters), len(earlier.parameters)) {
		h.parameters[i].defaultAt = cmp.Or(h.parameters[i].defaultAt, earlier.parameters[i].defaultAt)
	}
	return h
}

// binding is a template's parameters with their arguments so far.
type binding struct {
	*templateHead
	arguments []ctype.Argument
	names     *scope
}

func (h *templateHead) bind() *binding {
	return &binding{templateHead: h, names: &scope{parent: h.scope, holdsArguments: true}}
}

// placeAt is a place in the template, where its parameters have their arguments.
func (b *binding) placeAt(index int) place { return place{b.tokens, index, b.names, b.declaration} }

func (b *binding) complete() bool { return len(b.arguments) >= len(b.parameters) }

func (b *binding) add(argument ctype.Argument) {
	b.names.names = addTo(b.names.names, b.parameters[len(b.arguments)].name.Text, entityOf(argument))
	b.arguments = append(b.arguments, argument)
}

func entityOf(argument ctype.Argument) *entity {
	if !argument.IsValue {
		return &entity{typ: argument.Type}
	}
	integer := argument.Type.Underlying()
	return &entity{value: new(constant.Value{N: argument.Value}.Convert(integer.Bytes, integer.IsUnsigned()))}
}

// readArguments reads a list of arguments into a binding, up to a ">" or the end.
func (p *parser) readArguments(b *binding) {
	if b.fault != nil {
		diag.Fail(b.fault)
	}
	for more := !p.Is(">"); more; more = p.Take(",") {
		b.add(p.readArgument(b))
	}
}

// readArgument reads what stands at the cursor as the binding's next argument.
func (p *parser) readArgument(b *binding) ctype.Argument {
	if b.complete() {
		diag.Fail(diag.Errorf(diag.Syntax, "the template takes only %s", diag.Count(len(b.parameters), "argument")).At(p.Span()))
	}
	parameter := b.parameters[len(b.arguments)]
	if parameter.isType {
		return ctype.Argument{Type: p.typeName().Canonical()}
	}
	var t *ctype.Type
	if fault := p.visit(b.placeAt(parameter.typeAt), func() { t = p.readDeclarator(p.readSpecifiers()).typ }); fault != nil {
		diag.Fail(fault)
	}
	return ctype.Argument{Type: t.Canonical(), IsValue: true, Value: p.convert(p.expression(true), t).N}
}

// addDefaults gives the remaining parameters their defaults, as far as they have any.
func (p *parser) addDefaults(b *binding) *diag.Diagnostic {
	for !b.complete() && b.parameters[len(b.arguments)].defaultAt > 0 {
		if fault := p.visit(b.placeAt(b.parameters[len(b.arguments)].defaultAt), func() { b.add(p.readArgument(b)) }); fault != nil {
			return fault
		}
	}
	return nil
}
