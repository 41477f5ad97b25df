package abi

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"kernmap/engine/diag"
	"kernmap/engine/irtype"
	"kernmap/engine/kernel"
	"kernmap/engine/layout"
	"kernmap/engine/target"
)

// SizerFor measures types by the data layout of the target's module, or else of its release.
func SizerFor(t target.Target) irtype.Sizer {
	if t.PointerBits != nil {
		return irtype.Sizer{PointerBits: t.PointerBits}
	}
	return irtype.Sizer{NarrowHighSpaces: t.Release.Has(target.NarrowHighSpaces)}
}

// isAppended reports whether a parameter is a hidden argument from an earlier run of the preloading pass.
func (p *predictor) isAppended(param *kernel.Param) bool {
	return param.Has(kernel.HiddenArgument) && p.target.Release.Has(target.HiddenPreload)
}

// isExplicit reports whether a plan's parameter is one that the programmer wrote.
func (p *predictor) isExplicit(index int) bool {
	return index < len(p.params) && !p.isAppended(&p.function.Params[index])
}

// placeSegment follows getExplicitKernArgSize twice over: with the types that the metadata sees, and with those of the IR passes.
func (p *predictor) placeSegment() error {
	base := p.target.OS.ExplicitBase
	p.params, p.loadAlign = make([]Param, len(p.function.Params)), 1
	end, loadEnd, explicitEnd, maxAlign := 0, 0, 0, 4
	for i := range p.params {
		declared, param := &p.function.Params[i], &p.params[i]
		if err := p.measure(declared, param); err != nil {
			return diag.From(err).At(declared.Span)
		}
		end, loadEnd = layout.AlignUp(end, param.Size.Align), layout.AlignUp(loadEnd, param.loadSize.Align)
		param.Offset, param.LoadOffset, param.Align = base+end, base+loadEnd, param.Size.Align
		param.InReg = declared.Has(kernel.InReg)
		if _, isPointer := irtype.AddrSpace(declared.Type); isPointer && declared.ByRef == nil {
			param.NeedsKnownBits = irtype.IsDSPointer(declared.Type) && !p.target.GPU.HasUsableDSOffset()
			param.KeepsNoAlias = declared.Has(kernel.NoAlias) && !p.target.Release.Has(target.LowersNoAlias)
		}
		end, loadEnd = end+param.Size.Bytes, loadEnd+param.loadSize.Bytes
		if base+end > layout.MaxSegment {
			return segmentTooLarge(declared.Span)
		}
		if !p.isAppended(declared) {
			explicitEnd, maxAlign = end, max(maxAlign, param.Align)
			p.loadEnd, p.loadAlign = loadEnd, max(p.loadAlign, param.loadSize.Align)
		}
	}

	hiddenSize, err := p.hiddenSize()
	if err != nil {
		return err
	}
	p.segment = layout.Segment{
		Align: maxAlign, ExplicitBase: base, ExplicitEnd: base + explicitEnd,
		HiddenBase: base + layout.AlignUp(explicitEnd, p.target.OS.HiddenAlign), HiddenSize: hiddenSize,
	}
	if hiddenSize > 0 {
		p.segment.Align, p.loadAlign = max(maxAlign, p.target.OS.HiddenAlign), max(p.loadAlign, p.target.OS.HiddenAlign)
	}
	p.segment.Size = p.segmentSize(explicitEnd)
	if p.segment.Size > layout.MaxSegment {
		return segmentTooLarge(p.function.Span)
	}
	return nil
}

func segmentTooLarge(at diag.Span) error {
	return diag.Errorf(diag.TooLarge, "the segment grows past the 4 GiB that a kernel descriptor can describe").
		At(at).Try("Pass a pointer to the data instead.")
}

func (p *predictor) measure(declared *kernel.Param, param *Param) (err error) {
	param.loadSize, err = p.loadSizer.Measure(declared.Stored())
	if err != nil {
		return err
	}
	if declared.ByRef == nil {
		param.Size, err = p.sizer.Measure(declared.Type)
		return err
	}
	if declared.Align != 0 {
		param.loadSize.Align = declared.Align
	}
	param.Size = param.loadSize
	return nil
}

// segmentSize follows getKernArgSegmentSize, which forgets the OS's base once there is a hidden block.
func (p *predictor) segmentSize(explicitEnd int) int {
	if p.segment.HiddenSize == 0 {
		return layout.AlignUp(p.segment.ExplicitBase+explicitEnd, 4)
	}
	return layout.AlignUp(layout.AlignUp(explicitEnd, p.target.OS.HiddenAlign)+p.segment.HiddenSize, 4)
}

func (p *predictor) explicitFields() []layout.Field {
	fields := make([]layout.Field, 0, len(p.params)+24)
	members := 0
	for i := range p.params {
		declared, param := &p.function.Params[i], &p.params[i]
		if p.isAppended(declared) {
			continue
		}
		field := layout.Argument(i, cmp.Or(declared.OpenCL.Name, declared.Name), param.Offset, param.Size.Bytes)
		field.Label = label(declared, i)
		field.Align, field.ByRef, field.Span = param.Align, declared.ByRef != nil, declared.Span
		field.ReadOn, field.Unread = declared.UsedOn, len(declared.UsedOn) == 0 && !p.function.Body.Cut
		p.describe(&field, declared, members < layout.MaxKernelMembers)
		members += len(field.Members)
		field.ValueKind = valueKind(declared)
		field.Traits = traits(declared, field.ValueKind)
		field.Placement = p.placement(&field, fields, declared)
		fields = append(fields, field)
	}
	return fields
}

