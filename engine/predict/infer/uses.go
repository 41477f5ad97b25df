package infer

import (
	"slices"
	"strings"

	"kernmap/engine/hidden"
	"kernmap/engine/irtype"
	"kernmap/engine/kernel"
	"kernmap/engine/target"
)

// isAnalysed reports whether the attributor looks inside a function.
func isAnalysed(f *kernel.Function) bool { return whyOpaque(f) == "" }

func whyOpaque(f *kernel.Function) string {
	switch {
	case f.Body == nil:
		return "reaches @" + f.Name + ", which is only declared"
	case isIgnored(f):
		return "reaches @" + f.Name + ", which is optnone or naked and so is not analysed"
	case f.Convention == kernel.Graphics:
		return "reaches @" + f.Name + ", which has a graphics calling convention"
	case f.Replaceable && f.Convention != kernel.AMDGPUKernel:
		return "reaches @" + f.Name + ", which the linker may replace"
	}
	return ""
}

// isIgnored reports whether the attributor disregards a function, and even the attributes on it.
func isIgnored(f *kernel.Function) bool { return f.HasAttr("optnone") || f.HasAttr("naked") }

// ownNeeds gives what a function needs apart from its callees.
func (a *Analysis) ownNeeds(f *kernel.Function) *Needs {
	needs := &Needs{written: f.Without}
	if isIgnored(f) {
		needs.written = 0
	}
	if isSanitized(f) {
		inputs := target.ImplicitArgPtr | target.HostcallPtr
		if a.target.Release.Has(target.SanitizerNeedsFlatScratch) {
			inputs |= target.FlatScratchInit
		}
		needs.written &^= inputs
		needs.add(inputs, Need{What: "is built with a sanitizer, which reports through hostcalls"})
	}
	if why := whyOpaque(f); why != "" {
		needs.add(target.AllInputs, Need{What: why})
		return needs
	}
	a.addCalls(f, needs)
	a.addAddressUses(f, needs)
	a.addHiddenReads(f.Body, needs)
	if f.Body.Cut {
		needs.add(target.AllInputs, Need{What: "is cut short, so what it uses is not known", Uncertain: true})
	}
	return needs
}

// isSanitized follows funcRequiresHostcallPtr.
func isSanitized(f *kernel.Function) bool {
	for _, kind := range []string{"address", "thread", "memory", "hwaddress", "memtag"} {
		if f.HasAttr("sanitize_" + kind) {
			return true
		}
	}
	return false
}

func (a *Analysis) addCalls(f *kernel.Function, needs *Needs) {
	for _, call := range f.Body.Calls {
		switch {
		case a.target.Release.MayCallBack(call.Name):
			// LLVM is adding the attribute to one intrinsic after another, so two snapshots of one release differ.
			what := "calls " + call.Name + ", which lacks nocallback in some builds of this LLVM"
			needs.add(target.AllInputs, Need{Line: call.Line, What: what, Uncertain: true})
		case a.target.Release.KnowsIntrinsic(call.Name):
			a.addIntrinsic(f, call, needs)
		case call.Callee == nil && strings.HasPrefix(call.Name, "llvm."):
			needs.add(target.AllInputs, Need{Line: call.Line, What: "calls @" + call.Name + ", which is no intrinsic in this LLVM"})
		case call.Callee == nil:
			needs.add(target.AllInputs, Need{Line: call.Line, What: "calls @" + call.Name + ", which the text does not declare", Uncertain: true})
		case call.Callee.Name != call.Name:
			needs.add(target.AllInputs, Need{Line: call.Line, What: "calls the alias @" + call.Name})
		}
	}
	if line := f.Body.IndirectCall; line != 0 && a.indirectTargets(f.Body) == nil {
		uncertain := f.Body.NamesFunction && f.Body.IndirectTargets == nil
		needs.add(target.AllInputs, Need{Line: line, What: "calls through a pointer", Uncertain: uncertain})
	}
}

// indirectTargets gives the callees of a body's calls through pointers, where the release works them out.
func (a *Analysis) indirectTargets(body *kernel.Body) []kernel.Call {
	if body.TargetsViaStack && !a.target.Release.Has(target.ResolvesCallsViaStack) {
		return nil
	}
	return body.IndirectTargets
}

// Matters reports whether an intrinsic can keep an input on any GPU.
func Matters(intrinsic string) bool {
	oldestGPU := &Analysis{target: target.Target{Release: target.Release{Rules: target.AllTrapsNeedQueue}}}
	return oldestGPU.intrinsicNeeds(intrinsic, directInput(intrinsic)) != 0 ||
		slices.ContainsFunc(target.Releases, func(r target.Release) bool { return r.MayCallBack(intrinsic) })
}

