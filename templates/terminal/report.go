package terminal

import (
	"slices"
	"strconv"

	"kernmap/engine"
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
	return slices.Concat([]Section{
		{"fields", "each field's offset, size and registers", true, (*Printer).fields},
	}, answerSections(), passSections())
}

// Report draws the named sections of each kernel, or the default ones where none is named.
func (p *Printer) Report(report *engine.Report, named []string) {
	for _, k := range report.Kernels {
		p.Line(Bold.Of(k.Name))
		for _, section := range Sections() {
			if asked := slices.Contains(named, section.Name); asked || named == nil && section.Default {
				section.Draw(p, k, asked)
			}
		}
	}
	for _, function := range report.Functions {
		p.function(function, named)
	}
	p.Notes(report.Notes)
}

func (p *Printer) fields(k *engine.Kernel, _ bool) {
	var rows [][]Text
	for i := range k.Fields {
		f := &k.Fields[i]
		rows = append(rows, []Text{Plain.Of(strconv.Itoa(f.Offset)), Plain.Of(strconv.Itoa(f.Size)), Plain.Of(f.Label), Register.Of(f.Location)})
	}
	p.Heading("Fields")
	p.Table([]Column{{"offset", true}, {"size", true}, {"field", false}, {"in", false}}, rows)
}
