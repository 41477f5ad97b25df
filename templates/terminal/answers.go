package terminal

import (
	"kernmap/engine"
	"kernmap/engine/answer/decode"
	"kernmap/engine/answer/lookup"
	"kernmap/present"
)

// answerTitle starts the answer for one of several kernels.
func (p *Printer) answerTitle(index int, symbol string) {
	if index > 0 {
		p.newline()
	}
	p.Line(Bold.Of(engine.Demangle(symbol)))
}

// Decodings writes each field's value in a dump.
func (p *Printer) Decodings(results []*decode.Result) {
	for i, result := range results {
		p.answerTitle(i, result.Name)
		p.Paragraph(Faint.Of(present.DumpCaption(result)))
		p.Notes(result.Notes)
		p.spacedTable(present.DumpTable(result))
	}
}

// Lookups writes what a query found: one field with its reasons, or a table of several.
func (p *Printer) Lookups(results []*lookup.Result) {
	for i, result := range results {
		p.answerTitle(i, result.Name)
		if result.Lines == nil {
			p.Paragraph(Plain.Of(result.Summary))
		}
		for _, line := range result.Lines {
			p.Paragraph(Faint.Of(line.Query))
			p.Paragraph(Plain.Of(line.Answer))
		}
		p.Notes(result.Notes)
		if result.Only != nil {
			p.newline()
			p.Reasons(result.Only)
		} else {
			p.spacedTable(present.MatchesTable(result.Matches))
		}
	}
}

// Reorderings writes each kernel's best order and its rewritten signature.
func (p *Printer) Reorderings(results []*engine.Reordering) {
	for i, r := range results {
		p.answerTitle(i, r.Name)
		p.Paragraph(Plain.Of(r.Verdict()))
		if r.Changes() || !r.Proven.Whole() {
			p.Paragraph(Faint.Of(r.Assurance()))
		}
		p.Notes(r.Notes)
		if !r.Changes() {
			continue
		}
		p.spacedTable(present.GainTable(r))
		p.spacedTable(present.OrderTable(r))
		if r.Signature != "" {
			p.newline()
			p.Code(r.Signature)
		}
	}
}
