package abi

import (
	"fmt"
	"strings"

	"github.com/llir/llvm/ir/types"

	"kernmap/engine/diag"
	"kernmap/engine/irtype"
	"kernmap/engine/kernel"
	"kernmap/engine/layout"
	"kernmap/engine/target"
)

// maxParamWarnings keeps a signature with hundreds of faults readable.
const maxParamWarnings = 8

// warn adds what the chosen release gets wrong about this kernel, or refuses in it.
func (p *predictor) warn(l *layout.Layout, plan *plan, fields []layout.Field) {
	count := 0
	for i := range fields {
		field := &fields[i]
		index := p.paramIndex(plan, field)
		if index < 0 || count == maxParamWarnings {
			continue
		}
		warning := p.refusal(plan, field, index)
		if warning == nil && !field.Unread {
			warning = p.miscompile(l, plan, field, index)
		}
		if warning != nil {
			warning.Span = field.Span
			if field.Span.Line == 0 && len(field.ReadOn) > 0 {
				warning.Line = field.ReadOn[0]
			}
			l.Notes, count = append(l.Notes, warning), count+1
		}
	}
	for _, warning := range []*diag.Diagnostic{p.hiddenRefusal(plan), p.shortSegment(fields), p.nullQueuePtr(), p.invalidKernel(), p.wrappedCount(l)} {
		if warning != nil {
			l.Notes = append(l.Notes, warning)
		}
	}
}

func (p *predictor) llvm() string { return fmt.Sprintf("LLVM %d", p.target.Release.Version) }

// refusal gives the reason why llc will not compile a kernel with this parameter.
func (p *predictor) refusal(plan *plan, field *layout.Field, index int) *diag.Diagnostic {
	if index >= len(p.params) {
		return nil
	}
	declared, param := &p.function.Params[index], &plan.params[index]
	loaded := p.isLowered(param) && !field.Unread && declared.ByRef == nil
	hasNarrowRange := declared.Range != nil && param.Size.Bits < 32
	switch {
	case declared.Has(kernel.ByVal):
		return diag.Warnf(diag.InvalidKernel, "`%s` is byval, which a kernel cannot have: llc refuses it, and it is shown as a plain pointer", field.Label).
			Try("Write ptr addrspace(4) byref(T) to store the value in the segment.")
	case declared.ByRef != nil && declared.Has(kernel.InReg):
		return diag.Warnf(diag.InvalidKernel, "`%s` is both byref and inreg: llc refuses the kernel", field.Label).Try("Remove inreg; byref cannot be preloaded.")
	case loaded && hasNarrowRange && p.movesRangeToWiderLoad():
		return diag.Warnf(diag.WillNotCompile, "%s aborts on `%s`: it puts the `%s` range on the i32 load that fetches it", p.llvm(), field.Label, field.Type).
			Try("Remove the range attribute, or widen the argument to i32.")
	case loaded && irtype.IsPointerTo(declared.Type, irtype.BufferStrided) && p.target.Release.Has(target.StridedPointerIs192Bits):
		return diag.Warnf(diag.WillNotCompile, "%s crashes on the load of `%s`, an addrspace(9) pointer", p.llvm(), field.Label).
			Try("Pass the resource (addrspace(8)), index and offset as separate arguments.")
	}
	return nil
}

func (p *predictor) movesRangeToWiderLoad() bool {
	return p.target.Release.Has(target.LoweringKeepsValueAttributes) && !p.target.Release.Has(target.ValueAttributesNeedSameType)
}

// miscompile names both places where the code reads a field from one that does not hold it.
func (p *predictor) miscompile(l *layout.Layout, plan *plan, field *layout.Field, index int) *diag.Diagnostic {
	param := &plan.params[index]
	lowered := p.isLowered(param)
	isBits := index < len(p.params) && isBitVector(p.function.Params[index].Type)
	switch {
	case lowered && param.LoadOffset != param.Offset:
		field.Fetch = layout.Fetch{From: layout.FromMemory, Address: l.Address(param.LoadOffset), Wrong: true}
		field.Fetch.Prose = diag.Prosef("The code loads it from `%s`, which is not where it is. See the warning.", field.Fetch.Address)
		return diag.Warnf(diag.Miscompile, "%s miscompiles `%s`: the metadata puts it at offset %d, but the code loads it from %d",
			p.llvm(), field.Label, param.Offset, param.LoadOffset).
			Try("An addrspace(7) pointer aligns to 16 in the metadata and to 32 in the loads. Put it at a multiple of 32, such as first.")
	case field.Fetch.Wrong:
		place := fmt.Sprintf("at offset %d", field.Offset)
		if _, location := l.Locate(field.Offset, field.Size); location != "" {
			place += ", so in " + location
		}
		return diag.Warnf(diag.Miscompile, "%s miscompiles `%s`: it is %s, but the code reads `%s`", p.llvm(), field.Label, place, field.Fetch.Registers).
			Try("%s", p.misreadHint(field))
	case isBits && !lowered && len(param.Pieces) > 0:
		return diag.Warnf(diag.Miscompile, "%s miscompiles `%s`: element 1 is bit 1 of byte %d, but the code reads it from byte %d, and so on",
			p.llvm(), field.Label, field.Offset, field.Offset+1).Try("Pass the bits as an integer, and bitcast it.")
	}
	return nil
}

