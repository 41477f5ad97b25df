package engine

import (
	"slices"

	"kernmap/engine/diag"
	"kernmap/engine/kernel"
	"kernmap/engine/layout"
	"kernmap/engine/pass/reads"
	"kernmap/engine/predict/callable"
)

// Function is the answer for a function that is not a kernel.
type Function struct {
	// Name is the symbol, not demangled. Span is its place in the text.
	Name      string        `json:"name"`
	Demangled string        `json:"demangled,omitempty"`
	Span      diag.Span     `json:"source,omitzero"`
	Target    layout.Target `json:"target"`
	Settings  []Setting     `json:"settings"`
	*callable.ABI
	Reads  *reads.View        `json:"hidden_reads"`
	Doubts []layout.Doubt     `json:"doubts,omitempty"`
	Notes  []*diag.Diagnostic `json:"notes,omitempty"`
}

// Function answers for the callable function Entries[i].
func (d *Document) Function(i int) (*Function, error) {
	if !d.Has(IsIR) || !d.Entries[i].Callable {
		return nil, diag.Errorf(diag.NotCallable, "`%s` is not a callable function", d.Entries[i].Name)
	}
	s, settings, err := d.predicted.prepare(i)
	if err != nil {
		return nil, err
	}
	abi, err := callable.Describe(s.module, s.function, s.target)
	if err != nil {
		return nil, err
	}
	f := &Function{
		Name: s.function.Name, Span: s.function.Span, Settings: settings, ABI: abi,
		Target: layout.TargetOf(s.target),
		Reads:  reads.Explain(reads.Request{Module: s.module, Function: s.function, Target: s.target, Inputs: abi.Present()}),
		Doubts: s.functionDoubts(), Notes: slices.Concat(s.notes, s.function.Notes),
	}
	if name := Demangle(f.Name); name != f.Name {
		f.Demangled = name
	}
	return f, nil
}

// Heading gives the function as a kernel without fields, for what draws a name, settings, doubts and notes.
func (f *Function) Heading() *Kernel {
	return &Kernel{
		Layout:    &layout.Layout{Name: f.Name, Target: f.Target, Doubts: f.Doubts, Notes: f.Notes},
		Demangled: f.Demangled, Settings: f.Settings,
	}
}

// functionDoubts gives what could move a callable function's inreg arguments, or switch its inputs.
func (s *scenario) functionDoubts() []layout.Doubt {
	var uses layout.Layout
	s.qualifyByUses(&uses)
	doubts := slices.Clip(s.doubts)
	if doubt, ok := uses.Doubt(layout.TopicRegisters); ok {
		doubts = append(doubts, doubt)
	}
	for _, missing := range s.function.Missing {
		if missing.Holds == kernel.Attributes {
			cause := diag.Prosef("The text lacks `%s`, whose attributes can free the SGPRs of inputs for `inreg` arguments. Shown as if it were empty.", missing.Reference)
			doubts = append(doubts, layout.Doubt{Topic: layout.TopicRegisters, Certainty: layout.Undetermined, Line: s.function.Span.Line}.Because(cause))
		}
	}
	return doubts
}
