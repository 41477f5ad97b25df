// Package grid turns a layout into rows, cells and register boxes. It holds the
// geometry that HTML, SVG and the terminal share. Its words come from package present.
package grid

import (
	"math"

	"kernmap/engine/answer/diff"
	"kernmap/engine/layout"
	"kernmap/present"
)

// The two widths of a map, in bytes.
const (
	Wide   = 16
	Narrow = 8
)

// Options say how a map is cut and folded.
type Options struct {
	// RowBytes is Wide or Narrow. Zero means Wide.
	RowBytes int
	// Keep names fields that must stay in view, such as those that a comparison marks.
	Keep func(*layout.Field) bool
	// FoldUnread also folds the hidden fields past the preloadable ones that are not known to be read.
	FoldUnread bool
	// FoldTail does that only for those past grid_dims.
	FoldTail bool
	// Open lists the offsets of folds that the reader opened. Each gives at most OpenedRows rows.
	Open []int
}

// Map is a kernarg segment cut into rows.
type Map struct {
	Layout   *layout.Layout
	RowBytes int
	Rows     []Row
	// Empty lists the arguments without bytes, which get no cell.
	Empty []*layout.Field
	// Outside lists the wrong reads that start in no row.
	Outside []*layout.Finding
}

// Row is one line of the map: cells, or a fold that stands for several rows.
type Row struct {
	Offset int
	// HiddenOffset is the row's distance from the implicit-argument pointer ("+64"), or "".
	HiddenOffset string
	Cells        []Cell
	// Brackets go above the cells.
	Brackets []Bracket
	// Stop goes below them, in the row that holds the last preloaded byte.
	Stop *Stop
	// Faults are the wrong reads that start in the row.
	Faults []*layout.Finding
	// Fold is set instead of Cells.
	Fold *Fold
}

// Bracket names the register that a dword is preloaded or loaded into. It is four columns wide.
type Bracket struct {
	Column   int
	Register string
	// Wasted says that the dword holds nothing but padding or reserved bytes.
	Wasted bool
	// Loaded says that an instruction fills the register, and not the hardware. Nothing uses it if Unused, and Wrong marks a wrong read.
	Loaded, Unused, Wrong bool
	// Fields have bytes in the dword.
	Fields []*layout.Field
}

// Label is what is written on the bracket.
func (b Bracket) Label() string {
	if b.Wasted {
		return b.Register + " " + present.Wasted
	}
	return b.Register
}

// Stop is the line where preloading ends. It runs under the row as far as Column,
// and where that is short of the row's end it steps up and goes on above the rest.
type Stop struct {
	Column        int
	Label, Reason string
}

// New cuts a layout into rows. Its work grows with the fields, not with their sizes.
func New(l *layout.Layout, options Options) *Map {
	width := options.width()
	return build(l, width, plan(claims(l, width, options), rowCount(l, width), width, options.Open))
}

// Aligned cuts two layouts alike: Rows[i] has the same offset in both, and is a fold
// in both or in neither. The shorter segment may have fewer rows. The width and the
// opened folds are those of the first options.
func Aligned(a, b *layout.Layout, forA, forB Options) (*Map, *Map) {
	width := forA.width()
	rows := append(claims(a, width, forA), claims(b, width, forB)...)
	runs := plan(rows, max(rowCount(a, width), rowCount(b, width)), width, forA.Open)
	return build(a, width, runs), build(b, width, runs)
}

func (o Options) width() int {
	if o.RowBytes == Narrow {
		return Narrow
	}
	return Wide
}

// extent is where the map ends: fields can lie past the segment's stated size.
func extent(l *layout.Layout) int {
	if len(l.Fields) == 0 {
		return 0
	}
	return l.Fields[len(l.Fields)-1].End()
}

func rowCount(l *layout.Layout, width int) int { return (extent(l) + width - 1) / width }

func build(l *layout.Layout, width int, runs []run) *Map {
	m := &Map{Layout: l, RowBytes: width, Rows: make([]Row, 0, len(runs))}
	loads := loadsOf(l)
	cutter := cutter{layout: l, faults: loads.faults}
	m.Outside = append(loads.faultsIn(math.MinInt, 0), loads.faultsIn(extent(l), math.MaxInt)...)
	for _, run := range runs {
		start, end := run.first*width, min((run.first+run.count)*width, extent(l))
		if start >= end {
			break
		}
		row := Row{Offset: start}
		if l.Segment.HiddenSize > 0 && start >= l.Segment.HiddenBase {
			row.HiddenOffset = present.Relative(start - l.Segment.HiddenBase)
		}
		row.Faults = loads.faultsIn(start, end)
		if run.count > 1 {
			row.Fold = fold(l, start, end, width)
		} else {
			row.Cells = cutter.cells(start, end)
			row.Brackets = brackets(l, loads, start, end)
			row.Stop = stop(l, start, end, width)
		}
		m.Rows = append(m.Rows, row)
	}
	for i := range l.Fields {
		if l.Fields[i].Size == 0 {
			m.Empty = append(m.Empty, &l.Fields[i])
		}
	}
	return m
}

func brackets(l *layout.Layout, loads loads, start, end int) []Bracket {
	var list []Bracket
	for offset := start; offset < end; offset += 4 {
		bracket, isLoaded := loads.bracket(offset)
		if l.Preload.Start() <= offset && offset < l.Preload.End() {
			sgprs, _ := l.Locate(offset, 4)
			bracket = Bracket{Register: layout.RegisterRange("s", sgprs[0], 1), Wasted: !bracket.Wrong, Wrong: bracket.Wrong}
		} else if !isLoaded {
			continue
		}
		bracket.Column = offset - start
		fields := l.FieldsIn(offset, offset+4)
		for i := range fields {
			bracket.Fields = append(bracket.Fields, &fields[i])
			bracket.Wasted = bracket.Wasted && present.IsGap(&fields[i])
		}
		list = append(list, bracket)
	}
	return list
}

func stop(l *layout.Layout, start, end, width int) *Stop {
	at := min(l.Preload.End(), extent(l))
	if l.Preload.Length == 0 || at <= start || at > end {
		return nil
	}
	line := &Stop{Column: at - start, Label: present.PreloadStop(l), Reason: l.Preload.Stop.Text}
	if at == extent(l) {
		line.Column = width
	}
	return line
}

// Compared cuts the two sides of a comparison alike. Changed fields stay in view, and unread tails fold.
// A side without a layout has no map.
func Compared(k *diff.Kernel, layouts [2]*layout.Layout, options Options) (maps [2]*Map) {
	sides := [2]Options{options, options}
	for side := range sides {
		marks := k.Marks(side)
		sides[side].FoldUnread = true
		sides[side].Keep = func(f *layout.Field) bool { return len(marks[f.ID]) > 0 }
	}
	if layouts[0] != nil && layouts[1] != nil {
		maps[0], maps[1] = Aligned(layouts[0], layouts[1], sides[0], sides[1])
		return maps
	}
	for side, l := range layouts {
		if l != nil {
			maps[side] = New(l, sides[side])
		}
	}
	return maps
}
