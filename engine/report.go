package engine

import (
	"context"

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
	Kind      Kind        `json:"input"`
	Kernels   []*Kernel   `json:"kernels"`
	Functions []*Function `json:"functions,omitempty"`
	// Refused lists the entries that cannot be laid out, where others can.
	Refused []Refusal          `json:"refused,omitempty"`
	Notes   []*diag.Diagnostic `json:"notes,omitempty"`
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

	// subject is what was predicted from. A compiled kernel has none.
	subject *subject
}

// Origin says who chose a setting.
type Origin string

// The origins, strongest first.
const (
	Fixed       Origin = "fixed" // a compiled kernel: no choice applies
	FromUser    Origin = "user"
	FromModule  Origin = "module"
	FromRunLine Origin = "run_line"
	FromDefault Origin = "default"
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
	k, err := d.reader.kernel(i)
	if err != nil {
		return nil, err
	}
	if name := Demangle(k.Name); name != k.Name {
		k.Demangled = name
	}
	if k.subject != nil {
		k.Inputs = k.subject.inputs()
	}
	d.addViews(k)
	d.addLaunch(k)
	return k, nil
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
		return nil, tooManyFields(len(chosen))
	}
	report := &Report{Kind: d.Kind, Kernels: []*Kernel{}, Notes: d.Notes}
	var kernelFault error
	fields := 0
	for _, i := range chosen {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if fields > MaxReportFields {
			return nil, tooManyFields(len(chosen))
		}
		added, err := d.addEntry(report, i)
		if fields += added; err != nil {
			report.Refused = append(report.Refused, Refusal{Name: d.Entries[i].Name, Error: diag.From(err)})
			if kernelFault == nil && !d.Entries[i].Callable {
				kernelFault = err
			}
		}
	}
	switch {
	case len(report.Kernels) == 0 && kernelFault != nil:
		return nil, kernelFault
	case len(report.Refused) == len(chosen):
		return nil, report.Refused[0].Error
	}
	return report, nil
}

func tooManyFields(entries int) error {
	return diag.Errorf(diag.TooLarge, "one answer cannot describe %d kernels and functions", entries).
		Try("Choose fewer by name or pattern with the kernel option. kernmap list names them all.")
}

// addEntry returns how many fields and members it added.
func (d *Document) addEntry(report *Report, i int) (int, error) {
	if d.Entries[i].Callable {
		function, err := d.Function(i)
		if err != nil {
			return 0, err
		}
		report.Functions = append(report.Functions, function)
		return len(function.Values) + len(function.Arguments), nil
	}
	k, err := d.Kernel(i)
	if err == nil {
		err = k.LaunchFault()
	}
	if err != nil {
		return 0, err
	}
	report.Kernels = append(report.Kernels, k)
	fields := len(k.Fields)
	for i := range k.Fields {
		fields += len(k.Fields[i].Members)
	}
	return fields, nil
}
