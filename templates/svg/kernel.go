package svg

import (
	"strings"

	"kernmap/engine"
	"kernmap/engine/answer/diff"
	"kernmap/engine/layout"
	"kernmap/present"
	"kernmap/templates/grid"
	"kernmap/templates/plain"
)

const (
	kernelByteWidth = 52
	// stripColumns is how many registers share a line of the strip.
	stripColumns, stripLine, stripBox = 16, 58, 36
)

// Kernel draws one kernel: its summary, its registers at entry and its byte map.
func Kernel(l *layout.Layout) []byte {
	c := &canvas{width: 2*margin + gutter + grid.Wide*kernelByteWidth, y: margin - 8}
	name, totals := engine.FunctionName(l.Name), diff.TotalsOf(l)
	c.paragraph(font{size: 20, colour: ink, mono: true, bold: true}, name)
	c.paragraph(font{size: 14, colour: ink}, present.Totals(totals, nil))
	c.paragraph(font{size: 13, colour: muted}, present.TargetText(totals))
	faults := present.FaultSentences(l)
	for _, text := range faults[:min(len(faults), maxCaveats)] {
		c.paragraph(font{size: 12, colour: wrong}, text)
	}
	c.caveats(present.Caveats(l))
	if strip := grid.NewStrip(l); strip.Count() > 0 {
		c.heading(present.RegistersHeading)
		c.strip(strip)
	}
	c.heading(present.SegmentHeading)
	p := pane{Map: grid.New(l, grid.Options{}), x: margin, byteWidth: kernelByteWidth}
	c.maps(p)
	c.paragraph(font{size: 12, colour: muted}, p.emptyArguments())
	c.paragraph(font{size: 12, colour: muted}, strings.Join(present.CodeRemarks(l), " "))
	c.legend(false, p)
	return c.finish("Kernarg segment of "+name, present.Totals(totals, nil)+".", present.TargetText(totals))
}

// maxCaveats bounds the warnings of a file that contradicts itself throughout.
const maxCaveats = 8

func (c *canvas) caveats(texts []string) {
	for _, text := range texts[:min(len(texts), maxCaveats)] {
		c.paragraph(font{size: 12, colour: swatchOf(layout.Hidden, grid.Read).text}, text)
	}
}

func (c *canvas) heading(title string) {
	c.y += 14
	c.paragraph(font{size: 14, colour: ink, bold: true}, title)
	c.y += 4
}

func (c *canvas) strip(strip *grid.Strip) {
	columns := stripColumns
	if n := strip.Count(); n <= stripColumns+4 {
		// A short strip has room for its names, and the system SGPRs after a full set of user SGPRs stay on its line.
		columns = max(n, stripColumns/2)
	}
	width, column := (c.width-2*margin)/columns, 0
	for _, group := range strip.Groups {
		for i := range group.Boxes {
			box := &group.Boxes[i]
			if column+len(box.Registers) > columns {
				c.y, column = c.y+stripLine, 0
			}
			c.stripBox(box, margin+column*width, width)
			column += len(box.Registers)
		}
	}
	c.y += stripLine
}

func (c *canvas) stripBox(box *grid.Box, x, registerWidth int) {
	s, width := swatchOf(box.Kind, box.Use), len(box.Registers)*registerWidth
	s.dashed = s.dashed || box.Maybe
	c.printf("<g><title>%s</title>\n", escape(strings.Join(box.Labels, ", ")))
	c.box(x+1, c.y+17, width-2, stripBox, s)
	for i, register := range box.Registers {
		name := strings.TrimSpace(register.Name + " " + register.Axis)
		c.text(x+i*registerWidth+registerWidth/2, c.y+12, font{size: 11, colour: ink, mono: true, anchor: "middle"}, name)
	}
	label := font{size: 11, colour: s.text, mono: true, anchor: "middle"}
	limit := label.fit(width - 4)
	lines := nameLines(strings.Join(box.Labels, " "), "", limit)
	if len(box.Labels) > 1 {
		lines = []string{plain.Clip(box.Labels[0], limit), plain.Clip(strings.Join(box.Labels[1:], " "), limit)}
	}
	for i, line := range lines {
		c.text(x+width/2, c.y+17+stripBox/2+4+13*i-6*(len(lines)-1), label, line)
	}
	c.printf("</g>\n")
}
