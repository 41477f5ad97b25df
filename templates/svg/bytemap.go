package svg

import (
	"fmt"
	"strconv"
	"strings"

	"kernmap/engine/layout"
	"kernmap/present"
	"kernmap/templates/grid"
	"kernmap/templates/plain"
)

// The map's measures, in pixels.
const (
	gutter, rulerHeight, bracketHeight, stopHeight = 84, 22, 20, 24
	cellHeight, foldHeight, rowGap, inset          = 46, 26, 4, 6
	// maxRows keeps the picture of thousands of arguments one that a viewer opens.
	maxRows = 200
)

// pane is one map with its place in the picture. Its Map is nil where a side has none.
type pane struct {
	*grid.Map
	x, byteWidth int
	// marks holds the numbers of the changes by field, and after says how they are drawn.
	marks map[string][]int
	after bool
}

func (p *pane) at(column int) int { return p.x + gutter + column*p.byteWidth }

func (p *pane) row(i int) *grid.Row {
	if p.Map == nil || i >= len(p.Rows) {
		return nil
	}
	return &p.Rows[i]
}

// maps draws the panes side by side, with each row as tall as the tallest of them needs.
func (c *canvas) maps(panes ...pane) {
	count := 0
	for i := range panes {
		if p := &panes[i]; p.Map != nil {
			count = max(count, len(p.Rows))
			c.ruler(p)
		}
	}
	c.y += rulerHeight
	for i := range min(count, maxRows) {
		above, height, below := 0, foldHeight, rowGap
		for n := range panes {
			row := panes[n].row(i)
			if row == nil || row.Fold != nil {
				continue
			}
			height = cellHeight
			if len(row.Brackets) > 0 {
				above = bracketHeight
			}
			if row.Stop != nil {
				below = stopHeight
			}
		}
		for n := range panes {
			if row := panes[n].row(i); row != nil {
				c.row(&panes[n], row, c.y+above, height)
			}
		}
		c.y += above + height + below
	}
	if count > maxRows {
		c.paragraph(font{size: 12, colour: muted}, present.LeftOut(present.More(count-maxRows, "row")))
	}
}

func (c *canvas) ruler(p *pane) {
	label := font{size: 11, colour: muted, anchor: "end"}
	c.text(p.x+gutter-44, c.y+13, label, present.OffsetMargin)
	c.text(p.x+gutter-8, c.y+13, label, present.ImplicitMargin)
	for column := range p.RowBytes {
		digits, tick := font{size: 11, colour: muted, mono: true}, hairline
		if column%4 == 0 {
			digits.colour, digits.bold, tick = ink, true, bracketEdge
		}
		c.path(tick, 1, "M%d %dv14", p.at(column), c.y+2)
		c.text(p.at(column)+5, c.y+13, digits, strconv.Itoa(column))
	}
}

func (c *canvas) row(p *pane, row *grid.Row, top, height int) {
	middle := top + height/2 + 4
	c.text(p.x+gutter-44, middle, font{size: 11, colour: ink, mono: true, anchor: "end"}, strconv.Itoa(row.Offset))
	c.text(p.x+gutter-8, middle, font{size: 11, colour: swatchOf(layout.Hidden, grid.Read).text, mono: true, anchor: "end"}, row.HiddenOffset)
	if row.Fold != nil {
		s, label := swatchOf(layout.Reserved, grid.UseUnknown), font{size: 12, colour: muted, anchor: "middle"}
		s.fill = panel
		c.box(p.at(0)+1, top, p.RowBytes*p.byteWidth-2, height, s)
		c.text(p.at(p.RowBytes/2), middle, label, plain.Clip(row.Fold.Label, label.fit(p.RowBytes*p.byteWidth)))
		return
	}
	for _, bracket := range row.Brackets {
		c.bracket(p.at(bracket.Column)+1, top-4, 4*p.byteWidth-2, bracket)
	}
	for i := range row.Cells {
		c.cell(p, &row.Cells[i], top)
	}
	if row.Stop != nil {
		c.stop(p, row.Stop, top)
	}
}

func (c *canvas) bracket(x, bottom, width int, bracket grid.Bracket) {
	name, label := bracket.Label(), font{size: 11, colour: ink, mono: true, bold: true, anchor: "middle"}
	if bracket.Wasted {
		label.colour = swatchOf(layout.Padding, grid.UseUnknown).text
	}
	edge := bracketEdge
	if bracket.Wrong {
		edge, label.colour = wrong, wrong
	} else if bracket.Unused {
		label.colour, label.bold = muted, false
	}
	arm := (width-label.width(name))/2 - 5
	c.arms(edge, bracket.Loaded, x, bottom, width, arm)
	c.text(x+width/2, bottom, label, name)
}

