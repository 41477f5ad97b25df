package svg

import (
	"slices"

	"kernmap/engine/layout"
	"kernmap/present"
	"kernmap/templates/grid"
)

// swatch is the look of one kind of bytes.
type swatch struct {
	fill, edge, text string
	dashed           bool
}

func swatchOf(kind layout.Kind, use grid.Use) swatch {
	switch {
	case kind == layout.Explicit && use == grid.Unread:
		return swatch{fill: "#f5f9ff", edge: "#a9c4ef", text: "#174ea6"}
	case kind == layout.Explicit:
		return swatch{fill: "#e1ecfd", edge: "#4f86dd", text: "#174ea6"}
	case kind == layout.Hidden && use == grid.Read:
		return swatch{fill: "#fdecc4", edge: "#b57d14", text: "#714600"}
	case kind == layout.Hidden:
		return swatch{fill: "#fffcf5", edge: "#e2c88f", text: muted}
	case kind == layout.Padding:
		return swatch{fill: hatchFill, edge: "#e6a9c2", text: "#a3305f"}
	case kind == layout.Conflict:
		return swatch{fill: "#fde7e7", edge: wrong, text: wrong}
	case kind == "":
		return swatch{fill: panel, edge: hairline, text: muted}
	}
	return swatch{fill: paper, edge: "#aab1bc", text: muted, dashed: true}
}

func (c *canvas) legend(withChanges bool, panes ...pane) {
	c.y += 26
	x, label := margin, font{size: 12, colour: muted}
	entry := func(words string, width int) {
		c.text(x+width+6, c.y, label, words)
		x += width + 18 + label.width(words)
	}
	for _, hue := range present.KindLegend {
		c.box(x, c.y-10, 16, 11, swatchOf(hue.Kind, grid.Read))
		entry(string(hue.Kind), 16)
	}
	c.dot(x+3, c.y-4, ink)
	entry(present.ReadLegend, 6)
	if slices.ContainsFunc(panes, func(p pane) bool { return p.Map != nil && p.Layout.Code != nil }) {
		c.arms(ink, false, x, c.y-2, 16, 8)
		entry(present.PreloadedLegend, 16)
		c.arms(ink, true, x, c.y-2, 16, 8)
		entry(present.LoadedLegend, 16)
	}
	if withChanges {
		c.badge(x+8, c.y-4, 1, true)
		entry(present.ChangeLegend, 16)
	}
	c.text(c.width-margin, c.y, font{size: 12, colour: muted, anchor: "end"}, "kernmap")
}
