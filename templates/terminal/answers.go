package terminal

import (
	"fmt"
	"strconv"
	"strings"

	"kernmap/engine"
	"kernmap/engine/decode"
	"kernmap/engine/diag"
	"kernmap/engine/layout"
	"kernmap/engine/lookup"
)

// answerSections show what follows from a layout.
func answerSections() []Section {
	return []Section{{"launch", "the values that --grid, --group and --values put in the segment", true, (*Printer).launch}}
}

func figure(n int) Text { return Plain.Of(strconv.Itoa(n)) }

func (p *Printer) launch(k *engine.Kernel, asked bool) {
	if k.Launch == nil && !asked {
		return
	}
	p.Heading("Launch")
	if k.Launch == nil {
		p.Paragraph(Faint.Of("No launch is given. Add --grid and --group."))
		return
	}
	for _, axis := range k.Launch.Axes {
		p.Item(Bold.Of(axis.Name+":"), Plain.Of(axis.String()))
	}
	p.Notes(k.Launch.Notes)
	rows := make([][]Text, len(k.Launch.Cells))
	for i, cell := range k.Launch.Cells {
		rows[i] = []Text{figure(cell.Offset), kindStyle(cell.Kind).Of(cell.Label), Plain.Of(cell.Text), Faint.Of(cell.Hex)}
	}
	p.valueTable(rows)
	var registers []string
	for _, register := range k.Launch.Registers {
		registers = append(registers, fmt.Sprintf("s%d=%s", register.Number, register.Hex))
	}
	if registers != nil {
		p.newline()
		p.Paragraph(Register.Of(strings.Join(registers, "  ")))
	}
}

func (p *Printer) valueTable(rows [][]Text) {
	if len(rows) > 0 {
		p.newline()
		p.Table([]Column{{"offset", true}, {"field", false}, {"value", false}, {"bytes", false}}, rows)
	}
}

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

// Lookups writes what a query found: one field with its reasons, or a table of several.
func (p *Printer) Lookups(results []*lookup.Result) {
	for i, result := range results {
		p.answerTitle(i, result.Name)
		p.Paragraph(Plain.Of(result.Summary))
		p.Notes(result.Notes)
		if ids := result.Fields(); len(ids) == 1 && result.Layout.Field(ids[0]) != nil {
			p.newline()
			p.Reasons(result.Layout.Field(ids[0]))
		} else if len(ids) > 0 {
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
			relative = "+" + strconv.Itoa(*match.HiddenOffset)
		}
		rows[i] = []Text{figure(match.Offset), Hidden.Of(relative), figure(match.Size), kindStyle(match.Kind).Of(match.Label),
			Register.Of(match.LoadedInto), Register.Of(match.Preloaded), Faint.Of(match.Type)}
	}
	p.Table([]Column{{"offset", true}, {"hidden", true}, {"size", true}, {"field", false}, {"loaded into", false}, {"at entry", false}, {"type", false}}, rows)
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
