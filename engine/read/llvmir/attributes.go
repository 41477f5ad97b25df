package llvmir

import (
	"cmp"
	"maps"
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"kernmap/engine/diag"
	"kernmap/engine/kernel"
	"kernmap/engine/target"
)

// attributeGroup is "attributes #N = { ... }", parsed when first needed.
type attributeGroup struct {
	at int
	// parsed is a function that holds the group's attributes, and its fault.
	parsed *function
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
	if bit := slices.Index(paramFlags[:], attribute.text); bit >= 0 {
		p.Flags |= 1 << bit
		return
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

// readFunctionAttribute reads one, or a reference to a group.
func (r *reader) readFunctionAttribute(f *function) {
	attribute := r.next()
	if attribute.kind == group {
		f.groups = append(f.groups, attribute.text)
		return
	}
	if attribute.kind == quoted && !strings.HasSuffix(attribute.text[1:], `"`) {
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
		f.Without |= input
		return
	}
	if f.Attrs == nil {
		f.Attrs = map[string]string{}
	}
	f.Attrs[name] = value
}

func (r *reader) parseGroup(at int) *function {
	holder := &function{}
	holder.Fault = diag.Catch(func() {
		r.seek(at)
		r.expect("{")
		for !r.accept("}") {
			if !r.atWordOrString() || r.atFragmentEnd() {
				r.unexpected(`an attribute or "}"`, "Separate attributes with spaces, and close the group.")
			}
			r.readFunctionAttribute(holder)
		}
	})
	return holder
}

// resolveAttributes merges a function's groups. Functions share a group's map where they add nothing to it.
func (r *reader) resolveAttributes(f *function) {
	for _, name := range f.groups {
		g := r.module.groups[name]
		if g == nil {
			f.Missing = append(f.Missing, kernel.Missing{Reference: name, Holds: kernel.Attributes})
			continue
		}
		if g.parsed == nil {
			g.parsed = r.parseGroup(g.at)
		}
		f.Fault = cmp.Or(f.Fault, g.parsed.Fault)
		f.Without |= g.parsed.Without
		if f.Attrs == nil {
			f.Attrs = g.parsed.Attrs
			continue
		}
		r.spent.merged += len(f.Attrs) + len(g.parsed.Attrs)
		if r.spent.merged <= maxMerged {
			f.Attrs = maps.Clone(f.Attrs)
			maps.Copy(f.Attrs, g.parsed.Attrs)
		}
	}
}
