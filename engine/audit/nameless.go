package audit

import (
	"strconv"

	"kernmap/engine/diag"
	"kernmap/engine/layout"
	"kernmap/engine/read/alias"
)

// leftOut stands for every sentence, since any can hold a name.
const leftOut = "The details are left out with the names."

// WithoutNames keeps the figures and the kinds of findings. Each row's kernels are named after its place.
// Everything is built anew from numbers and codes, so that no text of the input can come along.
func (r *Result) WithoutNames() *Result {
	nameless := &Result{
		Kernels: []*Kernel{}, Unread: []Unread{}, Query: Query{Order: r.Query.Order, Reverse: r.Query.Reverse},
		Totals: r.Totals, FilteredOut: r.FilteredOut, Skipped: r.Skipped,
	}
	files, profiles := alias.New(0), map[*Profile]*Profile{}
	for n, row := range r.Rows {
		start, names := len(nameless.Kernels), row.aliases(n)
		for _, k := range row.All {
			if profiles[k.Profile] == nil {
				profiles[k.Profile] = k.withoutSentences()
			}
			nameless.Kernels = append(nameless.Kernels,
				&Kernel{File: files.File(k.File), Name: names[k.Name], CPU: k.CPU, Profile: profiles[k.Profile], original: k, number: n})
		}
		all := nameless.Kernels[start:]
		nameless.Rows = append(nameless.Rows, Row{Kernel: all[0], Index: row.Index, All: all})
	}
	for _, u := range r.Unread {
		nameless.Unread = append(nameless.Unread, Unread{files.File(u.File), files.Symbol(u.Kernel), kindOf(u.Error)})
	}
	return nameless
}

// aliases names the instances in the row with a number: kernel_c, or kernel_c<1>, kernel_c<2> and so on.
func (r Row) aliases(number int) map[*Name]*Name {
	base, several := alias.New(number).Kernel(r.Symbol), r.Instances() > 1
	names := map[*Name]*Name{}
	for _, k := range r.All {
		name := &Name{Symbol: base, Function: base}
		if several {
			instance := base + "<" + strconv.Itoa(len(names)+1) + ">"
			name = &Name{Symbol: instance, Function: instance, Template: base}
		}
		if names[k.Name] == nil {
			names[k.Name] = name
		}
	}
	return names
}

func (p *Profile) withoutSentences() *Profile {
	figures := &Profile{
		Size: p.Size, PaddingBytes: p.PaddingBytes, UserSGPRs: p.UserSGPRs, Arguments: p.Arguments, Preloaded: p.Preloaded,
		Saving: p.Saving, UnreadBytes: p.UnreadBytes, Code: p.Code, Findings: []layout.Finding{}, Assumed: p.Assumed,
		Spans: p.Spans, topics: p.topics,
	}
	for _, f := range p.Findings {
		figures.Findings = append(figures.Findings, layout.Finding{Diagnostic: *kindOf(&f.Diagnostic), Start: f.Start, End: f.End})
	}
	for _, warning := range p.Warnings {
		figures.Warnings = append(figures.Warnings, kindOf(warning))
	}
	for _, doubt := range p.Doubts {
		figures.Doubts = append(figures.Doubts, layout.Doubt{Topic: doubt.Topic, Certainty: doubt.Certainty, Cause: leftOut})
	}
	if p.Assumption != "" {
		figures.Assumption = leftOut
	}
	return figures
}

// kindOf keeps a message's code and severity.
func kindOf(d *diag.Diagnostic) *diag.Diagnostic {
	bare := diag.Notef(d.Code, "the details are left out with the names")
	bare.Severity = d.Severity
	return bare
}