func (p *predictor) describe(field *layout.Field, declared *kernel.Param, listsMembers bool) {
	if declared.Declared != nil {
		field.Content = declared.Declared.Content
		if listsMembers {
			field.Members = declared.Declared.Members
		}
		return
	}
	sizer := &p.sizer
	if field.ByRef {
		sizer = &p.loadSizer
	}
	field.Content = sizer.Content(declared.Stored())
	if listsMembers && field.Class == layout.Aggregate {
		field.Members = sizer.Members(declared.Stored())
	}
}

func label(param *kernel.Param, index int) string {
	nameless := "%" + strconv.Itoa(param.Number)
	if param.Declared != nil {
		nameless = layout.ArgumentID(index)
	}
	return cmp.Or(param.Alias, param.OpenCL.Name, param.Name, nameless)
}

func (p *predictor) placement(field *layout.Field, before []layout.Field, declared *kernel.Param) layout.Placement {
	if len(before) == 0 {
		text := "It is the first argument, so it starts the segment."
		if field.Offset > 0 {
			text = fmt.Sprintf("It is the first argument, and without a known OS arguments start at byte %d.", field.Offset)
		}
		return layout.Placement{Rule: layout.PlacedFirst, AfterEnd: field.Offset, Prose: diag.Prose{Text: text}}
	}
	previous := &before[len(before)-1]
	placed := layout.Placement{Rule: layout.PlacedNext, After: previous.ID, AfterEnd: previous.End(), Padding: field.Offset - previous.End()}
	origin, padding := "", "no padding"
	if base := p.segment.ExplicitBase; base > 0 {
		origin = ", counted from byte " + strconv.Itoa(base)
	}
	if placed.Padding > 0 {
		placed.Rule, padding = layout.PlacedAligned, diag.Count(placed.Padding, "byte")+" of padding"
	}
	if field.ByRef && declared.Align != 0 {
		placed.Prose = diag.Prosef("`%s` ends at %d; its byref alignment is %d%s; %s.", previous.Label, previous.End(), field.Align, origin, padding)
	} else {
		placed.Prose = diag.Prosef("`%s` ends at %d; `%s` aligns to %d%s; %s.", previous.Label, previous.End(), field.Type, field.Align, origin, padding)
	}
	return placed
}

// valueKind follows MetadataStreamerMsgPackV4::getValueKind; the first match wins.
func valueKind(param *kernel.Param) string {
	space, isPointer := irtype.AddrSpace(param.Stored())
	switch base := param.OpenCL.BaseType; {
	case strings.Contains(param.OpenCL.Qualifiers, "pipe"):
		return "pipe"
	case base == "sampler_t":
		return "sampler"
	case base == "queue_t":
		return "queue"
	case isImageType(base):
		return "image"
	case !isPointer || space == irtype.BufferFat && param.ByRef == nil:
		return "by_value"
	case space == irtype.Local:
		return "dynamic_shared_pointer"
	}
	return "global_buffer"
}

func isImageType(name string) bool {
	switch name {
	case "image1d_t", "image1d_array_t", "image1d_buffer_t", "image2d_t", "image2d_array_t", "image2d_array_depth_t",
		"image2d_array_msaa_t", "image2d_array_msaa_depth_t", "image2d_depth_t", "image2d_msaa_t", "image2d_msaa_depth_t", "image3d_t":
		return true
	}
	return false
}

// addressSpaceNames follows getAddressSpaceQualifier.
var addressSpaceNames = []string{"generic", "global", "region", "local", "constant", "private"}

// traits follows MetadataStreamerMsgPackV4::emitKernelArg.
func traits(param *kernel.Param, kind string) layout.Traits {
	t := layout.Traits{TypeName: param.OpenCL.Type}
	space, isPointer := irtype.AddrSpace(param.Stored())
	if (kind == "global_buffer" || kind == "dynamic_shared_pointer") && space < len(addressSpaceNames) {
		t.AddressSpace = addressSpaceNames[space]
	}
	if isPointer && space == irtype.Local {
		t.PointeeAlign = max(1, param.Align)
	}
	if access := param.OpenCL.Access; access == "read_only" || access == "write_only" || access == "read_write" {
		t.Access = access
	}
	if _, passedAsPointer := irtype.AddrSpace(param.Type); passedAsPointer && param.Has(kernel.NoAlias) {
		if param.Has(kernel.ReadOnly | kernel.ReadNone) {
			t.ActualAccess = "read_only"
		} else if param.Has(kernel.WriteOnly) {
			t.ActualAccess = "write_only"
		}
	}
	for qualifier := range strings.FieldsSeq(param.OpenCL.Qualifiers) {
		t.IsConst = t.IsConst || qualifier == "const"
		t.IsRestrict = t.IsRestrict || qualifier == "restrict"
		t.IsVolatile = t.IsVolatile || qualifier == "volatile"
		t.IsPipe = t.IsPipe || qualifier == "pipe"
	}
	return t
}
