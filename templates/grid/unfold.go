package grid

// Unfold gives what opening a fold puts in its place: its first rows, and then a fold for any others.
func (m *Map) Unfold(folded *Row) []Row {
	first := folded.Offset / m.RowBytes
	var runs []run
	for row := range min(folded.Fold.Rows, OpenedRows) {
		runs = append(runs, run{first + row, 1})
	}
	if rest := folded.Fold.Rows - OpenedRows; rest > 0 {
		runs = append(runs, run{first + OpenedRows, rest})
	}
	return build(m.Layout, m.RowBytes, runs).Rows
}
