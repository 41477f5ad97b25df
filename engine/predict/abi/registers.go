package abi

import (
	"cmp"

	"kernmap/engine/kernel"
	"kernmap/engine/layout"
	"kernmap/engine/target"
)

// userInputs follows GCNUserSGPRUsageInfo. Attributes are trusted even where the body contradicts them.
func (p *predictor) userInputs(without target.Input, assume assumptions) layout.UserSet {
	var set layout.UserSet
	add := func(input layout.UserSet, enabled bool) {
		if enabled {
			set |= input
		}
	}
	add(layout.UserSegmentBuffer, p.target.OS.ScratchInUserSGPRs && !p.target.GPU.UsesFlatScratch())
	add(layout.UserDispatchPtr, !without.Has(target.DispatchPtr))
	add(layout.UserQueuePtr, !without.Has(target.QueuePtr))
	add(layout.UserKernargPtr, len(p.params) > 0 || p.segment.HiddenSize > 0)
	add(layout.UserDispatchID, !without.Has(target.DispatchID))
	add(layout.UserFlatScratchInit, p.needsFlatScratchInit(without, assume))
	return set
}

func (p *predictor) needsFlatScratchInit(without target.Input, assume assumptions) bool {
	gpu := p.target.GPU
	switch {
	case !gpu.HasFlatAddressing() || gpu.Has(target.ArchitectedFlatScratch):
		return false
	case gpu.UsesFlatScratch():
		return !p.target.OS.SetsUpFlatScratch
	case !p.target.OS.ScratchInUserSGPRs:
		return false
	case p.target.Release.Has(target.FlatScratchInitByAttribute):
		return !without.Has(target.FlatScratchInit)
	}
	stays, promotable := p.allocas()
	hasStackObject := stays != 0 || promotable != 0 && assume.stackRemains
	return hasStackObject || p.realCall() != 0 || p.isMarkedAsUsingStack()
}

// isMarkedAsUsingStack reports whether the kernel counts as having a call or an alloca, whatever its body holds.
func (p *predictor) isMarkedAsUsingStack() bool {
	callsAllocator := p.function.Body.SanitizedLDS && p.target.Release.Has(target.MovesSanitizedLDS)
	return callsAllocator || p.function.HasAttr("amdgpu-calls") || p.function.HasAttr("amdgpu-stack-objects")
}

// realCall gives the line of a call that may still be one after llc has inlined what it must, or 0.
func (p *predictor) realCall() int { return p.firstCall(p.inlined, kernel.MayGo) }

// firstCall gives the line of a real call in the functions whose fate is no worse than the one given, or 0.
func (p *predictor) firstCall(functions []*kernel.Function, worst kernel.Fate) int {
	for _, function := range functions {
		if function.Body.IndirectCall != 0 && function.Body.IndirectFate <= worst {
			return function.Body.IndirectCall
		}
		for _, call := range function.Body.Calls {
			if !call.Inlined && call.Fate <= worst && !p.target.Release.KnowsIntrinsic(call.Name) {
				return call.Line
			}
		}
	}
	return 0
}

// doubtfulStackUse gives the line of a call or an alloca that alone enables flat scratch init and that llc may remove, or 0.
func (p *predictor) doubtfulStackUse() int {
	if p.target.GPU.UsesFlatScratch() || p.isMarkedAsUsingStack() {
		return 0
	}
	sure := p.function.WithSurelyInlined(maxInlined)
	if stays, _ := p.allocasIn(sure); stays != 0 || p.firstCall(sure, kernel.Stays) != 0 {
		return 0
	}
	stays, _ := p.allocas()
	return cmp.Or(p.realCall(), stays)
}

// allocas gives the line of an alloca that stays on the stack, and of one that may be promoted.
func (p *predictor) allocas() (stays, promotable int) { return p.allocasIn(p.inlined) }

func (p *predictor) allocasIn(functions []*kernel.Function) (stays, promotable int) {
	for _, function := range functions {
		for _, alloca := range function.Body.Allocas {
			if alloca.Stays || !p.isOptimised() {
				stays = alloca.Line
			} else if promotable == 0 {
				promotable = alloca.Line
			}
		}
	}
	return stays, promotable
}

// mayPromoteToLDS reports whether a copy of some alloca for each work-item could fit in LDS.
// hasSufficientLocalMem takes an LDS pointer among the arguments to use all of it.
func (p *predictor) mayPromoteToLDS() bool {
	if p.takesLDSPointer() {
		return false
	}
	for _, function := range p.inlined {
		for _, alloca := range function.Body.Allocas {
			if !alloca.Stays && alloca.Bytes*p.function.MostWorkItems() <= p.target.GPU.MaxLDS() {
				return true
			}
		}
	}
	return false
}

// descriptor enables the workgroup and work-item ids as SIMachineFunctionInfo's constructor does.
func (p *predictor) descriptor(wanted layout.UserSet, without target.Input) layout.Descriptor {
	d := layout.Descriptor{User: wanted, MaybeScratch: true, WorkItemDims: 1}
	if p.dropsQueuePtr() {
		d.User &^= layout.UserQueuePtr
	}
	d.WorkgroupID[0] = true
	for axis := 1; axis < 3; axis++ {
		off := target.WorkgroupIDX << axis
		if p.target.Release.Has(target.ClusterIDs) {
			off |= target.ClusterIDX << axis
		}
		d.WorkgroupID[axis] = !without.Has(off)
		if !without.Has(target.WorkItemIDX<<axis) && !p.isFlatIn(axis) {
			d.WorkItemDims = axis + 1
		}
	}
	return d
}

// dropsQueuePtr reports whether allocateHSAUserSGPRs leaves the queue pointer out, although the kernel asks for it.
func (p *predictor) dropsQueuePtr() bool {
	return p.target.Release.Has(target.QueuePtrOnlyInV4) && p.target.CodeObject >= 5
}

// isFlatIn reports whether every work-item id on an axis is 0, by getMaxWorkitemID.
func (p *predictor) isFlatIn(axis int) bool {
	if size := p.function.RequiredGroupSize; size != nil {
		return size[axis] == 1
	}
	return p.function.MostWorkItems() == 1
}

// padUserSGPRs works round a hardware fault of some gfx11 parts: in wave32, 16 SGPRs must be initialised.
func (p *predictor) padUserSGPRs(d *layout.Descriptor) {
	d.UserSGPRCount = d.User.SGPRs() + d.PreloadLength
	if !p.target.GPU.Has(target.PadsUserSGPRs|target.Wave32) || p.function.HasAttr("naked") {
		return
	}
	padded := 16
	for _, enabled := range d.WorkgroupID {
		if enabled {
			padded--
		}
	}
	d.UserSGPRCount = max(d.UserSGPRCount, padded)
}
