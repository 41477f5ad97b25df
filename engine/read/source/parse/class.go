package parse

import (
	"cmp"
	"slices"

	"kernmap/engine/diag"
	"kernmap/engine/read/source/ctype"
	"kernmap/engine/read/source/token"
)

// classBody gathers a record while its members are read.
type classBody struct {
	*ctype.Tag
	ctype.Rules
	public bool
}

func (c *classBody) add(field ctype.Field) {
	c.Fields = append(c.Fields, field)
	c.NotPOD = c.NotPOD || !c.public && !field.IsPadding()
}

func (c *classBody) fail(fault *diag.Diagnostic) { c.Fault = cmp.Or(c.Fault, fault) }

// defineRecord reads from a record's bases over its body and the attributes after that, and lays it out.
func (p *parser) defineRecord(t *ctype.Type, a attributes) {
	class := &classBody{Tag: t.Tag, Rules: ctype.Rules{CPlusPlus: p.cPlusPlus(), ABI: p.file.ABI}, public: t.Tag.Keyword != "class"}
	members := &scope{parent: p.scope, name: t.Tag.Name, class: t.Tag}
	p.members[t.Tag] = members
	if own := p.scope.names[class.Text]; own != nil && own.typ == t && p.cPlusPlus() {
		// A class has its own name as a member, where derived classes find it.
		members.names, members.tags = addTo(nil, class.Text, own), addTo(nil, class.Text, own)
	}
	if p.Take(":") {
		members.unknownBase = p.attempt(func() { p.readBases(class, members) })
		class.fail(members.unknownBase)
		p.skipTo("{")
	}
	class.Pack = int(p.Peek().Pack)
	if class.Pack == token.UnknownPack {
		class.fail(diag.Errorf(diag.NeedsDefinition, "the effect of the #pragma pack, options or `ms_struct` before this `%s` is not known", class.Keyword).
			At(class.Span).Try("Use #pragma pack with 1, 2, 4, 8 or 16, or define the macro that it names."))
	}
	class.fail(diag.Catch(func() {
		defer p.enter(members)()
		p.Expect("{")
		for !p.Take("}") {
			p.readMemberOrSkip(class)
		}
		p.readAttributes(&a)
	}))
	class.fail(a.fault)
	class.Packed, class.Aligned = a.packed, a.aligned
	class.Define(class.Rules)
	p.noteABI(class.DependsOnABI)
	if class.Pack == 0 && t.Tag.Align > 1 && p.declaration != nil {
		p.declaration.unpacked = true
	}
}

func (p *parser) readBases(class *classBody, members *scope) {
	for more := true; more; more = p.Take(",") {
		p.Take("public", "protected", "private")
		at, start := p.Span(), p.At
		if p.Is("virtual") {
			diag.Fail(ctype.Unsupported("a virtual base class").At(at))
		}
		var named specifiers
		base := p.namedType(&named)
		p.declaration.assume(named.doubt)
		if base.Kind != ctype.Record {
			diag.Fail(cmp.Or(base.Fault, ctype.Unsupported("a base that is not a class").At(at)))
		}
		base.Tag.Complete()
		class.Fields = append(class.Fields, ctype.Field{Type: base, Base: true, Span: at})
		switch inherited := p.members[base.Tag]; {
		case inherited == nil:
		case slices.ContainsFunc(p.Tokens[start:p.At], p.isTemplateParameter):
			members.dependentBases = append(members.dependentBases, inherited)
		default:
			members.using = append(members.using, inherited)
		}
	}
	if !p.Is("{") {
		diag.Fail(p.Unexpected(`"{"`))
	}
}

func (p *parser) readMemberOrSkip(class *classBody) {
	p.spend(0)
	if p.Done() || p.Peek().Kind == token.Gap {
		diag.Fail(p.Unexpected(`"}"`))
	}
	start := p.At
	fault := p.attempt(func() { p.readMember(class) })
	class.fail(fault)
	if fault != nil {
		if p.inText() && hasPart(p.Peek(), "PACK") && p.Peek().LooksLikeMacro() {
			p.noteLoneMacro()
		}
		p.skipFunction()
	}
	p.At = max(p.At, start+1)
}

func (p *parser) readMember(class *classBody) {
	h := head{start: p.At}
	switch word := p.Peek().Text; {
	case p.Take(";"):
		return
	case p.atAccess() && p.Ahead(1).Text == ":":
		class.public = word == "public"
		p.At += 2
		return
	case p.Is("static_assert", "_Static_assert", "friend"):
		p.skipFunction()
		p.omit(h.start)
		return
	case word == "template":
		h.header = p.readTemplateHead()
		if p.Is("using") || p.atTagDeclaration() {
			_, holdsKernel := p.readTypeTemplate(h.header)
			if holdsKernel {
				p.scope.unknownBase = memberKernelFault()
				class.fail(p.scope.unknownBase)
			}
			return
		}
	}
	declaration := p.At
	switch name, isFunction := p.seekParameters(); {
	case p.atKernel() && p.instantiating == 0:
		p.readKernel(h)
	case isFunction:
		p.skipMethod(class, h, name)
	case h.header != nil:
		p.skipFunction()
	default:
		p.rewind(declaration)
		p.readDeclaration(class)
	}
}
