package abi

import (
	"strconv"

	"kernmap/engine/diag"
	"kernmap/engine/hidden"
	"kernmap/engine/irtype"
	"kernmap/engine/kernel"
	"kernmap/engine/layout"
	"kernmap/engine/target"
)

const hiddenBytesAttribute = "amdgpu-implicitarg-num-bytes"

// hiddenSize follows getImplicitArgNumBytes, which goes by attributes alone: an empty kernel without them gets the whole block.
func (p *predictor) hiddenSize() (int, error) {
	text, stated := p.function.Attrs[hiddenBytesAttribute]
	switch {
	case p.function.Without.Has(target.ImplicitArgPtr):
		return 0, nil
	case p.target.OS.FixedHiddenBytes != 0:
		return p.target.OS.FixedHiddenBytes, nil
	case !stated:
		return hidden.BlockSize(p.target.CodeObject), nil
	}
	size, err := strconv.ParseUint(text, 0, 32)
	if err != nil {
		return 0, diag.Errorf(diag.BadAttribute, "%q is %.40q, which is not a size in bytes", hiddenBytesAttribute, text).
			At(p.function.Span).Try("Give a whole number, or remove the attribute.")
	}
	return int(size), nil
}

// appendHiddenFields follows emitHiddenKernelArgs.
func (p *predictor) appendHiddenFields(fields []layout.Field) []layout.Field {
	if p.segment.HiddenSize == 0 || !p.target.OS.HasMetadata {
		return fields
	}
	base := p.segment.HiddenBase
	where := " from the hidden block, which starts at " + strconv.Itoa(base) + ": the arguments' end, " +
		strconv.Itoa(p.segment.ExplicitEnd) + ", aligned to " + strconv.Itoa(p.target.OS.HiddenAlign) + ". "
	// v4 lists a slot that is switched off as hidden_none, and stops at the block's size. Later versions do neither.
	listsEverySlot := p.target.CodeObject < 5
	reads := p.hiddenReads()
	for _, slot := range hidden.Slots(p.target.CodeObject) {
		switchedOff := p.function.Without&slot.Input != 0
		listed := !switchedOff
		if listsEverySlot {
			listed = slot.End() <= p.segment.HiddenSize
		}
		if !listed || !p.meets(slot.Condition) {
			continue
		}
		field := layout.HiddenArgument(slot, base+slot.Offset)
		why := diag.Prose{Text: "Fixed at +" + strconv.Itoa(slot.Offset) + where + slot.Meaning}
		if switchedOff {
			field = layout.HiddenArgument(hidden.Slot{Name: "none", Size: slot.Size, Type: slot.Type}, field.Offset)
			field.ID += strconv.Itoa(field.Offset)
			why = diag.Prosef("The slot of `%s`, which %q switches off. Code object v4 lists it as `hidden_none`.", slot.Name, slot.Input.Attribute())
		}
		field.Align = slot.Size
		field.Placement = layout.Placement{Rule: layout.PlacedInSlot, AfterEnd: p.segment.ExplicitEnd, Prose: why}
		reads.mark(&field, slot)
		fields = append(fields, field)
	}
	return fields
}

func (p *predictor) meets(condition hidden.Condition) bool {
	switch condition {
	case hidden.WithPrintf:
		return p.module.Printf
	case hidden.WithoutPrintf:
		return !p.module.Printf
	case hidden.WithDynamicLDS:
		return p.takesLDSPointer() || p.usesDynamicLDS()
	case hidden.WithoutAperture:
		return !p.target.GPU.HasApertureRegisters()
	default:
		return true
	}
}

func (p *predictor) takesLDSPointer() bool {
	for i := range p.function.Params {
		if irtype.IsPointerTo(p.function.Params[i].Type, irtype.Local) {
			return true
		}
	}
	return false
}

// usesDynamicLDS counts any mention in a callee, since LDS is assigned to callees before dead code goes.
func (p *predictor) usesDynamicLDS() bool {
	body := p.function.Body
	return body.DynamicLDS != 0 && body.DynamicLDSFate != kernel.Goes || body.CalleeDynamicLDS
}

// doubtfulDynamicLDS gives the line of a use that alone has dynamic_lds_size listed and that llc may remove, or 0.
func (p *predictor) doubtfulDynamicLDS() int {
	body := p.function.Body
	hasSlot := p.segment.HiddenSize > 0 && p.target.OS.HasMetadata && p.target.CodeObject >= 5
	isListedAnyway := body.CalleeDynamicLDS || p.takesLDSPointer()
	if hasSlot && !isListedAnyway && body.DynamicLDSFate == kernel.MayGo {
		return body.DynamicLDS
	}
	return 0
}

// hiddenReads knows which hidden bytes the kernel reads.
type hiddenReads struct {
	sizer *irtype.Sizer
	loads []kernel.Load
	// appended lists the parameters of an earlier preloading pass.
	appended []*kernel.Param
	// complete says that no read can be out of sight.
	complete bool
}

func (p *predictor) hiddenReads() hiddenReads {
	body := p.function.Body
	pointerLeaves := body.Escape != 0 || body.Handover != 0 || p.realCall() != 0
	reads := hiddenReads{sizer: &p.loadSizer, complete: !body.Cut && !pointerLeaves}
	for _, function := range p.inlined {
		for _, load := range function.Body.Loads {
			if load.Base == kernel.ImplicitArgs {
				reads.loads = append(reads.loads, load)
				reads.complete = reads.complete && (!load.Variable || load.Choices != nil)
			}
		}
	}
	for i := range p.function.Params {
		if param := &p.function.Params[i]; p.isAppended(param) {
			reads.appended = append(reads.appended, param)
		}
	}
	return reads
}

func (r *hiddenReads) mark(field *layout.Field, slot hidden.Slot) {
	const maxLines = 8
	for i := range r.loads {
		if load := &r.loads[i]; len(field.ReadOn) < maxLines && load.Touches(slot.Offset, slot.End(), r.sizer.Known(load.Type).Bytes) {
			field.ReadOn = append(field.ReadOn, load.Line)
		}
	}
	for _, param := range r.appended {
		if param.Name == "_"+hidden.Prefix+slot.Name {
			field.Span, field.ReadOn = param.Span, append(field.ReadOn, param.UsedOn...)
		}
	}
	field.Unread = r.complete && len(field.ReadOn) == 0
}
