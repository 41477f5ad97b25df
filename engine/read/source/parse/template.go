package parse

import (
	"cmp"

	"kernmap/engine/diag"
	"kernmap/engine/read/source/constant"
	"kernmap/engine/read/source/ctype"
	"kernmap/engine/read/source/preprocess"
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
	// defaultIn is the declaration that has the default, which may call the parameters by other names.
	defaultIn *templateHead
}

// template is a class template or an alias template.
type template struct {
	*templateHead
	name *ctype.Name
	// bodyAt is at the class's keyword or after the alias's name. It is 0 while the class is only declared.
	bodyAt int
	alias  bool
	// skipped are the specialisations in branches that other macros would select.
	specialisations, skipped []specialisation
	instances                map[string]*ctype.Type
}

type specialisation struct {
	*templateHead
	// bodyAt is at the class's keyword, and patternAt at its "<".
	bodyAt, patternAt int
	name              string
	skippedOn         *preprocess.Assumption
}

func (p *parser) readTemplateHead() *templateHead {
	p.Expect("template")
	h := &templateHead{place: p.here()}
	p.Expect("<")
	for more := !p.Is(">"); more; more = p.Take(",") {
		parameter := templateParameter{typeAt: p.At, defaultIn: h, isType: p.Is("class", "typename") && !p.Ahead(2).Is("::", "<")}
		for ; !p.atBoundary(",", ">", "="); p.skipPart() {
			if p.Is("...", "template") {
				h.fault = ctype.Unsupported("a template that takes a pack or a template").At(p.Span())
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
	for more := h.constrained; more; more = p.Take("&&", "||") {
		p.skipConstraint()
	}
	return h
}

// skipConstraint passes one term of a requires-clause.
func (p *parser) skipConstraint() {
	if p.Take("requires") {
		p.skipArguments()
	}
	for more := true; more; more = p.Take("::") {
		p.skipOne()
		p.skipAngles()
	}
}

// readTypeTemplate notes where a class template, a specialisation of one, or an alias template is.
func (p *parser) readTypeTemplate(h *templateHead) (name string, holdsKernel bool) {
	h.declaration = p.declaration
	bodyAt, alias := p.At, p.Is("using")
	owner := &entity{namespace: p.scope}
	p.Next()
	for !p.atBoundary("{", ":", "<", "=") {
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
	switch s := (specialisation{templateHead: h, bodyAt: bodyAt, patternAt: p.At, name: name}); {
	case p.Is("<") && t != nil:
		p.addSpecialisation(t, s)
	case p.Is("<"):
		p.orphans = append(p.orphans, s)
	case t == nil:
		t = &template{templateHead: h, name: &ctype.Name{Parent: p.scope.enclosingName(), Text: name}, instances: map[string]*ctype.Type{}}
		p.declare(name, &entity{template: t})
		fallthrough
	default:
		if !p.Is(";") {
			t.templateHead, t.bodyAt, t.alias = h.inherit(t.templateHead), bodyAt, alias
		} else if token.Holds(p.Tokens[bodyAt:p.At], "(", "[") {
			t.fault = ctype.Unsupported("an attribute on a forward declaration").At(p.Span())
		}
	}
	return name, p.skipTemplateBody(name)
}

// skipTemplateBody passes a class template, whose members are read only for an instance. Its code counts as one function.
// It stops at a kernel among the members, and reports that.
func (p *parser) skipTemplateBody(class string) (holdsKernel bool) {
	start := p.At
	p.skipTo("{")
	holdsKernel = p.Is("{") && !p.skipGroup() && p.atKernel()
	p.skipStatement()
	stop := p.At
	if !p.inText() || p.instantiating > 0 {
		return holdsKernel
	}
	p.addFunction(class, Range{start, stop})
	for at := start; at < stop; at = max(p.At, at+1) {
		p.At = at
		if p.Is("{") && p.followsParameters() {
			p.omit(p.skipBody().Start)
		}
	}
	p.At = stop
	return holdsKernel
}

// followsParameters tells the brace of a function from that of "struct alignas(8) {", which has a tag's keyword just before.
func (p *parser) followsParameters() bool {
	const reach = 24
	if !p.Ahead(-1).Is(")") {
		return p.Ahead(-1).Is("const", "noexcept")
	}
	for n := 1; n < reach && !p.Ahead(-n).Is(";", "{", "}"); n++ {
		if p.Ahead(-n).Is("struct", "union", "class") {
			return !isDecoration(p.Ahead(1 - n).Text)
		}
	}
	return true
}

// inherit takes over what an earlier declaration of the template said.
func (h *templateHead) inherit(earlier *templateHead) *templateHead {
	for i, parameter := range earlier.parameters[:min(len(h.parameters), len(earlier.parameters))] {
		if parameter.defaultAt > 0 {
			h.parameters[i].defaultAt, h.parameters[i].defaultIn = parameter.defaultAt, parameter.defaultIn
		}
	}
	h.fault = cmp.Or(h.fault, earlier.fault)
	return h
}

// binding is a template's parameters with their arguments so far.
type binding struct {
	*templateHead
	arguments []ctype.Argument
	names     *scope
}

func (h *templateHead) bind(arguments ...ctype.Argument) *binding {
	b := &binding{templateHead: h, names: &scope{parent: h.scope, holdsArguments: true}}
	for _, argument := range arguments[:min(len(arguments), len(h.parameters))] {
		b.add(argument)
	}
	return b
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
	return &entity{value: new(constant.Value{N: argument.Value}.Convert(argument.Type.Underlying().Bytes, argument.Type.IsUnsigned()))}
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
	p.within(b.placeAt(parameter.typeAt), func() { t = p.readDeclarator(p.readSpecifiers()).typ })
	return ctype.Argument{Type: t.Canonical(), IsValue: true, Value: p.convert(p.expression(true), t).N}
}

// addDefaults gives the remaining parameters their defaults, as far as they have any.
func (p *parser) addDefaults(b *binding) {
	for !b.complete() && b.parameters[len(b.arguments)].defaultAt > 0 {
		parameter := b.parameters[len(b.arguments)]
		p.spend(len(b.arguments) / 4)
		at := parameter.defaultIn.bind(b.arguments...).placeAt(parameter.defaultAt)
		p.within(at, func() { b.add(p.readArgument(b)) })
	}
}

func memberKernelFault() *diag.Diagnostic {
	return ctype.Unsupported("a kernel in a class template that rests on the template's arguments")
}
