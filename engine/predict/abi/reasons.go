package abi

import (
	"fmt"
	"slices"

	"kernmap/engine/diag"
	"kernmap/engine/hidden"
	"kernmap/engine/kernel"
	"kernmap/engine/layout"
	"kernmap/engine/target"
)

// decisiveStop gives the stop that explains why the run is no longer. Where instruction selection
// only found a parameter that is not inreg, the first stage knows why it was not marked.
func (p *predictor) decisiveStop(plan *plan) stop {
	end := plan.selected
	if end.cause != layout.NotAsked {
		return end
	}
	asked := end.index > 0 || p.target.PreloadCount > 0
	switch obstacle := p.obstacle(&p.function.Params[end.index]); {
	case asked && obstacle == layout.PassedByRef:
		end.cause = obstacle
	case end.index >= p.target.PreloadCount:
	case plan.chosen.index == end.index && plan.chosen.cause != layout.NotAsked:
		return plan.chosen
	case plan.chosen.index < end.index && p.target.Release.Has(target.PreloadPass):
		end.cause = layout.AfterStop
	default:
		end.cause = layout.CompilerDeclines
	}
	return end
}

// identify gives the field ID and the label of a parameter, appended ones included.
func (p *predictor) identify(plan *plan, index int) (id, shown string) {
	if index >= len(p.params) {
		name := plan.appended[index-len(p.params)].Name
		return name, name
	}
	return layout.ArgumentID(index), label(&p.function.Params[index], index)
}

func (p *predictor) explainStop(plan *plan) layout.Preloading {
	end := p.decisiveStop(plan)
	why := layout.Preloading{Cause: end.cause, Cost: end.need, Left: end.left}
	switch {
	case end.cause == layout.NoHardware:
		why.Prose = diag.Prosef("%s cannot preload kernel arguments.", p.target.GPU.Name)
	case p.target.GlobalISel:
		why.Prose = diag.Prosef("GlobalISel never preloads.")
	case p.function.HasAttr("naked"):
		why.Prose = diag.Prosef("A `naked` kernel's arguments are never lowered, so none is preloaded.")
	case end.cause == layout.AllPreloaded:
		return p.explainHiddenStop(plan)
	default:
		why.Field, _ = p.identify(plan, end.index)
		why.Prose = p.whyStopped(plan, end)
	}
	return why
}

// whyStopped is for a stop at a parameter.
func (p *predictor) whyStopped(plan *plan, end stop) diag.Prose {
	_, label := p.identify(plan, end.index)
	switch end.cause {
	case layout.NotAsked:
		return p.whyNotAsked(end.index, label)
	case layout.PassedByRef:
		return diag.Prosef("`%s` is passed `byref`, which cannot be preloaded.", label)
	case layout.IsAggregate:
		return diag.Prosef("`%s` is a struct or array, at which the preload count stops.", label)
	case layout.IsEmpty:
		return diag.Prosef("`%s` has no bytes, and preloading stops at such an argument.", label)
	case layout.OverBudget:
		return diag.Prosef("`%s` needs %s, with %d of %d left.", label, diag.Count(end.need, "more SGPR"), max(0, end.left), plan.budget)
	case layout.AfterStop:
		_, earlier := p.identify(plan, plan.chosen.index)
		return diag.Prosef(notMarked+", and the preload count stopped at `%s`.", label, earlier)
	}
	return p.whyDeclined(plan, end.index, label)
}

const notMarked = "`%s` is not marked `inreg`"

func (p *predictor) whyNotAsked(index int, label string) diag.Prose {
	// Source has no way to write inreg.
	fromSource := p.function.Params[index].Declared != nil
	switch count := p.target.PreloadCount; {
	case fromSource && count == 0:
		return diag.Prosef("The kernel asks for no preloading: the preload count is 0.")
	case fromSource:
		return diag.Prosef("The preload count of %d is spent before `%s`.", count, label)
	case index == 0:
		return diag.Prosef("The kernel asks for no preloading: "+notMarked+".", label)
	case count > 0:
		return diag.Prosef(notMarked+", and the preload count of %d is spent.", label, count)
	}
	return diag.Prosef(notMarked+".", label)
}

