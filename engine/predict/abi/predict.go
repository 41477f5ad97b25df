// Package abi predicts what llc does with a kernel: where each argument goes, which
// hidden arguments exist, and what is preloaded. Each decision is recorded with its reason.
package abi

import (
	"slices"

	"kernmap/engine/diag"
	"kernmap/engine/hidden"
	"kernmap/engine/irtype"
	"kernmap/engine/kernel"
	"kernmap/engine/layout"
	"kernmap/engine/target"
)

// Prediction is a layout, with the steps towards it that other views show.
type Prediction struct {
	Layout *layout.Layout
	// Params matches the function's parameters, followed by one for each of Appended.
	Params []Param
	// Appended lists the hidden arguments that become parameters, and Replaced the
	// indices of the Body.Loads that then read them.
	Appended []hidden.Slot
	Replaced []int
	// LoadSegmentSize and LoadMaxAlign are the segment as argument lowering sees it.
	LoadSegmentSize, LoadMaxAlign int
}

// Param is the course of one parameter through the compiler.
type Param struct {
	// Offset and Align place it in the metadata. LoadOffset is where the lowered code reads
	// it, which differs only after a buffer fat pointer.
	Offset, Align, LoadOffset int
	Size                      irtype.Size
	// InReg is the attribute once the preload count is applied. Kept says that
	// argument lowering leaves the parameter to its registers.
	InReg, Kept bool
	// NeedsKnownBits and KeepsNoAlias say why lowering leaves a pointer alone, although it is not preloaded.
	NeedsKnownBits, KeepsNoAlias bool
	// Pieces lists the parts that instruction selection preloads, and Whole says that those are all.
	Pieces []Piece
	Whole  bool

	// loadSize is Size as the IR passes measure it.
	loadSize irtype.Size
	// cost is the SGPRs that it takes, of which wasted hold only padding. left is the budget after it.
	cost, wasted, left int
}

// Piece is a preloaded part of a parameter.
type Piece struct {
	Offset, Size int
	// FirstSGPR and Count are the registers that the code reads.
	FirstSGPR, Count int
}

// maxInlined bounds the work that each kernel of a module repeats for the functions that they share.
const maxInlined = 256

// predictor holds what stays fixed while one kernel is worked out.
type predictor struct {
	module   *kernel.Module
	function *kernel.Function
	target   target.Target
	// sizer measures as the metadata does, and loadSizer as the IR passes do.
	sizer, loadSizer irtype.Sizer
	// inlined is the kernel and the functions that llc inlines into it.
	inlined     []*kernel.Function
	hiddenLoads []hiddenLoad

	params  []Param
	segment layout.Segment
	// loadEnd and loadAlign are the explicit arguments' extent for the IR passes, without the OS's base.
	loadEnd, loadAlign int
}

// newPredictor places the segment, which every plan of the registers starts from.
func newPredictor(module *kernel.Module, function *kernel.Function, t target.Target) (*predictor, error) {
	if function.Fault != nil {
		return nil, function.Fault
	}
	if function.Body == nil {
		declared := *function
		declared.Body = &kernel.Body{Cut: true}
		function = &declared
	}
	if function.Body.SanitizedLDS && t.Release.Has(target.MovesSanitizedLDS) {
		moved := *function
		moved.Without &^= target.HeapPtr | target.WorkItemIDY | target.WorkItemIDZ
		function = &moved
	}
	p := &predictor{module: module, function: function, target: t, sizer: SizerFor(t), loadSizer: SizerFor(t)}
	p.sizer.FatPointersAsStructs = true
	p.inlined = function.WithInlined(maxInlined)
	p.hiddenLoads = p.findHiddenLoads()
	if err := p.placeSegment(); err != nil {
		return nil, diag.From(err)
	}
	return p, nil
}

func (p *predictor) isOptimised() bool {
	return !p.target.Unoptimised && !p.function.HasAttr("optnone")
}

// Predict lays a kernel out as llc would, taking its attributes as written.
func Predict(module *kernel.Module, function *kernel.Function, t target.Target) (*Prediction, error) {
	p, err := newPredictor(module, function, t)
	if err != nil {
		return nil, err
	}
	plan := p.plan(assumptions{})

	l := &layout.Layout{
		Name: function.Name, Basis: layout.Predicted, Span: function.Span, Segment: p.segment,
		MaxUserSGPRs: t.MaxUserSGPRs(), Notes: append([]*diag.Diagnostic(nil), function.Notes...),
		Target: layout.TargetOf(t),
	}
	l.SetRegisters(plan.descriptor, t.GPU)
	if t.Release.Has(target.ClusterIDs) {
		l.SetClusters(function.Numbers("amdgpu-cluster-dims"), t.GPU)
	}
	l.Preload.Budget, l.Preload.Stop, l.Preload.Prologue = plan.budget, p.explainStop(plan), p.prologue(l)
	fields := p.appendHiddenFields(p.explicitFields())
	p.explainPreloading(l, plan, fields)
	p.warn(l, plan, fields)
	p.addDoubts(l, plan)
	l.Fill(fields)

	return &Prediction{
		Layout: l, Params: plan.params, Appended: plan.appended, Replaced: plan.replaced,
		LoadSegmentSize: p.segmentSize(p.loadEnd), LoadMaxAlign: p.loadAlign,
	}, nil
}

// assumptions settle what only code generation decides. The zero value is the likelier case.
type assumptions struct {
	// promotedToLDS: an alloca moves to LDS, which needs the dispatch packet and every work-item id.
	promotedToLDS bool
	// stackRemains: an alloca that could be promoted is not.
	stackRemains bool
	// otherLoads: each hidden load whose fate depends on the clean-up passes goes the other way.
	otherLoads bool
}

// plan is the registers of a kernel under one set of assumptions.
type plan struct {
	descriptor layout.Descriptor
	params     []Param
	appended   []hidden.Slot
	replaced   []int
	budget     int
	// chosen is where the choice on IR ended, and selected where instruction selection did.
	chosen, selected stop
	// refused is the first hidden load that did not fit, or nil.
	refused *hiddenLoad
}

// stop is the parameter at which a walk ended, and why. Past the last parameter its cause is AllPreloaded.
type stop struct {
	index int
	cause layout.Cause
	// need and left count SGPRs, where the cause is OverBudget.
	need, left int
}

func (p *predictor) plan(assume assumptions) *plan {
	without := p.function.Without
	if assume.promotedToLDS {
		without &^= target.WorkItemIDY | target.WorkItemIDZ
		if p.target.OS.HasMetadata {
			without &^= target.DispatchPtr
		}
	}
	wanted := p.userInputs(without, assume)
	plan := &plan{params: slices.Clone(p.params)}
	plan.descriptor = p.descriptor(wanted, without)

	free := p.target.MaxUserSGPRs() - wanted.SGPRs()
	p.choose(plan, free, assume)
	plan.budget = free
	if p.target.Release.Has(target.ReservesLDSKernelID) {
		plan.budget--
	}
	p.allocate(plan)
	p.padUserSGPRs(&plan.descriptor)
	return plan
}
