// Package partial lays out a kernel that is known only from a tool's output. It places
// the arguments as far as their sizes are known, and claims nothing of the rest.
package partial

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"kernmap/engine/diag"
	"kernmap/engine/hidden"
	"kernmap/engine/layout"
)

// Argument is what is known of one argument.
type Argument struct {
	Name string
	layout.Content
	Members []layout.Member
	// Size and Align are 0 where they are not known.
	Size, Align int
	Span        diag.Span
}

// Kernel is what is known of a kernel.
type Kernel struct {
	Name      string
	Span      diag.Span
	Arguments []Argument
	// HasSignature says that Arguments is the whole list, as a compiler places it.
	HasSignature bool
	// SegmentSize is 0 where it is not known.
	SegmentSize int
	// Loads are those of the kernel's code.
	Loads []layout.Load
	// CodeObject is the version by which hidden fields are named.
	CodeObject int
}

const (
	// usualAlign is the most that a struct is aligned to, unless it has vectors or asks for more.
	usualAlign = 8
	// hiddenAlign and hiddenSize are those of the hidden block from code object v5 on.
	hiddenAlign = 8
	hiddenSize  = 256
)

type placer struct {
	*Kernel
	layout *layout.Layout
	fields []layout.Field
	end    int
}

// Layout has no registers. The caller adds the doubt that says why.
func (k *Kernel) Layout() *layout.Layout {
	l := &layout.Layout{Name: k.Name, Basis: layout.Predicted, Span: k.Span, Target: layout.Target{OS: "amdhsa"}}
	p := placer{Kernel: k, layout: l}
	allPlaced := p.placeArguments()
	l.Segment = layout.Segment{ExplicitEnd: p.end, HiddenBase: layout.AlignUp(p.end, hiddenAlign), Size: max(p.end, k.SegmentSize)}
	for _, load := range k.Loads {
		l.Segment.Size = max(l.Segment.Size, load.End())
	}
	var slots []layout.Field
	if allPlaced {
		slots = p.hiddenFields()
	}
	p.doubtHidden(len(slots) > 0)
	for _, slot := range slots {
		p.leaveOpen(slot.Offset)
		p.fields, p.end = append(p.fields, slot), slot.End()
	}
	p.leaveOpen(l.Segment.Size)
	l.Fill(p.fields)
	return l
}

func (p *placer) doubt(topic layout.Topic, certainty layout.Certainty, line int, cause diag.Prose) {
	p.layout.AddDoubt(layout.Doubt{Topic: topic, Certainty: certainty, Line: line}.Because(cause))
}

// placeArguments reports whether it has placed every argument that the kernel has.
func (p *placer) placeArguments() bool {
	assumed := -1
	for i, a := range p.Arguments {
		align, isCertain := p.alignmentOf(a)
		if align == 0 {
			p.doubt(layout.TopicArguments, layout.Undetermined, a.Span.Line, p.whyNotPlaced(i))
			break
		}
		if !isCertain && assumed < 0 {
			assumed = i
		}
		p.place(i, a, align)
	}
	switch {
	case !p.HasSignature && len(p.Arguments) == 0:
		p.doubt(layout.TopicArguments, layout.Undetermined, 0, diag.Prosef("Only a whole C++ name has a kernel's parameter types, and the input has none."))
	case !p.HasSignature && len(p.fields) > 0:
		p.doubt(layout.TopicArguments, layout.Estimated, 0, diag.Prosef("The kernel's name has no parameter types, so the logged arguments are placed as a compiler would. "+
			"Hand-written metadata may place them otherwise, and the log may lack the last ones."))
	case assumed >= 0:
		f := p.fields[assumed]
		p.doubt(layout.TopicArguments, layout.Estimated, f.Span.Line,
			diag.Prosef("The log gives the size of `%s`, but not its alignment, which is taken to be %d.", f.Label, f.Align))
	}
	return p.HasSignature && len(p.fields) == len(p.Arguments)
}

// alignmentOf gives 0 for an argument that cannot be placed. Of one whose size alone is known, the alignment divides that size.
func (p *placer) alignmentOf(a Argument) (align int, isCertain bool) {
	if a.Size == 0 || a.Align != 0 {
		return a.Align, true
	}
	most := a.Size & -a.Size
	usual := min(most, usualAlign)
	if isScalar := a.Size == usual; isScalar || p.end%usual == 0 {
		return usual, p.end%most == 0
	}
	return 0, false
}