// arms draws the two ends of a bracket, dashed for a load.
func (c *canvas) arms(colour string, dashed bool, x, bottom, width, arm int) {
	if dashed {
		c.printf(`<g stroke-dasharray="3 3">`)
		defer c.printf("</g>\n")
	}
	c.path(colour, 1, "M%d %dv-4h%dM%d %dv-4h%d", x, bottom, arm, x+width, bottom, -arm)
}

func (c *canvas) stop(p *pane, stop *grid.Stop, top int) {
	under := top + cellHeight + stopHeight/2
	if stop.Column < p.RowBytes {
		c.path(ink, 1.5, "M%d %dH%dV%dH%d", p.x, under, p.at(stop.Column), top-3, p.at(p.RowBytes))
	} else {
		c.path(ink, 1.5, "M%d %dH%d", p.x, under, p.at(p.RowBytes))
	}
	label := font{size: 11, colour: paper, bold: true, anchor: "middle"}
	width := label.width(stop.Label) + 8
	c.printf(`<rect x="%d" y="%d" width="%d" height="18" rx="9" fill="%s"/>`+"\n", p.at(0), under-9, width, ink)
	c.text(p.at(0)+width/2, under+4, label, stop.Label)
}

func (c *canvas) cell(p *pane, cell *grid.Cell, top int) {
	x, width := p.at(cell.Column)+1, cell.Size*p.byteWidth-2
	s := swatchOf(cell.Kind, cell.Use)
	if cell.Wrong {
		s = swatchOf(layout.Conflict, cell.Use)
	}
	c.printf("<g><title>%s</title>\n", escape(present.Spoken(cell.Field)))
	defer c.printf("</g>\n")
	c.box(x, top, width, cellHeight, s)
	var marks []int
	if cell.First {
		marks = p.marksOf(cell.Field)
	}
	if !cell.IsValue() && len(marks) == 0 {
		label := font{size: 12, colour: s.text, anchor: "middle"}
		c.text(x+width/2, top+cellHeight/2+4, label, firstThatFits(label.fit(width-4), cell.Label, cell.Short, strconv.Itoa(cell.Size)))
		return
	}
	pad := inset
	if cell.Size <= 2 {
		pad = 3
	}
	name := font{size: 12, colour: s.text, mono: true, bold: cell.Use == grid.Read}
	if name.width(cell.Label) > width-2*pad {
		name.size = 11
	}
	lines := nameLines(cell.Label, cell.Short, name.fit(width-pad-1))
	baseline, detail := top+18, top+36
	if len(lines) > 1 {
		baseline, detail = top+13, top+40
	}
	for i, line := range lines {
		c.text(x+pad, baseline+12*i, name, line)
	}
	if tag := (font{size: 11, colour: muted, mono: true, anchor: "end"}); name.width(cell.Label)+tag.width(cell.Tag)+3*pad < width {
		c.text(x+width-pad, baseline, tag, cell.Tag)
	}
	left, right := x+pad, x+width-1
	for _, number := range marks {
		if left+badgeSize <= right {
			c.badge(left+8, detail-4, number, p.after)
			left += badgeSize + 1
		}
	}
	if cell.Use == grid.Read && left+7 <= right {
		c.dot(left+3, detail-4, s.text)
		left += 10
	}
	small := font{size: 11, colour: s.text, mono: true}
	if right-left > small.size {
		brief, _, _ := strings.Cut(cell.Detail, " ")
		c.text(left, detail, small, firstThatFits(small.fit(right-left), cell.Detail, brief))
	}
}

// marksOf includes the arguments that a conflict hides.
func (p *pane) marksOf(f *layout.Field) []int {
	marks := p.marks[f.ID]
	for i := range f.Overlapping {
		marks = append(marks[:len(marks):len(marks)], p.marks[f.Overlapping[i].ID]...)
	}
	return marks
}

func firstThatFits(limit int, choices ...string) string {
	for _, choice := range choices {
		if plain.Columns(choice) <= limit {
			return choice
		}
	}
	return ""
}

// nameLines sets a name on one line or two, broken after a "_" where there is one.
func nameLines(name, short string, limit int) []string {
	if whole := firstThatFits(limit, name, short); whole != "" {
		return []string{whole}
	}
	name = plain.Safe(name)
	head := strings.TrimSuffix(plain.Clip(name+" ", limit+1), "…")
	head = head[:min(len(head), len(name))]
	if at := strings.LastIndexAny(head, "_."); at > 0 && plain.Columns(name[at+1:]) <= limit {
		head = head[:at+1]
	}
	return []string{head, plain.Clip(name[len(head):], limit)}
}

func (p *pane) emptyArguments() string {
	if len(p.Empty) == 0 {
		return ""
	}
	places := make([]string, len(p.Empty))
	for i, f := range p.Empty {
		places[i] = fmt.Sprintf("%s at %d", f.Label, f.Offset)
	}
	return present.WithoutBytes + " " + strings.Join(places, ", ") + "."
}
