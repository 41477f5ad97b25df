package terminal

import (
	"strings"

	"kernmap/engine"
	"kernmap/engine/layout"
	"kernmap/engine/pass/reads"
	"kernmap/present"
)

// The sections that a callable function has too.
const (
	readsSection  = "reads"
	valuesSection = "values"
)

func (p *Printer) needsIR(heading string) {
	p.Heading(heading)
	p.Paragraph(Plain.Of("This takes a kernel's IR or source."))
}

func (p *Printer) remarks(notes []string) {
	if len(notes) > 0 {
		p.newline()
	}
	for _, note := range notes {
		p.Paragraph(Faint.Of(note))
	}
}

func (p *Printer) kernelReads(k *engine.Kernel, asked bool) {
	if k.Reads != nil {
		p.reads(k.Reads, present.Qualifier(k.Layout, layout.TopicRegisters), asked)
	} else if asked {
		p.needsIR(present.ReadsHeading)
	}
}

// reads gives the reasons only where the section was asked for.
func (p *Printer) reads(view *reads.View, qualifier string, asked bool) {
	if len(view.Reads) == 0 && !asked {
		return
	}
	p.Heading(present.ReadsHeading + qualifier)
	if len(view.Reads) == 0 {
		p.Paragraph(Plain.Of(present.NoReads))
	}
	rows := make([][]Text, len(view.Reads))
	for i := range view.Reads {
		read := &view.Reads[i]
		value := read.Fact.Spelled()
		if needs := read.Fact.Needs(); needs != "" {
			value += "; " + needs
		}
		rows[i] = []Text{
			figure(read.Line), Plain.Of(read.Place()), Plain.Of(read.Type), Hidden.Of(strings.Join(read.Fields, ", ")),
			Register.Of(read.Source), Plain.Of(value),
		}
	}
	p.Table([]Column{present.LineColumn, present.PlaceColumn, present.TypeColumn, present.FieldColumn, present.FromColumn, present.ValueColumn}, rows)
	for i := range view.Reads {
		read := &view.Reads[i]
		if why := read.Explanation(); why != "" && asked {
			p.Item(Faint.Sprintf("line %d:", read.Line), Plain.Of(why))
		}
		p.Notes(read.Flags)
	}
	if asked {
		p.remarks(view.Notes)
	}
}

func (p *Printer) inputs(k *engine.Kernel, _ bool) {
	if k.Lowered == nil {
		p.needsIR(present.InputsHeading)
		return
	}
	p.Heading(present.InputsHeading + present.Qualifier(k.Layout, layout.TopicRegisters))
	if len(k.Inputs) == 0 {
		p.Paragraph(Plain.Of(present.NoInputs))
	}
	var rows [][]Text
	for _, input := range k.Inputs {
		kept := Plain
		if input.Removable {
			kept = Caution
		}
		rows = append(rows,
			[]Text{Bold.Of(input.Name), Register.Of(input.Location), Faint.Of("kept by"), kept.Of(input.KeptBy)},
			[]Text{{}, {}, Faint.Of("frees"), Plain.Of(input.Frees)})
	}
	p.Table(make([]Column, 4), rows)
}

func (p *Printer) lowered(k *engine.Kernel, _ bool) {
	if k.Lowered == nil {
		p.needsIR(present.LoweredHeading)
		return
	}
	p.Heading(present.LoweredHeading + present.Qualifier(k.Layout, layout.TopicArguments))
	p.Code(k.Lowered.IR)
	p.spacedTable(present.LoweredTable(k))
	p.remarks(k.Lowered.Notes)
}

func (p *Printer) metadata(k *engine.Kernel, _ bool) {
	view, heading := k.Metadata, present.MetadataHeading
	if view.Proposal {
		heading += " with the proposed .preload_registers"
	}
	p.Heading(heading + present.Qualifier(k.Layout, layout.TopicArguments, layout.TopicHidden))
	p.Code(view.YAML)
	if view.Directives != "" {
		p.Heading(present.DescriptorHeading + present.Qualifier(k.Layout, layout.TopicRegisters, layout.TopicWorkItems))
		p.Code(view.Directives)
	}
	p.remarks(view.Notes)
	if view.LeftOut != "" {
		p.remarks([]string{view.LeftOut})
	}
}

func (p *Printer) kernelValues(k *engine.Kernel, _ bool) {
	p.Heading(present.ValuesHeading + present.Qualifier(k.Layout, layout.TopicRegisters))
	if !k.HasRegisters {
		p.Paragraph(Plain.Of(present.NoRegisters))
	}
	p.table(present.ValuesTable(k.Layout, k.Values))
}