func (p *predictor) whyDeclined(plan *plan, index int, label string) diag.Prose {
	switch {
	case plan.params[index].InReg:
		return diag.Prosef("LLVM has miscounted the bytes before `%s`, and stops there.", label)
	case p.function.Params[index].Has(kernel.Nest):
		return diag.Prosef("`%s` is marked `nest`, at which the preload count stops.", label)
	case p.function.Convention != kernel.AMDGPUKernel:
		return diag.Prosef("The preload count applies only to `amdgpu_kernel`, and "+notMarked+".", label)
	case p.target.Release.Has(target.PreloadPass):
		return diag.Prosef("The pass that applies the preload count does not run under these flags, and "+notMarked+".", label)
	case p.target.Infer:
		return diag.Prosef("The attributor marks at most %d arguments, and "+notMarked+".", attributorLimit, label)
	}
	return diag.Prosef("`llc %d` ignores the preload count, and "+notMarked+".", p.target.Release.Version, label)
}

// explainHiddenStop is for a kernel whose every parameter is preloaded.
func (p *predictor) explainHiddenStop(plan *plan) layout.Preloading {
	why := layout.Preloading{Cause: layout.AllPreloaded, Left: plan.budget - plan.descriptor.PreloadLength}
	switch {
	case plan.refused != nil:
		why.Cause, why.Field = layout.OverBudget, plan.refused.slot.Name
		why.Prose = diag.Prosef("`%s` is read, but does not fit the %s for preloading.", why.Field, diag.Count(plan.budget, "SGPR"))
	case len(plan.appended) > 0:
		why.Field = plan.appended[len(plan.appended)-1].Name
		why.Prose = diag.Prosef("`%s` is the last read that can be preloaded.", why.Field)
	case len(p.params) == 0:
		why.Cause, why.Text = layout.NotAsked, "The kernel has no argument to preload."
	default:
		why.Text = "Every explicit argument is preloaded."
	}
	return why
}

// explainPreloading records on each field why it is preloaded or not, and where the code takes it from.
func (p *predictor) explainPreloading(l *layout.Layout, plan *plan, fields []layout.Field) {
	later := afterStop(l)
	for i := range fields {
		field := &fields[i]
		index := p.paramIndex(plan, field)
		switch {
		case index >= 0 && len(plan.params[index].Pieces) > 0:
			p.explainPreloaded(l, plan, field, index)
			continue
		case field.Kind == layout.Hidden:
			field.Preloading = p.whyHiddenStays(l, plan, field)
		case l.Preload.Stop.Field == field.ID || l.Preload.Stop.Field == "":
			field.Preloading = l.Preload.Stop
		default:
			field.Preloading = later
		}
		if _, location := l.Locate(field.Offset, field.Size); location != "" {
			field.Preloading.Cause = layout.RidesAlong
			field.Preloading.Prose = diag.Prosef("Its bytes only ride along in `%s`. ", location).Then(field.Preloading.Prose)
		}
	}
}

// paramIndex gives a field's place in the plan's parameters, or -1.
func (p *predictor) paramIndex(plan *plan, field *layout.Field) int {
	if field.Kind == layout.Explicit {
		return field.Index
	}
	named := func(slot hidden.Slot) bool { return slot.Name == field.Name }
	if number := slices.IndexFunc(plan.appended, named); number >= 0 {
		return len(p.params) + number
	}
	number, first := slices.IndexFunc(hidden.Preloadable(), named), len(p.params)
	for first > 0 && p.isAppended(&p.function.Params[first-1]) {
		first--
	}
	if number >= 0 && first+number < len(p.params) {
		return first + number
	}
	return -1
}

func afterStop(l *layout.Layout) layout.Preloading {
	stop := l.Preload.Stop
	if l.Preload.Length == 0 && stop.Cause == layout.NotAsked {
		return layout.Preloading{Cause: layout.NotAsked, Field: stop.Field, Prose: stop.Prose}
	}
	return layout.Preloading{Cause: layout.AfterStop, Field: stop.Field, Prose: diag.Prosef("Preloading has no holes, and it stopped earlier: ").Then(stop.Prose)}
}

