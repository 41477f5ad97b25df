package terminal

import (
	"kernmap/engine/answer/decode"
	"kernmap/engine/diag"
)

// Decodings writes each field's value in a dump.
func (p *Printer) Decodings(results []*decode.Result) {
	for i, result := range results {
		p.answerTitle(i, result.Name)
		p.Paragraph(Faint.Sprintf("%s, read as %s.", diag.Count(result.DumpSize, "byte"), result.Format))
		p.Notes(result.Notes)
		var rows [][]Text
		for _, v := range result.Shown() {
			text := Plain.Of(v.Text)
			if v.Missing {
				text = Bad.Of("missing")
			}
			rows = append(rows, []Text{figure(v.Offset), kindStyle(v.Kind).Of(v.Label), text, Faint.Of(v.Hex)})
		}
		p.valueTable(rows)
	}
}
