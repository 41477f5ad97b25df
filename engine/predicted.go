package engine

import (
	"slices"

	"kernmap/engine/diag"
	"kernmap/engine/kernel"
	"kernmap/engine/layout"
	"kernmap/engine/predict/abi"
	"kernmap/engine/predict/infer"
	"kernmap/engine/read/alias"
	"kernmap/engine/read/llvmir"
	"kernmap/engine/target"
)

// scenario is a function as llc would meet it: with its target, its attributes and all else that decides its answer.
type scenario struct {
	module *kernel.Module
	// function has the inferred attributes, where inference is on. written is as the text has it.
	function, written *kernel.Function
	target            target.Target
	// features are the target features that apply to the function, as LLVM spells them.
	features string
	// analysis is the one of analyses that is for the target.
	analysis *infer.Analysis
	analyses analyses
	// infersForNoGPU says that the attributor runs without being told the GPU.
	infersForNoGPU bool
	// notes and doubts arose while the options were resolved.
	notes  []*diag.Diagnostic
	doubts []layout.Doubt
	// prediction is set once a kernel is laid out.
	prediction *abi.Prediction
	// outline is the prediction's, once another target has been tried.
	outline *abi.Outline
}

// predicted answers for modules that the compiler has yet to lay out.
type predicted struct {
	// functions and modules match the Document's Entries.
	functions []*kernel.Function
	modules   []*kernel.Module
	options   Options
	analyses  analyses
	// testedGPUs are those that a source's macros tell apart.
	testedGPUs []string
}

// analyses lets kernels and targets share the work of inference.
type analyses map[infer.Key]*infer.Analysis

func (s *scenario) analysisFor(t target.Target) *infer.Analysis {
	if s.infersForNoGPU {
		t.GPU, _ = target.FindGPU("generic")
	}
	key := infer.KeyOf(t)
	if s.analyses[key] == nil {
		s.analyses[key] = infer.New(t)
	}
	return s.analyses[key]
}

// predictFrom lists the modules' definitions as the Document's entries.
func (d *Document) predictFrom(modules ...*kernel.Module) (*predicted, error) {
	if _, known := target.FindGPU(d.Options.CPU); !known && d.Options.CPU != "" {
		return nil, badOption("cpu", d.Options.CPU, "a GPU that llc knows, such as gfx90a, gfx942 or gfx1100")
	}
	p := &predicted{options: d.Options, analyses: analyses{}}
	d.Notes = append(d.Notes, p.collect(modules)...)
	for _, f := range p.functions {
		d.Entries = append(d.Entries, Entry{Name: f.Name, Callable: !f.IsKernel(), Line: f.Span.Line})
	}
	if len(d.Entries) == 0 {
		return nil, diag.Errorf(diag.NoKernel, "the text holds no kernel, and no function that a kernel could call").
			Try("A kernel is defined with the `amdgpu_kernel` calling convention. Graphics shaders have no kernarg segment.")
	}
	if !slices.ContainsFunc(p.functions, (*kernel.Function).IsKernel) {
		d.Notes = append(d.Notes, diag.Warnf(diag.NoKernel, "the text holds no kernel, only functions that a kernel could call, and those have no kernarg segment").
			At(p.functions[0].Span).Try("A kernel is defined with: `define amdgpu_kernel void @name(`"))
	}
	d.reader, d.predicted = p, p
	return p, nil
}

// prepare resolves the options for one function.
func (p *predicted) prepare(i int) (*scenario, []Setting, error) {
	s := &scenario{module: p.modules[i], function: p.functions[i], written: p.functions[i], analyses: p.analyses}
	if s.function.Fault != nil {
		return nil, nil, s.function.Fault
	}
	settings, err := s.resolve(p.options)
	if err != nil {
		return nil, nil, err
	}
	s.analysis = s.analysisFor(s.target)
	if s.target.Infer {
		s.function = s.analysis.Apply(s.written)
	}
	return s, settings, nil
}

func (p *predicted) kernel(i int) (*Kernel, error) {
	s, settings, err := p.prepare(i)
	if err != nil {
		return nil, err
	}
	if !s.function.IsKernel() {
		return nil, diag.Errorf(diag.NotAKernel, "`@%s` is not a kernel, so it has no kernarg segment", s.function.Name).
			At(s.function.Span).Try("A kernel is defined with the `amdgpu_kernel` calling convention.")
	}
	s.prediction, err = abi.Predict(s.module, s.function, s.target)
	if err != nil {
		return nil, err
	}
	l := s.prediction.Layout
	k := &Kernel{Layout: l, Settings: settings, scenario: s}
	k.doubtSnapshot()
	l.Notes = append(s.notes, l.Notes...)
	for _, doubt := range s.doubts {
		l.AddDoubt(doubt)
	}
	s.qualifyByUses(l)
	return k, nil
}

func (p *predicted) layoutOnly(i int, names *alias.Table) (string, Options, error) {
	s, _, err := p.prepare(i)
	if err != nil {
		return "", Options{}, err
	}
	options := p.options
	// The text has only the RUN line that applies.
	options.Kind, options.Kernel, options.Run = "", names.Kernel(s.written.Name), nil
	return llvmir.Skeleton(s.module, s.written, s.target.Release, infer.Matters, names), options, nil
}
