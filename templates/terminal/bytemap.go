package terminal

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"kernmap/engine"
	"kernmap/engine/layout"
	"kernmap/present"
	"kernmap/templates/grid"
	"kernmap/templates/plain"
)

// A byte needs room for the name of an SGPR, and gains nothing from more than a short word.
const minByteColumns, maxByteColumns = 4, 7

var border = Text{"│", Faint}

// mapFrame draws the rows of a map with the lines between them.
type mapFrame struct {
	*Printer
	rowBytes int
	// scale is the columns of one byte, and gutter those before the map.
	scale, gutter int
}

// edges has bit i set where a row has a border before its byte i.
type edges uint32

func (p *Printer) byteMap(k *engine.Kernel, asked bool) {
	if len(k.Fields) == 0 {
		if asked {
			p.Heading(present.SegmentHeading)
			p.Paragraph(Plain.Of(present.EmptySegment(k.Layout)))
		}
		return
	}
	digits := len(strconv.Itoa(k.Fields[len(k.Fields)-1].End()))
	frame := mapFrame{Printer: p, rowBytes: grid.Wide, gutter: indent + max(digits, len("+248")) + 1}
	room := p.width - frame.gutter - 1
	if room < grid.Wide*minByteColumns {
		frame.rowBytes = grid.Narrow
	}
	frame.scale = min(max(room/frame.rowBytes, minByteColumns), maxByteColumns)
	p.Heading(present.SegmentHeading + present.FieldsQualifier(k.Layout))
	frame.draw(grid.New(k.Layout, grid.Options{RowBytes: frame.rowBytes, FoldUnread: !asked}).Rows)
}

func (m mapFrame) draw(rows []grid.Row) {
	if len(rows) == 0 {
		m.Paragraph(Plain.Of("No argument has any bytes."))
		return
	}
	m.ruler()
	var above edges
	anyLoaded := false
	var stop, stopAbove *grid.Stop
	for i := range rows {
		row := &rows[i]
		below := m.edgesOf(row)
		m.rule(above, below, stopAbove, row.Brackets)
		m.row(row)
		anyLoaded = anyLoaded || slices.ContainsFunc(row.Brackets, func(b grid.Bracket) bool { return b.Loaded })
		above, stopAbove = below, row.Stop
		if row.Stop != nil {
			stop = row.Stop
		}
	}
	m.rule(above, 0, stopAbove, nil)
	if stop != nil {
		m.hanging(m.gutter, Register.Of("━━ "), Plain.Of(stop.Label+". Each dword before that is under the name of its SGPR."))
	}
	if anyLoaded {
		m.hanging(m.gutter, Register.Of("╌╌ "), Plain.Of(present.Capital(present.LoadedLegend)+", into the register that is named there."))
	}
}

func (m mapFrame) ruler() {
	var ruler strings.Builder
	for column := 0; column < m.rowBytes; column += 4 {
		ruler.WriteString(plain.Fill("+"+strconv.Itoa(column), 4*m.scale, " "))
	}
	m.space(m.gutter)
	m.Line(Faint.Of(strings.TrimRight(ruler.String(), " ")))
}

func (m mapFrame) edgesOf(row *grid.Row) edges {
	if row.Fold != nil {
		return 1 | 1<<m.rowBytes
	}
	found := edges(1)
	for i := range row.Cells {
		found |= 1 << (row.Cells[i].Column + row.Cells[i].Size)
	}
	return found
}

// rule draws the line between two rows: heavy where preloading stops above, and with the SGPRs of the dwords below.
func (m mapFrame) rule(above, below edges, stop *grid.Stop, brackets []grid.Bracket) {
	// Indexed by the directions that meet: up 1, down 2, left 4, right 8.
	junctions := [...]rune{4: '─', 5: '┘', 6: '┐', 7: '┤', 9: '└', 10: '┌', 11: '├', 12: '─', 13: '┴', 14: '┬', 15: '┼'}
	m.space(m.gutter)
	style, pending := Faint, make([]byte, 0, 512)
	put := func(next Style, r rune) {
		if next != style {
			m.write(style, string(pending))
			style, pending = next, pending[:0]
		}
		pending = utf8.AppendRune(pending, r)
	}
	var open grid.Bracket
	var label []rune // what is still to be written of the open bracket's name
	for column := 0; ; column++ {
		joint := above>>column&1 | below>>column&1<<1
		if column > 0 {
			joint |= 4
		}
		if (above|below)>>(column+1) == 0 {
			put(Faint, junctions[joint])
			break
		}
		heavy := stop != nil && column < stop.Column
		if len(brackets) > 0 && brackets[0].Column == column {
			open, brackets = brackets[0], brackets[1:]
			label = []rune(open.Register)
		}
		for i := range m.scale {
			r := '─'
			if i == 0 {
				r = junctions[joint|8]
			}
			isJunction := i == 0 && r != '─'
			switch {
			case len(label) > 0 && (i > 0 || column > open.Column):
				put(bracketStyle(open), label[0])
				label = label[1:]
			case heavy && !isJunction:
				put(Register, '━')
			case open.Loaded && column < open.Column+4 && !isJunction:
				put(bracketStyle(open), '╌')
			default:
				put(Faint, r)
			}
		}
	}
	m.write(style, string(pending))
	m.newline()
}

