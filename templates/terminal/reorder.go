package terminal

import (
	"strconv"

	"kernmap/engine"
	"kernmap/engine/layout"
)

// Reorderings writes each kernel's best order and its rewritten signature.
func (p *Printer) Reorderings(results []*engine.Reordering) {
	for i, r := range results {
		p.answerTitle(i, r.Name)
		p.Paragraph(Plain.Of(r.Verdict()))
		if r.Changes() || !r.Proven.Whole() {
			p.Paragraph(Faint.Of(r.Assurance()))
		}
		p.Notes(r.Notes)
		if r.Changes() {
			p.newOrder(r)
		}
	}
}

func (p *Printer) newOrder(r *engine.Reordering) {
	var rows [][]Text
	for _, measure := range r.Measures() {
		rows = append(rows, []Text{Plain.Of(measure.Name), figure(measure.Before), figure(measure.After)})
	}
	p.newline()
	p.Table([]Column{{"", false}, {"before", true}, {"after", true}}, rows)
	rows = nil
	for _, a := range r.Arguments {
		rows = append(rows, []Text{figure(a.Offset), Faint.Of(strconv.Itoa(a.OldOffset)), kindStyle(layout.Explicit).Of(a.Label),
			Register.Of(a.Location), Caution.Of(a.Remark()), Faint.Of(a.Type)})
	}
	p.newline()
	p.Table([]Column{{"offset", true}, {"was", true}, {"argument", false}, {"SGPRs", false}, {"", false}, {"type", false}}, rows)
	if r.Signature != "" {
		p.newline()
		p.Code(r.Signature)
	}
}
