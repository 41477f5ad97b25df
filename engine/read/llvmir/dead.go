package llvmir

import (
	"slices"
	"strings"

	"kernmap/engine/kernel"
)

// hasEffect reports whether an instruction can stay even when its result is unused.
// The scanner must be where instructionAt left it.
func (r *reader) hasEffect(in instruction) bool {
	switch in.opcode {
	case "load":
		return r.tok.text == "volatile" || r.tok.text == "atomic"
	case "call", "invoke", "callbr", "atomicrmw", "cmpxchg", "va_arg":
		return true
	}
	return in.result == ""
}

// effectOf gives the fate of an instruction whose result nothing needs. It moves the scanner on from where instructionAt left it.
func (r *reader) effectOf(b *bodyIndex, in instruction) kernel.Fate {
	switch {
	case in.opcode == "ret" && b.isInlined:
		return kernel.MayGo // the caller may drop the result
	case !r.hasEffect(in):
		return kernel.Goes
	case in.opcode != "call":
		return kernel.Stays
	}
	switch site := r.readCall(); {
	case site.isPure():
		return kernel.Goes
	case site.callee == nil || in.result == "":
		return kernel.Stays
	case strings.HasPrefix(site.callee.name, "llvm.") && !strings.Contains(site.callee.name, "atomic"):
		return kernel.MayGo // an intrinsic has attributes that the text need not spell
	}
	return kernel.Stays
}

// isPure follows wouldInstructionBeTriviallyDead: the call writes nothing, returns, and does not unwind.
func (site *callSite) isPure() bool {
	onlyReads := func(f *function) bool {
		isReadOnly := f.HasAttr("readnone") || f.HasAttr("readonly")
		return isReadOnly || f.HasAttr("memory") && !strings.Contains(f.Attrs["memory"], "write")
	}
	writesNothing := onlyReads(&site.own) || onlyReads(site.calledFunction())
	return writesNothing && site.has("nounwind") && site.has("willreturn")
}

// maxSteps cuts a search off, which keeps the work linear. The code then counts as staying.
const maxSteps = 64

// valueFate says whether anything with an effect depends on the instruction at an offset.
func (r *reader) valueFate(b *bodyIndex, at int) kernel.Fate {
	if b.cut {
		return kernel.Stays
	}
	// A use's floor is MayGo once the value has passed through an instruction that may ignore it.
	type step struct {
		at    int
		floor kernel.Fate
	}
	fate := kernel.Goes
	pending := []step{{at, kernel.Stays}}
	for i := 0; i < len(pending) && fate != kernel.Stays; i++ {
		if i == maxSteps {
			return kernel.Stays
		}
		floor, in := pending[i].floor, r.instructionAt(b, pending[i].at)
		if in.opcode == "phi" {
			fate = min(fate, kernel.MayGo) // phis in a loop can keep each other
		}
		if absorbingConstants(in.opcode) != nil {
			if _, absorbs := r.readOperands(b, in); absorbs {
				floor = kernel.MayGo
			}
		}
		fate = min(fate, max(floor, r.effectOf(b, in)))
		if fate == kernel.Stays {
			break
		}
		for _, use := range r.usesOf(b, in.result) {
			if next := (step{use, floor}); len(pending) <= maxSteps && !slices.Contains(pending, next) {
				pending = append(pending, next)
			}
		}
	}
	return fate
}

// placeFate gives the fate of code by its block, at the point where LLVM 19 and 20 look for calls and allocas
// (AMDGPUAnnotateKernelFeatures). Unreachable blocks are gone by then, but only the inliner has folded branches.
func (r *reader) placeFate(b *bodyIndex, at int) kernel.Fate {
	switch reach := r.reachOf(b, at); {
	case reach == unreachable:
		return kernel.Goes
	case reach == pastFoldable, reach == pastConstant && b.isInlined:
		return kernel.MayGo
	}
	return kernel.Stays
}

// callFate gives the fate of the call at an offset.
func (r *reader) callFate(b *bodyIndex, at int) kernel.Fate {
	place := r.placeFate(b, at)
	in := r.instructionAt(b, at)
	if place == kernel.Goes || in.opcode != "call" {
		return place
	}
	if !r.readCall().isPure() || r.valueFate(b, at) == kernel.Stays {
		return place
	}
	// EarlyCSE drops an unused call, but works through a chain of dead uses only step by step.
	if b.mayBeUnoptimised || len(r.usesOf(b, in.result)) > 0 {
		return kernel.MayGo
	}
	return kernel.Goes
}

// selectedFate gives the fate of the instruction at an offset in instruction selection, by when constant branches are folded too.
func (r *reader) selectedFate(b *bodyIndex, at int) kernel.Fate {
	switch reach := r.reachOf(b, at); {
	case reach == unreachable, reach == pastConstant && !b.mayBeUnoptimised:
		return kernel.Goes
	case reach != reached:
		return max(kernel.MayGo, r.valueFate(b, at))
	}
	return r.valueFate(b, at)
}
