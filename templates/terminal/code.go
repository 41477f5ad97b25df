package terminal

import (
	"fmt"
	"strings"

	"kernmap/engine"
	"kernmap/engine/layout"
	"kernmap/present"
)

// codeWarnings writes the wrong reads, and where the pointer escapes.
func (p *Printer) codeWarnings(l *layout.Layout) {
	for _, fault := range present.Faults(l) {
		p.Item(Bad.Of(present.FaultName(fault)+":"), Plain.Of(present.FaultText(fault)))
	}
	if escape := present.Escape(l); escape != "" {
		p.Item(Caution.Of(present.EscapeName+":"), Plain.Of(escape))
	}
}

func (p *Printer) code(k *engine.Kernel, _ bool) {
	p.Heading("Code")
	listing := present.Listing(k.Layout)
	if k.Code == nil {
		p.Paragraph(Plain.Of("This takes a kernel's instructions and its descriptor: assembly or a code object."))
	} else if len(listing) == 0 {
		p.Paragraph(Plain.Of("No instruction was seen to touch the segment."))
	}
	rows := make([][]Text, len(listing))
	for i, at := range listing {
		address, note := "", roleStyle(at.Role).Of(at.Note)
		if at.Address != 0 {
			address = fmt.Sprintf("%#x", at.Address)
		}
		if at.Faults != nil {
			note = Bad.Of("! " + at.Note)
		}
		rows[i] = []Text{figure(at.Line), Faint.Of(address), Plain.Of(strings.Join(strings.Fields(at.Text), " ")), note}
	}
	p.Table([]Column{present.LineColumn, {Title: "Address", IsNumber: true}, {Title: "Instruction"}, {}}, rows)
	if k.Code != nil && len(k.Code.Escapes) > 0 {
		p.newline()
		for _, escape := range k.Code.Escapes {
			p.Item(Caution.Sprintf("line %d:", escape.Line), Plain.Of(escape.Reason))
		}
	}
}

func roleStyle(role present.Role) Style {
	switch role {
	case present.Loads:
		return Explicit
	case present.Escapes:
		return Caution
	}
	return Faint
}
