package stated

import (
	"math/bits"
	"slices"

	"kernmap/engine/diag"
	"kernmap/engine/hidden"
	"kernmap/engine/layout"
	"kernmap/engine/target"
)

// check warns where the file contradicts itself. The layout stays as the file states it.
func (j *join) check() {
	if j.Condition != "" {
		j.layout.Notes = append(j.layout.Notes, diag.Notef(diag.ConditionalKernel,
			"whether this kernel is assembled depends on %s, which the text does not decide", j.Condition).At(j.Span))
	}
	if newest := slices.Max(target.CodeObjects); j.CodeObject > newest {
		j.warn(0, diag.NewerCodeObject, "code object v%d is newer than kernmap, and is read as v%d", j.CodeObject, newest)
	}
	if j.Metadata != nil {
		j.checkMetadata()
		j.checkFields()
		j.checkHidden()
	}
	if j.layout.HasRegisters {
		j.keepDirective(KernargSize, j.layout.Segment.Size)
		j.keepDirective(UserSGPRCount, j.layout.UserSGPRCount)
		j.checkCount()
		j.checkRegisters()
	}
}

// keepDirective records what the descriptor holds, where the layout shows something else.
func (j *join) keepDirective(d Directive, shown int) {
	value := j.Descriptor[d]
	if value.Absent() || value.Known && value.N == shown {
		return
	}
	if j.layout.DescriptorSays == nil {
		j.layout.DescriptorSays = map[string]*int{}
	}
	var held *int
	if value.Known {
		held = &value.N
	}
	j.layout.DescriptorSays[d.String()] = held
}

// warn gives each kind of warning once, for its first instance.
func (j *join) warn(line int, code diag.Code, format string, args ...any) {
	if !slices.ContainsFunc(j.layout.Notes, func(note *diag.Diagnostic) bool { return note.Code == code }) {
		j.layout.Notes = append(j.layout.Notes, diag.Warnf(code, format, args...).At(diag.Span{Line: line}))
	}
}

func (j *join) checkMetadata() {
	m := j.Metadata
	if j.TargetID != "" && m.TargetID != "" && Processor(j.TargetID) != Processor(m.TargetID) {
		j.warn(0, diag.TargetsDisagree, "the kernel is built for `%s`, but `%s` says `%s`", j.TargetID, TargetKey, m.TargetID)
	}
	if align := m.SegmentAlign; align.Known && bits.OnesCount(uint(align.N)) != 1 {
		j.warn(align.Line, diag.BadAlignment, "`.kernarg_segment_align` is %d, which is no power of two", align.N)
	}
	if j.Descriptor == nil || !m.SegmentSize.Known {
		return
	}
	switch size := j.Descriptor[KernargSize]; {
	case !size.Known || size.N == m.SegmentSize.N:
	case size.N == 0:
		j.layout.Notes = append(j.layout.Notes, diag.Notef(diag.DescriptorSizeZero, "the descriptor's kernarg_size is 0, which is what an HSA query "+
			"of the segment's size returns; the map shows the metadata's %s", diag.Count(m.SegmentSize.N, "byte")).At(diag.Span{Line: size.Line}))
	default:
		j.warn(size.Line, diag.SizesDisagree, "the descriptor's kernarg_size is %d, but the metadata's .kernarg_segment_size is %d; "+
			"the map shows the metadata's", size.N, m.SegmentSize.N)
	}
}

func (j *join) checkFields() {
	l := j.layout
	for i := range l.Fields {
		if all := l.Fields[i].Overlapping; len(all) > 1 {
			j.warn(all[1].Span.Line, diag.ArgumentsOverlap, "`%s` (%s at %d) overlaps `%s` (%s at %d)",
				all[1].Label, diag.Count(all[1].Size, "byte"), all[1].Offset, all[0].Label, diag.Count(all[0].Size, "byte"), all[0].Offset)
		}
	}
	for _, field := range append(l.OfKind(layout.Explicit), l.OfKind(layout.Hidden)...) {
		if field.End() > l.Segment.Size {
			j.warn(field.Span.Line, diag.PastSegment, "`%s` ends at %d, past the segment's %s",
				field.Label, field.End(), diag.Count(l.Segment.Size, "byte"))
		}
		if field.Kind == layout.Explicit && field.Class == layout.Pointer && field.Offset%4 != 0 {
			j.warn(field.Span.Line, diag.PointerMisaligned, "the pointer `%s` is at %d, which is no multiple of 4", field.Label, field.Offset)
		}
		if space, size := pointerSize(field); size != 0 && size != field.Size {
			j.warn(field.Span.Line, diag.PointerSize, "the pointer `%s` is listed with %s, but a %s pointer has %d",
				field.Label, diag.Count(field.Size, "byte"), space, size)
		}
	}
}

