package parse

import (
	"cmp"

	"kernmap/engine/diag"
	"kernmap/engine/read/source/ctype"
	"kernmap/engine/read/source/token"
)

// declarator is one name that a declaration declares, with its whole type.
type declarator struct {
	// name is End where there is none.
	name token.Token
	typ  *ctype.Type
	attributes
}

// wrapper builds a declarator's type around that of its specifiers.
type wrapper func(*ctype.Type) *ctype.Type

func unchanged(t *ctype.Type) *ctype.Type { return t }

func (p *parser) readDeclarator(s *specifiers) *declarator {
	p.countName()
	d := &declarator{attributes: s.attributes}
	wrap := p.declaratorPart(d)
	d.typ = wrap(d.shape(s.typ))
	goesOn := p.atWord() && !p.atKernel()
	if goesOn || s.typ.Fault != nil && p.Is("*", "&") {
		p.failOnMacro(s, d)
	}
	if held := d.typ.Innermost(ctype.Array, ctype.Array); held.Kind == ctype.Pointer || held.Kind == ctype.Reference {
		p.doubtPointee(s)
	} else {
		p.declaration.assume(s.doubt)
	}
	return d
}

// failOnMacro blames a second name in a declarator on the one that is most likely an undefined macro.
func (p *parser) failOnMacro(s *specifiers, d *declarator) {
	switch next := p.Peek(); {
	case d.name.LooksLikeMacro() && !next.First:
		diag.Fail(p.undeclared(d.name, d.name.Text))
	case next.LooksLikeMacro():
		diag.Fail(p.undeclared(next, next.Text))
	case s.typ.Fault != nil && !next.First:
		diag.Fail(s.typ.Fault)
	}
}

// declaratorPart reads pointers, a name or a part in brackets, and suffixes.
func (p *parser) declaratorPart(d *declarator) wrapper {
	p.Enter()
	defer p.Leave()
	p.readAttributes(&d.attributes)
	if p.Is("*", "&", "&&") {
		return p.pointerPart(d)
	}
	inner := unchanged
	switch {
	case p.Is("(") && p.Ahead(1).Is("*", "&"):
		p.Next()
		inner = p.declaratorPart(d)
		p.Expect(")")
	case p.atWord() && !p.atKernel() && !p.isTypeKeyword(p.Peek().Text):
		d.name = p.Next()
	case p.Is("("):
		diag.Fail(ctype.Unsupported("a declarator in brackets").At(p.Span()))
	}
	if p.Is("::") {
		diag.Fail(ctype.Unsupported("a pointer to a member").At(p.Span()))
	}
	suffixes := p.suffixPart(d)
	return func(t *ctype.Type) *ctype.Type { return inner(suffixes(t)) }
}

func (p *parser) pointerPart(d *declarator) wrapper {
	kind, rvalue := ctype.Pointer, 0
	if mark := p.Next().Text; mark != "*" {
		kind, rvalue = ctype.Reference, len(mark)-1
	}
	var q ctype.Qualifiers
	for p.readQualifier(&q) || p.readAttributes(&d.attributes) {
		if d.space.HasSpace {
			diag.Fail(ctype.Unsupported("`address_space` after a *").At(p.Span()))
		}
	}
	rest := p.declaratorPart(d)
	return func(t *ctype.Type) *ctype.Type { return rest(t.Derive(kind, rvalue).Qualify(q)) }
}

func (p *parser) suffixPart(d *declarator) wrapper {
	p.Enter()
	defer p.Leave()
	p.readAttributes(&d.attributes)
	var own ctype.Type
	switch {
	case p.Is("(") && d.name.LooksLikeMacro() && p.Ahead(-1) == d.name:
		diag.Fail(p.undeclared(d.name, d.name.Text))
	case p.Is("("):
		own.Kind = ctype.Function
		p.skipGroup()
	case p.Is("["):
		own.Kind, own.Len = ctype.Array, ctype.Unbounded
		own.Fault = p.readGroup(func() { own.Len = p.arrayLength() })
	default:
		return unchanged
	}
	rest := p.suffixPart(d)
	return func(t *ctype.Type) *ctype.Type {
		t = rest(t).Derive(own.Kind, own.Len)
		t.Fault = cmp.Or(t.Fault, own.Fault)
		return t
	}
}

func (p *parser) arrayLength() int {
	p.Expect("[")
	length := ctype.Unbounded
	if !p.Is("]") {
		length = p.count(0)
	}
	p.Expect("]")
	return length
}

// typeName reads a type that declares no name, as in a cast or a template's argument.
func (p *parser) typeName() *ctype.Type {
	d := p.readDeclarator(p.readSpecifiers())
	if d.name.Kind != token.End {
		diag.Fail(cmp.Or(d.typ.Fault, p.undeclared(d.name, d.name.Text)))
	}
	if d.aligned > 0 {
		return ctype.Faulty(d.typ.String(), ctype.Unsupported("`aligned` on a type that has no name").At(p.Span()))
	}
	return d.checkedType()
}

// checkedType is the declarator's type, unless one of its attributes could not be followed.
func (d *declarator) checkedType() *ctype.Type {
	if d.fault != nil {
		return ctype.Faulty(d.typ.String(), d.fault)
	}
	return d.typ
}
