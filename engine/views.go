package engine

import (
	"kernmap/engine/pass/lower"
	"kernmap/engine/pass/metadata"
	"kernmap/engine/pass/reads"
	"kernmap/engine/predict/callable"
	"kernmap/engine/target"
)

// Views show what each compiler pass does to a kernel.
type Views struct {
	// Lowered and Reads are nil for a compiled kernel or a host struct, which have no IR.
	Lowered  *lower.View      `json:"lowered,omitempty"`
	Reads    *reads.View      `json:"hidden_reads,omitempty"`
	Metadata *metadata.View   `json:"metadata"`
	Values   []callable.Value `json:"preloaded_values"`
}

func (d *Document) addViews(k *Kernel) {
	k.Values = callable.KernelValues(k.Layout)
	if s := k.scenario; s != nil {
		k.Reads = reads.Explain(reads.Request{
			Module: s.module, Function: s.function, Target: s.target, Layout: k.Layout, Preloaded: s.prediction.Replaced,
		})
	}
	if d.Has(Estimated) {
		k.Reads.Notes = append(k.Reads.Notes, "Estimated from the built-ins that the source names. Clang's IR has the exact loads.")
	}
}

// addPassViews writes the IR and the metadata, which cost more than the layout itself.
func (d *Document) addPassViews(k *Kernel) {
	if d.Has(HostSide) {
		k.Metadata = &metadata.View{Notes: []string{"A host struct is not a kernel, so it has no metadata."}}
		return
	}
	if d.Has(Partial) {
		k.Metadata = &metadata.View{Notes: []string{"The input has no metadata, and too little to predict it."}}
		return
	}
	text := metadata.Request{Layout: k.Layout, Proposal: d.Options.PreloadRegisters}
	if s := k.scenario; s == nil {
		text.GPU, _ = target.FindGPU(k.Target.CPU)
		text.Release, _ = target.FindRelease(k.Target.LLVM)
	} else {
		text.GPU, text.Release, text.Params = s.target.GPU, s.target.Release, s.prediction.Params
		k.Lowered = lower.Lower(s.function, s.target, s.prediction)
	}
	if d.Has(Estimated) {
		k.Lowered.Notes = append(k.Lowered.Notes,
			"Estimated from source: offsets are exact, but clang's own IR may spell types and attributes otherwise, and may drop uses.")
	}
	k.Metadata = metadata.Write(text)
}
