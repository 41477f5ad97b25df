package templates

import (
	"slices"
	"strconv"
	"strings"

	"kernmap/engine/layout"
	"kernmap/present"
	"kernmap/templates/grid"
)

// charsPerByte is how many characters of a name fit a byte's column on the narrowest map.
const charsPerByte = 5

// callouts lists the cells of a row whose names do not fit them.
func (v *MapView) callouts(row *grid.Row) []*grid.Cell {
	var cells []*grid.Cell
	for i := range row.Cells {
		if _, fits := cellName(&row.Cells[i]); !fits && !v.Input.comesLater(row.Cells[i].Offset) {
			cells = append(cells, &row.Cells[i])
		}
	}
	return cells
}

// marks gives the numbers of the changes that a cell carries.
func (v *MapView) marks(cell *grid.Cell) []int {
	if !cell.First {
		return nil
	}
	return v.Marks[cell.Field.ID]
}

// opening spells the value of the button that opens a fold.
func (in *Input) opening(fold int) string {
	return in.Set("open", strings.TrimSpace(in.OpenList()+" "+strconv.Itoa(fold)))
}

// numbered names one of the classes that stand for a number, such as "n4" for a width.
func numbered(prefix string, n int) string { return prefix + strconv.Itoa(n) }

// when gives a class under a condition, for classes.
func when(condition bool, class string) string {
	if condition {
		return class
	}
	return ""
}

// classes joins the names that are not empty. It is cheaper than a list of templ.KV, and a map has hundreds.
func classes(names ...string) string {
	return strings.Join(slices.DeleteFunc(names, func(name string) bool { return name == "" }), " ")
}

func useClass(use grid.Use) string {
	return when(use == grid.Read, "read") + when(use == grid.Unread, "unread")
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
	isGap := !cell.IsValue() && cell.Kind != layout.Conflict
	wraps := isGap && cell.Size >= 4 && len(cell.Label) <= 2*room
	switch {
	case len(cell.Label) <= room, wraps:
		return cell.Label, true
	case isGap, cell.Continued:
		return cell.Short, true
	case cell.Member != nil && cell.First: // an aggregate is named in full at least once
		return cell.Short, false
	}
	isTooLong := func(part string) bool { return len(part) > room }
	fitsWrapped := cell.Size <= 4 && len(cell.Short) <= 2*room+2 && !slices.ContainsFunc(wrappingParts(cell.Short), isTooLong)
	return cell.Short, fitsWrapped || cell.Member != nil && !isTooLong(cell.Short)
}

// corner says where a cell is loaded, if its name leaves room: by which line, or else from which address where nothing is preloaded.
func (v *MapView) corner(cell *grid.Cell) string {
	const cornerBytes = 2
	l := v.Map.Layout
	room := (cell.Size - cornerBytes) * charsPerByte
	if cell.Use == grid.Unread && cell.Size >= 8 {
		room -= len(cell.Detail) // it shares the name's line
	}
	switch {
	case v.Marks != nil || len(cell.Label) > room:
		return ""
	case l.Code != nil:
		return cell.Tag
	case cell.First && cell.Kind == layout.Explicit && present.ShowsNoRegister(l):
		return cell.Field.Fetch.Address
	}
	return ""
}

// valueIDs lists the fields that are more than a gap, or the first gap where there is nothing else.
func valueIDs(fields []*layout.Field) []string {
	var ids []string
	for _, f := range fields {
		if f.IsArgument() && !f.IsPadding {
			ids = append(ids, f.ID)
		}
	}
	if ids == nil && len(fields) > 0 {
		ids = append(ids, fields[0].ID)
	}
	return ids
}

func (in *Input) anySelected(ids ...string) bool {
	return slices.ContainsFunc(ids, func(id string) bool { return slices.Contains(in.Selection, id) })
}

// cellValue gives what the dump, or else the launch, puts in a cell: as a number, and as bytes.
func (in *Input) cellValue(cell *grid.Cell) (text, hex string, ok bool) {
	if in.Dump != nil {
		value, ok := in.Dump.At(cell.Offset)
		return value.Text, value.Hex, ok && !cell.Continued
	}
	if in.Kernel == nil || !cell.First {
		return "", "", false
	}
	value, ok := in.Kernel.Launch.Cell(cell.Field.ID)
	return value.Text, value.Hex, ok
}
