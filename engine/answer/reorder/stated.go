package reorder

import (
	"slices"

	"kernmap/engine/diag"
	"kernmap/engine/layout"
)

// Stated finds an order for a compiled kernel, whose metadata has offsets and sizes but no alignments.
// Each is taken to be the largest that the file allows. Where that leaves no padding, any smaller one gives the same offsets.
func Stated(l *layout.Layout, c Constraints) (*Result, error) {
	fields := l.Arguments()
	p, certain, err := statedProblem(l, fields, c)
	if err != nil {
		return nil, err
	}
	found := p.solveNearby()
	if found.order == nil {
		return nil, unmet(p, found.proof.Bytes)
	}
	found.proof.Bytes = found.proof.Bytes && (certain || found.goal.bytes == totalSize(fields))
	found.proof.Preloaded = found.goal.preloaded == len(fields) || l.HasRegisters && l.Preload.Length == 0
	found.proof.Moves = found.proof.Moves && (certain || slices.IsSorted(found.order))
	r := newResult(l, fields, p, found)
	if found.goal.bytes < r.Before.ExplicitBytes {
		r.Dropped = len(l.OfKind(layout.Explicit)) - len(fields)
	}
	r.placeStated(l, p, found.goal)
	if r.Changes() && !certain {
		r.Notes = append(r.Notes, diag.Notef(diag.AlignmentsAssumed,
			"A compiled kernel states no alignments, so each is taken to be the largest that its size and offset allow."))
	}
	return r, nil
}

// Saving gives the explicit bytes that Stated's order would save, for a fraction of its cost. It is 0 where Stated refuses.
func Saving(l *layout.Layout) int {
	fields, explicit := l.Arguments(), l.Segment.ExplicitEnd-l.Segment.ExplicitBase
	if explicit <= totalSize(fields) {
		return 0
	}
	p, _, err := statedProblem(l, fields, Constraints{})
	if err != nil {
		return 0
	}
	p.window = 0 // bytes come first, so preloading cannot change them
	return max(0, explicit-p.solve().goal.bytes)
}

func totalSize(fields []*layout.Field) (bytes int) {
	for _, field := range fields {
		bytes += field.Size
	}
	return bytes
}

// statedProblem also says whether the file leaves each argument only one alignment.
func statedProblem(l *layout.Layout, fields []*layout.Field, c Constraints) (p problem, certain bool, err error) {
	if used := usedPadding(l); used != nil {
		return p, false, diag.Errorf(diag.CannotReorder, "the code uses bytes that the metadata gives to no argument, so the arguments' real sizes are not known").
			At(used.Span).Try("Correct the sizes in the metadata first.")
	}
	items, err := itemsOf(l, fields, c)
	if err != nil {
		return p, false, err
	}
	// What the compiler chose to preload is all that is known to be preloadable.
	p.items = items
	if l.Preload.Offset == 0 {
		p.window = l.Preload.End()
	}
	end, certain := l.Segment.ExplicitBase, true
	entries := l.OfKind(layout.Explicit)
	for i, field := range fields {
		// An entry of padding explains the offset after it, so that no alignment has to.
		if at := slices.Index(entries, field); at > 0 && entries[at-1].IsPadding {
			end = entries[at-1].End()
		}
		least, most := alignmentRange(l, field, end)
		if least > most {
			return p, false, diag.Errorf(diag.CannotReorder, "no alignment explains why `%s` is at offset %d, so no other order can be laid out", field.Label, field.Offset).
				Try("Paste the kernel's IR or source instead.")
		}
		items[i].align, end, certain = most, field.End(), certain && least == most
		isMarkedPointer := items[i].must && field.Class == layout.Pointer
		if field.Preloaded() || p.window > 0 && isMarkedPointer {
			items[i].preloadBefore = len(items)
		} else if items[i].must {
			return p, false, diag.Errorf(diag.CannotPreload, "a compiled kernel does not say whether `%s` could be preloaded", field.Label).
				Try("Paste the kernel's IR or source instead.")
		}
	}
	if slices.ContainsFunc(l.Fields, func(f layout.Field) bool { return f.Kind == layout.Unknown && f.Offset < max(end, 1) }) {
		return p, false, diag.Errorf(diag.CannotReorder, "the input does not list the kernel's arguments").Try("Paste its metadata, IR or source.")
	}
	return p, certain, nil
}

// usedPadding finds a use of bytes that a new order would take away, or gives nil.
func usedPadding(l *layout.Layout) *layout.Finding {
	if l.Code == nil {
		return nil
	}
	for i, finding := range l.Code.Findings {
		if finding.Code != layout.FindingPaddingUsed {
			continue
		}
		// An entry that is named as padding and is used counts as an argument, and keeps its bytes.
		if f := l.Field(finding.Field); f == nil || f.Kind != layout.Explicit {
			return &l.Code.Findings[i]
		}
	}
	return nil
}

// alignmentRange bounds an argument's alignment by its size, its offset and the padding since the previous end.
func alignmentRange(l *layout.Layout, field *layout.Field, previousEnd int) (least, most int) {
	if field.Align > 0 {
		return field.Align, field.Align
	}
	offset := field.Offset - l.Segment.ExplicitBase
	if field.Offset < previousEnd {
		return 1, 0
	}
	for least = 1; least <= field.Offset-previousEnd; {
		least *= 2
	}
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

func lowestBit(n int) int { return n & -n }

// placeStated fills in the new offsets. Without the source the compiler's rules cannot be run, so the rest is carried over.
func (r *Result) placeStated(l *layout.Layout, p problem, achieved goal) {
	end := 0
	for position := range r.Arguments {
		argument := &r.Arguments[position]
		it := p.items[argument.Index]
		end = layout.AlignUp(end, it.align) + it.size
		argument.Offset = l.Segment.ExplicitBase + end - it.size
		if position < achieved.preloaded {
			_, argument.Location = l.Locate(argument.Offset, it.size)
		}
	}
	r.After = r.Before
	if !r.Changes() {
		return
	}
	r.After = Score{ExplicitBytes: achieved.bytes, Preloaded: achieved.preloaded}
	r.Notes = append(r.Notes, diag.Notef(diag.NotRewritten, "Paste the kernel's IR or source for the new segment size, the registers and a rewritten signature."))
}
