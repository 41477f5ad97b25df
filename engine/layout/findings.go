package layout

import (
	"fmt"
	"slices"
	"strconv"

	"kernmap/engine/diag"
)

func (c *Code) find(d *diag.Diagnostic, span diag.Span, field string) {
	c.Findings = append(c.Findings, Finding{Diagnostic: *d.At(span), Field: field})
}

// findBadReads reports reads of bytes that hold no argument. Compilers widen loads over such bytes,
// so a load counts only if it has nothing else, or if a register with nothing else is computed with.
func (l *Layout) findBadReads() {
	for i := range l.Code.Loads {
		load := &l.Code.Loads[i]
		if l.holdsNoArgument(load.Offset, load.End()) {
			l.findBadRead("line "+strconv.Itoa(load.Line)+" loads", load.Line, Dword{
				Register: load.Registers, Offset: load.Offset, Size: load.Size, ComputedOn: load.FirstUse,
			})
			continue
		}
		for _, d := range load.Dwords {
			if d.ComputedOn != 0 && l.holdsNoArgument(d.Offset, d.Offset+d.Size) {
				l.findBadRead("line "+strconv.Itoa(load.Line)+" loads", load.Line, d)
			}
		}
	}
	for _, d := range l.Code.Preloaded {
		if d.ComputedOn != 0 && l.holdsNoArgument(d.Offset, d.Offset+d.Size) {
			l.findBadRead("the hardware preloads", d.ComputedOn, d)
		}
	}
}

func (l *Layout) findBadRead(who string, line int, d Dword) {
	end := d.Offset + d.Size
	what := fmt.Sprintf("%s bytes %d to %d into %s", who, d.Offset, end-1, d.Register)
	find := func(message *diag.Diagnostic, field string) {
		l.Code.Findings = append(l.Code.Findings, Finding{*message.At(diag.Span{Line: line}), field, d.Offset, end})
	}
	_, lacksArguments := l.Doubt(TopicArguments)
	_, lacksSize := l.Doubt(TopicHidden)
	if d.Offset < 0 {
		find(diag.Warnf(FindingPastSegment, "%s, before the segment's start", what), "")
		return
	}
	if end > AlignUp(l.Segment.Size, 4) && !lacksSize {
		find(diag.Warnf(FindingPastSegment, "%s, past the segment's %s", what, diag.Count(l.Segment.Size, "byte")).
			Try("A runtime that goes by the metadata passes nothing there."), "")
		return
	}
	for f := range l.EachField(d.Offset, end) {
		switch {
		case lacksArguments:
		case f.Kind == Reserved && f.Name != "":
			find(diag.Warnf(FindingHiddenUndeclared, "%s, the slot of `%s`, which the metadata does not declare", what, f.Name).
				Try("The runtime fills only the hidden fields that are declared."), f.ID)
		case f.Kind == Reserved || f.Kind == Unknown:
			find(diag.Warnf(FindingUndescribed, "%s, which the metadata does not describe", what), f.ID)
		case d.ComputedOn != 0:
			find(diag.Warnf(FindingPaddingUsed, "%s, and line %d uses them, but the metadata has padding there", what, d.ComputedOn), f.ID)
		default:
			continue
		}
		return
	}
}

// findUnread reports what the launch passes for nothing.
func (l *Layout) findUnread() {
	code := l.Code
	var hidden []*Field
	for f := range l.EachField(0, MaxSegment) {
		if f.Kind == Hidden {
			hidden = append(hidden, f)
		}
		switch {
		case f.Kind != Explicit || f.NamedAsPadding():
		case f.Location != "" && allUnused(code.Preloaded, f):
			code.find(diag.Notef(FindingPreloadUnread, "`%s` is preloaded into `%s`, where the code never reads it", f.Label, f.Location), f.Span, f.ID)
		case f.Reading == NeverRead:
			code.find(diag.Notef(FindingArgumentUnread, "the code never reads `%s`", f.Label), f.Span, f.ID)
		}
	}
	if len(hidden) > 0 && code.Complete && !l.readsFrom(l.Segment.HiddenBase) {
		code.find(diag.Notef(FindingHiddenUnread, "the code never reads the hidden block, which takes %d of the segment's %s",
			l.Segment.HiddenSize, diag.Count(l.Segment.Size, "byte")), hidden[0].Span, hidden[0].ID)
	}
}

// readsFrom reports whether a register that may be used gets a byte at or after an offset.
func (l *Layout) readsFrom(offset int) bool {
	used := func(d Dword) bool { return d.Offset+d.Size > offset && !d.Unused }
	return slices.ContainsFunc(l.Code.Preloaded, used) || slices.ContainsFunc(l.Code.Loads, func(load Load) bool {
		return load.Offset >= offset || slices.ContainsFunc(load.Dwords, used)
	})
}

// coverByPreloading says how far the free user SGPRs would reach.
func (l *Layout) coverByPreloading() {
	if !l.Target.CanPreload || l.Preload.Length > 0 {
		return
	}
	c := &Coverage{Fields: []string{}}
	arguments := 0
	for f := range l.EachField(0, l.Segment.ExplicitEnd) {
		if f.Kind != Explicit || f.IsPadding {
			continue
		}
		arguments++
		if f.End() <= 4*l.Preload.Budget {
			c.Fields, c.Dwords = append(c.Fields, f.ID), max(c.Dwords, AlignUp(f.End(), 4)/4)
		}
	}
	if arguments == 0 {
		return
	}
	for i := range l.Code.Loads {
		if load := &l.Code.Loads[i]; load.Offset >= 0 && load.Offset < 4*c.Dwords && l.holdsNoArgument(4*c.Dwords, load.End()) {
			c.Loads++
		}
	}
	c.Text = fmt.Sprintf("With preloading, the hardware could put %d of %s in %d of the %s, in place of %d of %s. LLVM preloads no struct, nor what follows one.",
		len(c.Fields), diag.Count(arguments, "argument"), c.Dwords, diag.Count(l.Preload.Budget, "free user SGPR"),
		c.Loads, diag.Count(len(l.Code.Loads), "load"))
	l.Code.IfPreloaded = c
}
