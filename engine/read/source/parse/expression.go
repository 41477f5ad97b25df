package parse

import (
	"cmp"

	"kernmap/engine/diag"
	"kernmap/engine/layout"
	"kernmap/engine/read/source/constant"
	"kernmap/engine/read/source/ctype"
)

// expression reads an integer constant expression. inAngles says that a ">" ends it.
func (p *parser) expression(inAngles bool) constant.Value {
	e := &constant.Evaluator{Cursor: p.Cursor, InAngles: inAngles}
	e.Operand = func() (constant.Value, bool) { return p.operand(e) }
	return e.Expression()
}

// count reads a size or a length.
func (p *parser) count(least int) int {
	const most = 1 << 40
	at := p.Peek()
	v := p.expression(false)
	if v.Negative() || uint64(v.N) < uint64(least) {
		diag.Fail(diag.Errorf(diag.BadConstant, "%d is too small here, where the least is %d", v.N, least).At(p.span(at)))
	}
	return int(min(uint64(v.N), most))
}

func (p *parser) operand(e *constant.Evaluator) (constant.Value, bool) {
	switch word := p.Peek(); word.Text {
	case "sizeof", "alignof", "_Alignof", "__alignof__", "__alignof":
		p.Next()
		p.Expect("(")
		size := p.measuredType()
		p.Expect(")")
		if word.Text == "sizeof" {
			return constant.Size(size.Bytes), true
		}
		return constant.Size(size.Align), true
	case "static_cast":
		p.Next()
		p.Expect("<")
		return p.cast(e, ">"), true
	case "(":
		p.Next()
		if p.atType() {
			return p.cast(e, ")"), true
		}
		p.At--
	case "true", "false":
	default:
		if p.atName() {
			return p.namedOperand(e), true
		}
	}
	return constant.Value{}, false
}

func (p *parser) cast(e *constant.Evaluator, closer string) constant.Value {
	t := p.typeName()
	p.Expect(closer)
	return p.convert(e.Unary(), t)
}

func (p *parser) namedOperand(e *constant.Evaluator) constant.Value {
	at := p.Peek()
	if p.isTypeKeyword(at.Text) {
		return p.functionalCast(e, p.readSpecifiers().typ)
	}
	p.typeDoubt = nil
	named, spelling := p.qualifiedName(false)
	p.declaration.assume(p.typeDoubt)
	switch {
	case named.typ != nil:
		return p.functionalCast(e, named.typ)
	case p.Is("(") && !at.LooksLikeMacro():
		diag.Fail(ctype.Unsupported("a size that comes from calling `%s`", spelling).At(p.span(at)))
	case named.value == nil:
		diag.Fail(ctype.Placed(cmp.Or(named.fault, ctype.Unsupported("a size that comes from `%s`", spelling)), p.span(at)))
	}
	return *named.value
}

// functionalCast reads the brackets of a cast such as int(x).
func (p *parser) functionalCast(e *constant.Evaluator, t *ctype.Type) constant.Value {
	if !p.Is("(") {
		diag.Fail(diag.Errorf(diag.Syntax, "expected a value, found the type %s", t).At(p.Span()))
	}
	return p.convert(e.Unary(), t)
}

// convert gives a value as a type holds it.
func (p *parser) convert(v constant.Value, t *ctype.Type) constant.Value {
	integer := t.Underlying()
	switch {
	case integer.Class == layout.Bool:
		return constant.Truth(v.N != 0)
	case !t.IsInteger():
		diag.Fail(cmp.Or(t.Fault, ctype.Unsupported("a size that comes from a value of type `%s`", t.String()).At(p.Span())))
	}
	return v.Convert(integer.Bytes, t.IsUnsigned())
}

func (p *parser) measuredType() ctype.Size {
	at := p.Peek()
	if p.namesField(at) {
		diag.Fail(ctype.Unsupported("a size that comes from the member `%s`", ctype.Abbreviate(at.Text)).At(p.span(at)))
	}
	t := p.typeName()
	if t.Kind == ctype.Reference {
		t = t.Elem
	}
	size, fault := t.Measure()
	if fault != nil {
		diag.Fail(ctype.Placed(fault, p.span(at)))
	}
	return size
}

// readConstant declares a name by the initialiser at the cursor. A nil type is auto.
func (p *parser) readConstant(name string, t *ctype.Type) {
	e := &entity{valueType: t}
	e.fault = p.attempt(func() {
		p.Take("=")
		braced := p.Take("{")
		v := p.expression(false)
		if braced {
			p.Expect("}")
		}
		if !p.Is(",", ";") {
			diag.Fail(p.Unexpected(`";"`))
		}
		if t != nil {
			v = p.convert(v, t)
		}
		e.value = &v
	})
	p.skipItem(";")
	p.declare(name, e)
}
