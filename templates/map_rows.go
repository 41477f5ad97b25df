package templates

import (
	"slices"
	"strconv"
	"strings"

	"github.com/a-h/templ"

	"kernmap/engine/layout"
	"kernmap/templates/grid"
)

// charsPerByte is how many characters of a name fit a byte's column on the narrowest map.
const charsPerByte = 5

func mapRows(v *MapView) templ.Component {
	return drawn(func(m *markup) {
		stop := v.tabStop()
		for i := range v.Map.Rows {
			v.row(m, &v.Map.Rows[i], stop)
		}
	})
}

func (v *MapView) row(m *markup, row *grid.Row, tabStop int) {
	in := v.Input
	m.raw(`<div class="row"><span class="at">`).number(row.Offset).raw(`</span><span class="rel">`).text(row.HiddenOffset).raw("</span>")
	for _, bracket := range row.Brackets {
		ids := valueIDs(bracket.Fields)
		m.raw(`<span class="bracket c`).number(bracket.Column).when(bracket.Wasted, " wasted").when(in.anySelected(ids), " on").
			when(in.comesLater(row.Offset+bracket.Column), " later").
			raw(`" aria-hidden="true"`).attribute("data-f", strings.Join(ids, " ")).raw(">").
			text(bracket.Register).when(bracket.Wasted, " wasted").raw("</span>")
	}
	if row.Fold != nil {
		opened := strings.TrimSpace(in.OpenList() + " " + strconv.Itoa(row.Offset))
		m.raw(`<button class="cell fold`).when(in.comesLater(row.Offset), " later").raw(`" name="set"`).attribute("value", in.Set("open", opened)).
			when(tabStop >= 0, ` tabindex="-1"`).raw(">").text(row.Fold.Label).raw("</button>")
	}
	var callouts []*grid.Cell
	for i := range row.Cells {
		if cell := &row.Cells[i]; !v.cell(m, cell, cell.Offset == tabStop) && !in.comesLater(cell.Offset) {
			callouts = append(callouts, cell)
		}
	}
	m.when(callouts != nil, `<div class="callouts" aria-hidden="true">`)
	for _, cell := range callouts {
		m.raw(`<span class="`).text(string(cell.Kind)).when(in.IsSelected(cell.Field), " on").raw(`"`).attribute("data-f", cell.Field.ID).
			raw("><i>↑").number(cell.Offset).raw("</i> ").text(cell.Label).raw("</span>")
	}
	m.when(callouts != nil, "</div>")
	if row.Stop != nil && !in.stillPreloading() {
		m.stopLine(row.Stop, v.Map.RowBytes)
	}
	m.raw("</div>")
}

// cell draws a cell, and reports whether its name fits.
func (v *MapView) cell(m *markup, cell *grid.Cell, isTabStop bool) (fits bool) {
	in, f := v.Input, cell.Field
	m.raw(`<button class="cell w`).number(cell.Size).raw(" ").text(string(cell.Kind)).use(cell.Use).
		when(cell.Member != nil, " member").when(in.comesLater(cell.Offset), " later").when(in.IsSelected(f), " on").raw(`"`).
		picks(in, f.ID).attribute("data-f", f.ID).when(!isTabStop, ` tabindex="-1"`).raw("><b>")
	name, fits := cellName(cell)
	if fits && cell.Size <= 4 {
		m.breakable(name)
	} else {
		m.text(name)
	}
	m.raw(`</b><span class="spoken">`).text(spokenRest(cell)).raw("</span>")
	if v.showsAddress(cell) {
		m.raw(`<code aria-hidden="true">`).text(f.Fetch.Address).raw("</code>")
	}
	var marks []int
	if cell.First {
		marks = v.Marks[f.ID]
	}
	if marks != nil || cell.Detail != "" || cell.Use == grid.Read {
		m.raw("<small>")
		for _, number := range marks {
			m.mark(number, v.Filled)
		}
		if len(marks) < cell.Size { // else the marks take the type's room
			m.raw(`<span aria-hidden="true">`).text(cell.Detail).raw("</span>")
		}
		m.raw("</small>")
	}
	if cell.First && in.Kernel != nil {
		if value, ok := in.Kernel.Launch.Cell(f.ID); ok {
			m.raw("<samp><b>").text(value.Text).raw("</b> <span>").text(value.Hex).raw("</span></samp>")
		}
	}
	m.raw("</button>")
	return fits
}

