package terminal

import (
	"fmt"
	"strings"

	"kernmap/engine"
	"kernmap/present"
)

func (p *Printer) launch(k *engine.Kernel, asked bool) {
	if k.Launch == nil && !asked {
		return
	}
	p.Heading(present.LaunchHeading)
	if k.Launch == nil {
		p.Paragraph(Faint.Of("No launch is given. Add --grid and --group."))
		return
	}
	for _, axis := range k.Launch.Axes {
		p.Item(Bold.Of(axis.Name+":"), Plain.Of(axis.String()))
	}
	p.Notes(k.Launch.Notes)
	p.spacedTable(present.LaunchTable(k.Launch.Cells))
	var registers []string
	for _, register := range k.Launch.Registers {
		registers = append(registers, fmt.Sprintf("s%d=%s", register.Number, register.Hex))
	}
	if registers != nil {
		p.newline()
		p.Paragraph(Register.Of(strings.Join(registers, "  ")))
	}
}
