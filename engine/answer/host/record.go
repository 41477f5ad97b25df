// Package host writes the struct that a launcher fills, in C, Rust or Python. Every
// gap is an explicit member and every member is naturally aligned, so the struct
// needs no packing and has the same layout under any 64-bit host compiler.
package host

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"kernmap/engine/diag"
	"kernmap/engine/hidden"
	"kernmap/engine/layout"
)

// scalar is a host type. Its class is Signed, Unsigned, Float, Bool or Pointer.
type scalar struct {
	class layout.Class
	size  int
}

// member is one field of a host struct.
type member struct {
	// name is only a wish until the record's names are settled.
	name, comment string
	offset, size  int
	// filler is padding, which gives way to arguments in the choice of names.
	filler bool
	// A member is a nested struct, or else one element or an array of them.
	nested  *record
	element scalar
	isArray bool
}

// record is a host struct.
type record struct {
	name        string
	comments    []string
	members     []member
	size, align int
}

// recordOf lays out the struct for a kernel's explicit arguments, or for its whole segment.
func recordOf(name string, l *layout.Layout, withHidden bool) (*record, error) {
	end := l.Segment.ExplicitEnd
	if withHidden {
		end = max(end, l.Segment.Size)
	}
	listsNone := len(l.OfKind(layout.Explicit))+len(l.OfKind(layout.Hidden)) == 0
	if l.Basis == layout.Stated && listsNone && len(l.OfKind(layout.Unknown)) > 0 {
		return nil, diag.Errorf(diag.NoArguments, "the input does not list the kernel's arguments").Try("Paste its metadata, IR or source.")
	}
	r := &record{name: name, align: 1, comments: commentsOn(l, withHidden)}
	for i := range l.Fields {
		switch field := &l.Fields[i]; {
		case field.Size == 0 && field.Kind == layout.Explicit:
			r.comments = append(r.comments, field.Label+" has no bytes, so it has no member.")
		case field.Size > 0 && field.End() <= end:
			r.add(memberOf(field, name))
		}
	}
	if size := layout.AlignUp(end, r.align); size > r.size {
		r.add(filler("pad", r.size, size-r.size))
	}
	return r, nil
}

func commentsOn(l *layout.Layout, withHidden bool) []string {
	s := l.Segment
	comments := []string{fmt.Sprintf("The arguments of %s take %d of its %d kernarg bytes.", l.Name, s.ExplicitEnd, s.Size)}
	switch {
	case s.HiddenSize > 0 && withHidden:
		comments = append(comments, fmt.Sprintf("The hidden block starts at %d. Fill it only if you write the dispatch packet yourself.", s.HiddenBase))
	case s.HiddenSize > 0:
		comments = append(comments, fmt.Sprintf("The HIP or OpenCL runtime adds the hidden block at %d.", s.HiddenBase))
	case withHidden:
		comments = append(comments, "The kernel has no hidden block.")
	}
	for _, doubt := range l.Doubts {
		if doubt.Topic == layout.TopicArguments || doubt.Topic == layout.TopicHidden && withHidden {
			comments = append(comments, "Partly "+string(doubt.Certainty)+": "+doubt.Cause)
		}
	}
	// The struct follows the file, so it inherits what is wrong there.
	for _, note := range l.Notes {
		if l.Basis == layout.Stated && note.Severity == diag.Warning {
			comments = append(comments, "Warning: "+note.Message+".")
		}
	}
	return comments
}

func (r *record) add(m member) {
	r.members, r.size = append(r.members, m), m.offset+m.size
	if m.nested != nil {
		r.align = max(r.align, m.nested.align)
	} else {
		r.align = max(r.align, m.element.size)
	}
}

func filler(kind string, offset, size int) member {
	return member{name: "_" + kind + strconv.Itoa(offset), offset: offset, size: size, filler: true, element: scalar{layout.Unsigned, 1}, isArray: true}
}

func memberOf(field *layout.Field, owner string) member {
	switch field.Kind {
	case layout.Padding:
		return filler("pad", field.Offset, field.Size)
	case layout.Reserved:
		return filler("reserved", field.Offset, field.Size)
	case layout.Unknown, layout.Conflict:
		m := filler(string(field.Kind), field.Offset, field.Size)
		m.comment = field.Placement.Text
		return m
	}
	m := member{name: cmp.Or(field.Name, field.ID), offset: field.Offset, size: field.Size, comment: cmp.Or(field.Type, field.TypeName)}
	if field.Kind == layout.Hidden {
		m.name, m.comment = hidden.Prefix+field.Name, ""
	}
	m.nested = nestedOf(field, owner+"_"+m.name)
	if m.nested == nil {
		m.element, m.isArray = hostType(field.Content, field.Size, field.Offset)
	}
	return m
}

// nestedOf opens a struct passed by value. A union or a bit-field leaves it as bytes.
func nestedOf(field *layout.Field, name string) *record {
	r := &record{name: name, align: 1}
	for _, leaf := range field.Members {
		switch {
		case leaf.Offset != r.size || leaf.Bits > 0:
			return nil
		case leaf.Size == 0:
		case leaf.Padding:
			r.add(filler("pad", leaf.Offset, leaf.Size))
		default:
			m := member{name: memberName(leaf.Name), offset: leaf.Offset, size: leaf.Size, comment: leaf.Type}
			// The member's alignment becomes the struct's, so it must divide the struct's offset and size too.
			m.element, m.isArray = hostType(leaf.Content, leaf.Size, leaf.Offset|field.Offset|field.Size)
			r.add(m)
		}
	}
	if r.size != field.Size {
		return nil
	}
	return r
}

// hostType picks the type for size bytes. It falls back on bytes where the host has no such
// type, or would not put one at the offset.
func hostType(content layout.Content, size, offset int) (element scalar, isArray bool) {
	element = scalar{content.Class, cmp.Or(content.ElementSize, size)}
	if element.class == layout.Integer {
		element.class = layout.Signed
	}
	isInteger := element.class == layout.Signed || element.class == layout.Unsigned
	isNative := slices.Contains([]scalar{{layout.Bool, 1}, {layout.Float, 4}, {layout.Float, 8}, {layout.Pointer, 8}}, element)
	switch {
	case isNative, isInteger && element.size <= 8:
	case element.class == layout.Aggregate, element.size > 8 && !isInteger:
		element.size = 0
	default:
		element = scalar{layout.Unsigned, min(element.size, 8)}
	}
	if n := element.size; n == 0 || n&(n-1) != 0 || (offset|size)%n != 0 {
		return scalar{layout.Unsigned, 1}, true
	}
	return element, size > element.size || content.Elements > 0
}
