package stated

import (
	"cmp"
	"strconv"
	"strings"

	"kernmap/engine/diag"
	"kernmap/engine/hidden"
	"kernmap/engine/layout"
	"kernmap/engine/target"
)

// join is one kernel on its way to a layout.
type join struct {
	*Kernel
	layout *layout.Layout
	// gpu is zero unless gpuKnown.
	gpu      target.GPU
	gpuKnown bool
	// slotVersion is the code object version whose table of hidden arguments the file follows.
	slotVersion int
}

// Layout joins metadata and descriptor. The cpu counts only where the file names no GPU.
func (k *Kernel) Layout(cpu string) *layout.Layout {
	l := &layout.Layout{Name: k.Name(), Basis: layout.Stated, Span: k.Span, Brief: k.Brief}
	j := &join{Kernel: k, layout: l}
	cpu = Processor(cmp.Or(k.Target(), cpu))
	j.gpu, j.gpuKnown = target.FindGPU(cpu)
	l.Target = layout.Target{CPU: cmp.Or(j.gpu.Name, cpu), OS: "amdhsa", CanPreload: j.gpu.Has(target.KernargPreload)}

	arguments := j.arguments()
	j.setRegisters()
	j.setSegment(arguments)
	j.explainMemory(arguments)
	l.Target.CodeObject = j.slotVersion
	l.Fill(arguments)
	l.Target.CodeObject = cmp.Or(k.CodeObject, j.slotVersion)
	j.doubtGaps()
	j.setStop()
	j.check()
	return l
}

func (j *join) undetermined(topic layout.Topic, line int, cause diag.Prose) {
	j.layout.AddDoubt(layout.Doubt{Topic: topic, Certainty: layout.Undetermined, Line: line}.Because(cause))
}

// arguments makes a field of every entry of .args whose place is known.
func (j *join) arguments() []layout.Field {
	j.slotVersion = j.CodeObject
	if j.Metadata == nil {
		j.undetermined(layout.TopicArguments, 0,
			diag.Prosef("Only the metadata (`.amdgpu_metadata`) lists the arguments, and the input has none for this kernel."))
		return nil
	}
	j.chooseSlots()
	entries := j.Metadata.Arguments
	fields := make([]layout.Field, 0, len(entries))
	symbol := j.Name()
	if j.Brief {
		symbol = "" // demangling takes longer than all the rest
	}
	contents := contentsOf(symbol, entries)
	ids := map[string]bool{}
	explicit := 0
	for i := range entries {
		entry := &entries[i]
		var field layout.Field
		if entry.isHidden() {
			field = j.hiddenField(entry, i, ids)
		} else {
			field = layout.Argument(explicit, entry.properName(), entry.Offset.N, entry.Size.N)
			field.ValueKind, field.Content = entry.ValueKind, contents[explicit]
			field.IsPadding = entry.NeverRead && field.NamedAsPadding()
			field.Unread = field.IsPadding
			explicit++
		}
		field.Traits, field.Span = entry.Traits, entry.Span
		field.PointeeAlign = entry.PointeeAlign.N
		if j.isPlaced(entry, field.Label) {
			fields = append(fields, field)
		}
	}
	return fields
}

func (a *Argument) isHidden() bool { return strings.HasPrefix(a.ValueKind, hidden.Prefix) }

func (a *Argument) slotName() string { return strings.TrimPrefix(a.ValueKind, hidden.Prefix) }

// properName is the name, unless that is only a number.
func (a *Argument) properName() string {
	if strings.Trim(a.Name, "0123456789") == "" {
		return ""
	}
	return a.Name
}

// isPlaced reports whether the argument's bytes are known. The first that are not give the doubt its cause.
func (j *join) isPlaced(a *Argument, label string) bool {
	if a.Offset.Known && a.Size.Known {
		return true
	}
	if _, said := j.layout.Doubt(layout.TopicArguments); !said {
		value, key := a.Offset, ".offset"
		if value.Known {
			value, key = a.Size, ".size"
		}
		j.undetermined(layout.TopicArguments, a.Span.Line,
			value.whyUnknown(label+"'s "+key).Thenf(" Arguments whose place is not known are not shown."))
	}
	return false
}

