package grid

import (
	"slices"

	"kernmap/engine/hidden"
	"kernmap/engine/layout"
	"kernmap/present"
)

const (
	// OpenedRows is how many rows one opening of a fold shows.
	OpenedRows = 64
	// shortBytes is the size up to which an argument is drawn whole.
	shortBytes = 64
	// memberRows is how many rows of one aggregate's members are drawn before the rest folds.
	memberRows = 12
	// gridDimsOffset is where the last hidden field lies that tells of the launch's shape.
	gridDimsOffset = 64
)

// Fold stands for two or more rows that hold nothing new.
type Fold struct {
	Rows int
	// End is the offset just past the folded bytes.
	End int
	// Field holds the first of them.
	Field *layout.Field
	// Label says how many rows, what is in them and where they end.
	Label string
}

// run is one drawn row, or a fold where count is more than 1.
type run struct{ first, count int }

// claims lists the rows that must be drawn, in no order.
func claims(l *layout.Layout, width int, options Options) []int {
	rows := make([]int, 0, len(l.Fields)+8)
	claim := func(start, end int) {
		for row := start / width; row*width < end; row++ {
			rows = append(rows, row)
		}
	}
	if l.Preload.Length > 0 {
		claim(l.Preload.Start(), l.Preload.End())
	}
	for i := range l.Fields {
		f := &l.Fields[i]
		switch {
		case f.Size == 0, foldable(f, options):
		case f.Size <= shortBytes && f.Kind != layout.Reserved:
			claim(f.Offset, f.End())
		default:
			claim(f.Offset, f.Offset+1)
			rows = claimMembers(rows, f, width)
		}
	}
	return claimLoads(rows, l, width)
}

func foldable(f *layout.Field, options Options) bool {
	if options.Keep != nil && options.Keep(f) {
		return false
	}
	if f.Kind != layout.Hidden || f.HiddenOffset == nil || UseOf(f) == Read {
		return f.Kind == layout.Reserved
	}
	if options.FoldUnread {
		return *f.HiddenOffset >= hidden.PreloadableBytes
	}
	return options.FoldTail && *f.HiddenOffset > gridDimsOffset
}

// claimMembers extends a list that ends with the field's first row.
func claimMembers(rows []int, f *layout.Field, width int) []int {
	limit := len(rows) + memberRows - 1
	for i := 0; i < len(f.Members) && len(rows) < limit; i++ {
		if row := (f.Offset + f.Members[i].Offset) / width; row > rows[len(rows)-1] {
			rows = append(rows, row)
		}
	}
	return rows
}

// plan covers total rows with the claimed ones and the folds between them.
func plan(claimed []int, total, width int, open []int) []run {
	slices.Sort(claimed)
	runs := make([]run, 0, len(claimed)+4)
	next := 0
	skipTo := func(row int) {
		for next < row && slices.Contains(open, next*width) {
			for range min(OpenedRows, row-next) {
				runs = append(runs, run{next, 1})
				next++
			}
		}
		if next < row {
			runs = append(runs, run{next, row - next})
		}
	}
	for _, row := range claimed {
		if row >= next && row < total {
			skipTo(row)
			runs = append(runs, run{row, 1})
			next = row + 1
		}
	}
	skipTo(total)
	return runs
}

func fold(l *layout.Layout, start, end, width int) *Fold {
	fields := l.FieldsIn(start, end)
	rows := (end - start + width - 1) / width
	return &Fold{Rows: rows, End: end, Field: &fields[0], Label: present.Folded(l, fields, rows, end)}
}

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
