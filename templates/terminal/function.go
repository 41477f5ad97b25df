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
	p.Paragraph(Plain.Of(present.NoSegment))
	shows := func(section string) bool { return named == nil || slices.Contains(named, section) }
	if shows("registers") {
		p.Heading(present.RegistersHeading)
		p.Strip(grid.FunctionStrip(f.ABI))
		p.remarks(f.Remarks)
	}
	if shows(valuesSection) {
		p.Heading(present.ValuesHeading)
		p.table(present.ValuesTable(f.Heading().Layout, f.Values))
	}
	if arguments := present.ArgumentsTable(f); shows("fields") && len(arguments.Rows) > 0 {
		p.Heading(present.ArgumentsHeading)
		p.table(arguments)
	}
	if shows(readsSection) {
		p.reads(f.Reads, "", named != nil)
	}
}