// chooseSlots trusts the names of the hidden arguments over any version number.
func (j *join) chooseSlots() {
	j.slotVersion = cmp.Or(j.CodeObject, j.Metadata.codeObject())
	for i := range j.Metadata.Arguments {
		entry := &j.Metadata.Arguments[i]
		if _, ok := hidden.Find(j.slotVersion, entry.slotName()); ok || !entry.isHidden() {
			continue
		}
		for _, version := range target.CodeObjects {
			if _, ok := hidden.Find(version, entry.slotName()); ok {
				j.slotVersion = version
				return
			}
		}
	}
}

func (j *join) hiddenField(entry *Argument, position int, ids map[string]bool) layout.Field {
	slot, known := hidden.Find(j.slotVersion, entry.slotName())
	fits := known && slot.Size == entry.Size.N
	slot.Name, slot.Size = entry.slotName(), entry.Size.N
	field := layout.HiddenArgument(slot, entry.Offset.N)
	if !fits {
		field.Content = layout.Content{}
	}
	field.Label = cmp.Or(field.Label, entry.ValueKind)
	if !known {
		field.ID = "none" + strconv.Itoa(entry.Offset.N)
	}
	if ids[field.ID] {
		field.ID += "_" + strconv.Itoa(position)
	}
	ids[field.ID] = true
	return field
}

func (j *join) setSegment(arguments []layout.Field) {
	segment := &j.layout.Segment
	var firstHidden *layout.Field
	end := 0
	for i := range arguments {
		field := &arguments[i]
		end = max(end, field.End())
		if field.Kind == layout.Explicit {
			segment.ExplicitEnd = max(segment.ExplicitEnd, field.End())
		} else if firstHidden == nil || field.Offset < firstHidden.Offset {
			firstHidden = field
		}
	}
	segment.Size = j.segmentSize(max(end, j.layout.Preload.End()))
	if j.Metadata != nil {
		segment.Align = j.Metadata.SegmentAlign.N
	}
	segment.HiddenBase = layout.AlignUp(segment.ExplicitEnd, hiddenAlign())
	if firstHidden != nil {
		// A list may skip the block's first fields, but the block cannot start among the explicit arguments.
		slot, _ := hidden.Find(j.slotVersion, firstHidden.Name)
		segment.HiddenBase = firstHidden.Offset - slot.Offset
		if segment.HiddenBase < segment.ExplicitEnd {
			segment.HiddenBase = firstHidden.Offset
		}
		segment.HiddenSize = max(segment.Size, firstHidden.End()) - segment.HiddenBase
	}
}

func hiddenAlign() int {
	amdhsa, _ := target.FindOS("amdhsa")
	return amdhsa.HiddenAlign
}

// segmentSize is the metadata's, else the descriptor's, in which 0 means "not given".
func (j *join) segmentSize(atLeast int) int {
	var size Value
	key := ".kernarg_segment_size"
	if j.Metadata != nil {
		size = j.Metadata.SegmentSize
	}
	if j.Descriptor != nil && !size.Known {
		if other := j.Descriptor[KernargSize]; other.N > 0 || size.Absent() && !other.Known {
			size, key = other, KernargSize.String()
		}
	}
	if size.Known {
		return size.N
	}
	j.undetermined(layout.TopicHidden, size.Line,
		size.whyUnknown(key).Thenf(" The segment is shown as far as it is known: %s.", diag.Count(atLeast, "byte")))
	return atLeast
}

// doubtGaps keeps bytes from passing as padding where an argument that is not shown may hold them.
func (j *join) doubtGaps() {
	l := j.layout
	if j.Metadata != nil && len(j.Metadata.Arguments) == 0 && l.Segment.Size > 0 {
		j.undetermined(layout.TopicArguments, j.Span.Line,
			diag.Prosef("The segment has %s, but the metadata lists no `.args`.", diag.Count(l.Segment.Size, "byte")))
	}
	_, incomplete := l.Doubt(layout.TopicArguments)
	_, unbounded := l.Doubt(layout.TopicHidden)
	for i := range l.Fields {
		field := &l.Fields[i]
		// A list without a segment size may be an excerpt that starts in the middle.
		mayHoldArgument := incomplete || unbounded && i == 0
		if field.Kind == layout.Padding && mayHoldArgument {
			field.Kind, field.Label = layout.Unknown, string(layout.Unknown)
			field.ID = field.Label + strconv.Itoa(field.Offset)
			field.Placement = layout.Placement{Rule: layout.NotDescribed, Prose: diag.Prosef("An argument that is not shown may hold these bytes.")}
		}
	}
}
