package parse

import (
	"cmp"
	"slices"
	"strings"

	"kernmap/engine/diag"
	"kernmap/engine/read/source/ctype"
	"kernmap/engine/read/source/preprocess"
	"kernmap/engine/read/source/token"
)

// specifiers are the part of a declaration before its declarators.
type specifiers struct {
	typ *ctype.Type
	attributes
	typedef, static, constexpr, auto, pipe bool
	// defined is the struct or enum whose body stood among them.
	defined *ctype.Tag
	// doubt is why the type's name may mean another type, and undefined is that name if it means none.
	doubt     *preprocess.Assumption
	undefined token.Token
}

// readQualifier takes const, an address space or the like, and reports whether there was one.
func (p *parser) readQualifier(q *ctype.Qualifiers) bool {
	switch word := p.Peek().Text; word {
	case "const", "__const":
		q.Const = true
	case "volatile", "__volatile__":
		q.Volatile = true
	case "restrict", "__restrict", "__restrict__":
		q.Restrict = true
	case "_Nonnull", "_Nullable":
	default:
		if p.cPlusPlus() || !openCLQualifier(strings.TrimPrefix(word, "__"), q) {
			return false
		}
	}
	p.Next()
	return true
}

func openCLQualifier(word string, q *ctype.Qualifiers) bool {
	switch space := slices.Index(ctype.OpenCLSpaces, word); {
	case word == "read_only" || word == "write_only" || word == "read_write":
		q.Access = word
	case space >= 0 && word != "":
		q.Space, q.HasSpace = space, true
	default:
		return false
	}
	return true
}

// atType reports whether a type is known to start at the cursor.
func (p *parser) atType() bool {
	defer p.rewind(p.At)
	if p.atTypeKeyword() || p.Is("typename") || p.readQualifier(&ctype.Qualifiers{}) {
		return true
	}
	if p.atName() {
		e, _ := p.qualifiedName(false)
		return e.typ != nil
	}
	return false
}

func (p *parser) readSpecifiers() *specifiers {
	p.Enter()
	defer p.Leave()
	p.spend(0)
	const mostKeywords = len([...]string{"unsigned", "long", "long", "int"})
	s := &specifiers{}
	var keywords []string
	var q ctype.Qualifiers
	first := p.Peek()
	for more := true; more; {
		switch word := p.Peek(); {
		case s.defined != nil && word.First && p.startsDeclaration():
			more = false
		case p.readQualifier(&q) || p.readAttributes(&s.attributes) || p.readStorage(s):
		case p.isTypeKeyword(word.Text) && s.typ == nil && len(keywords) < mostKeywords:
			keywords = append(keywords, p.Next().Text)
		case isUnsupportedType(word.Text):
			s.typ, keywords = p.skipUnsupportedType(), nil
		case s.typ != nil || len(keywords) > 0:
			more = false
		case p.atTagKeyword():
			s.typ = p.readTag(s)
		default:
			s.typ = p.namedType(s)
		}
	}
	if s.typ == nil {
		name := builtinName(keywords)
		s.typ = p.builtin(name)
		if s.typ == nil {
			s.typ = ctype.Faulty(name, ctype.Unsupported("the type `%s`", name).At(p.span(first)))
		} else if !p.Is("*") {
			p.noteABI(s.typ.Bytes != ctype.Builtin(name, p.file.Language, ctype.Windows).Bytes)
		}
	}
	s.typ = s.shape(s.typ)
	if s.pipe {
		pipe := s.typ.Derive(ctype.Handle, 0)
		pipe.Name, s.typ = "pipe", pipe
	}
	s.typ = s.typ.Qualify(q)
	return s
}

func (p *parser) readStorage(s *specifiers) bool {
	switch word := p.Peek().Text; {
	case word == "typedef":
		s.typedef = true
	case word == "static":
		s.static = true
	case word == "constexpr":
		s.constexpr = true
	case word == "pipe" && !p.cPlusPlus() && p.Ahead(1).Kind == token.Word:
		s.pipe = true
	case !isIgnoredSpecifier(word):
		return false
	}
	p.Next()
	return true
}

func (p *parser) skipUnsupportedType() *ctype.Type {
	word := p.Next()
	p.skipArguments()
	for p.isTypeKeyword(p.Peek().Text) {
		p.Next()
	}
	return ctype.Faulty(word.Text, ctype.Unsupported("a type made with `%s`", word.Text).At(p.span(word)))
}

// builtinName reduces keywords in any order, such as "long unsigned int", to the type's usual name.
func builtinName(keywords []string) string {
	sign, longs := "", ""
	var rest []string
	for _, word := range keywords {
		switch word {
		case "signed", "__signed__":
			sign = "signed "
		case "unsigned":
			sign = "unsigned "
		case "long":
			longs += "long "
		case "int":
		default:
			rest = append(rest, word)
		}
	}
	if sign == "signed " && !slices.Contains(rest, "char") {
		sign = ""
	}
	return sign + cmp.Or(strings.TrimSpace(longs+strings.Join(rest, " ")), "int")
}

func (p *parser) namedType(s *specifiers) *ctype.Type {
	at := p.Peek()
	if !p.atName() || p.atKernel() {
		diag.Fail(p.Unexpected("a type"))
	}
	s.auto = p.Take("auto")
	if s.auto {
		return ctype.Faulty("auto", ctype.Unsupported("`auto`").At(p.span(at)))
	}
	p.typeDoubt = nil
	e, spelling := p.qualifiedName(false)
	if e.typ != nil {
		s.doubt = p.typeDoubt
		return e.typ
	}
	if spelling == at.Text && !e.dependent {
		s.undefined = at
	}
	fault := e.fault
	if fault == nil {
		fault = ctype.Unsupported("`%s`, which does not name one type,", spelling)
	}
	fault = ctype.Placed(fault, p.span(at))
	takesArguments := p.Is("(") && p.Ahead(1).Text != "*"
	if p.atTypeKeyword() || p.atAccess() || takesArguments {
		// It is a macro, before the type or in its place.
		diag.Fail(fault)
	}
	return ctype.Faulty(spelling, fault)
}