func (p *placer) whyNotPlaced(i int) diag.Prose {
	a := p.Arguments[i]
	what := diag.Prosef("`%s`", cmp.Or(a.Name, layout.ArgumentID(i)))
	if a.Type != "" {
		what = what.Thenf(", of type `%s`", a.Type)
	}
	lacking, rest := "size", "it is"
	if a.Size != 0 {
		lacking = "alignment"
	}
	if later := len(p.Arguments) - i - 1; later > 0 {
		rest = "it and " + diag.Count(later, "later argument") + " are"
	}
	return diag.Prosef("The input does not give the %s of ", lacking).Then(what).Thenf(", so %s not shown. The kernel's source or code object has it.", rest)
}

func (p *placer) place(i int, a Argument, align int) {
	f := layout.Argument(i, a.Name, layout.AlignUp(p.end, align), a.Size)
	f.Content, f.Members, f.Align, f.Span, f.ValueKind = a.Content, a.Members, align, a.Span, "by_value"
	if a.Class == layout.Pointer {
		f.ValueKind = "global_buffer"
	}
	f.Placement = layout.Placement{Rule: layout.PlacedFirst, Prose: diag.Prosef("It is the first argument.")}
	if i > 0 {
		before := p.fields[i-1]
		f.Placement = layout.Placement{Rule: layout.PlacedNext, After: before.ID, AfterEnd: p.end, Padding: f.Offset - p.end,
			Prose: diag.Prosef("`%s` ends at %d, and `%s` aligns to %d.", before.Label, p.end, f.Label, align)}
	}
	if f.Offset > p.end {
		f.Placement.Rule = layout.PlacedAligned
	}
	p.fields, p.end = append(p.fields, f), f.End()
}

// hiddenFields gives the slots that the code loads, and where the segment's size shows a whole block, those that every block has.
func (p *placer) hiddenFields() []layout.Field {
	segment := &p.layout.Segment
	hasBlock := p.SegmentSize == segment.HiddenBase+hiddenSize
	var fields []layout.Field
	end := 0
	for _, slot := range hidden.Slots(p.CodeObject) {
		f := layout.HiddenArgument(slot, segment.HiddenBase+slot.Offset)
		isAlwaysThere := slot.Input == 0 && slot.Condition == hidden.Always
		isShown := hasBlock && isAlwaysThere || p.isLoaded(f)
		if !isShown || f.Offset < end {
			continue
		}
		f.Placement = layout.Placement{Rule: layout.PlacedInSlot, AfterEnd: segment.ExplicitEnd,
			Prose: diag.Prosef("The hidden block starts at %d, and has this slot at +%d.", segment.HiddenBase, slot.Offset)}
		fields, end = append(fields, f), f.End()
	}
	if fields != nil {
		segment.Size = max(segment.Size, end)
		segment.HiddenSize, p.layout.Target.CodeObject = segment.Size-segment.HiddenBase, p.CodeObject
	}
	return fields
}

// isLoaded does not count a wide load of arguments that runs past their end, unless that part of it is used.
func (p *placer) isLoaded(f layout.Field) bool {
	return slices.ContainsFunc(p.Loads, func(load layout.Load) bool {
		startsInBlock := load.Offset >= p.layout.Segment.HiddenBase
		return slices.ContainsFunc(load.Dwords, func(d layout.Dword) bool {
			overlaps := d.Offset < f.End() && f.Offset < d.Offset+d.Size
			return overlaps && (startsInBlock || d.ComputedOn != 0)
		})
	})
}

func (p *placer) doubtHidden(showsSome bool) {
	cause := "The input does not say which hidden arguments follow."
	if showsSome {
		cause = fmt.Sprintf("The input does not list the hidden arguments. Those shown are named as in code object v%d.", p.CodeObject)
	}
	if p.SegmentSize == 0 {
		cause += " The segment is shown as far as it is known: " + diag.Count(p.layout.Segment.Size, "byte") + "."
	}
	p.doubt(layout.TopicHidden, layout.Undetermined, 0, diag.Prose{Text: cause})
}

// leaveOpen covers the bytes up to an offset with fields of unknown content, so that they do not pass for padding. Each load gets its own.
func (p *placer) leaveOpen(until int) {
	cuts := []int{until}
	for _, load := range p.Loads {
		cuts = append(cuts, load.Offset, load.End())
	}
	slices.Sort(cuts)
	for _, cut := range cuts {
		if cut <= p.end || cut > until {
			continue
		}
		p.fields = append(p.fields, layout.Field{
			ID: string(layout.Unknown) + strconv.Itoa(p.end), Kind: layout.Unknown, Label: string(layout.Unknown), Offset: p.end, Size: cut - p.end,
			Placement: layout.Placement{Rule: layout.NotDescribed, Prose: diag.Prosef("The input does not say what these bytes hold.")},
		})
		p.end = cut
	}
}
