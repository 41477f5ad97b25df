package parse

import (
	"cmp"
	"strings"

	"kernmap/engine/diag"
	"kernmap/engine/read/source/ctype"
	"kernmap/engine/read/source/preprocess"
	"kernmap/engine/read/source/token"
)

// readDeclaration reads a declaration that is no function's, up to its semicolon. Inside a class, data go into its body.
func (p *parser) readDeclaration(class *classBody) {
	if p.Is("using") {
		p.readUsing()
		return
	}
	before := p.Ahead(-1)
	s := p.readSpecifiers()
	if s.defined == nil || class != nil {
		p.readDeclarators(s, class)
		return
	}
	p.addStruct(s, before)
	if fault := p.attempt(func() { p.readDeclarators(s, nil) }); fault != nil {
		// What follows the closing brace may be an attribute in a macro.
		s.defined.Fault = cmp.Or(s.defined.Fault, fault)
		p.salvageTypedef(s)
	}
}

func (p *parser) addStruct(s *specifiers, before token.Token) {
	// A macro such as PACK_BEGIN starts its line, unlike the last word of some prose.
	if before.LooksLikeMacro() && before.First && !isDecoration(before.Text) {
		s.defined.Fault = cmp.Or(s.defined.Fault, p.undeclared(before, before.Text))
	}
	if s.typ.Kind != ctype.Record || p.declaration == nil {
		return
	}
	found := Struct{Type: s.typ, Declaration: p.declaration}
	if next := p.Peek(); next.Kind == token.Word && !p.startsDeclaration() {
		found.Declared = next.Text
	}
	p.file.Structs = append(p.file.Structs, found)
}

// salvageTypedef declares the words of a typedef that could not be read, so that its users get the true cause.
func (p *parser) salvageTypedef(s *specifiers) {
	for ; s.typedef && !p.atBoundary(); p.skipOne() {
		if name := p.Peek(); name.Kind == token.Word && p.scope.names[name.Text] == nil {
			p.declare(name.Text, &entity{typ: s.typ.Named(name.Text)})
		}
	}
}

func (p *parser) readDeclarators(s *specifiers, class *classBody) {
	if p.Is(";") && class != nil {
		p.addUnnamedMember(s, class)
	}
	if p.Is(";") && s.typedef && s.defined == nil {
		diag.Fail(p.Unexpected("a name"))
	}
	for more := !p.Is(";") && !p.lacksSemicolon(class); more; more = p.Take(",") {
		constant := s.constexpr || s.typ.Const
		if constant && class == nil && p.atBracketedConstant(0) {
			p.readConstant(p.Next().Text, s.constantType(s.typ))
			continue
		}
		d := p.readDeclarator(s)
		p.doubtTagWords(s, d)
		initialiser, hasValue := p.At, p.Is("=", "{")
		endsDefinition := s.defined != nil && class == nil && p.Is(";")
		constant = s.constexpr || d.typ.Const || d.typ.HasSpace
		switch {
		case s.typedef:
			p.declareTypedef(s, d)
		case endsDefinition && d.name.LooksLikeMacro():
			diag.Fail(p.undeclared(d.name, d.name.Text))
		case class != nil && !s.static:
			p.addField(s, d, class)
		case constant && hasValue:
			p.readConstant(d.name.Text, s.constantType(d.typ))
		default:
			p.hide(d.name)
			p.skipItem(";")
		}
		if class != nil && hasValue {
			p.omit(initialiser)
		}
	}
	if !p.lacksSemicolon(class) {
		p.Expect(";")
	}
}

// constantType gives nil for auto, where the value keeps its own type.
func (s *specifiers) constantType(declared *ctype.Type) *ctype.Type {
	if s.auto {
		return nil
	}
	return declared
}

// lacksSemicolon forgives its loss at the end of a definition that was pasted alone.
func (p *parser) lacksSemicolon(class *classBody) bool {
	startsNext := p.Peek().First && p.startsDeclaration()
	return class == nil && (p.Done() || startsNext)
}

func (p *parser) declareTypedef(s *specifiers, d *declarator) {
	if d.name.Kind != token.Word {
		diag.Fail(p.Unexpected("a name"))
	}
	if tag := s.defined; tag != nil && tag.Text == "" && d.typ.Tag == tag {
		// An unnamed struct takes its first typedef as its name.
		tag.Text = d.name.Text
	}
	t := d.checkedType().Named(d.name.Text)
	t.Aligned = cmp.Or(d.aligned, t.Aligned)
	p.declare(d.name.Text, &entity{typ: t})
}

// aliasedType reads from after the name of "using NAME = TYPE;" to its end, and gives the alignment that it asks for, or 0.
func (p *parser) aliasedType(name string) (t *ctype.Type, aligned int) {
	var a attributes
	fault := p.attempt(func() {
		p.readAttributes(&a)
		p.Expect("=")
		t = a.shape(p.typeName())
		if a.fault != nil {
			diag.Fail(a.fault)
		}
		p.Expect(";")
	})
	if fault != nil {
		p.skipStatement()
		return ctype.Faulty(name, fault), 0
	}
	return t.Named(name), a.aligned
}

func (p *parser) addUnnamedMember(s *specifiers, class *classBody) {
	switch tag := s.defined; {
	case tag != nil && tag.Text == "" && tag.Keyword != "enum":
		if s.isStandard {
			diag.Fail(ctype.Unsupported("`alignas` or `[[…]]` before an anonymous %s", tag.Keyword).At(tag.Span))
		}
		class.add(ctype.Field{Type: s.typ, Span: tag.Span, Packed: s.packed, Aligned: s.aligned})
	case tag != nil && tag.Text == strings.ToUpper(tag.Text) && preprocess.Hint(tag.Text).Packs:
		p.doubtMacro(token.Token{Text: tag.Text, Extent: p.Peek().Extent}, "the name of the "+tag.Keyword)
	case s.typ.Tag == nil:
		diag.Fail(cmp.Or(s.typ.Fault, p.Unexpected("a name")))
	}
}

func (p *parser) addField(s *specifiers, d *declarator, class *classBody) {
	field := ctype.Field{Name: d.name.Text, Span: p.span(d.name), BitField: p.Take(":")}
	switch {
	case field.BitField:
		field.Bits = p.count(0)
		p.readAttributes(&d.attributes)
	case field.Name == "":
		diag.Fail(cmp.Or(s.typ.Fault, p.Unexpected("a name")))
	}
	if p.Is("=", "{") {
		class.NotPOD = true
		p.skipItem(";")
	}
	field.Type, field.Packed, field.Aligned = d.checkedType(), d.packed, d.aligned
	if held := field.Type.Innermost(ctype.Array, ctype.Array); held.Kind == ctype.Pointer && !p.cPlusPlus() {
		if _, written := held.PointeeSpace(); !written {
			diag.Fail(diag.Errorf(diag.Unsupported, "the pointer `%.80s` has no address space, so it takes 4 bytes in OpenCL 1.2 and 8 in 2.0", field.Name).
				At(field.Span).Try("Write global, private or generic before its type."))
		}
	}
	class.add(field)
}
