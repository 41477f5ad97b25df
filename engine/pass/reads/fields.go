package reads

import (
	"strings"

	"kernmap/engine/diag"
	"kernmap/engine/hidden"
	"kernmap/engine/kernel"
)

// The codes of a Read's flags.
const (
	ReservedBytes diag.Code = "read_reserved"
	AcrossFields  diag.Code = "read_across_fields"
	PastEnd       diag.Code = "read_past_end"
	BeforeStart   diag.Code = "read_before_start"
	SwitchedOff   diag.Code = "read_switched_off"
	WrongTypeFold diag.Code = "fold_of_wrong_type"
)

func (r *Read) flag(warning *diag.Diagnostic) {
	r.Flags = append(r.Flags, warning.At(diag.Span{Line: r.Line}))
}

// touch names the fields under a load, flags what is wrong with its place, and gives their slots.
func (e *explainer) touch(read *Read, base kernel.Base, start, size int) []hidden.Slot {
	table, length, whole := hidden.Packet, hidden.PacketSize, "dispatch packet"
	if base == kernel.ImplicitArgs {
		table, length, whole = hidden.Slots(e.Target.CodeObject), hidden.BlockSize(e.Target.CodeObject), "hidden block"
		if e.Layout != nil {
			length, whole = e.Layout.Segment.HiddenSize, "hidden block, which ends the segment,"
		}
	}
	end := start + max(size, 1)
	unnamed := max(0, min(end, length)-max(start, 0))
	var slots []hidden.Slot
	for _, slot := range table {
		if slot.Offset >= end || slot.End() <= start || e.yieldsSlot(slot) {
			continue
		}
		slots, read.Fields = append(slots, slot), append(read.Fields, slot.Name)
		unnamed -= max(0, min(end, slot.End(), length)-max(start, slot.Offset))
		if base == kernel.ImplicitArgs && slot.Offset < length {
			e.checkSlot(read, slot)
		}
	}
	if start < 0 {
		read.flag(diag.Warnf(BeforeStart, "it starts %s before the pointer", diag.Count(-start, "byte")))
	}
	if end > length {
		read.flag(diag.Warnf(PastEnd, "it reads up to +%d, but the %s has only %s", end-1, whole, diag.Count(length, "byte")))
	}
	if unnamed > 0 {
		read.flag(diag.Warnf(ReservedBytes, "it reads %s, which no field holds", diag.Count(unnamed, "reserved byte")))
	}
	if len(slots) > 1 {
		read.flag(diag.Warnf(AcrossFields, "it reads across %d fields (%s), so it is neither folded nor preloaded",
			len(slots), strings.Join(read.Fields[len(read.Fields)-len(slots):], ", ")))
	}
	return slots
}

// yieldsSlot reports whether another field has the slot: in v4, printf and hostcall share one.
func (e *explainer) yieldsSlot(slot hidden.Slot) bool {
	if slot.Condition == hidden.WithoutPrintf {
		return e.Module.Printf
	}
	hostcall, _ := hidden.Find(e.Target.CodeObject, "hostcall_buffer")
	return slot.Condition == hidden.WithPrintf && !e.Module.Printf && hostcall.Offset == slot.Offset
}

// checkSlot flags a field that the launch will not fill.
func (e *explainer) checkSlot(read *Read, slot hidden.Slot) {
	field := e.listed[slot.Name]
	switch {
	case field != nil:
		read.InLayout = append(read.InLayout, field.ID)
	case slot.Input != 0 && e.Function.Without.Has(slot.Input):
		read.flag(diag.Warnf(SwitchedOff, "%q switches `%s` off, so the launch need not fill it", slot.Input.Attribute(), slot.Name).
			Try("Remove the attribute."))
	case e.listed != nil,
		slot.Condition == hidden.WithPrintf && !e.Module.Printf,
		slot.Condition == hidden.WithoutAperture && e.Target.GPU.HasApertureRegisters():
		read.flag(diag.Warnf(ReservedBytes, "the slot of `%s` is reserved here: it is listed %s", slot.Name, slot.ListedWhen()))
	}
}
