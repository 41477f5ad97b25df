package parse

import (
	"cmp"

	"kernmap/engine/read/source/ctype"
	"kernmap/engine/read/source/token"
)

// atTagDeclaration tells the definition or forward declaration of a struct or enum from a mention of one,
// such as a return type or an explicit instantiation.
func (p *parser) atTagDeclaration() bool {
	if !p.atTagKeyword() || p.Ahead(-1).Is("->", "template") {
		return false
	}
	defer p.rewind(p.At)
	const mostParts = 32
	words, aliased, isEnum := 0, p.Ahead(-1).Text == "=", p.Is("enum")
	p.Next()
	for range mostParts {
		switch before := p.Ahead(-1); {
		case p.Is("{"):
			return true
		case p.Is(":"):
			// Neither a bit-field of an enum, nor prose that ends in "this struct:".
			p.Next()
			isBitField := isEnum && words >= 2
			return p.atName() && !p.startsDeclaration() && !isBitField
		case p.Is(";"):
			return words == 1 && !aliased
		case p.Is("<", "::"), isDecoration(p.Peek().Text), isEnum && p.atTagKeyword():
			p.skipPart()
		case p.atDoubleBracket(), p.Is("(") && (isDecoration(before.Text) || before.LooksLikeMacro()):
			p.skipGroup()
		case p.atWord() && !p.atTagKeyword():
			p.Next()
			if !p.Is("::", "(") {
				words++
			}
		default:
			return false
		}
	}
	return false
}

// readTag reads a mention, a forward declaration or a definition of a struct, class, union or enum.
func (p *parser) readTag(s *specifiers) *ctype.Type {
	declares := p.atTagDeclaration()
	keyword := p.Next()
	scoped := keyword.Text == "enum" && p.Take("class", "struct")
	var a attributes
	p.readAttributes(&a)
	if !declares {
		return p.mentionedTag(keyword)
	}
	t := p.declareTag(keyword, p.tagName(&a))
	tag := t.Tag
	tag.Fault = cmp.Or(tag.Fault, a.fault)
	if p.Is(";") && !scoped {
		if a.packed || a.aligned > 0 {
			tag.Fault = ctype.Unsupported("an attribute on a forward declaration").At(tag.Span)
		}
		return t
	}
	s.defined = tag
	if keyword.Text == "enum" {
		p.defineEnum(tag, scoped, a)
	} else {
		p.defineRecord(t, a)
	}
	return t
}

// tagName reads what lies between a tag's attributes and its bases or body. Any second word is an undefined macro.
func (p *parser) tagName(a *attributes) (name token.Token) {
	for p.atWord() && !p.Take("final") {
		switch word := p.Next(); {
		case p.Is("("), name.Kind == token.Word && word.LooksLikeMacro() && !name.LooksLikeMacro():
			a.fault = cmp.Or(a.fault, p.undeclared(word, word.Text))
			p.skipArguments()
		case p.Take("::"):
			a.fault = cmp.Or(a.fault, ctype.Unsupported("a definition outside its scope").At(p.Span()))
		case name.Kind == token.Word:
			a.fault, name = cmp.Or(a.fault, p.undeclared(name, name.Text)), word
		default:
			name = word
		}
		p.readAttributes(a)
	}
	return name
}

func (p *parser) mentionedTag(keyword token.Token) *ctype.Type {
	name := p.Peek()
	e, spelling := p.qualifiedName(true)
	switch {
	case e.typ != nil:
		return e.typ
	case spelling != name.Text || keyword.Text == "enum":
		return ctype.Faulty(spelling, cmp.Or(e.fault, p.undeclared(name, spelling)))
	}
	// The first mention declares it, in the namespace around.
	defer p.enter(p.scope)()
	for !p.inNamespace() && !p.scope.library {
		p.scope = p.scope.parent
	}
	// It does not make the current declaration one that others rest on.
	defer func(d *Declaration) { p.declaration = d }(p.declaration)
	p.declaration = nil
	return p.declareTag(keyword, name)
}

func (p *parser) declareTag(keyword, name token.Token) *ctype.Type {
	p.countName()
	defer p.enter(p.declaringScope())()
	isEnum := keyword.Text == "enum"
	earlier := p.scope.tags[name.Text]
	isSameKind := earlier != nil && (earlier.typ.Kind == ctype.Enum) == isEnum
	if isSameKind && (p.members[earlier.typ.Tag] == nil || p.Is(";")) {
		p.redeclare(earlier, name.Text)
		earlier.typ.Tag.Keyword = keyword.Text
		return earlier.typ
	}
	tag := &ctype.Tag{Name: &ctype.Name{Text: name.Text}, Keyword: keyword.Text, Span: p.span(cmp.Or(name, keyword))}
	t := &ctype.Type{Kind: ctype.Record, Tag: tag}
	if isEnum {
		t.Kind = ctype.Enum
	}
	if p.cPlusPlus() {
		tag.Parent = p.scope.enclosingName()
	}
	if name.Text != "" {
		ordinary := p.scope.names[name.Text]
		e := p.declare(name.Text, &entity{typ: t})
		if e.declaration == nil && p.inText() {
			// It has no text of its own, and leads to the definition when that comes.
			e.declaration = p.newDeclaration(p.At)
		}
		p.scope.tags = addTo(p.scope.tags, name.Text, e)
		if ordinary != nil && !p.cPlusPlus() {
			p.scope.names[name.Text] = ordinary
		}
	}
	return t
}

// redeclare makes whatever rests on a name's first declaration rest on the current one too.
func (p *parser) redeclare(e *entity, name string) {
	e.declaration.use(p.declaration)
	p.declaration.declares(name)
}

// declaringScope is where a tag or an enumerator goes. C has no scope inside a struct.
func (p *parser) declaringScope() *scope {
	s := p.scope
	for s.class != nil && !p.cPlusPlus() {
		s = s.parent
	}
	return s
}
