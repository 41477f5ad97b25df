package parse

import (
	"cmp"
	"math/bits"

	"kernmap/engine/diag"
	"kernmap/engine/read/source/constant"
	"kernmap/engine/read/source/ctype"
	"kernmap/engine/read/source/token"
)

func (p *parser) defineEnum(tag *ctype.Tag, scoped bool, a attributes) {
	if p.Take(":") {
		written := p.readSpecifiers().typ
		tag.Underlying = written.Underlying().Unqualified().Canonical()
		if !written.IsInteger() {
			tag.Fault = cmp.Or(tag.Fault, written.Fault, ctype.Unsupported("an enum that is not an integer").At(tag.Span))
		}
		if next := p.Peek(); next.Kind == token.Word && p.Ahead(1).Text == "{" {
			tag.Fault = cmp.Or(tag.Fault, p.undeclared(next, p.Next().Text))
		}
	} else if scoped || p.file.ABI == ctype.Windows && p.file.Language == ctype.Host {
		// In host code for Windows an enum is an int, whatever its values. Device code fits it to them.
		tag.Underlying = p.builtin("int")
	}
	var values []*entity
	var fault *diag.Diagnostic
	if p.Is("{") {
		fault = p.readGroup(func() { values = p.readEnumerators(tag, scoped) })
		p.readAttributes(&a)
	}
	if tag.Underlying == nil {
		p.fitEnum(tag, values, a.packed)
		p.noteABI(p.file.Language == ctype.Host && tag.Underlying.Bytes != p.builtin("int").Bytes)
		tag.Fault = cmp.Or(tag.Fault, fault)
	}
	tag.Fault = cmp.Or(tag.Fault, a.fault)
	if a.aligned > 0 {
		tag.Fault = ctype.Unsupported("an enum with an alignment").At(tag.Span)
	}
	tag.Size, _ = tag.Underlying.Measure()
	tag.Defined = true
}

func (p *parser) readEnumerators(tag *ctype.Tag, scoped bool) (values []*entity) {
	outer, inner := p.declaringScope(), &scope{parent: p.scope}
	p.members[tag] = inner
	defer p.enter(inner)()
	p.Expect("{")
	previous := &entity{value: &constant.Value{N: -1}}
	for !p.Take("}") {
		if !p.atWord() {
			diag.Fail(p.Unexpected("a name"))
		}
		p.countName()
		name := p.Next().Text
		p.readAttributes(&attributes{})
		previous = p.declare(name, p.enumerator(tag, previous))
		values = append(values, previous)
		if !scoped {
			outer.names = addTo(outer.names, name, previous)
		}
		if !p.Is("}") {
			p.Expect(",")
		}
	}
	return values
}

func (p *parser) enumerator(tag *ctype.Tag, previous *entity) *entity {
	var v constant.Value
	fault := previous.fault
	if p.Take("=") {
		fault = p.attempt(func() { v = p.expression(false) })
	} else if fault == nil {
		v = *previous.value
		v.N++
		v.Wide = v.Wide || v != v.Convert(4, v.Unsigned)
	}
	if fault != nil {
		p.skipItem("}")
		return &entity{fault: fault}
	}
	if tag.Underlying != nil && tag.Fault == nil {
		v = p.convert(v, tag.Underlying)
	}
	return &entity{value: &v}
}

// fitEnum chooses the first integer type that holds every value.
func (p *parser) fitEnum(tag *ctype.Tag, values []*entity, packed bool) {
	width, signed := 0, false
	for _, e := range values {
		switch {
		case e.fault != nil:
			tag.Fault = cmp.Or(tag.Fault, e.fault)
		case e.value.Negative():
			width, signed = max(width, bits.Len64(uint64(^e.value.N))), true
		default:
			width = max(width, bits.Len64(uint64(e.value.N)))
		}
	}
	names := []string{"unsigned char", "unsigned short", "unsigned int", "unsigned long"}
	if signed {
		width, names = width+1, []string{"signed char", "short", "int", "long"}
	}
	if p.file.ABI == ctype.Windows {
		names[len(names)-1] += " long"
	}
	for i, name := range names {
		tag.Underlying = p.builtin(name)
		if width <= 8<<i && (packed || i >= 2) {
			break
		}
	}
	// From now on, arithmetic takes the values as int or long, unless one needs the sign's bit.
	tag.PromotesToSigned = tag.Underlying.Bytes >= 4 && width < 8*tag.Underlying.Bytes
	for _, e := range values {
		if e.value != nil {
			*e.value = p.convert(*e.value, &ctype.Type{Kind: ctype.Enum, Tag: tag})
		}
	}
}