// intrinsicNeeds follows intrinsicToAttrMask. It gives all that an intrinsic keeps, of which direct is the input that it returns.
func (a *Analysis) intrinsicNeeds(intrinsic string, direct target.Input) target.Input {
	name := strings.TrimPrefix(strings.TrimPrefix(intrinsic, "llvm."), "amdgcn.")
	noAperture := !a.target.AttributorSeesApertures()
	isOtherTrap := name == "debugtrap" || name == "ubsantrap"
	traps := name == "trap" || isOtherTrap && a.target.Release.Has(target.AllTrapsNeedQueue)
	switch {
	case direct == target.QueuePtr || traps && noAperture:
		return target.QueuePtr | a.aperture()
	case noAperture && (name == "is.shared" || name == "is.private"):
		return a.aperture()
	case strings.HasPrefix(name, "addrspacecast.nonnull"):
		return target.FlatScratchInit
	}
	return direct
}

func (a *Analysis) addIntrinsic(f *kernel.Function, call kernel.Call, needs *Needs) {
	direct := directInput(call.Name)
	if f.IsKernel() {
		// A kernel always gets the X ids.
		direct &^= target.WorkgroupIDX | target.WorkItemIDX | target.ClusterIDX
	}
	inputs := a.intrinsicNeeds(call.Name, direct)
	if inputs == 0 {
		return
	}
	need := Need{Line: call.Line, What: "calls " + call.Name}
	if direct == 0 && inputs&a.aperture() != 0 {
		need.What += a.blamesTriple()
	}
	needs.add(inputs, need)
	if needs.written&direct != 0 {
		needs.Contradicted |= direct
		needs.record(direct, need)
	}
}

// directInput gives the input that an intrinsic returns, or 0.
func directInput(intrinsic string) target.Input {
	name, ok := strings.CutPrefix(intrinsic, "llvm.amdgcn.")
	if axis, isR600 := strings.CutPrefix(intrinsic, "llvm.r600.read.tidig"); isR600 {
		name = "workitem.id" + axis
	} else if axis, isR600 := strings.CutPrefix(intrinsic, "llvm.r600.read.tgid"); isR600 {
		name = "workgroup.id" + axis
	} else if !ok {
		return 0
	}
	if !strings.HasSuffix(name, ".ptr") && !strings.Contains(name, ".id") {
		return 0
	}
	return target.InputForAttribute("amdgpu-no-" + strings.ReplaceAll(name, ".", "-"))
}

// aperture is the input through which a GPU without aperture registers finds LDS and scratch.
func (a *Analysis) aperture() target.Input {
	if a.target.CodeObject >= 5 {
		return target.ImplicitArgPtr
	}
	return target.QueuePtr
}

// blamesTriple ends a reason that holds only because the attributor does not know the GPU.
func (a *Analysis) blamesTriple() string {
	if a.target.AttributorSeesApertures() || !a.target.GPU.HasApertureRegisters() {
		return ""
	}
	return ", and the triple amdgcn does not tell this LLVM that the GPU has aperture registers"
}

// addAddressUses follows castRequiresQueuePtr and needsQueuePtr.
func (a *Analysis) addAddressUses(f *kernel.Function, needs *Needs) {
	body := f.Body
	use := func(line int, inputs target.Input, what string) {
		if line != 0 {
			needs.add(inputs, Need{Line: line, What: what})
		}
	}
	const castsPrivate = "casts a scratch pointer to another address space"
	use(body.PrivateCast, target.FlatScratchInit, castsPrivate)
	if !a.target.AttributorSeesApertures() {
		use(body.PrivateCast, a.aperture(), castsPrivate+a.blamesTriple())
		use(body.LocalCast, a.aperture(), "casts an LDS pointer to another address space"+a.blamesTriple())
	}
	if !f.IsKernel() {
		use(body.LDS, a.aperture(), "names an LDS variable outside a kernel")
	}
}

// addHiddenReads follows funcRetrievesImplicitKernelArg.
func (a *Analysis) addHiddenReads(body *kernel.Body, needs *Needs) {
	var sizer irtype.Sizer
	for _, slot := range hidden.Slots(a.target.CodeObject) {
		if slot.Input == 0 {
			continue
		}
		for i := range body.Loads {
			switch load := &body.Loads[i]; {
			case load.Base != kernel.ImplicitArgs:
			case load.Variable && load.Choices == nil:
				needs.add(slot.Input, Need{Line: load.Line, What: "reads the hidden block at a variable offset"})
			case load.Touches(slot.Offset, slot.End(), sizer.Known(load.Type).Bytes):
				needs.add(slot.Input, Need{Line: load.Line, What: "reads " + slot.Name})
			}
		}
		if body.Escape != 0 {
			needs.add(slot.Input, Need{Line: body.Escape, What: "lets the implicit-argument pointer escape"})
		}
		if body.Handover != 0 {
			needs.add(slot.Input, Need{Line: body.Handover, What: "hands the implicit-argument pointer on", Uncertain: true})
		}
	}
}
