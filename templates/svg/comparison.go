package svg

import (
	"kernmap/engine"
	"kernmap/engine/answer/diff"
	"kernmap/engine/diag"
	"kernmap/present"
	"kernmap/templates/grid"
	"kernmap/templates/plain"
)

const (
	compareByteWidth = 38
	paneWidth        = gutter + grid.Wide*compareByteWidth
	changeHeight     = 24
	maxChanges       = 100
)

// Comparison draws one kernel of a comparison: the verdict, the list of changes and the two maps.
func Comparison(comparison *engine.Comparison, k *engine.ComparedKernel) []byte {
	subject := k.Subject() + " " + k.Title() + "."
	c := &canvas{width: 3*margin + 2*paneWidth, y: margin - 8}
	if len(comparison.Kernels) > 1 {
		c.paragraph(font{size: 13, colour: muted}, "All kernels. "+comparison.Sentence()+". "+comparison.NotCompared())
	}
	c.paragraph(font{size: 20, colour: ink, bold: true}, k.Sentence())
	c.paragraph(font{size: 13, colour: muted}, subject+" "+present.Context(k.Kernel))
	c.caveats(append([]string{k.NotCompared()}, present.Warnings(k.Kernel)...))
	c.changes(k.Changes)

	c.y += 16
	c.path(hairline, 1, "M%d %dH%d", margin, c.y, c.width-margin)
	c.y += 28
	maps := grid.Compared(k.Kernel, comparison.Layouts(k), grid.Options{})
	var panes [2]pane
	for side, head := range present.Sides(k.Kernel) {
		panes[side] = pane{
			Map: maps[side], x: margin + side*(paneWidth+margin), byteWidth: compareByteWidth,
			marks: k.Marks(side), after: side == engine.New,
		}
		title, totals := font{size: 15, colour: ink, bold: true}, present.NoMap(k.Entries[side] >= 0)
		if head.Totals != nil {
			totals = present.Totals(head.Totals, head.Before)
		}
		c.text(panes[side].x, c.y, title, head.Title)
		c.text(panes[side].x+title.width(head.Title)+14, c.y, font{size: 13, colour: muted}, totals)
	}
	c.y += 12
	c.maps(panes[:]...)
	c.legend(len(k.Changes) > 0, panes[:]...)
	return c.finish(k.Sentence(), subject, present.Context(k.Kernel), k.NotCompared())
}

func (c *canvas) changes(list []*diff.Change) {
	if len(list) == 0 {
		return
	}
	edges := [...]int{margin + 24, 240, 470, 600, 860, c.width - margin + 12}
	line := func(fonts [5]font, cells ...string) {
		for i, cell := range cells {
			c.text(edges[i], c.y+16, fonts[i], plain.Clip(cell, fonts[i].fit(edges[i+1]-edges[i]-12)))
		}
		c.y += changeHeight
		c.path(hairline, 1, "M%d %dH%d", margin, c.y, c.width-margin)
	}
	c.y += 8
	head := font{size: 11, colour: muted}
	titles := []string{diag.Count(len(list), "change")}
	for _, column := range present.ChangeColumns {
		titles = append(titles, column.Title)
	}
	line([5]font{head, head, head, head, head}, titles...)
	shown, leftOut := present.First(list, maxChanges, "change")
	for _, change := range shown {
		value := font{size: 12, colour: ink, mono: true}
		name := font{size: 12, colour: swatchOf(present.SubjectKind(change), grid.Read).text, mono: true, bold: true}
		c.badge(margin+8, c.y+12, change.Number, true)
		line([5]font{{size: 13, colour: ink}, name, value, value, {size: 12, colour: muted}},
			change.Title(), change.Label, change.Offsets().String(), change.Registers().String(), change.Note)
	}
	c.paragraph(head, leftOut)
}
