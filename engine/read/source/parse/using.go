package parse

import (
	"cmp"

	"kernmap/engine/diag"
	"kernmap/engine/read/source/preprocess"
	"kernmap/engine/read/source/token"
)

func (p *parser) readUsing() {
	p.Expect("using")
	switch {
	case p.Ahead(1).Is("=", "__attribute__", "["):
		name := p.Next().Text
		t, aligned := p.aliasedType(name)
		t.Aligned = cmp.Or(aligned, t.Aligned)
		p.declare(name, &entity{typ: t})
	case p.Is("namespace", "enum"):
		p.readDirective()
	default:
		p.readUsingDeclarations()
	}
}

// readUsingDeclarations reads from after the keyword of "using a::x, b::y;".
func (p *parser) readUsingDeclarations() {
	for more := true; more; more = p.Take(",") {
		p.Take("typename")
		start := p.At
		e, _ := p.qualifiedName(false)
		name := p.Ahead(-1).Text
		if p.scope.class == nil && !p.Is(",", ";") {
			diag.Fail(p.Unexpected(`";"`))
		}
		// "using Base::Base" takes constructors, and declares no name.
		repeats := token.Holds(p.Tokens[start:p.At-1], name)
		if p.scope.class == nil || !repeats || e.typ != nil {
			p.declare(name, new(*e))
		}
	}
	p.skipStatement()
}

// readDirective reads from the second word of "using namespace n;" or "using enum E;".
func (p *parser) readDirective() {
	p.Next()
	first := p.Peek()
	e, spelling := p.qualifiedName(false)
	p.Expect(";")
	d := directive{namespace: e.namespace}
	if p.inText() {
		d.at, d.doubt = p.At, p.file.Optional(p.At-1)
	}
	switch {
	case e.typ != nil && p.members[e.typ.Tag] != nil:
		p.scope.using = append(p.scope.using, p.members[e.typ.Tag])
	case e.namespace != nil:
		p.scope.directives = append(p.scope.directives, d)
	case first.Is("std", "cooperative_groups", "nvcuda", "cub", "hipcub"):
		// These have no float3 or half of their own.
		return
	default:
		d.doubt = &preprocess.Assumption{
			Macro: spelling, At: p.Places.Span(first),
			Taken: "it brings in none of the names that are used here", Advice: "Paste the definition of " + spelling + " above, or qualify the names.",
		}
		p.scope.directives = append(p.scope.directives, d)
	}
	p.hasDirective = true
}
