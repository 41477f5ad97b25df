package abi

import (
	"slices"

	"github.com/llir/llvm/ir/types"

	"kernmap/engine/diag"
	"kernmap/engine/kernel"
	"kernmap/engine/layout"
	"kernmap/engine/target"
)

// addDoubts names what the text does not decide. Where code generation could go two
// ways, the other way is planned too, and there is a doubt only if the registers differ.
func (p *predictor) addDoubts(l *layout.Layout, plan *plan) {
	p.doubtFragment(l, plan)
	if len(p.inlined) == maxInlined {
		doubt(l, layout.TopicRegisters, 0, "llc inlines %d or more functions into this kernel, and only that many were examined.", maxInlined-1)
	}
	p.doubtScratch(l, plan)
	if line := p.doubtfulDynamicLDS(); line != 0 {
		doubt(l, layout.TopicHidden, line, "If llc removes line %d as dead code, it does not list `dynamic_lds_size`. No offset depends on it. Shown as if the line stays.", line)
	}
	loads := p.hiddenLoads
	inDoubt := slices.IndexFunc(loads, func(load hiddenLoad) bool { return load.doubt != "" })
	if inDoubt >= 0 && plan.chosen.cause == layout.AllPreloaded && p.plan(assumptions{otherLoads: true}).descriptor != plan.descriptor {
		load := loads[inDoubt]
		doubt(l, layout.TopicRegisters, load.line, "Whether the hidden load on line %d is preloaded is not certain: %s.", load.line, load.doubt)
	}
	for i := 0; i <= plan.selected.index && i < len(p.params) && l.Target.CanPreload; i++ {
		if declared := &p.function.Params[i]; plan.params[i].InReg && p.hasIrregularPart(declared.Type, map[*types.StructType]bool{}) {
			doubt(l, layout.TopicRegisters, declared.Span.Line, "How llc cuts `%s` into registers is not modelled, because of the unusual width of its parts.", declared.Type)
			break
		}
	}
	if !p.target.GPU.Has(target.ArchitectedFlatScratch) {
		doubt(l, layout.TopicScratch, 0, "The scratch wave offset gets an SGPR only if the kernel needs scratch, which register allocation decides. It comes last, so it moves nothing.")
	}
}

func doubt(l *layout.Layout, topic layout.Topic, line int, format string, args ...any) {
	l.AddDoubt(layout.Doubt{Topic: topic, Certainty: layout.Undetermined, Line: line}.Because(diag.Prosef(format, args...)))
}

// doubtScratch covers the allocas and calls that llc may promote or remove.
func (p *predictor) doubtScratch(l *layout.Layout, plan *plan) {
	if _, line := p.allocas(); line != 0 {
		other := p.plan(assumptions{promotedToLDS: p.mayPromoteToLDS()}).descriptor
		if other.User != plan.descriptor.User {
			doubt(l, layout.TopicRegisters, line, "If llc moves the `alloca` on line %d to LDS, it enables the dispatch pointer, and later SGPRs move up by 2. Shown as if it does not.", line)
		}
		if other.WorkItemDims != plan.descriptor.WorkItemDims {
			doubt(l, layout.TopicWorkItems, line, "If llc moves the `alloca` on line %d to LDS, it enables every work-item id. Shown as if it does not.", line)
		}
		if p.plan(assumptions{stackRemains: true}).descriptor.User != plan.descriptor.User {
			doubt(l, layout.TopicRegisters, line, "If the `alloca` on line %d stays on the stack, %s enables flat scratch init, and later SGPRs move up by 2. Shown as if it is promoted.", line, p.llvm())
		}
	}
	if plan.descriptor.User&layout.UserFlatScratchInit != 0 && !p.target.Release.Has(target.FlatScratchInitByAttribute) {
		if line := p.doubtfulStackUse(); line != 0 {
			doubt(l, layout.TopicRegisters, line, "If llc removes line %d as dead code, it does not enable flat scratch init, and later SGPRs move down by 2. Shown as if the line stays.", line)
		}
		for _, call := range p.function.Body.Calls {
			if call.NoFormat {
				doubt(l, layout.TopicRegisters, call.Line, "llc deletes the `printf` on line %d, which has no format, and then may not enable flat scratch init. Shown as if it does.", call.Line)
			}
		}
	}
}

// doubtFragment covers what is missing from the text.
func (p *predictor) doubtFragment(l *layout.Layout, plan *plan) {
	for _, missing := range p.function.Missing {
		cause, topics := "", []layout.Topic(nil)
		switch missing.Holds {
		case kernel.Attributes:
			cause, topics = "whose attributes can switch inputs off and name the GPU", []layout.Topic{layout.TopicRegisters, layout.TopicHidden}
		case kernel.ModuleFlags:
			cause, topics = "which can set the code object version", []layout.Topic{layout.TopicHidden}
		case kernel.RequiredGroupSize:
			cause, topics = "which can switch work-item ids off", []layout.Topic{layout.TopicWorkItems}
		}
		for _, topic := range topics {
			doubt(l, topic, p.function.Span.Line, "The text lacks `%s`, %s. Shown as if it were empty.", missing.Reference, cause)
		}
		if topics == nil {
			l.Notes = append(l.Notes, diag.Warnf(diag.MissingMetadata, "the text lacks %s, so a name or a kind such as image may be missing; no offset depends on it", missing.Reference+" ("+missing.Holds+")").
				At(p.function.Span).Try("Paste the metadata from the end of the module too."))
		}
	}
	if !p.function.Body.Cut {
		return
	}
	note := diag.Notef(diag.PartialBody, "the kernel's body is missing or cut short, so this is the answer for a body with no more than what is shown").At(p.function.Span)
	if plan.chosen.cause == layout.AllPreloaded && p.target.Release.Has(target.HiddenPreload) && p.segment.HiddenSize > 0 {
		note.Try("Explicit offsets do not depend on the body. A load of a hidden argument in it could be preloaded too.")
	} else {
		note.Try("Explicit offsets do not depend on the body. An alloca or a use of dynamic LDS in it could add an input.")
	}
	l.Notes = append(l.Notes, note)
}