func bracketStyle(bracket grid.Bracket) Style {
	switch {
	case bracket.Wrong:
		return Bad
	case bracket.Unused:
		return Faint
	}
	return Register
}

func (m mapFrame) row(row *grid.Row) {
	var cells [][]Text
	var widths []int
	if row.Fold != nil {
		room := m.rowBytes*m.scale - 1
		var lines []Text
		for _, line := range plain.Wrap(row.Fold.Label, room-1) {
			lines = append(lines, Faint.Of(plain.Fill(" "+plain.Clip(line, room-1), room, " ")))
		}
		cells, widths = append(cells, lines), append(widths, room)
	}
	for i := range row.Cells {
		room := row.Cells[i].Size*m.scale - 1
		cells, widths = append(cells, cellLines(&row.Cells[i], room)), append(widths, room)
	}
	height := 1
	if row.HiddenOffset != "" && row.Fold == nil {
		height = 2
	}
	for _, lines := range cells {
		height = max(height, len(lines))
	}
	for n := range height {
		margin := Text{}
		switch n {
		case 0:
			margin = Plain.Of(strconv.Itoa(row.Offset))
		case 1:
			margin = Hidden.Of(row.HiddenOffset)
		}
		m.write(margin.Style, fmt.Sprintf("%*s ", m.gutter-1, margin.Text))
		for i, lines := range cells {
			line := Plain.Of(strings.Repeat(" ", widths[i]))
			if n < len(lines) {
				line = lines[n]
			} else if row.Fold == nil {
				line = kindStyle(row.Cells[i].Kind).Of(strings.Repeat(texture(row.Cells[i].Kind), widths[i]))
			}
			m.write(border.Style, border.Text)
			m.write(line.Style, line.Text)
		}
		m.Line(border)
	}
}

// cellLines gives a cell's name, on two lines if need be, and its detail, each exactly room columns wide.
func cellLines(cell *grid.Cell, room int) []Text {
	style, filler := kindStyle(cell.Kind), texture(cell.Kind)
	if cell.Wrong {
		style, filler = Bad, "!"
	}
	if filler != " " {
		for _, label := range [...]string{cell.Label, cell.Short} {
			label = " " + plain.Safe(label) + " "
			if plain.Columns(label) <= room {
				return []Text{style.Of(plain.Fill(label, room, filler))}
			}
		}
		return []Text{style.Of(strings.Repeat(filler, room))}
	}
	if cell.Use == grid.Unread {
		style += ";" + Faint
	}
	label := plain.Safe(cell.Label)
	if plain.Columns(label) > 2*room {
		label = plain.Safe(cell.Short)
	}
	var lines []Text
	add := func(style Style, text string) {
		text = plain.Clip(text, room)
		if plain.Columns(text) < room {
			text = " " + text
		}
		lines = append(lines, style.Of(plain.Fill(text, room, " ")))
	}
	first, rest := breakName(label, room)
	add(style, first)
	if rest != "" {
		add(style, rest)
	}
	if cell.Use == grid.Unread && cell.Tag != "" {
		add(Faint, cell.Tag)
	} else if cell.Detail != "" {
		add(Faint, cell.Detail)
	}
	return lines
}

// breakName splits a name that is wider than room, before a separator where both parts then fit.
func breakName(name string, room int) (first, rest string) {
	if plain.Columns(name) <= room {
		return name, ""
	}
	first = plain.Prefix(name, room)
	if at := strings.LastIndexAny(name[:len(first)+1], "_.[ "); at > 0 && plain.Columns(name[at:]) <= room {
		first = name[:at]
	}
	return first, name[len(first):]
}

// texture tells the kinds of gap apart without colour.
func texture(kind layout.Kind) string {
	switch kind {
	case layout.Padding:
		return "░"
	case layout.Reserved:
		return "·"
	case layout.Unknown:
		return "?"
	default:
		return " "
	}
}

func kindStyle(kind layout.Kind) Style {
	switch kind {
	case layout.Explicit:
		return Explicit
	case layout.Hidden:
		return Hidden
	case layout.Padding:
		return Padding
	case layout.Conflict:
		return Bad
	case layout.Reserved, layout.Unknown:
		return Faint
	default:
		return Plain
	}
}
