package terminal

import (
	"slices"
	"strings"

	"kernmap/engine"
	"kernmap/engine/layout"
	"kernmap/present"
	"kernmap/templates/grid"
	"kernmap/templates/plain"
)

const maxBoxLabel = 34

func (p *Printer) registers(k *engine.Kernel, asked bool) {
	if !k.HasRegisters {
		if asked {
			p.Heading(present.RegistersHeading)
			p.Paragraph(Plain.Of(present.NoRegisters))
		}
		return
	}
	p.Heading(present.RegistersHeading + present.Qualifier(k.Layout, layout.TopicRegisters))
	p.Strip(grid.NewStrip(k.Layout))
	var rows [][]Text
	for _, register := range slices.Concat(k.TTMPs, k.VGPRs) {
		rows = append(rows, []Text{Register.Of(register.String()), Plain.Of(register.Name)})
	}
	p.Table(make([]Column, 2), rows)
}

// stripBox is a box's two lines, and the columns between its borders.
type stripBox struct {
	registers, label Text
	width            int
}

// stripRun is a group's boxes, or as many of them as fit on a line.
type stripRun struct {
	caption string
	boxes   []stripBox
	width   int
}

// Strip draws registers as boxes under their groups' captions, over as many lines as they need.
func (p *Printer) Strip(strip *grid.Strip) {
	var line []stripRun
	used := indent
	for i := range strip.Groups {
		for _, run := range stripRuns(&strip.Groups[i], p.width-indent) {
			if used+run.width > p.width && len(line) > 0 {
				p.stripLine(line)
				line, used = nil, indent
			}
			line, used = append(line, run), used+run.width+1
		}
	}
	if len(line) > 0 {
		p.stripLine(line)
	}
}

func stripRuns(group *grid.Group, room int) []stripRun {
	runs := []stripRun{{caption: group.Label, width: 1}}
	for i := range group.Boxes {
		box := newStripBox(&group.Boxes[i])
		if last := runs[len(runs)-1]; last.width+box.width+1 > room && len(last.boxes) > 0 {
			runs = append(runs, stripRun{caption: present.Continued, width: 1})
		}
		run := &runs[len(runs)-1]
		run.boxes, run.width = append(run.boxes, box), run.width+box.width+1
	}
	for i := range runs {
		run := &runs[i]
		if lack := plain.Columns(run.caption) + 2 - run.width; lack > 0 {
			run.boxes[len(run.boxes)-1].width += lack
			run.width += lack
		}
	}
	return runs
}

func newStripBox(box *grid.Box) stripBox {
	names := make([]string, len(box.Registers))
	var axes []string
	for i, register := range box.Registers {
		names[i] = register.Name
		if register.Axis != "" {
			axes = append(axes, register.Axis)
		}
	}
	label := strings.Join(box.Labels, ", ")
	if len(axes) > 0 {
		label += " " + strings.Join(axes, ",")
	}
	registers := strings.Join(names, " ")
	if box.Maybe {
		registers += ", if needed"
	}
	label = plain.Clip(label, maxBoxLabel)
	return stripBox{Register.Of(registers), kindStyle(box.Kind).Of(label), max(plain.Columns(registers), plain.Columns(label)) + 2}
}

func (p *Printer) stripLine(runs []stripRun) {
	var lines [5][]Text
	for i, run := range runs {
		gap := Plain.Of(" ")
		if i == 0 {
			gap.Text = strings.Repeat(" ", indent)
		}
		caption := " " + run.caption
		if i < len(runs)-1 {
			caption = plain.Fill(caption, run.width, " ")
		}
		bars := make([]string, len(run.boxes))
		lines[2], lines[3] = append(lines[2], gap, border), append(lines[3], gap, border)
		for j, box := range run.boxes {
			bars[j] = strings.Repeat("─", box.width)
			lines[2] = append(lines[2], box.registers.Style.Of(plain.Fill(" "+box.registers.Text, box.width, " ")), border)
			lines[3] = append(lines[3], box.label.Style.Of(plain.Fill(" "+box.label.Text, box.width, " ")), border)
		}
		lines[0] = append(lines[0], gap, Faint.Of(caption))
		lines[1] = append(lines[1], gap, Faint.Of("┌"+strings.Join(bars, "┬")+"┐"))
		lines[4] = append(lines[4], gap, Faint.Of("└"+strings.Join(bars, "┴")+"┘"))
	}
	for _, line := range lines {
		p.Line(line...)
	}
}
