package templates

import (
	"slices"
	"strconv"
	"strings"

	"kernmap/engine/layout"
	"kernmap/templates/grid"
)

const (
	// charsPerByte is how many characters of a name fit a byte's column on the narrowest map.
	charsPerByte = 5
	// manyRows is where a map has the browser lay out only the rows in view.
	manyRows = 48
)

// MapView is a byte map with what is drawn over it.
type MapView struct {
	Input *Input
	Map   *grid.Map
	// Marks numbers fields by their ID. Filled draws those marks solid rather than outlined.
	Marks  map[string][]int
	Filled bool
	// Alternate says that the page also holds the map at the other width, and CSS shows the one that fits.
	Alternate bool
}

// Widths lists the row widths to draw: the one that the browser asked for, else both.
func (in *Input) Widths() []int {
	if in.RowBytes != 0 {
		return []int{in.RowBytes}
	}
	return []int{grid.Wide, grid.Narrow}
}

// GridOptions cuts the input's map at a width, with its opened folds.
func (in *Input) GridOptions(rowBytes int) grid.Options {
	return grid.Options{RowBytes: rowBytes, Open: in.Open}
}

func (v *MapView) class() string {
	class := "map bytes" + strconv.Itoa(v.Map.RowBytes)
	if v.Alternate {
		class += " alternate"
	}
	if len(v.Map.Rows) > manyRows {
		class += " long"
	}
	return class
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

func (v *MapView) cellClass(cell *grid.Cell) string {
	class := "cell w" + strconv.Itoa(cell.Size) + " " + string(cell.Kind) + useClass(cell.Use)
	if cell.Field.Class == layout.Aggregate && cell.Member != nil {
		class += " member"
	}
	if v.Input.IsSelected(cell.Field) {
		class += " on"
	}
	return class
}

func useClass(use grid.Use) string {
	switch use {
	case grid.Read:
		return " read"
	case grid.Unread:
		return " unread"
	}
	return ""
}

// cellName picks the longest form of a name that fits, and says whether even the shortest needs a callout.
func cellName(cell *grid.Cell) (name string, callout bool) {
	room := cell.Size * charsPerByte
	if cell.Kind != layout.Explicit && cell.Kind != layout.Hidden && cell.Kind != layout.Conflict {
		if len(cell.Label) > room && (cell.Size < 4 || len(cell.Label) > 2*room) {
			return cell.Short, false
		}
		return cell.Label, false
	}
	if len(cell.Label) <= room {
		return cell.Label, false
	}
	// An aggregate is named in full at least once.
	fits := len(cell.Short) <= 2*room+2 && (cell.Member == nil || !cell.First)
	for part := range strings.SplitAfterSeq(cell.Short, "_") {
		fits = fits && len(part) <= room
	}
	return cell.Short, !fits && !cell.Continued
}

// address is where an argument is loaded from. It is drawn where nothing is preloaded, beside a name that leaves room.
func (v *MapView) address(cell *grid.Cell) string {
	const addressBytes = 2
	l := v.Map.Layout
	room := (cell.Size - addressBytes) * charsPerByte
	if cell.Use == grid.Unread {
		room -= len(cell.Detail) // it shares the name's line
	}
	if !cell.First || cell.Kind != layout.Explicit || !l.HasRegisters || l.Preload.Length > 0 || v.Marks != nil || len(cell.Label) > room {
		return ""
	}
	return cell.Field.Fetch.Address
}

func callouts(row *grid.Row) []*grid.Cell {
	var cells []*grid.Cell
	for i := range row.Cells {
		if _, callout := cellName(&row.Cells[i]); callout {
			cells = append(cells, &row.Cells[i])
		}
	}
	return cells
}

func spokenCell(cell *grid.Cell) string {
	switch {
	case cell.First:
		return grid.Spoken(cell.Field)
	case cell.Continued:
		return cell.Field.Label + ", continued"
	}
	return cell.Label + ", at " + strconv.Itoa(cell.Offset)
}

// cellValue is what a launch puts in a field: its value, and under it the bytes.
func (in *Input) cellValue(cell *grid.Cell) string {
	if in.Kernel == nil || !cell.First {
		return ""
	}
	if value, ok := in.Kernel.Launch.Cell(cell.Field.ID); ok {
		return value.Text + "\n" + value.Hex
	}
	return ""
}

func (in *Input) registerValue(register *grid.Register) string {
	if in.Kernel == nil {
		return ""
	}
	return in.Kernel.Launch.SGPR(register.Number)
}

func (in *Input) unfolding(row *grid.Row) string {
	return in.Set("open", strings.TrimSpace(in.OpenList()+" "+strconv.Itoa(row.Offset)))
}

// valueIDs lists the fields that are more than a gap, or the gaps where there is nothing else.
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

// lit adds the class that lights an element up when one of its fields is selected.
func (in *Input) lit(class string, ids []string) string {
	if slices.ContainsFunc(ids, func(id string) bool { return slices.Contains(in.Selection, id) }) {
		return class + " on"
	}
	return class
}

func bracketClass(bracket *grid.Bracket) string {
	class := "bracket c" + strconv.Itoa(bracket.Column)
	if bracket.Wasted {
		class += " wasted"
	}
	return class
}

func segmentCaption(l *layout.Layout) string {
	text := "aligned to " + strconv.Itoa(l.Segment.Align)
	if l.Segment.Align == 0 {
		text = "alignment not stated"
	}
	if l.Segment.HiddenSize == 0 {
		return text + grid.Separator + "no hidden block"
	}
	return text + grid.Separator + "hidden block starts at " + strconv.Itoa(l.Segment.HiddenBase)
}

func tabIndex(stop bool) string {
	if stop {
		return "0"
	}
	return "-1"
}
