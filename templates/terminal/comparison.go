package terminal

import (
	"kernmap/engine"
	"kernmap/engine/answer/diff"
	"kernmap/present"
)

// Comparison writes the verdict and the changes. A module gets its summary first, and then the kernels that changed.
func (p *Printer) Comparison(c *engine.Comparison) {
	if len(c.Kernels) == 1 {
		p.changes(c.Kernels[0].Kernel)
		return
	}
	p.verdict(c.Outcome, c.Advice)
	var rows [][]Text
	for _, k := range c.Kernels {
		if k.Verdict.Differs() || len(k.Changes) > 0 || len(rows) < maxUnchanged {
			rows = append(rows, []Text{Plain.Of(k.Title()), verdictStyle(k.Verdict).Of(k.Sentence())})
		}
	}
	if rest := len(c.Kernels) - len(rows); rest > 0 {
		rows = append(rows, []Text{Faint.Sprintf("%d more", rest), Faint.Of("no known change")})
	}
	p.newline()
	p.Table(present.VerdictColumns, rows)
	for _, k := range c.Kernels {
		if len(k.Changes) > 0 || k.IsUnread() && k.Verdict.Differs() {
			p.divide(1)
			p.changes(k.Kernel)
		}
	}
}

// maxUnchanged is the row of a module's summary from which unchanged kernels are only counted.
const maxUnchanged = 20

func verdictStyle(verdict diff.Verdict) Style {
	switch {
	case verdict.AtLeast(diff.Undecided):
		return Bad
	case verdict.Differs():
		return Caution
	case verdict == diff.Same:
		return Good
	}
	return Plain
}

func (p *Printer) verdict(outcome diff.Outcome, context string) {
	p.Line(verdictStyle(outcome.Verdict).Of(outcome.Headline+": "), Bold.Of(outcome.Summary))
	for _, gap := range outcome.Gaps {
		p.Item(Caution.Of("Not compared:"), Plain.Of(gap.What+". "+gap.Cause))
	}
	if context != "" {
		p.Paragraph(Plain.Of(context))
	}
}

func (p *Printer) changes(k *diff.Kernel) {
	p.verdict(k.Outcome, k.Subject()+" "+k.Title()+". "+present.Context(k))
	p.warningsAndChanges(k, k.Changes)
	if totals := present.SideTotals(k); totals != nil {
		p.newline()
		p.labelled(totals)
	}
}

func (p *Printer) warningsAndChanges(k *diff.Kernel, changes []*diff.Change) {
	for _, warning := range present.Warnings(k) {
		p.Item(Caution.Of("warning:"), Plain.Of(warning))
	}
	table := present.ChangeTable(changes)
	table.Columns[0].Title = "" // it would be wider than its numbers
	p.spacedTable(table)
}
