package terminal

import (
	"slices"

	"kernmap/engine"
	"kernmap/present"
	"kernmap/templates/grid"
)

// function draws a callable function, title line included. named lists the sections asked for, and is nil by default.
func (p *Printer) function(f *engine.Function, named []string) {
	p.title(f.Heading())
	p.Paragraph(Plain.Of("A callable function: it has no kernarg segment."))
	shows := func(section string) bool { return named == nil || slices.Contains(named, section) }
	if shows("registers") {
		p.Heading(present.RegistersHeading)
		p.Strip(grid.FunctionStrip(f.ABI))
		p.remarks(f.Remarks)
	}
	if shows(valuesSection) {
		p.Heading(present.ValuesHeading)
		p.values(f.Values)
	}
	if all := f.ArgumentsAndResult(); shows("fields") && len(all) > 0 {
		p.Heading(present.ArgumentsHeading)
		rows := make([][]Text, len(all))
		for i, argument := range all {
			rows[i] = []Text{Explicit.Of(argument.Name), Plain.Of(argument.Type), Register.Of(argument.Location), Faint.Of(argument.Note)}
		}
		p.Table([]Column{{Title: "name"}, {Title: "type"}, {Title: "where"}, {}}, rows)
	}
	if shows(readsSection) {
		p.reads(f.Reads, "", named != nil)
	}
}
