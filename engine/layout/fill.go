package layout

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"kernmap/engine/diag"
	"kernmap/engine/hidden"
)

// Fill makes Fields from the explicit and hidden arguments: it covers the gaps,
// merges overlaps into conflicts, and maps bytes to SGPRs. Segment and the
// registers must be set first. Reasons that the caller recorded are kept.
func (l *Layout) Fill(arguments []Field) {
	byOffset := func(a, b Field) int { return cmp.Compare(a.Offset, b.Offset) }
	if !slices.IsSortedFunc(arguments, byOffset) {
		slices.SortStableFunc(arguments, byOffset)
	}
	l.Fields = make([]Field, 0, len(arguments)+gapsAmong(arguments))
	end := 0
	for i := 0; i < len(arguments); {
		run := overlappingRun(arguments[i:])
		i += len(run)
		for j := range run {
			l.complete(&run[j])
		}
		l.cover(end, run[0].Offset, &run[0])
		if len(run) > 1 {
			l.addGap(conflict(run))
		} else {
			l.Fields = append(l.Fields, run[0])
		}
		end = l.Fields[len(l.Fields)-1].End()
	}
	l.cover(end, l.Segment.Size, nil)

	// The JSON promises lists, never null.
	l.UserSGPRs, l.SystemSGPRs, l.VGPRs = orEmpty(l.UserSGPRs), orEmpty(l.SystemSGPRs), orEmpty(l.VGPRs)
	l.Undetermined, l.Assumed = orEmpty(l.Undetermined), orEmpty(l.Assumed)
}

// gapsAmong is about how many fields the gaps need. A Field is large, so growing the list costs.
func gapsAmong(arguments []Field) int {
	gaps, end, hiddenGaps := 1, 0, 0
	for i := range arguments {
		if arguments[i].Offset > end {
			gaps++
		}
		end = arguments[i].End()
		if arguments[i].Kind == Hidden {
			hiddenGaps = 12
		}
	}
	return gaps + hiddenGaps
}

func orEmpty[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}

// overlappingRun gives the first argument and all that share bytes with it, directly or not.
func overlappingRun(arguments []Field) []Field {
	n, end := 1, arguments[0].End()
	for n < len(arguments) && arguments[n].Offset < end {
		end = max(end, arguments[n].End())
		n++
	}
	return arguments[:n]
}

func conflict(run []Field) Field {
	field := Field{Kind: Conflict, Offset: run[0].Offset, Overlapping: slices.Clone(run)}
	labels := make([]string, len(run))
	for i := range run {
		labels[i] = run[i].Label
		field.Size = max(field.Size, run[i].End()-field.Offset)
	}
	field.Placement = Placement{Rule: Overlap, Prose: diag.Prosef("The file puts `%s` over one another.", strings.Join(labels, ", "))}
	return field
}

// cover accounts for the bytes from start to end, which lie before next or at the segment's end.
func (l *Layout) cover(start, end int, next *Field) {
	for start < end {
		gap := l.gapAt(start, end, next)
		gap.Offset = start
		l.addGap(gap)
		start = gap.End()
	}
}

func (l *Layout) addGap(gap Field) {
	gap.ID = string(gap.Kind) + strconv.Itoa(gap.Offset)
	gap.Label = string(gap.Kind)
	l.complete(&gap)
	l.Fields = append(l.Fields, gap)
}

// gapAt gives the longest run of one kind that begins at start.
func (l *Layout) gapAt(start, end int, next *Field) Field {
	gap := func(kind Kind, until int, rule PlacementRule, format string, args ...any) Field {
		return Field{Kind: kind, Size: min(until, end) - start, Placement: Placement{Rule: rule, AfterEnd: start, Prose: diag.Prosef(format, args...)}}
	}
	s := l.Segment
	inHiddenBlock := s.HiddenSize > 0 && start >= s.HiddenBase
	switch {
	case start < s.ExplicitBase:
		return gap(Reserved, s.ExplicitBase, ReservedForOS,
			"Without a known OS, nine dwords come first: the number of groups, the global size and the local size in X, Y and Z.")
	case inHiddenBlock && (next == nil || next.Kind == Hidden):
		return l.reservedAt(start, end)
	case next != nil && next.Kind == Explicit && next.Align > 0:
		return gap(Padding, end, PadsArgument, "`%s` aligns to %d, so the %s before it go unused.",
			next.Label, next.Align, diag.Count(end-start, "byte"))
	case next != nil && next.Kind == Explicit:
		return gap(Padding, end, PadsArgument, "The file starts `%s` at %d, and lists nothing in the %s before it.",
			next.Label, end, diag.Count(end-start, "byte"))
	case s.HiddenSize > 0 && start < s.HiddenBase:
		return gap(Padding, s.HiddenBase, PadsHiddenBlock,
			"The arguments end at %d, and the hidden block starts at %d.", start, s.HiddenBase)
	case len(l.Fields) > 0 && end-start < max(s.Align, 8):
		return gap(Padding, end, PadsSegment,
			"The arguments end at %d, and the segment's size is rounded up to %d.", start, end)
	}
	return gap(Unknown, end, NotDescribed, "The input does not say what these bytes hold.")
}

// reservedAt tells the slot of a hidden field that is not listed from bytes that no field has.
func (l *Layout) reservedAt(start, end int) Field {
	gap := Field{Kind: Reserved, Size: end - start}
	if l.Target.OS != "" && l.Target.OS != "amdhsa" {
		gap.Kind = Unknown
		gap.Placement = Placement{Rule: NotDescribed, Prose: diag.Prosef("llc sets these bytes aside for hidden arguments, but names their fields only for amdhsa.")}
		return gap
	}
	at := start - l.Segment.HiddenBase
	for _, slot := range hidden.Slots(l.Target.CodeObject) {
		if slot.Offset == at && slot.Size <= gap.Size {
			gap.Size, gap.Name = slot.Size, slot.Name
			gap.Placement = Placement{Rule: ReservedSlot,
				Prose: diag.Prosef("The slot of `%s`, which this kernel does not get. It is listed %s.", slot.Name, slot.ListedWhen())}
			return gap
		}
		if slot.Offset > at {
			gap.Size = min(gap.Size, slot.Offset-at)
			break
		}
	}
	gap.Placement = Placement{Rule: ReservedByABI, Prose: diag.Prosef("The ABI keeps these bytes of the hidden block for later use.")}
	return gap
}
