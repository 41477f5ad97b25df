package reorder

import (
	"slices"

	"kernmap/engine/diag"
	"kernmap/engine/irtype"
	"kernmap/engine/layout"
)

const pasteSource = "Paste the kernel's IR or source instead."

// readFile completes the problem of a compiled kernel, whose metadata has offsets and sizes but no alignments.
// Each is taken to be the largest that the file allows. Where that leaves no padding, any smaller one gives the same offsets.
func (t *task) readFile() error {
	l := t.Layout
	if err := checkPaddingUnused(l); err != nil {
		return err
	}
	// What the compiler chose to preload is all that is known to be preloadable.
	t.guessesPreloading = !l.HasRegisters || l.Preload.Length > 0
	if l.Preload.Offset == 0 {
		t.window = l.Preload.End()
	}
	// An entry of padding explains the offset after it, so that no alignment has to.
	entries, end := l.OfKind(layout.Explicit), l.Segment.ExplicitBase
	for i, field := range t.fields {
		if at := slices.Index(entries, field); at > 0 {
			end = entries[at-1].End()
		}
		least, most := alignmentRange(l, field, end)
		if least > most {
			return diag.Errorf(diag.CannotReorder, "no alignment explains why `%s` is at offset %d, so no other order can be laid out", field.Label, field.Offset).Try(pasteSource)
		}
		it := &t.items[i]
		it.align, end, t.guessesAlignment = most, field.End(), t.guessesAlignment || least < most
		isMarkedPointer := it.must && field.Class == layout.Pointer
		if field.Preloaded() || t.window > 0 && isMarkedPointer {
			it.preloadBefore = len(t.items)
		} else if it.must {
			return diag.Errorf(diag.CannotPreload, "a compiled kernel does not say whether `%s` could be preloaded", field.Label).Try(pasteSource)
		}
	}
	if slices.ContainsFunc(l.OfKind(layout.Unknown), func(f *layout.Field) bool { return f.Offset < max(end, 1) }) {
		return diag.Errorf(diag.CannotReorder, "the input does not list the kernel's arguments").Try("Paste its metadata, IR or source.")
	}
	return nil
}

// checkPaddingUnused refuses a kernel whose code uses bytes that a new order would take away.
func checkPaddingUnused(l *layout.Layout) error {
	if l.Code == nil {
		return nil
	}
	for _, finding := range l.Code.Findings {
		// An entry that is named as padding and is used counts as an argument, and keeps its bytes.
		if f := l.Field(finding.Field); finding.Code == layout.FindingPaddingUsed && (f == nil || f.Kind != layout.Explicit) {
			return diag.Errorf(diag.CannotReorder, "the code uses bytes that the metadata gives to no argument, so the arguments' real sizes are not known").
				At(finding.Span).Try("Correct the sizes in the metadata first.")
		}
	}
	return nil
}

// alignmentRange bounds an argument's alignment by its size, its offset and the padding since the previous end.
func alignmentRange(l *layout.Layout, field *layout.Field, previousEnd int) (least, most int) {
	if field.Align > 0 {
		return field.Align, field.Align
	}
	if field.Offset < previousEnd {
		return 1, 0
	}
	offset := field.Offset - l.Segment.ExplicitBase
	least = irtype.CeilPowerOfTwo(field.Offset - previousEnd + 1)
	isAlignedPointer := field.Class == layout.Pointer && field.Size > 0 && offset%field.Size == 0
	if isAlignedPointer && least <= field.Size {
		least = lowestBit(field.Size)
	}
	most = max(least, lowestBit(field.Size))
	if offset > 0 {
		most = min(most, lowestBit(offset))
	}
	if l.Segment.Align > 0 {
		most = min(most, max(least, lowestBit(l.Segment.Align)))
	}
	return least, most
}

// carryOver takes the search at its word, since without the source the compiler's rules cannot be run.
func (t *task) carryOver(r *Result, best gain) {
	r.After = r.Before
	if best.bytes < r.Before.ExplicitBytes {
		r.Dropped = len(t.Layout.OfKind(layout.Explicit)) - len(t.fields)
	}
	if slices.IsSorted(r.Order) && r.Dropped == 0 {
		return
	}
	r.After = Score{ExplicitBytes: best.bytes, Preloaded: best.preloaded}
	r.note(diag.NotRewritten, "Paste the kernel's IR or source for the new segment size, the registers and a rewritten signature.")
	if t.guessesAlignment {
		r.note(diag.AlignmentsAssumed, "A compiled kernel states no alignments, so each is taken to be the largest that its size and offset allow.")
	}
}
