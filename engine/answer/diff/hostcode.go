package diff

import (
	"cmp"
	"fmt"
	"slices"

	"kernmap/engine/layout"
)

// kernelWants starts a clause on some bytes. It says "reads" only of what was found in the code.
func (h *hostCheck) kernelWants(bytes span) string {
	if h.code.sure.cover(bytes) {
		return "the kernel reads"
	}
	return "the kernel takes"
}

// excuse makes a mismatch harmless where it is proved that the code has no use for the bytes.
func (h *hostCheck) excuse(change *Change, bytes span) {
	if change.Impact.Differs() && h.code.neverUses(bytes) {
		change.Impact, h.restsOnCode = Same, true
		change.remark("harmless, as the code never uses " + bytes.String())
	}
}

// widenedByCode finds, by their IDs, the arguments that the code loads as one value with the padding after them.
// Hand-written metadata often gives a pointer 4 bytes.
func widenedByCode(l *layout.Layout, code *footprint) map[string]int {
	if l.Code == nil {
		return nil
	}
	widened := map[string]int{}
	for _, load := range l.Code.Loads {
		f := fieldAt(l, load.Offset)
		if f == nil || !isRealArgument(*f) || f.Offset != load.Offset {
			continue
		}
		rest := span{f.End(), load.End()}
		if f.Size < 4 || rest.start >= rest.end || holdsArgument(l, rest) {
			continue
		}
		// A compiler widens loads too, but uses the argument and not the padding.
		if code.used.cover(rest) || code.neverUses(span{load.Offset, load.End()}) {
			widened[f.ID] = load.Size
		}
	}
	return widened
}

// fitsAsLoaded reports whether the code gives an argument another size than the metadata does, and the host has a value of that size.
func (h *hostCheck) fitsAsLoaded(argument *layout.Field) bool {
	size := cmp.Or(h.widened[argument.ID], h.neededEnd(argument)-argument.Offset)
	isTyped := argument.Class != "" && argument.Class != layout.Pointer
	if size <= 0 || size == argument.Size || isTyped {
		return false
	}
	loaded := span{argument.Offset, argument.Offset + size}
	first, past := h.valuesIn(loaded.start, loaded.end)
	if past != first+1 || h.isPadding(first) || loaded != (span{h.values[first].offset, h.values[first].end}) {
		return false
	}
	h.typeless++
	h.restsOnCode = true
	return true
}

// doubtName weakens a mismatch that rests on an entry's name, where the code shows the metadata to be out of step.
func (h *hostCheck) doubtName(change *Change) {
	if len(h.widened) > 0 {
		change.Impact, h.restsOnCode = Undecided, true
		change.remark("the name may be stale, as the code loads other sizes than the metadata gives")
	}
}

// checkStrayReads holds the reads of bytes that are no argument against the struct, and gives where those past its end stop.
func (h *hostCheck) checkStrayReads() (end int) {
	stray := slices.DeleteFunc(slices.Clone(h.code.reads), func(r read) bool {
		// Loading a register for nothing does no harm within the segment.
		isIdle := r.unused && r.end <= h.kernel.Segment.Size
		return isIdle || holdsArgument(h.kernel, r.span) || r.start < h.kernel.Segment.ExplicitBase
	})
	for _, g := range groupReads(h.kernel, stray) {
		if g.inHiddenBlock() {
			continue
		}
		h.claim(g.start, g.end)
		change := &Change{Subject: Bytes, Label: g.String(), New: &Place{Offset: new(g.start), Size: g.end - g.start}}
		if g.field != nil {
			change.New.Field = g.field.ID
		}
		switch {
		case g.end > h.host.Segment.Size:
			change.add(Missing, HostChanged, fmt.Sprintf("the kernel reads them past the struct's end (%s)", g.first.how()))
			end = max(end, g.end)
		case !h.hasValueIn(g.span):
			change.add(Missing, HostChanged, fmt.Sprintf("the kernel reads them (%s), and the host has only padding there", g.first.how()))
		}
		h.restsOnCode = h.restsOnCode || len(change.Kinds) > 0
		h.record(change)
	}
	return end
}

// hasValueIn reports whether the host puts anything but padding in the bytes.
func (h *hostCheck) hasValueIn(bytes span) bool {
	first, past := h.valuesIn(bytes.start, bytes.end)
	for i := first; i < past; i++ {
		if !h.isPadding(i) {
			return true
		}
	}
	return false
}

// neededEnd is how long the host's buffer must be for an argument: up to the last byte that the code may use.
func (h *hostCheck) neededEnd(argument *layout.Field) (end int) {
	if !h.code.complete {
		if argument.IsPadding {
			return 0
		}
		return argument.End()
	}
	for _, used := range h.code.used.from(argument.Offset) {
		if used.start >= argument.End() {
			break
		}
		end = min(used.end, argument.End())
	}
	return end
}
