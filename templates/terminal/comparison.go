package terminal

import (
	"strconv"

	"kernmap/engine"
	"kernmap/engine/answer/diff"
	"kernmap/engine/layout"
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
	p.Table([]Column{{Title: "kernel"}, {Title: "verdict"}}, rows)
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
	for _, warning := range present.Warnings(k) {
		p.Item(Caution.Of("warning:"), Plain.Of(warning))
	}
	p.changeTable(k.Changes)
	var rows [][]Text
	for _, column := range present.Columns(k) {
		if column.Totals != nil {
			rows = append(rows, []Text{Faint.Of(column.Title), Plain.Of(present.Totals(column.Totals, column.Before))})
		}
	}
	if len(rows) > 0 {
		p.newline()
		p.Table(make([]Column, 2), rows)
	}
}

func (p *Printer) changeTable(changes []*diff.Change) {
	rows := make([][]Text, len(changes))
	for i, change := range changes {
		rows[i] = []Text{
			Bold.Of(strconv.Itoa(change.Number)), Plain.Of(change.Title()), subjectStyle(change.Subject).Of(change.Label),
			Plain.Of(change.Offsets().String()), Register.Of(change.Registers().String()), Plain.Of(change.Note),
		}
	}
	if len(rows) > 0 {
		p.newline()
		p.Table([]Column{{Right: true}, {Title: "change"}, {Title: "field"}, {Title: "offset"}, {Title: "SGPR"}, {Title: "note"}}, rows)
	}
}

func subjectStyle(subject diff.Subject) Style {
	if subject == diff.Argument || subject == diff.Hidden {
		return kindStyle(layout.Kind(subject))
	}
	return Plain
}
