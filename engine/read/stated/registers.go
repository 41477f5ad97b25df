package stated

import (
	"fmt"

	"kernmap/engine/diag"
	"kernmap/engine/layout"
	"kernmap/engine/target"
)

// TopicSystem is the registers after the user SGPRs, which can be in doubt while every argument's is certain.
const TopicSystem layout.Topic = "system_registers"

func (j *join) setRegisters() {
	if j.Descriptor == nil {
		j.undetermined(layout.TopicRegisters, 0,
			diag.Prosef("Only the kernel descriptor (`.amdhsa_kernel`) says which registers are set up, and the input has none for this kernel."))
		return
	}
	deciding := []Directive{PreloadLength, PreloadOffset}
	for d := FirstUserInput; d < directiveCount; d++ {
		deciding = append(deciding, d)
	}
	if j.doubtAny(layout.TopicRegisters, deciding...) {
		return
	}
	l := j.layout
	l.SetRegisters(j.Descriptor.registers(), j.gpu)
	j.setLimits()
	switch {
	case j.doubtAny(TopicSystem, UserSGPRCount, WorkgroupIDX, WorkgroupIDY, WorkgroupIDZ, WorkgroupInfo, WorkItemID):
	case !j.gpuKnown:
		j.undetermined(TopicSystem, 0, diag.Prose{Text: j.whyNoGPU()})
	default:
		j.doubtAny(layout.TopicScratch, Scratch)
		l.SetClusters(j.clusterDims(), j.gpu)
		return
	}
	l.SystemSGPRs, l.TTMPs, l.VGPRs = nil, nil, nil
}

func (j *join) clusterDims() layout.ClusterDims {
	if j.Metadata == nil {
		return nil
	}
	return j.Metadata.ClusterDims
}

// doubtAny records a doubt if one of the directives is undecided.
func (j *join) doubtAny(topic layout.Topic, directives ...Directive) bool {
	for _, d := range directives {
		if value := j.Descriptor[d]; value.DependsOn != "" {
			j.undetermined(topic, value.Line, value.whyUnknown(d.String()))
			return true
		}
	}
	return false
}

func (j *join) whyNoGPU() string {
	effect := fmt.Sprintf(" The GPU decides whether workgroup ids follow from s%d or arrive in TTMP registers, "+
		"and whether work-item ids share v0.", j.layout.UserSGPRCount)
	if name := j.layout.Target.CPU; name != "" {
		return "kernmap does not know " + name + "." + effect
	}
	return "The input names no GPU; choose one." + effect
}

func (d *Descriptor) registers() layout.Descriptor {
	registers := layout.Descriptor{
		UserSGPRCount: d[UserSGPRCount].N, PreloadOffset: d[PreloadOffset].N, PreloadLength: d[PreloadLength].N,
		WorkgroupID:   [3]bool{d[WorkgroupIDX].N != 0, d[WorkgroupIDY].N != 0, d[WorkgroupIDZ].N != 0},
		WorkgroupInfo: d[WorkgroupInfo].N != 0, WorkItemDims: d[WorkItemID].N + 1,
		Scratch: d[Scratch].N != 0, MaybeScratch: !d[Scratch].Known,
	}
	for i, value := range d[FirstUserInput:] {
		registers.User |= layout.UserSet(value.N << i)
	}
	return registers
}

func (j *join) setLimits() {
	l := j.layout
	newest := target.Target{GPU: j.gpu, Release: target.Newest()}
	l.MaxUserSGPRs = newest.MaxUserSGPRs()
	if !j.gpuKnown {
		l.MaxUserSGPRs = max(l.MaxUserSGPRs, l.UserSGPRCount)
		l.Target.CanPreload = l.Preload.Length > 0
	}
	if l.Target.CanPreload {
		l.Preload.Budget = max(0, l.MaxUserSGPRs-l.Preload.FirstSGPR)
	}
}

// whyNoPreloading gives the reason that holds for every argument alike, if there is one.
func (j *join) whyNoPreloading() (layout.Preloading, bool) {
	l := j.layout
	if doubt, ok := l.Doubt(layout.TopicRegisters); ok {
		return layout.Preloading{Cause: layout.RegistersUnknown, Prose: doubt.Prose()}, true
	}
	if j.gpuKnown && !l.Target.CanPreload && l.Preload.Length == 0 {
		return layout.NoHardware.Because("%s cannot preload kernel arguments.", l.Target.CPU), true
	}
	return layout.NotAsked.Because("The descriptor asks for no preloading."), l.Preload.Length == 0
}

func (j *join) explainMemory(arguments []layout.Field) {
	if reason, ok := j.whyNoPreloading(); ok {
		j.layout.Preload.Stop = reason
		for i := range arguments {
			arguments[i].Preloading = reason
		}
	}
}

// setStop says where a window ends. A file does not record why the compiler ended it there.
func (j *join) setStop() {
	preload := &j.layout.Preload
	if preload.Length == 0 {
		return
	}
	preload.Stop = layout.OutsideWindow.Because("The descriptor preloads bytes %d to %d.", preload.Start(), preload.End()-1)
	_, incomplete := j.layout.Doubt(layout.TopicArguments)
	all := !incomplete
	for _, field := range j.layout.OfKind(layout.Explicit) {
		all = all && (field.Preloaded() || field.Size == 0)
		if field.End() > preload.End() {
			preload.Stop.Field = field.ID
			return
		}
	}
	if all {
		preload.Stop.Cause = layout.AllPreloaded
		preload.Stop.Text += " That covers every explicit argument."
	}
}