// pointerSize is what a pointer into the field's address space takes, or 0 for any other field.
func pointerSize(field *layout.Field) (space string, size int) {
	if field.Kind != layout.Explicit || field.Class != layout.Pointer {
		return "", 0
	}
	switch space = field.AddressSpace; {
	case space != "":
	case field.ValueKind == "dynamic_shared_pointer":
		space = "local"
	case field.ValueKind == "global_buffer" && field.Size < 8: // llc names no address space for the wider buffer pointers
		space = "global"
	}
	switch space {
	case "global", "constant", "generic":
		return space, 8
	case "local", "region", "private":
		return space, 4
	}
	return "", 0
}

func (j *join) checkHidden() {
	fields, segment := j.layout.OfKind(layout.Hidden), j.layout.Segment
	if len(fields) == 0 {
		return
	}
	line := fields[0].Span.Line
	if segment.HiddenBase%hiddenAlign() != 0 {
		j.warn(line, diag.HiddenMisaligned, "the hidden block starts at %d, which is no multiple of %d", segment.HiddenBase, hiddenAlign())
	}
	if segment.HiddenBase < segment.ExplicitEnd {
		j.warn(line, diag.HiddenBeforeExplicit, "the hidden block starts at %d, before the explicit arguments end at %d",
			segment.HiddenBase, segment.ExplicitEnd)
	}
	if j.CodeObject != 0 && j.CodeObject != j.slotVersion {
		j.warn(line, diag.HiddenOfOtherVersion, "the file is code object v%d, but lists hidden arguments of v%d", j.CodeObject, j.slotVersion)
	}
	for _, field := range fields {
		slot, ok := hidden.Find(j.slotVersion, field.Name)
		if at := field.Offset - segment.HiddenBase; ok && (at != slot.Offset || field.Size != slot.Size) {
			j.warn(field.Span.Line, diag.HiddenOffSlot, "`%s` has %s at +%d of the hidden block, where LLVM gives it %d at +%d",
				field.Label, diag.Count(field.Size, "byte"), at, slot.Size, slot.Offset)
		}
	}
}

func (j *join) checkCount() {
	l, count := j.layout, j.Descriptor[UserSGPRCount]
	used := l.Preload.FirstSGPR + l.Preload.Length
	switch {
	case count.Known && count.N == 0 && used == 32:
		j.warn(count.Line, diag.UserSGPRCountWrapped,
			"the descriptor's user SGPR count is 0, yet 32 are in use: LLVM 22 writes the count in five bits; the map shows 32")
	case count.Known && count.N < used:
		j.warn(count.Line, diag.UserSGPRCountLow, "the descriptor's user SGPR count is %d, yet %d are in use; the map shows %[2]d", count.N, used)
	}
	if l.UserSGPRCount > l.MaxUserSGPRs {
		j.warn(count.Line, diag.TooManyUserSGPRs, "the kernel has %d user SGPRs, but %s has %d", l.UserSGPRCount, l.Target.CPU, l.MaxUserSGPRs)
	}
}

func (j *join) checkRegisters() {
	l, d := j.layout, j.Descriptor
	if l.Preload.Length > 0 && !l.Target.CanPreload {
		j.warn(d[PreloadLength].Line, diag.CannotPreload, "the descriptor asks for preloading, which %s does not have", l.Target.CPU)
	}
	if l.Preload.Length > 0 && l.Preload.End() > layout.AlignUp(l.Segment.Size, 4) {
		j.warn(d[PreloadLength].Line, diag.PreloadPastSegment, "preloading ends at byte %d, past the segment's %s",
			l.Preload.End(), diag.Count(l.Segment.Size, "byte"))
	}
	if j.gpu.Has(target.ArchitectedFlatScratch) && d.registers().User&(layout.UserSegmentBuffer|layout.UserFlatScratchInit) != 0 {
		j.warn(0, diag.ScratchSGPRsUnsupported, "the descriptor asks for user SGPRs for scratch, which %s does not have", l.Target.CPU)
	}
	if id := d[WorkItemID]; id.N > 2 {
		j.warn(id.Line, diag.BadWorkItemID, "`%s` is %d, but only 0, 1 and 2 have a meaning", WorkItemID, id.N)
	}
	_, hasSegment := l.UserSGPR(layout.KernargSegmentPtr)
	_, hasPacket := l.UserSGPR("dispatch_ptr") // the packet holds the segment's address too
	if hasSegment || hasPacket {
		return
	}
	for _, field := range l.OfKind(layout.Explicit) {
		if field.Size > 0 && !field.Preloaded() {
			j.warn(j.Span.Line, diag.NoKernargPointer, "the descriptor enables no kernarg segment pointer, so the code cannot load `%s`", field.Label)
		}
	}
}
