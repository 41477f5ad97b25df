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
		{"launch", "the values that --grid, --group and --values put in the segment", true, (*Printer).launch},
		{readsSection, "each load of a hidden argument or of the dispatch packet", true, (*Printer).kernelReads},
		{"inputs", "what keeps each user SGPR and optional hidden field", false, (*Printer).inputs},
		{"lowered", "the IR that replaces the arguments", false, (*Printer).lowered},
		{"metadata", "the .args YAML and the descriptor directives", false, (*Printer).metadata},
		{valuesSection, "every preloaded value, with its register, class and mask", false, (*Printer).kernelValues},
	}
}

// Report draws the named sections of each kernel, or the default ones where none is named.
// Settings, doubts and warnings qualify every section, so they are always drawn.
func (p *Printer) Report(report *engine.Report, named []string) {
	if len(report.Notes) > 0 {
		p.Notes(report.Notes)
		p.newline()
	}
	sections := Sections()
	for i, k := range report.Kernels {
		p.divide(i)
		p.title(k)
		for _, section := range sections {
			if asked := slices.Contains(named, section.Name); asked || named == nil && section.Default {
				section.Draw(p, k, asked)
			}
		}
	}
	// Beside kernels, a module's helper functions are rarely what was asked for.
	if named == nil && len(report.Kernels) > 0 && len(report.Functions) > 0 {
		p.newline()
		p.hanging(0, Text{}, Faint.Sprintf("The input also has %s. Name one with --kernel, or add --show all.",
			diag.Count(len(report.Functions), "callable function")))
		return
	}
	for i, function := range report.Functions {
		p.divide(len(report.Kernels) + i)
		p.function(function, named)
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

// answerTitle starts the answer for one of several kernels.
func (p *Printer) answerTitle(index int, symbol string) {
	if index > 0 {
		p.newline()
	}
	p.Line(Bold.Of(engine.Demangle(symbol)))
}