func (p *predictor) misreadHint(field *layout.Field) string {
	switch {
	case p.segment.ExplicitBase > 0:
		return fmt.Sprintf("Preloading starts at byte 0, but LLVM counts from the first argument at %d. Compile for amdhsa.", p.segment.ExplicitBase)
	case field.Kind == layout.Hidden:
		return "LLVM aligns the hidden block twice after an argument that ends in padding. End the signature with a scalar."
	}
	return "LLVM miscounts preloaded packed structs and vectors of i1. Do not mark such an argument inreg."
}

func isBitVector(t types.Type) bool {
	vector, ok := t.(*types.VectorType)
	return ok && vector.Len > 1 && types.I1.Equal(vector.ElemType)
}

// hiddenRefusal is for a hidden argument that the first stage appends and the second does not preload.
func (p *predictor) hiddenRefusal(plan *plan) *diag.Diagnostic {
	last := len(plan.params) - 1
	if last < 0 || plan.params[last].Whole || p.isExplicit(last) {
		return nil
	}
	if p.target.GlobalISel {
		return diag.Warnf(diag.WillNotCompile, `%s fails with "unable to lower arguments": it appends preloaded hidden arguments, which GlobalISel cannot lower`, p.llvm()).
			At(p.function.Span).Try("Drop `-global-isel`, or do not preload the last explicit argument.")
	}
	return diag.Warnf(diag.WillNotCompile, `%s fails with "hidden argument in kernel signature was not preloaded"`, p.llvm()).
		At(p.function.Span).Try("Do not preload the last explicit argument, so that no hidden argument is appended.")
}

func (p *predictor) shortSegment(fields []layout.Field) *diag.Diagnostic {
	s := p.segment
	if end := s.HiddenBase + s.HiddenSize; s.HiddenSize > 0 && end > s.Size {
		return diag.Warnf(diag.ShortSegment, "%s gives the segment %d bytes, but its hidden block ends at %d: the size leaves out the %d bytes before the first argument",
			p.llvm(), s.Size, end, s.ExplicitBase).At(p.function.Span).Try("Choose amdhsa as the OS if the kernel is for ROCm.")
	}
	if n := len(fields); n > 0 && fields[n-1].End() > s.Size {
		return diag.Warnf(diag.ShortSegment, "the segment has %d bytes, but the metadata lists hidden arguments up to byte %d", s.Size, fields[n-1].End()).
			At(p.function.Span).Try("From code object v5 on, %q shortens the segment but not the list. Remove it.", hiddenBytesAttribute)
	}
	return nil
}

func (p *predictor) nullQueuePtr() *diag.Diagnostic {
	if !p.dropsQueuePtr() {
		return nil
	}
	for _, function := range p.inlined {
		for _, call := range function.Body.Calls {
			if call.Name == "llvm.amdgcn.queue.ptr" {
				return diag.Warnf(diag.Miscompile, "%s gives null for `llvm.amdgcn.queue.ptr`: from code object v5 on it drops the SGPR pair, and nothing replaces it", p.llvm()).
					At(diag.Span{Line: call.Line}).Try("Load `hidden_queue_ptr` at implicit offset 200 instead, or use a later LLVM.")
			}
		}
	}
	return nil
}

func (p *predictor) invalidKernel() *diag.Diagnostic {
	switch {
	case p.function.Return != nil && !types.IsVoid(p.function.Return):
		return diag.Warnf(diag.InvalidKernel, "a kernel must return void: llc refuses this one").At(p.function.Span).Try("Write the result through a pointer argument.")
	case p.target.GPU.Has(target.NeedsV6) && p.target.CodeObject < 6 && p.target.OS.HasMetadata:
		return diag.Warnf(diag.WillNotCompile, "`llc` refuses %s below code object v6", p.target.GPU.Name).Try("Choose code object v6, or a particular GPU.")
	case p.target.Release.Has(target.VerifiesGroupSize) && p.groupSizesDisagree():
		return diag.Warnf(diag.WillNotCompile, "%s refuses `!reqd_work_group_size` without `%q=%q`", p.llvm(), kernel.FlatGroupSize, p.function.RequiredFlatGroupSize()).
			At(p.function.Span).Try("Add that attribute, or choose the release that wrote this IR.")
	}
	return nil
}

func (p *predictor) groupSizesDisagree() bool {
	f := p.function
	required := f.RequiredFlatGroupSize()
	return required != "" && len(f.Missing) == 0 && strings.ReplaceAll(f.Attrs[kernel.FlatGroupSize], " ", "") != required
}

// wrappedCount is about the descriptor's five-bit field.
func (p *predictor) wrappedCount(l *layout.Layout) *diag.Diagnostic {
	if l.UserSGPRCount < 32 || p.target.Release.Has(target.WideUserSGPRCount) {
		return nil
	}
	return diag.Warnf(diag.Miscompile, "%s writes the count of %d user SGPRs as 0 in the kernel descriptor", p.llvm(), l.UserSGPRCount).
		At(p.function.Span).Try("Preload one dword less.")
}
