package diff

import (
	"fmt"
	"strings"

	"kernmap/engine/diag"
	"kernmap/engine/layout"
)

// checkRest looks at the host's values that no argument takes. end is where the arguments end.
func (h *hostCheck) checkRest(end int) {
	slots := map[string]*layout.Field{}
	for i := range h.kernel.Fields {
		if f := &h.kernel.Fields[i]; f.HiddenOffset != nil && f.Name != "" && f.ValueKind != hiddenNone {
			slots[slotKey(f.Name)] = f
		}
	}
	var reported *layout.Field
	undescribed := 0
	for i, value := range h.values {
		if h.claimed[value.offset] || h.isPadding(i) || h.owners[i] == reported {
			continue
		}
		part, under := h.part(i), fieldAt(h.kernel, value.offset)
		change := &Change{Subject: Argument, Label: part.label, Old: part.place()}
		switch slot := slots[slotKey(part.label)]; {
		case slot != nil:
			h.checkSlot(change, part, slot)
			h.excuse(change, spanOf(slot))
		case under != nil && under.Kind == layout.Unknown && !h.code.complete:
			undescribed++
		case under != nil && h.fillsABIBytes(value, under):
		case value.end <= h.paddedEnd(end):
			change.add(Extra, Same, "it lies in the kernel's padding")
		default:
			change.add(Extra, HostChanged, fmt.Sprintf("the host puts it at %d, but the kernel's arguments end at %d", part.offset, end))
			h.excuse(change, span{value.offset, value.end})
		}
		if len(change.Kinds) > 0 {
			reported = part.member
			h.record(change)
		}
	}
	if undescribed > 0 {
		h.gaps = append(h.gaps, Gap{Topic: GapBytes, What: diag.Count(undescribed, "member") + " in bytes that the kernel does not describe",
			Cause: "The kernel's segment has these bytes, but its metadata lists nothing there."})
	}
}

// lastName gives the c of a.b.c.
func lastName(path string) string { return path[strings.LastIndexByte(path, '.')+1:] }

// slotKey is the same for "block_count_x", "hidden_block_count_x" and "implicit.blockCountX".
func slotKey(name string) string {
	name = strings.ToLower(strings.ReplaceAll(lastName(name), "_", ""))
	return strings.TrimPrefix(name, "hidden")
}

func (h *hostCheck) checkSlot(change *Change, part *hostPart, slot *layout.Field) {
	change.Subject, change.New = Hidden, placeOf(slot, "")
	if slot.Offset != part.offset {
		change.add(Moved, HostChanged, h.misplaced(part.offset, slot))
	} else if slot.Size != part.size {
		change.add(Resized, HostChanged, fmt.Sprintf("the host has %s, and %s %d", diag.Count(part.size, "byte"), h.kernelWants(spanOf(slot)), slot.Size))
	}
}

func (h *hostCheck) misplaced(offset int, f *layout.Field) string {
	return fmt.Sprintf("the host puts it at %d, and %s it at %d", offset, h.kernelWants(spanOf(f)), f.Offset)
}

// fillsABIBytes accepts, under any name, what a launcher that builds the whole segment puts around the arguments.
// In a shorter struct, such a member is rather an argument too many.
func (h *hostCheck) fillsABIBytes(value run, under *layout.Field) bool {
	segment := h.kernel.Segment
	if value.offset < segment.ExplicitBase {
		return true
	}
	whole := under.HiddenOffset != nil && h.host.Segment.Size >= segment.Size
	takesAnything := under.Kind == layout.Reserved || under.ValueKind == hiddenNone
	fits := value.isBytes() || value.offset == under.Offset && value.element == under.Size
	return whole && (takesAnything || fits)
}

// paddedEnd is how far the padding after the arguments is known to reach.
func (h *hostCheck) paddedEnd(end int) int {
	if _, doubted := h.kernel.Doubt(layout.TopicHidden); h.kernel.Segment.HiddenSize > 0 && !doubted {
		return h.kernel.Segment.HiddenBase
	}
	return layout.AlignUp(end, 4)
}

func (h *hostCheck) isPadding(i int) bool {
	return isPaddingName(h.owners[i].Name) || isPaddingName(lastName(h.values[i].name))
}

// isPaddingName recognises "pad", "_pad0", "reserved_12" and "_p3", but not a convolution's "pad_h".
func isPaddingName(name string) bool {
	switch strings.ToLower(strings.Trim(name, "_0123456789[]")) {
	case "pad", "padding", "gap", "reserved", "rsvd", "unused", "dummy", "filler", "spare":
		return true
	case "p":
		return name[0] == '_'
	}
	return false
}
