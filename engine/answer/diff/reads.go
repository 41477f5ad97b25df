package diff

import (
	"fmt"
	"slices"

	"kernmap/engine/layout"
)

const notRead = "not read"

// compareReads holds the code of two kernels against each other, where no argument has moved.
// Bytes count as new only if one side surely reads them and the other is proved not to.
func (c *comparer) compareReads() {
	if c.old.Code == nil || c.new.Code == nil || c.impact().AtLeast(Undecided) {
		return
	}
	before, after := footprintOf(c.old.Layout), footprintOf(c.new.Layout)
	hiddenMoved := slices.ContainsFunc(c.changes, func(change *Change) bool {
		return change.Subject == Hidden && change.Impact == HiddenChanged
	})
	recordReads := func(kind Kind, reads []read, own, other *layout.Layout) {
		for _, group := range groupReads(own, reads) {
			if !hiddenMoved || !group.inHiddenBlock() {
				c.recordRead(kind, group, other)
			}
		}
	}
	recordReads(NowRead, after.beyond(&before, c.new.Layout), c.new.Layout, c.old.Layout)
	recordReads(NoLongerRead, before.beyond(&after, c.old.Layout), c.old.Layout, c.new.Layout)
	c.noteEscapes()
}

// beyond gives the reads that the other side is proved to lack.
func (p *footprint) beyond(other *footprint, l *layout.Layout) (reads []read) {
	for _, r := range p.reads {
		bytes := r.span
		// The host passes a number or a pointer whole, however much of it an optimiser keeps.
		if f := fieldAt(l, r.start); f != nil && f.Class != "" && !isCompound(f) {
			bytes = span{f.Offset, max(f.End(), r.end)}
		}
		wasLoadedToo := r.unused && other.fetched.touch(r.span)
		if other.neverUses(bytes) && !wasLoadedToo {
			reads = append(reads, r)
		}
	}
	return reads
}

// readGroup is the reads of one field, or of adjoining bytes outside the segment, where field is nil.
type readGroup struct {
	field *layout.Field
	span
	first, last read
}

func (g *readGroup) inHiddenBlock() bool { return g.field != nil && g.field.HiddenOffset != nil }

func (g *readGroup) label() string {
	if g.field != nil && g.field.IsArgument() {
		return g.field.Label
	}
	return g.String()
}

func (g *readGroup) registers() string {
	if g.first.register == g.last.register {
		return g.first.register
	}
	if g.field != nil && g.span == spanOf(g.field) && len(g.field.LoadedBy) > 0 {
		return g.field.LoadedBy[0].Registers
	}
	return g.first.register + "…"
}

// groupReads takes reads in order. Padding that shares a register with an argument gets no group.
func groupReads(l *layout.Layout, reads []read) (groups []*readGroup) {
	byField := map[*layout.Field]*readGroup{}
	add := func(f *layout.Field, bytes span, r read) {
		g := byField[f]
		if g == nil || f == nil && g.end < bytes.start {
			g = &readGroup{field: f, span: bytes, first: r}
			groups, byField[f] = append(groups, g), g
		}
		g.end, g.last = max(g.end, bytes.end), r
	}
	for _, r := range reads {
		fields, hasArgument := l.FieldsIn(r.start, r.end), holdsArgument(l, r.span)
		if len(fields) == 0 {
			add(nil, r.span, r)
		}
		for i := range fields {
			if f := &fields[i]; f.Size > 0 && (isRealArgument(*f) || !hasArgument) {
				add(f, span{max(r.start, f.Offset), min(r.end, f.End())}, r)
			}
		}
	}
	return groups
}

// recordRead records bytes that one side reads, and the other does not.
func (c *comparer) recordRead(kind Kind, g *readGroup, other *layout.Layout) {
	reading := &Place{Offset: new(g.start), Size: g.end - g.start, Registers: g.registers()}
	idle := &Place{Offset: reading.Offset, Size: reading.Size, Registers: notRead}
	if g.field != nil {
		reading.Field, reading.Name = g.field.ID, g.field.Name
	}
	if f := fieldAt(other, g.start); f != nil {
		idle.Field, idle.Name = f.ID, f.Name
	}
	change := &Change{Subject: g.subject(), Label: g.label(), Old: idle, New: reading}
	switch {
	case kind == NoLongerRead:
		change.Old, change.New = reading, idle
		change.add(kind, ReadsOther, "was "+g.first.how())
	case change.Subject == Hidden:
		change.add(kind, ReadsOther, g.first.how())
	default:
		change.add(kind, ReadsMore, g.first.how())
	}
	change.remark(g.whereabouts())
	c.record(change)
	c.restsOnCode = true
}

func (g *readGroup) subject() Subject {
	switch {
	case g.field == nil || !g.field.IsArgument():
		return Bytes
	case g.field.Kind == layout.Hidden && g.field.ValueKind != hiddenNone:
		return Hidden
	}
	return Argument
}

// whereabouts says what the label does not.
func (g *readGroup) whereabouts() string {
	switch {
	case g.field == nil:
		return "outside the segment"
	case g.subject() == Bytes:
		return "the metadata lists nothing there"
	case g.span != spanOf(g.field):
		return g.String()
	}
	return ""
}

// noteEscapes records the gap where either side's code may read more than was found.
func (c *comparer) noteEscapes() {
	switch before, after := c.old.Code, c.new.Code; {
	case !before.Complete && !after.Complete:
		c.gaps = append(c.gaps, escapeGap(after, "on both sides"))
	case !before.Complete:
		c.gaps = append(c.gaps, escapeGap(before, "on the old side"))
	case !after.Complete:
		c.gaps = append(c.gaps, escapeGap(after, "on the new side"))
	}
}

func escapeGap(code *layout.Code, where string) Gap {
	gap := Gap{Topic: GapReads, What: topicWords(GapReads) + " (not all known " + where + ")"}
	if len(code.Escapes) > 0 {
		gap.Cause = code.Escapes[0].Reason
		if text := code.Escapes[0].Text; text != "" {
			gap.Cause = fmt.Sprintf("The pointer is followed up to “%s”. %s", text, gap.Cause)
		}
	}
	return gap
}

// withoutPadding gives a side's arguments, but not its entries that count as padding, nor the other side's counterparts of those.
func withoutPadding(own, other *layout.Layout) []*layout.Field {
	var padding spans
	for _, f := range other.OfKind(layout.Explicit) {
		if f.IsPadding {
			padding = append(padding, spanOf(f))
		}
	}
	padding = padding.merged()
	return slices.DeleteFunc(own.OfKind(layout.Explicit), func(f *layout.Field) bool {
		return f.IsPadding || f.NamedAsPadding() && padding.cover(spanOf(f))
	})
}
