package llvmir

import (
	"cmp"
	"maps"
	"math/bits"
	"strconv"

	"kernmap/engine/diag"
	"kernmap/engine/kernel"
	"kernmap/engine/target"
)

// attributeGroup is "attributes #N = { ... }", parsed when first needed.
type attributeGroup struct {
	at      int
	parsed  bool
	attrs   map[string]string
	without target.Input
	fault   *diag.Diagnostic
}

// paramFlags spells the flags in the order of their bits.
var paramFlags = [...]string{
	"inreg", "nest", "noalias", "nonnull", "noundef", "readonly", "readnone", "writeonly", "byval", `"amdgpu-hidden-argument"`,
}

func (r *reader) readParamAttribute(f *function, p *kernel.Param) {
	attribute := r.next()
	switch attribute.text {
	case "byref":
		r.expect("(")
		p.ByRef = r.parseType()
		r.expect(")")
	case "byval":
		p.Flags |= kernel.ByVal
		if r.accept("(") {
			p.ByValType = r.parseType()
			r.expect(")")
		}
	case "align":
		value := r.tok
		p.Align = r.attributeNumber()
		if bits.OnesCount(uint(p.Align)) != 1 || p.Align > 1<<32 {
			r.fail(value, diag.Errorf(diag.BadAlignment, "the alignment %d is not a power of two up to 2^32", p.Align).Try("Use 1, 2, 4, 8, 16 and so on."))
		}
	case "dereferenceable":
		p.Dereferenceable = r.attributeNumber()
	case "dereferenceable_or_null":
		p.DereferenceableOrNull = r.attributeNumber()
	case "range":
		r.expect("(")
		r.parseType()
		p.Range = &kernel.Range{Low: r.integer()}
		r.expect(",")
		p.Range.High = r.integer()
		r.expect(")")
	default:
		r.readParamFlag(f, p, attribute)
	}
}

func (r *reader) readParamFlag(f *function, p *kernel.Param, attribute token) {
	r.skipParentheses()
	if attribute.kind == quoted && r.accept("=") {
		r.next()
	}
	for bit, text := range paramFlags {
		if attribute.text == text {
			p.Flags |= 1 << bit
			return
		}
	}
	// A newer LLVM's attribute is no obstacle, but a mistyped inreg or byref must not pass in silence.
	if attribute.kind == word && !isHarmlessAttribute(attribute.text) && len(f.Notes) < 3 {
		f.Notes = append(f.Notes, diag.Warnf(diag.UnknownAttribute, "the parameter attribute %.40q is not known, and was stepped over", attribute.text).
			At(r.span(attribute)).Try("Check its spelling. A parameter's name starts with %%."))
	}
}

func isHarmlessAttribute(text string) bool {
	switch text {
	case "nocapture", "captures", "zeroext", "signext", "noext", "nofree", "nofpclass", "returned", "sret", "writable",
		"initializes", "dead_on_unwind", "dead_on_return", "immarg", "elementtype", "alignstack", "allocalign", "allocptr",
		"inalloca", "preallocated", "swiftself", "swiftasync", "swifterror":
		return true
	}
	return false
}

// attributeNumber reads "N" or "(N)".
func (r *reader) attributeNumber() int {
	parenthesised := r.accept("(")
	n := r.number()
	if parenthesised {
		r.expect(")")
	}
	return int(n)
}

// integer reads a bound of a range. One that is wider than 64 bits keeps its low bits.
func (r *reader) integer() int64 {
	text := r.next().text
	if n, err := strconv.ParseInt(text, 10, 64); err == nil {
		return n
	}
	n, _ := strconv.ParseUint(text, 10, 64)
	return int64(n)
}

func (r *reader) readFunctionAttribute(attrs *map[string]string, without *target.Input) {
	attribute := r.next()
	if text := attribute.text; attribute.kind == quoted && (len(text) < 2 || text[len(text)-1] != '"') {
		r.fail(attribute, diag.Errorf(diag.Syntax, "the string has no closing quote").Try("Keep each attribute on one line."))
	}
	name, value := unquote(attribute.text), ""
	if r.accept("=") {
		value = unquote(r.next().text)
	}
	arguments := r.tok.start
	r.skipParentheses()
	if name == "memory" && r.previousEnd > arguments {
		value = r.src[arguments:r.previousEnd]
	}
	if input := target.InputForAttribute(name); input != 0 && attribute.kind == quoted {
		*without |= input
		return
	}
	if *attrs == nil {
		*attrs = map[string]string{}
	}
	(*attrs)[name] = value
}

func (r *reader) parseGroup(g *attributeGroup) {
	g.parsed = true
	g.fault = diag.Catch(func() {
		r.seek(g.at)
		r.expect("{")
		for !r.accept("}") {
			if !r.atWordOrString() || r.atEntity() {
				r.unexpected(`an attribute or "}"`, "Separate attributes with spaces, and close the group.")
			}
			r.readFunctionAttribute(&g.attrs, &g.without)
		}
	})
}

// resolveAttributes merges a function's groups. Functions share a group's map where they add nothing to it.
func (r *reader) resolveAttributes(f *function) {
	for _, name := range f.groups {
		g := r.module.groups[name.text]
		if g == nil {
			f.Missing = append(f.Missing, kernel.Missing{Reference: name.text, Holds: kernel.Attributes})
			continue
		}
		if !g.parsed {
			r.parseGroup(g)
		}
		f.Fault = cmp.Or(f.Fault, g.fault)
		f.Without |= g.without
		if f.Attrs == nil {
			f.Attrs = g.attrs
			continue
		}
		r.spent.merged += len(f.Attrs) + len(g.attrs)
		if r.spent.merged <= maxMerged {
			f.Attrs = maps.Clone(f.Attrs)
			maps.Copy(f.Attrs, g.attrs)
		}
	}
}