func (m *markup) use(use grid.Use) *markup {
	return m.when(use == grid.Read, " read").when(use == grid.Unread, " unread")
}

func (m *markup) stopLine(stop *grid.Stop, rowBytes int) {
	if stop.Column == rowBytes {
		m.raw(`<div class="stop"><b>↑ `).text(stop.Label).raw("</b><span>").text(stop.Reason).raw("</span></div>")
		return
	}
	m.raw(`<i class="step c`).number(stop.Column).raw(`"></i><div class="stop stepped to`).number(stop.Column).
		raw(`"><b>↑ `).text(stop.Label).raw(`</b></div><p class="stop-reason`).
		when(rowBytes-stop.Column >= grid.Narrow, " beside").raw(`">`).text(stop.Reason).raw("</p>")
}

// Mark is a change's number, as on the map.
func Mark(number int, filled bool) templ.Component {
	return drawn(func(m *markup) { m.mark(number, filled) })
}

func (m *markup) mark(number int, filled bool) {
	m.raw(`<i class="mark`).when(filled, " filled").raw(`">`).number(number).raw("</i>")
}

// tabStop is the offset of the cell that Tab lands on: the selected field's, else the first.
func (v *MapView) tabStop() int {
	first := -1
	for i := range v.Map.Rows {
		for j := range v.Map.Rows[i].Cells {
			cell := &v.Map.Rows[i].Cells[j]
			if v.Input.IsSelected(cell.Field) {
				return cell.Offset
			}
			if first < 0 {
				first = cell.Offset
			}
		}
	}
	return first
}

// cellName picks the longest form of a name that fits. Where none does, the name moves to a callout.
func cellName(cell *grid.Cell) (name string, fits bool) {
	room := cell.Size * charsPerByte
	isGap := cell.Kind != layout.Explicit && cell.Kind != layout.Hidden && cell.Kind != layout.Conflict
	switch {
	case len(cell.Label) <= room, isGap && cell.Size >= 4 && len(cell.Label) <= 2*room:
		return cell.Label, true
	case isGap:
		return cell.Short, true
	}
	// An aggregate is named in full at least once.
	fits = cell.Size <= 4 && len(cell.Short) <= 2*room+2 && (cell.Member == nil || !cell.First)
	for part := range strings.SplitAfterSeq(cell.Short, "_") {
		fits = fits && len(part) <= room
	}
	return cell.Short, fits || cell.Continued || cell.Member != nil && !cell.First && len(cell.Short) <= room
}

// showsAddress says that a cell names where it is loaded from: where nothing is preloaded, beside a name that leaves room.
func (v *MapView) showsAddress(cell *grid.Cell) bool {
	const addressBytes = 2
	l := v.Map.Layout
	room := (cell.Size - addressBytes) * charsPerByte
	if cell.Use == grid.Unread && cell.Size >= 8 {
		room -= len(cell.Detail) // it shares the name's line
	}
	return cell.First && cell.Kind == layout.Explicit && l.HasRegisters && l.Preload.Length == 0 && v.Marks == nil && len(cell.Label) <= room
}

// spokenRest is what a screen reader says after the cell's name.
func spokenRest(cell *grid.Cell) string {
	switch f := cell.Field; {
	case cell.Continued && f.IsArgument():
		return ", continued"
	case cell.Continued:
		return ""
	case cell.Member != nil && cell.First:
		return ", first member of " + grid.Spoken(f)
	case cell.Member != nil:
		return ", in " + grid.Brief(f.Label) + ", at byte " + strconv.Itoa(cell.Offset)
	default:
		return strings.TrimPrefix(grid.Spoken(f), grid.Brief(f.Label))
	}
}

// valueIDs lists the fields that are more than a gap, or the first gap where there is nothing else.
func valueIDs(fields []*layout.Field) []string {
	var ids []string
	for _, f := range fields {
		if f.IsArgument() {
			ids = append(ids, f.ID)
		}
	}
	if ids == nil && len(fields) > 0 {
		ids = append(ids, fields[0].ID)
	}
	return ids
}

func (in *Input) anySelected(ids []string) bool {
	return slices.ContainsFunc(ids, func(id string) bool { return slices.Contains(in.Selection, id) })
}
