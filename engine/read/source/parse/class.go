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
	if p.Take(":") {
		members.unknownBase = p.attempt(func() { p.readBases(class, members) })
		class.fail(members.unknownBase)
		for !p.atBoundary() && !p.Is("{") {
			p.skipOne()
		}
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
		if p.atAccess() {
			p.Next()
		}
		at, start := p.Span(), p.At
		if p.Is("virtual") {
			diag.Fail(ctype.Unsupported("a virtual base class").At(at))
		}
		var named specifiers
		base := p.namedType(&named)
		p.assume(named.doubt)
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

func (p *parser) atAccess() bool { return p.Is("public") || p.Is("protected") || p.Is("private") }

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
	case word == "static_assert" || word == "_Static_assert" || word == "friend":
		p.skipFunction()
		p.omit(Range{h.start, p.At})
		return
	case word == "template":
		h.header = p.readTemplateHead()
		if p.Is("using") || p.atTagDeclaration() {
			p.readTypeTemplate(h.header)
			return
		}
	}
	declaration := p.At
	switch name, isFunction := p.seekParameters(); {
	case p.atKernel() && p.instantiating == 0:
		p.readKernel(h)
	case isFunction:
		if h.header == nil {
			p.noteSkippedMacro(p.Tokens[declaration:p.At], name)
		}
		p.skipMethod(class, h.start, name)
	case h.header != nil:
		p.skipFunction()
	default:
		p.rewind(declaration)
		p.readDeclaration(class)
	}
}

// seekParameters goes to the parameters of a member function, and reports false where the member is none.
func (p *parser) seekParameters() (name token.Token, isFunction bool) {
	if p.Is("typedef") || p.Is("using") || p.atTagDeclaration() {
		return name, false
	}
	for !p.atBoundary() && !p.Is("{") && !p.Is("=") && !p.Is(":") {
		before, after := p.Ahead(-1), p.Ahead(1)
		switch {
		case p.Is("virtual") || p.Is("override"):
			diag.Fail(ctype.Unsupported("a class with virtual functions").At(p.Span()))
		case p.Is("operator"):
			name = p.Next()
			for p.skipOne(); !p.atBoundary() && !p.Is("("); {
				p.Next()
			}
			return name, true
		case p.Is("<"):
			p.skipAngles()
		case p.Is("(") && before.Kind == token.Word && !p.takesBrackets(before.Text) && after.Text != "*" && after.Text != "&":
			return before, true
		default:
			p.skipOne()
		}
	}
	return name, false
}

// takesBrackets reports whether a word before a "(" is something other than a function's name.
func (p *parser) takesBrackets(word string) bool {
	return isDecoration(word) || p.isTypeKeyword(word) || isUnsupportedType(word)
}

// skipMethod passes a member function from its parameters on, and notes whether it makes the class more than a C struct.
func (p *parser) skipMethod(class *classBody, start int, name token.Token) {
	special := name.Text == class.Text
	assigns := p.Ahead(-1).Text == "=" && p.Ahead(-2).Text == "operator"
	open := p.At
	p.skipGroup()
	parameters := Range{open, p.At}
	misfit := !p.mayFollowParameters() || p.Ahead(open+1-p.At).Kind == token.Number
	body := p.skipFunction()
	if !special && (open == start+1 || misfit || name.LooksLikeMacro() && body.Stop == 0) {
		// It is an undefined macro, which may hold members or attributes.
		diag.Fail(p.undeclared(name, name.Text))
	}
	holds := func(text string) bool {
		return slices.ContainsFunc(p.Tokens[parameters.Start:parameters.Stop], func(t token.Token) bool { return t.Text == text })
	}
	provided := p.Ahead(-2).Text != "default" && p.Ahead(-2).Text != "delete"
	if provided && (special || assigns && holds(class.Text) && !holds("&&")) {
		class.NotPOD = true
		p.omit(Range{parameters.Stop, p.At})
	} else {
		p.omit(Range{start, p.At})
	}
	if body.Stop > 0 && p.inText() && p.instantiating == 0 {
		if name.Text == "operator" {
			name.Text = class.Text
		}
		p.file.Functions = append(p.file.Functions, Function{name.Text, body})
	}
}

// mayFollowParameters tells the end of a function from the v of "vector(3) v;".
func (p *parser) mayFollowParameters() bool {
	switch word := p.Peek(); word.Text {
	case "const", "volatile", "override", "throw", "requires", "try":
		return true
	case "*":
		return false
	default:
		return word.Kind != token.Word || isDecoration(word.Text) || word.LooksLikeMacro()
	}
}