func (p *predictor) whyHiddenStays(l *layout.Layout, plan *plan, field *layout.Field) layout.Preloading {
	switch {
	case plan.selected.cause == layout.NoHardware || p.neverPreloads():
		return l.Preload.Stop
	case !slices.ContainsFunc(hidden.Preloadable(), func(slot hidden.Slot) bool { return slot.Name == field.Name }):
		return layout.NotPreloadable.Because("Only block counts, group sizes and remainders (+0 to +23 from v5 on) can be preloaded.")
	case !p.target.Release.Has(target.HiddenPreload):
		return layout.CompilerDeclines.Because("LLVM preloads hidden arguments only from release %d on.", target.FirstWith(target.HiddenPreload))
	case plan.selected.cause != layout.AllPreloaded:
		return afterStop(l)
	case plan.chosen.cause == layout.CompilerDeclines:
		return layout.CompilerDeclines.Because("The pass that preloads hidden arguments does not run on this kernel.")
	case plan.chosen.cause != layout.AllPreloaded:
		id, label := p.identify(plan, plan.chosen.index)
		return layout.Preloading{Cause: layout.AfterStop, Field: id,
			Prose: diag.Prosef("LLVM looks for hidden reads only if it accepts every argument, and it stopped at `%s`.", label)}
	case plan.refused != nil && plan.refused.slot.Name == field.Name:
		return l.Preload.Stop
	case plan.refused != nil && len(field.ReadOn) > 0 && p.segment.HiddenBase+plan.refused.slot.Offset < field.Offset:
		return afterStop(l)
	case len(field.ReadOn) > 0:
		return layout.NotRead.Because("No load of it qualifies. That takes a plain `%s` load at a constant offset, whose value is used.", field.Type)
	}
	return layout.NotRead.Because("The kernel itself does not load it, nor any later field that could be preloaded.")
}

func (p *predictor) explainPreloaded(l *layout.Layout, plan *plan, field *layout.Field, index int) {
	param := &plan.params[index]
	var why layout.Preloading
	switch {
	case !param.Whole:
		why = layout.HalfPreloaded.Because("Only its first %s got registers: ", diag.Count(len(param.Pieces), "piece"))
		why.Prose = why.Then(l.Preload.Stop.Prose)
	case field.Kind == layout.Hidden && len(field.ReadOn) > 0:
		why = layout.HiddenRead.Because("The kernel loads it, and every explicit argument is preloaded.")
	case field.Kind == layout.Hidden:
		why = layout.HiddenBefore.Because("A later hidden field is read, and preloading has no holes.")
	case p.function.Params[index].Has(kernel.InReg):
		why = layout.MarkedInReg.Because("It is marked `inreg`.")
	default:
		why = layout.WithinCount.Because("It is among the first %d arguments, which the preload count asks for.", p.target.PreloadCount)
	}
	if param.Whole {
		why.Text += " " + spellCost(param, plan.budget)
	}
	why.Cost, why.Wasted, why.Left = param.cost, param.wasted, param.left
	field.Preloading = why

	if p.isLowered(param) {
		field.Fetch.From = layout.FromMemory
		return
	}
	if read := misread(l, field, param); read != "" {
		field.Fetch = layout.Fetch{From: layout.FromRegister, Registers: read, Wrong: true,
			Prose: diag.Prosef("The code reads `%s`, which is not where it is. See the warning.", read)}
		if field.End() > l.Preload.End() && param.Whole {
			field.Preloading.Cause = layout.OutsideWindow
		}
	}
}

func spellCost(param *Param, budget int) string {
	left := fmt.Sprintf("%d of %d left.", param.left, budget)
	switch {
	case param.cost == 0:
		return "It shares a register, so it costs none; " + left
	case param.wasted > 0:
		return fmt.Sprintf("It costs %s, %d for the padding before it; %s", diag.Count(param.cost, "SGPR"), param.wasted, left)
	}
	return "It costs " + diag.Count(param.cost, "SGPR") + "; " + left
}

// isLowered reports whether lowerKernelArguments replaces a parameter by a load, if it is used.
func (p *predictor) isLowered(param *Param) bool {
	isLeftAlone := param.Kept || param.NeedsKnownBits || param.KeepsNoAlias
	return p.function.Convention == kernel.AMDGPUKernel && !isLeftAlone
}

// misread spells the registers that the code reads for a parameter, where those do not hold it.
func misread(l *layout.Layout, field *layout.Field, param *Param) string {
	for _, piece := range param.Pieces {
		offset := piece.Offset
		if field.Kind == layout.Hidden {
			offset = field.Offset
		}
		// Code shifts a small piece down to its byte, but takes a larger one from the start of its register.
		firstByte := 0
		if piece.Size < 4 {
			firstByte = piece.Offset % 4
		}
		if piece.FirstSGPR != l.Preload.FirstSGPR+offset/4 || firstByte != offset%4 {
			return layout.SpellBytes(piece.FirstSGPR, firstByte, piece.Size)
		}
	}
	return ""
}
