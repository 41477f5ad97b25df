package engine

import (
	"slices"

	"kernmap/engine/diag"
	"kernmap/engine/kernel"
	"kernmap/engine/read/llvmir"
	"kernmap/engine/target"
)

func (d *Document) readIR(clean string) error {
	modules, err := llvmir.Read(clean)
	if err != nil {
		return err
	}
	if err := d.useRunLine(modules); err != nil {
		return err
	}
	if _, err := d.predictFrom(modules...); err != nil {
		return err
	}
	d.noteRunLines()
	return nil
}

// collect lists the kernels and callable functions, each name once. A name comes again in
// a dump of each pass, or in a bundle for several GPUs.
func (p *predicted) collect(modules []*kernel.Module) (notes []*diag.Diagnostic) {
	places, repeated := map[string]int{}, -1
	for _, module := range modules {
		notes = append(notes, module.Notes...)
		definesKernel := slices.ContainsFunc(module.Functions, func(f *kernel.Function) bool { return f.IsKernel() && f.Body != nil })
		for _, f := range module.Functions {
			if !isEntry(f, definesKernel) {
				continue
			}
			place, seen := places[f.Name]
			if !seen {
				places[f.Name] = len(p.functions)
				p.functions, p.modules = append(p.functions, f), append(p.modules, module)
				continue
			}
			if p.preference(f) >= p.preference(p.functions[place]) {
				p.functions[place], p.modules[place] = f, module
			}
			if repeated < 0 || f.IsKernel() && !p.functions[repeated].IsKernel() {
				repeated = place
			}
		}
	}
	if repeated >= 0 {
		f := p.functions[repeated]
		notes = append(notes, diag.Notef(diag.DefinedAgain, "`@%s` is defined more than once; the definition on line %d is shown", f.Name, f.Span.Line).
			At(f.Span).Try("The one for the chosen GPU is preferred, then the last that is complete. Paste another alone to see it."))
	}
	return notes
}

// isEntry takes a kernel's declaration only from a module that defines none, and no graphics shader.
func isEntry(f *kernel.Function, moduleDefinesKernel bool) bool {
	if f.IsKernel() {
		return f.Body != nil || !moduleDefinesKernel
	}
	return f.Body != nil && f.Convention == kernel.Callable
}

// preference ranks the definitions of one name. Each test outweighs all that follow it.
func (p *predicted) preference(f *kernel.Function) int {
	chosen, _ := target.FindGPU(p.options.CPU)
	stated, known := target.FindGPU(f.Attrs["target-cpu"])
	score := 0
	for _, holds := range []bool{f.Fault == nil, known && stated.Name == chosen.Name, len(f.Missing) == 0, f.Body != nil && !f.Body.Cut} {
		score *= 2
		if holds {
			score++
		}
	}
	return score
}
