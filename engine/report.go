package engine

import (
	"cmp"
	"context"
	"slices"

	"kernmap/engine/answer/launch"
	"kernmap/engine/diag"
	"kernmap/engine/layout"
)

// The most kernels and functions, and the most fields and members, of one Report. They bound its memory.
const (
	MaxReportEntries = 30_000
	MaxReportFields  = 1_500_000
)

// Report is the whole answer for an input, and the JSON of explain.
type Report struct {
	// Kernels comes first, so that its JSON can be written before the rest is known.
	Kernels   []*Kernel   `json:"kernels"`
	Kind      Kind        `json:"input"`
	Functions []*Function `json:"functions,omitempty"`
	// Refused lists the entries that cannot be laid out, where others can.
	Refused []Refusal          `json:"refused,omitempty"`
	Notes   []*diag.Diagnostic `json:"notes,omitempty"`
	// Omitted counts the chosen kernels that Leading did not reach.
	Omitted int `json:"-"`
}

// Refusal is why one entry has no answer.
type Refusal struct {
	Name  string           `json:"name"`
	Error *diag.Diagnostic `json:"error"`
}

// Kernel is one kernel's layout, with every view of it.
type Kernel struct {
	*layout.Layout
	Demangled string    `json:"demangled,omitempty"`
	Settings  []Setting `json:"settings"`
	Inputs    []Input   `json:"inputs,omitempty"`
	Views
	LaunchView

	// scenario is what was predicted from. A compiled kernel has none.
	scenario *scenario
	// logged is the launch that the input itself records.
	logged launch.Request
	// incomplete refuses the answers that need every argument, where a tool's output leaves some out.
	incomplete error
}

// Origin says who chose a setting.
type Origin string

// The origins, strongest first.
const (
	Fixed         Origin = "fixed" // a compiled kernel: no choice applies
	FromUser      Origin = "user"
	FromBuild     Origin = "build" // a compile command
	FromModule    Origin = "module"
	FromRunLine   Origin = "run_line"
	FromOtherSide Origin = "other_side" // of a comparison
	FromDefault   Origin = "default"
)

// Setting is the value in force of cpu, llvm, code-object, os, preload or infer.
type Setting struct {
	Name   string `json:"name"`
	Value  string `json:"value"`
	Origin Origin `json:"origin"`
}

// Explain opens an input that is in memory, and answers for all of it.
func Explain(data []byte, options Options) (*Report, error) {
	d, err := Open(data, options)
	if err != nil {
		return nil, err
	}
	return d.Report()
}

// Kernel answers for the kernel Entries[i].
func (d *Document) Kernel(i int) (*Kernel, error) {
	if d.places != nil {
		return d.places[i].kernel()
	}
	k, err := d.layOut(i)
	if err != nil {
		return nil, err
	}
	return d.complete(i, k), nil
}

// complete adds the assumptions and every view to Entries[i], which is laid out.
func (d *Document) complete(i int, k *Kernel) *Kernel {
	withPasses := !d.SkipsPassViews
	d, _, i = d.origin(i)
	if name := Demangle(k.Name); name != k.Name {
		k.Demangled = name
	}
	if k.scenario != nil {
		k.Inputs = k.scenario.inputs()
	}
	d.reader.assume(d, i, k)
	k.creditBuild(d.Options)
	d.addViews(k)
	if withPasses {
		d.addPassViews(k)
	}
	d.addLaunch(k)
	return k
}

// Report answers for every chosen entry. It fails only where no kernel has an answer.
func (d *Document) Report() (*Report, error) { return d.ReportContext(context.Background()) }

// ReportContext is Report for a request that can be cancelled.
func (d *Document) ReportContext(ctx context.Context) (*Report, error) {
	chosen, err := d.Select()
	if err != nil {
		return nil, err
	}
	if len(chosen) > MaxReportEntries {
		return nil, diag.Errorf(diag.TooLarge, "one answer cannot describe %d kernels and functions", len(chosen)).Try(chooseFewer)
	}
	return d.collect(ctx, chosen, cmp.Or(d.MaxFields, MaxReportFields), MaxReportEntries)
}

// Leading is Report for a face that draws only the first n kernels: the rest cost nothing. It fails where there is none.
func (d *Document) Leading(ctx context.Context, n int) (*Report, error) {
	chosen, err := d.Select()
	if err != nil {
		return nil, err
	}
	chosen = slices.DeleteFunc(chosen, func(i int) bool { return d.Entries[i].Callable })
	if len(chosen) == 0 {
		return nil, noKernels()
	}
	return d.collect(ctx, chosen, d.MaxFields, n)
}

// collect keeps the kernels of a stream, and stops it at the nth.
func (d *Document) collect(ctx context.Context, chosen []int, maxFields, n int) (*Report, error) {
	kernels := []*Kernel{}
	report, err := d.stream(ctx, chosen, maxFields, func(k *Kernel) error {
		kernels = append(kernels, k)
		if len(kernels) == n {
			return halt{}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	report.Kernels, report.Omitted = kernels, len(chosen)-len(kernels)-len(report.Functions)-len(report.Refused)
	return report, nil
}

// Stream hands over each kernel as it is answered, and then gives the rest of the Report.
// It keeps no kernel, so it takes any number of them. Once it has handed one over, it fails only if each does.
func (d *Document) Stream(ctx context.Context, each func(*Kernel) error) (*Report, error) {
	chosen, err := d.Select()
	if err != nil {
		return nil, err
	}
	return d.stream(ctx, chosen, d.MaxFields, func(k *Kernel) error {
		if err := each(k); err != nil {
			return halt{err}
		}
		return nil
	})
}

func (d *Document) stream(ctx context.Context, chosen []int, maxFields int, each func(*Kernel) error) (_ *Report, err error) {
	report := &Report{Kernels: []*Kernel{}, Kind: d.Kind, Notes: d.Notes}
	report.Refused, err = d.walk(ctx, chosen, maxFields, func(i int, k *Kernel) error {
		if k == nil {
			function, err := d.Function(i)
			if err == nil {
				report.Functions = append(report.Functions, function)
			}
			return err
		}
		if err := d.complete(i, k).LaunchFault(); err != nil {
			return err
		}
		return each(k)
	})
	if err != nil {
		return nil, err
	}
	return report, nil
}
