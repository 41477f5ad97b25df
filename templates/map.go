package templates

import (
	"slices"

	"kernmap/engine/layout"
	"kernmap/templates/grid"
)

// manyRows is where a map has the browser lay out only the rows in view.
const manyRows = 48

// MapView is a byte map with what is drawn over it.
type MapView struct {
	Input *Input
	Map   *grid.Map
	// Marks numbers fields by their ID. Filled draws those marks solid rather than outlined.
	Marks  map[string][]int
	Filled bool
}

// Widths lists the row widths to draw: the one that the browser asked for or is likely to need, else both.
func (in *Input) Widths() []int {
	if in.RowBytes != 0 {
		return []int{in.RowBytes}
	}
	if in.IsLikelyWide {
		return []int{grid.Wide}
	}
	return []int{grid.Wide, grid.Narrow}
}

// keptInView says that a field is selected and that no opened fold shows it. Keeping one that does would cut that fold in two.
func (in *Input) keptInView(f *layout.Field) bool {
	shows := func(fold int) bool { return fold <= f.Offset && f.End() <= fold+grid.OpenedRows*grid.Narrow }
	return in.IsSelected(f) && !slices.ContainsFunc(in.Open, shows)
}

// isThin says that a row has only hidden or reserved bytes, and none that is known to be read or preloaded.
func isThin(row *grid.Row) bool {
	standsOut := func(cell grid.Cell) bool {
		return cell.Use == grid.Read || cell.Kind != layout.Hidden && cell.Kind != layout.Reserved
	}
	return len(row.Brackets) == 0 && !slices.ContainsFunc(row.Cells, standsOut)
}

// hasHexMargin says that rows also give their offsets as the instructions spell them, in the margin that a hidden block would take.
func (v *MapView) hasHexMargin() bool {
	const widest = 0xfff
	l := v.Map.Layout
	return l.Code != nil && l.Segment.HiddenSize == 0 && l.Segment.Size <= widest
}

func (v *MapView) class() string {
	// Of two alternates, the style sheet shows the one that fits.
	return classes("map", numbered("bytes", v.Map.RowBytes), when(len(v.Input.Widths()) > 1, "alternate"), when(len(v.Map.Rows) > manyRows, "long"))
}
