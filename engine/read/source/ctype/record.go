package ctype

import (
	"cmp"

	"kernmap/engine/diag"
	"kernmap/engine/irtype"
	"kernmap/engine/layout"
)

// Rules are what decides a record's layout besides its fields.
type Rules struct {
	CPlusPlus bool
	ABI       ABI
	// Packed is the attribute, and Pack the #pragma or 0.
	Packed bool
	Pack   int
	// Aligned is what alignas or aligned asks for, or 0.
	Aligned int
	// NotPOD says that a constructor, a private member or the like makes it more than a C struct.
	NotPOD bool
}

// placer lays a record out by the Itanium C++ ABI, section 2.4, and the System V rules for bit-fields.
type placer struct {
	*Tag
	Rules
	// next is the first free bit, and end the bit at which the last byte in use ends.
	next, end int
	emptyBase bool
}

// Define places the tag's Fields, and sets its size or its Fault.
func (tag *Tag) Define(rules Rules) {
	p := placer{Tag: tag, Rules: rules}
	tag.Align, tag.empty, tag.notPOD = max(1, rules.Aligned), true, rules.NotPOD
	for i := 0; i < len(tag.Fields) && tag.Fault == nil; i++ {
		tag.Fault = Placed(p.place(&tag.Fields[i]), tag.Fields[i].Span)
	}
	tag.Defined, tag.Rules = true, rules
	if tag.Fault != nil {
		return
	}
	if p.end == 0 && tag.empty && rules.CPlusPlus {
		p.end = 8
	}
	tag.dataBytes = (p.end + 7) / 8
	tag.Bytes = layout.AlignUp(tag.dataBytes, tag.Align)
	if !tag.notPOD {
		tag.dataBytes = tag.Bytes
	}
	if rules.CPlusPlus {
		tag.placeForWindows(rules)
	}
	tag.holdsEmpty = tag.holdsEmpty || tag.empty
	tag.Sole = p.sole()
	for i := range tag.Fields {
		if f := &tag.Fields[i]; f.HoldsData() {
			tag.Data = append(tag.Data, f)
		}
	}
}

// Placed gives a fault that has a place: its own, or else span.
func Placed(fault *diag.Diagnostic, span diag.Span) *diag.Diagnostic {
	if fault == nil || fault.Line > 0 {
		return fault
	}
	return new(*fault).At(span)
}

func (p *placer) place(f *Field) *diag.Diagnostic {
	size, fault := f.Type.Measure()
	if fault != nil {
		return fault
	}
	if p.Keyword == "union" {
		p.next = 0
	}
	inner := f.Type.Innermost(Array, Array).Tag
	if inner == nil {
		inner = &Tag{}
	}
	switch {
	case f.BitField && (!f.Type.IsInteger() || f.Bits > 8*size.Bytes):
		return Unsupported("a bit-field that is not an integer, or is wider than its type,")
	case f.BitField:
		p.placeBits(f, size)
	case f.Base:
		p.placeBase(f, inner)
	default:
		// Since release 16, clang does not pack a member that is more than a C struct, unless it is an array of them.
		canBePacked := !inner.notPOD || inner.Rules.Packed || f.Type.Kind == Array
		if f.Packed || p.Packed && canBePacked {
			size.Align = 1
		}
		p.placeBytes(f, size.Bytes, max(size.Align, f.Aligned))
	}
	// Two empty objects of one type may not share an address.
	isEmptyBase := f.Base && inner.empty
	followsEmpty := p.emptyBase || isEmptyBase && p.holdsEmpty
	if f.BitOffset == 0 && inner.holdsEmpty && followsEmpty {
		return Unsupported("an empty base class beside another empty class")
	}
	p.emptyBase = p.emptyBase || isEmptyBase
	p.end = max(p.end, p.next)
	p.holdsEmpty = p.holdsEmpty || inner.holdsEmpty
	isPOD := !inner.notPOD && !f.Base && f.Type.Kind != Reference
	takesNoRoom := isEmptyBase || f.BitField && f.Bits == 0
	p.notPOD, p.empty = p.notPOD || !isPOD, p.empty && takesNoRoom
	p.depth = max(p.depth, inner.depth+f.Type.depth+1)
	if p.depth > irtype.MaxDepth {
		return tooDeep(irtype.MaxDepth)
	}
	if p.end/8 > layout.MaxSegment {
		return tooLarge()
	}
	return nil
}

// capped applies a #pragma pack, which may be 0 for none, to an alignment.
func capped(align, pack int) int { return min(align, cmp.Or(pack, align)) }

func (p *placer) placeBytes(f *Field, bytes, align int) {
	f.Align = capped(align, p.Pack)
	f.BitOffset = layout.AlignUp(p.next, 8*f.Align)
	p.next = f.BitOffset + 8*bytes
	p.Align = max(p.Align, f.Align)
}

func (p *placer) placeBase(f *Field, base *Tag) {
	if !base.empty {
		p.placeBytes(f, base.dataBytes, base.Align)
		return
	}
	p.end, p.Align = max(p.end, 8*base.Bytes), max(p.Align, base.Align)
}

func (p *placer) placeBits(f *Field, unit Size) {
	if f.Bits == 0 {
		p.next = layout.AlignUp(p.next, 8*max(unit.Align, f.Aligned))
		f.BitOffset = p.next
		return
	}
	alignBits := 8 * capped(max(unit.Align, f.Aligned), p.Pack)
	if (f.Packed || p.Packed) && p.Pack == 0 {
		alignBits = max(1, 8*f.Aligned)
	}
	switch {
	case p.Pack == 0 && p.next%alignBits+f.Bits > 8*unit.Bytes:
		p.next = layout.AlignUp(p.next, alignBits)
	case f.Aligned > 0 && capped(f.Aligned, p.Pack) == f.Aligned:
		p.next = layout.AlignUp(p.next, 8*f.Aligned)
	}
	f.BitOffset = p.next
	p.next += f.Bits
	if f.Name != "" {
		p.Align = max(p.Align, alignBits/8)
	}
}

// sole finds the one scalar, pointer or vector that fills the record, through any structs and arrays of one.
func (p *placer) sole() *Type {
	var found *Type
	p.noData = true
	for i := range p.Fields {
		f := &p.Fields[i]
		if p.ignored(f) {
			continue
		}
		t := f.Type
		for t.Kind == Array && t.Len == 1 {
			t = t.Elem
		}
		if t.Kind == Record {
			t = t.Tag.Sole
		}
		second := !p.noData
		p.noData = false
		if second || t == nil || t.Kind == Array {
			return nil
		}
		found = t
	}
	if found != nil {
		if size, _ := found.Measure(); size.Bytes == p.Bytes {
			return found
		}
	}
	return nil
}

// ignored reports whether clang overlooks the field when it counts a record's members.
func (p *placer) ignored(f *Field) bool {
	t := f.Type
	for ; t.Kind == Array && t.Len != Unbounded; t = t.Elem {
		if t.Len == 0 {
			return true
		}
	}
	isEmpty := t.Kind == Record && t.Tag.noData
	takesNoByte := f.Base || !p.CPlusPlus
	return f.IsPadding() || isEmpty && takesNoByte
}
