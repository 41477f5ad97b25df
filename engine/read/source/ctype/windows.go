package ctype

import "kernmap/engine/layout"

// ABI is the host's. HIP's device code follows it, so that both sides agree on every type.
type ABI int

// The ABIs.
const (
	// Linux is clang's x86_64-linux-gnu.
	Linux ABI = iota
	// Windows is clang's x86_64-pc-windows-msvc.
	Windows
)

// windowsTraits are what Microsoft's rules need to know of a record that another holds or derives from.
type windowsTraits struct {
	// requiredAlign is the alignment that was asked for, which no packing lowers.
	requiredAlign int
	// baseBytes is the room that it takes as a base. No derived class reuses its padding.
	baseBytes int
	// Two empty classes that would touch are kept a byte apart.
	startsEmpty, endsEmpty bool
}

// windowsPlacer lays a record out as clang's MicrosoftRecordLayoutBuilder does.
type windowsPlacer struct {
	Size
	windowsTraits
	union bool
	// pack caps the alignment of members, or is 0.
	pack int
	// unit is the size of the integer that the last bit-field went into, or 0, and spare its free bits.
	unit, spare int
	bases       int
}

// placeForWindows goes over a record that the Itanium rules have placed. It moves the fields
// where the ABI is Windows, and in either case notes whether the two sets of rules disagree.
func (tag *Tag) placeForWindows(rules Rules) {
	const pointerBytes = 8
	p := windowsPlacer{Size: Size{Align: 1}, union: tag.Keyword == "union"}
	if rules.Packed {
		p.pack = 1
	} else if rules.Pack <= pointerBytes {
		p.pack = rules.Pack
	}
	for i := range tag.Fields {
		f := &tag.Fields[i]
		bitOffset, align := p.place(f)
		tag.DependsOnABI = tag.DependsOnABI || bitOffset != f.BitOffset
		if rules.ABI == Windows {
			f.BitOffset, f.Align = bitOffset, align
		}
	}
	p.finish(rules.Aligned)
	tag.windows, tag.DependsOnABI = p.windowsTraits, tag.DependsOnABI || p.Size != tag.Size
	if rules.ABI == Windows {
		tag.Size = p.Size
	}
}

func (p *windowsPlacer) place(f *Field) (bitOffset, align int) {
	if f.Base {
		return p.placeBase(f.Type.Tag)
	}
	size := p.measure(f)
	if f.BitField {
		return p.placeBits(f.Bits, size), 0
	}
	p.unit, p.Align = 0, max(p.Align, size.Align)
	return p.append(size), size.Align
}

// append gives the bit at which the bytes start.
func (p *windowsPlacer) append(size Size) int {
	offset := 0
	if !p.union {
		offset = layout.AlignUp(p.Bytes, size.Align)
	}
	p.Bytes = max(p.Bytes, offset+size.Bytes)
	return 8 * offset
}

// placeBase follows layoutNonVirtualBase.
func (p *windowsPlacer) placeBase(base *Tag) (bitOffset, align int) {
	traits := base.windows
	if p.bases == 0 {
		p.startsEmpty = traits.startsEmpty
	} else if p.endsEmpty && traits.startsEmpty {
		p.Bytes++
	}
	p.bases++
	p.endsEmpty, p.requiredAlign = traits.endsEmpty, max(p.requiredAlign, traits.requiredAlign)
	p.Align = max(p.Align, capped(base.Align, p.pack))
	align = max(capped(base.Align, p.pack), traits.requiredAlign)
	return p.append(Size{traits.baseBytes, align}), align
}

// measure follows getAdjustedElementInfo. A typedef can raise a member's alignment, but not lower it.
func (p *windowsPlacer) measure(f *Field) Size {
	size, _ := f.Type.natural()
	required := f.Aligned
	if f.Type.asksForAlignment() {
		asked, _ := f.Type.Measure()
		required = max(required, asked.Align)
	}
	if held := f.Type.Innermost(Array, Array); held.Kind == Record {
		p.endsEmpty, required = held.Tag.windows.endsEmpty, max(required, held.Tag.windows.requiredAlign)
	}
	if !f.BitField {
		p.requiredAlign = max(p.requiredAlign, required)
	}
	if f.Packed {
		size.Align = 1
	}
	size.Align = max(capped(size.Align, p.pack), required)
	return size
}

// asksForAlignment follows ASTContext::isAlignmentRequired.
func (t *Type) asksForAlignment() bool {
	if t.Aligned == 0 && t.Kind == Array {
		return t.Elem.asksForAlignment()
	}
	return t.Aligned > 0 || t.Kind == Record && t.Tag.Rules.Aligned > 0
}

// placeBits follows layoutBitField: neighbours share an integer only if their types have one size.
func (p *windowsPlacer) placeBits(bits int, unit Size) (bitOffset int) {
	sharesUnit := !p.union && p.unit == unit.Bytes
	switch {
	case bits == 0 && p.unit == 0:
		return p.append(Size{0, 1})
	case bits > 0 && sharesUnit && bits <= p.spare:
		p.spare -= bits
		return 8*p.Bytes - p.spare - bits
	}
	p.unit, p.spare = unit.Bytes, 8*unit.Bytes-bits
	if bits == 0 {
		p.unit = 0
	}
	if !p.union {
		unit.Bytes, p.Align = p.unit, max(p.Align, unit.Align)
	}
	return p.append(unit)
}

// finish follows finalizeLayout.
func (p *windowsPlacer) finish(aligned int) {
	p.baseBytes = layout.AlignUp(p.Bytes, capped(p.Align, p.pack))
	p.requiredAlign = max(p.requiredAlign, aligned)
	p.Align = max(p.Align, p.requiredAlign)
	p.Bytes = layout.AlignUp(p.baseBytes, max(capped(p.Align, p.pack), p.requiredAlign))
	if p.Bytes == 0 {
		p.Bytes, p.startsEmpty, p.endsEmpty = p.Align, true, true
	}
}
