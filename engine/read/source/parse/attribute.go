package parse

import (
	"cmp"
	"slices"
	"strings"

	"kernmap/engine/diag"
	"kernmap/engine/read/source/ctype"
	"kernmap/engine/read/source/token"
)

// maxAlign is the most that clang accepts.
const maxAlign = 1 << 32

// attributes are those that bear on a layout. clang ignores the ones it does not know, and so does this.
type attributes struct {
	packed  bool
	aligned int
	// lanes is ext_vector_type's argument, and vectorBytes vector_size's.
	lanes, vectorBytes int
	space              ctype.Qualifiers
	groupSize          []int
	// isStandard says that some are written as alignas or in double square brackets.
	isStandard bool
	// fault is an attribute that changes the layout and cannot be followed.
	fault *diag.Diagnostic
}

func (p *parser) atDoubleBracket() bool { return p.Is("[") && p.Ahead(1).Is("[") }

// readAttributes reads any attributes at the cursor, and reports whether there were some.
func (p *parser) readAttributes(into *attributes) bool {
	for start := p.At; ; {
		switch {
		case p.Take("__attribute__", "__attribute"):
			p.attributeList(into, "(", ")")
		case p.atDoubleBracket():
			into.isStandard = true
			p.attributeList(into, "[", "]")
		case p.Is("alignas", "_Alignas"):
			into.isStandard = true
			p.attribute(into)
		case p.Is("__declspec"):
			into.fault = cmp.Or(into.fault, ctype.Unsupported("`__declspec`").At(p.span(p.Next())))
			p.skipOne()
		default:
			return p.At > start
		}
	}
}

func (p *parser) attributeList(into *attributes, open, closer string) {
	p.Expect(open)
	p.Expect(open)
	for !p.Is(closer) {
		isGNU := open == "(" || p.Is("gnu", "__gnu__")
		if p.Ahead(1).Text == "::" {
			p.At += 2
		}
		switch name := strings.Trim(p.Peek().Text, "_"); {
		case !isGNU && slices.Contains([]string{"packed", "aligned", "vector_size"}, name):
			// Without its prefix, clang does not know it.
			p.attribute(&attributes{})
		case p.atWord():
			p.attribute(into)
		case !p.Take(","):
			diag.Fail(p.Unexpected("an attribute"))
		}
	}
	p.Expect(closer)
	p.Expect(closer)
}

func (p *parser) attribute(into *attributes) {
	word := p.Next()
	fault := p.attempt(func() { p.attributeArguments(into, word) })
	into.fault = cmp.Or(into.fault, fault)
	if fault != nil || p.Ahead(-1) == word {
		p.skipArguments()
	}
}

func (p *parser) attributeArguments(into *attributes, word token.Token) {
	switch name := strings.Trim(word.Text, "_"); name {
	case "packed":
		into.packed = true
	case "aligned", "alignas", "Alignas":
		into.aligned = max(into.aligned, p.alignment())
	case "ext_vector_type":
		into.lanes = p.bracketedCount(1)
	case "vector_size":
		into.vectorBytes = p.bracketedCount(1)
	case "address_space":
		into.space = ctype.Qualifiers{HasSpace: true, Space: p.bracketedCount(0)}
	case "reqd_work_group_size":
		var size []int
		for _, before := range []string{"(", ",", ","} {
			p.Expect(before)
			size = append(size, p.count(1))
		}
		p.Expect(")")
		into.groupSize = size
	case "mode", "ms_struct", "transparent_union", "no_unique_address", "matrix_type", "randomize_layout", "neon_vector_type",
		"opencl_local", "opencl_private":
		diag.Fail(ctype.Unsupported("the attribute `%s`", name).At(p.span(word)))
	}
}

func (p *parser) bracketedCount(least int) int {
	p.Expect("(")
	n := p.count(least)
	p.Expect(")")
	return n
}

func (p *parser) alignment() int {
	const largestUseful = 16
	if !p.Take("(") {
		return largestUseful
	}
	at := p.Span()
	var align int
	if p.atType() {
		align = p.measuredType().Align
	} else {
		align = p.count(0)
	}
	if align&(align-1) != 0 || align > maxAlign {
		diag.Fail(diag.Errorf(diag.BadConstant, "an alignment must be a power of two up to 2^32, and %d is not", align).At(at))
	}
	p.Expect(")")
	return align
}

// shape applies the attributes that make another type of t, and uses them up.
func (a *attributes) shape(t *ctype.Type) *ctype.Type {
	lanes, bytes, space := a.lanes, a.vectorBytes, a.space
	a.lanes, a.vectorBytes, a.space = 0, 0, ctype.Qualifiers{}
	if lanes == 0 && bytes == 0 || t.Fault != nil {
		return t.Qualify(space)
	}
	if t.Kind != ctype.Scalar || t.Code == "b" || bytes%t.Bytes != 0 {
		return ctype.Faulty("vector", ctype.Unsupported("such a vector of `%s`", t.String()))
	}
	return t.Unqualified().Canonical().Derive(ctype.Vector, cmp.Or(lanes, bytes/t.Bytes)).Qualify(t.Qualifiers).Qualify(space)
}
