package terminal

import (
	"slices"
	"strings"

	"kernmap/engine"
	"kernmap/engine/diag"
)

// Section is a part of explain's answer for a kernel, which --show can name.
type Section struct {
	Name, Help string
	// Default sections are shown without --show.
	Default bool
	// Draw starts with a Heading. With nothing to show, it says so only where asked is true.
	Draw func(p *Printer, k *engine.Kernel, asked bool)
}

// Sections lists every section in the order of drawing.
func Sections() []Section {
	return []Section{
		{"summary", "the segment's size and the SGPR budget", true, (*Printer).summary},
		{"registers", "the registers at kernel entry", true, (*Printer).registers},
		{"map", "the byte map", true, (*Printer).byteMap},
		{"fields", "each field and struct member, with its offset and SGPRs", true, (*Printer).fields},
		{"why", "why each field is where it is, and how it is fetched", false, (*Printer).reasons},
		{"code", "the instructions that load the arguments and use them", false, (*Printer).code},
		{"launch", "the values that --grid, --group and --values put in the segment", true, (*Printer).launch},
		{readsSection, "each load of a hidden argument or of the dispatch packet", true, (*Printer).kernelReads},
		{"inputs", "what keeps each user SGPR and optional hidden field", false, (*Printer).inputs},
		{"lowered", "the IR that replaces the arguments", false, (*Printer).lowered},
		{"metadata", "the .args YAML and the descriptor directives", false, (*Printer).metadata},
		{valuesSection, "every preloaded value, with its register, class and mask", false, (*Printer).kernelValues},
	}
}

// Drawing is a report that is drawn as its kernels arrive, so that none need be kept.
type Drawing struct {
	printer *Printer
	notes   []*diag.Diagnostic
	named   []string
	entries int
}

// StartReport draws nothing yet: the notes come with the first entry.
func (p *Printer) StartReport(notes []*diag.Diagnostic, named []string) *Drawing {
	return &Drawing{printer: p, notes: notes, named: named}
}

// Kernel draws one kernel. Settings, doubts and warnings qualify every section, so they are always drawn.
func (d *Drawing) Kernel(k *engine.Kernel) {
	d.startEntry()
	d.printer.title(k)
	for _, section := range Sections() {
		if asked := slices.Contains(d.named, section.Name); asked || d.named == nil && section.Default {
			section.Draw(d.printer, k, asked)
		}
	}
}

func (d *Drawing) startEntry() {
	if d.entries == 0 && len(d.notes) > 0 {
		d.printer.Notes(d.notes)
		d.printer.newline()
	}
	d.printer.divide(d.entries)
	d.entries++
}

// Finish draws the callable functions.
func (d *Drawing) Finish(functions []*engine.Function) {
	p := d.printer
	// Beside kernels, a module's helper functions are rarely what was asked for.
	if d.named == nil && d.entries > 0 && len(functions) > 0 {
		p.newline()
		p.hanging(0, Text{}, Faint.Sprintf("The input also has %s. Name one with --kernel, or add --show all.",
			diag.Count(len(functions), "callable function")))
		return
	}
	for _, function := range functions {
		d.startEntry()
		p.function(function, d.named)
	}
}

// divide sets each entry but the first off from the one before.
func (p *Printer) divide(index int) {
	if index > 0 {
		p.newline()
		p.Line(Faint.Of(strings.Repeat("═", p.width)))
		p.newline()
	}
}
