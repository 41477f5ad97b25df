package abi

import (
	"cmp"
	"slices"

	"kernmap/engine/hidden"
	"kernmap/engine/irtype"
	"kernmap/engine/kernel"
	"kernmap/engine/layout"
	"kernmap/engine/target"
)

// attributorLimit is the most parameters that amdgpu-attributor marks inreg, in addPreloadKernArgHint.
const attributorLimit = 16

// choose is the first stage of preloading, on IR. It decides which parameters are
// inreg, which of them the code may read from registers, and which hidden arguments join them.
func (p *predictor) choose(plan *plan, free int, assume assumptions) {
	plan.chosen = stop{cause: layout.CompilerDeclines}
	if p.function.Convention != kernel.AMDGPUKernel {
		return
	}
	var fits func(hiddenLoad) bool
	if p.target.Release.Has(target.PreloadPass) {
		fits = p.runPreloadPass(plan, free)
	} else {
		fits = p.chooseWhileLowering(plan, free)
	}
	if plan.chosen.cause == layout.AllPreloaded && p.target.Release.Has(target.HiddenPreload) {
		p.appendHidden(plan, assume, fits)
	}
}

// obstacle gives what keeps a parameter from being chosen whatever the budget, or "".
func (p *predictor) obstacle(param *kernel.Param) layout.Cause {
	switch {
	case param.ByRef != nil:
		return layout.PassedByRef
	case param.Has(kernel.Nest) || p.isAppended(param):
		return layout.CompilerDeclines
	case irtype.IsAggregate(param.Type):
		return layout.IsAggregate
	}
	return ""
}

// runPreloadPass follows markKernelArgsAsInreg, and returns its test for hidden loads, canPreloadKernArgAtOffset.
func (p *predictor) runPreloadPass(plan *plan, free int) func(hiddenLoad) bool {
	if !p.target.Unoptimised && !p.target.NoPreloadPass && p.target.GPU.Has(target.KernargPreload) {
		plan.chosen = p.markWithinBudget(plan, free)
	}
	for i := range plan.params {
		plan.params[i].Kept = plan.params[i].InReg
	}
	base := p.loadHiddenBase()
	return func(load hiddenLoad) bool { return base+load.slot.End() <= 4*free }
}

func (p *predictor) markWithinBudget(plan *plan, free int) stop {
	used := 0
	for i := range plan.params {
		param := &plan.params[i]
		if i >= p.target.PreloadCount && !param.InReg {
			return stop{index: i, cause: layout.NotAsked}
		}
		if cause := p.obstacle(&p.function.Params[i]); cause != "" {
			return stop{index: i, cause: cause}
		}
		end := dwords(param.LoadOffset - p.segment.ExplicitBase + param.loadSize.Bytes)
		if end > free {
			return stop{index: i, cause: layout.OverBudget, need: end - used, left: free - used}
		}
		param.InReg, used = true, end
	}
	return stop{index: len(plan.params), cause: layout.AllPreloaded}
}

// chooseWhileLowering follows lowerKernelArguments in the releases before that pass, and returns its test for hidden loads.
func (p *predictor) chooseWhileLowering(plan *plan, free int) func(hiddenLoad) bool {
	if p.target.Infer {
		for i := range min(p.target.PreloadCount, attributorLimit, len(plan.params)) {
			if declared := &p.function.Params[i]; declared.ByRef != nil || declared.Has(kernel.Nest) {
				break
			}
			plan.params[i].InReg = true
		}
	}
	if len(plan.params) == 0 || p.segment.Size == 0 || !p.target.GPU.Has(target.KernargPreload) {
		return nil
	}
	estimate := loweringEstimate{free: free, chargesSubDword: p.target.Release.Has(target.ChargesSubDwordPadding)}
	for i := range plan.params {
		param := &plan.params[i]
		cause := p.obstacle(&p.function.Params[i])
		if !param.InReg {
			cause = layout.NotAsked
		} else if cause == "" {
			cause = estimate.allocate(param.LoadOffset, param.loadSize.Bytes)
		}
		if cause != "" {
			plan.chosen = stop{index: i, cause: cause}
			return nil
		}
		param.Kept = true
		// The pass compares offsets that include the OS's base with ends that do not.
		estimate.end -= p.segment.ExplicitBase
	}
	plan.chosen = stop{index: len(plan.params), cause: layout.AllPreloaded}
	base := p.loadHiddenBase()
	return func(load hiddenLoad) bool { return estimate.allocate(base+load.slot.Offset, load.slot.Size) == "" }
}

func (p *predictor) loadHiddenBase() int {
	return p.segment.ExplicitBase + layout.AlignUp(p.loadEnd, p.target.OS.HiddenAlign)
}

// loweringEstimate is argument lowering's own count of the SGPRs that are left, which is not the hardware's.
type loweringEstimate struct {
	free, end       int
	chargesSubDword bool
}

// allocate follows tryAllocPreloadSGPRs. It gives OverBudget, or "" for bytes that fit.
func (e *loweringEstimate) allocate(offset, size int) layout.Cause {
	gap, unaligned := offset-e.end, offset%4 != 0
	shares := unaligned && size < 4
	if !e.chargesSubDword {
		shares = unaligned && gap >= 0 && gap < 4
		gap -= offset % 4
	}
	if !shares {
		// A second load of one field lies behind the end, and LLVM's unsigned gap then wraps.
		cost := dwords(max(0, gap)) + dwords(size)
		if cost > e.free || gap <= -4 {
			return layout.OverBudget
		}
		e.free -= cost
	}
	e.end = offset + size
	return ""
}

func dwords(bytes int) int { return (bytes + 3) / 4 }

// appendHidden takes loads in offset order while they fit. Preloading has no holes,
// so every field up to the last of them becomes a parameter, as in cloneFunctionWithPreloadImplicitArgs.
func (p *predictor) appendHidden(plan *plan, assume assumptions, fits func(hiddenLoad) bool) {
	loads := slices.DeleteFunc(slices.Clone(p.hiddenLoads), func(load hiddenLoad) bool {
		if load.doubt != "" && assume.otherLoads {
			return load.survives
		}
		return !load.survives
	})
	slices.SortStableFunc(loads, func(a, b hiddenLoad) int { return cmp.Compare(a.slot.Offset, b.slot.Offset) })
	for i, load := range loads {
		if !fits(load) {
			plan.refused = &loads[i]
			break
		}
		plan.appended = hidden.Preloadable()[:load.number+1]
		if load.index >= 0 {
			plan.replaced = append(plan.replaced, load.index)
		}
	}
	// Instruction selection places them as it would any parameter, and corrects for the block's alignment later.
	start := p.segment.ExplicitBase + layout.AlignUp(p.segment.ExplicitEnd-p.segment.ExplicitBase, 4)
	for _, slot := range plan.appended {
		size := irtype.Size{Bits: 8 * slot.Size, Bytes: slot.Size, Align: slot.Size}
		plan.params = append(plan.params, Param{
			Offset: start + slot.Offset, LoadOffset: p.loadHiddenBase() + slot.Offset, Align: slot.Size, Size: size, InReg: true, Kept: true,
		})
	}
}
