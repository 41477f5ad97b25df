package terminal

import (
	"kernmap/engine/answer/lookup"
	"kernmap/present"
)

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
		} else if len(result.Matches) > 0 {
			p.newline()
			p.matches(result.Matches)
		}
	}
}

func (p *Printer) matches(matches []lookup.Match) {
	rows := make([][]Text, len(matches))
	for i, match := range matches {
		relative := ""
		if match.HiddenOffset != nil {
			relative = present.Relative(*match.HiddenOffset)
		}
		rows[i] = []Text{figure(match.Offset), Hidden.Of(relative), figure(match.Size), kindStyle(match.Kind).Of(match.Label),
			Register.Of(match.LoadedInto), Register.Of(match.Preloaded), Faint.Of(match.Type)}
	}
	p.Table([]Column{{"offset", true}, {"hidden", true}, {"size", true}, {"field", false}, {"loaded into", false}, {"at entry", false}, {"type", false}}, rows)
}
