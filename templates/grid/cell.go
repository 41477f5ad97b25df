package grid

import (
	"sort"

	"kernmap/engine/layout"
	"kernmap/present"
)

// Use says whether the kernel reads a field.
type Use int

// The uses. A bare signature or metadata alone does not tell.
const (
	UseUnknown Use = iota
	Read
	Unread
)

// UseOf gives a field's weight in the picture.
func UseOf(f *layout.Field) Use {
	switch {
	case f.IsPadding:
		return UseUnknown
	case f.Unread:
		return Unread
	case present.IsRead(f):
		return Read
	}
	return UseUnknown
}

// Cell is a present.Cell with its place in the row.
type Cell struct {
	present.Cell
	// Column and Size are in bytes of the row.
	Column, Size int
	Use          Use
}

// piece is a field, or a run of an aggregate's members that share bytes.
type piece struct {
	start, end int
	members    []layout.Member
}

// cutter cuts rows in order, and remembers the pieces of the field that it is in.
type cutter struct {
	layout *layout.Layout
	field  *layout.Field
	pieces []piece
	faults []*layout.Finding
}

func (c *cutter) cells(start, end int) []Cell {
	fields := c.layout.FieldsIn(start, end)
	cells := make([]Cell, 0, len(fields))
	for i := range fields {
		f := &fields[i]
		if f != c.field {
			c.field, c.pieces = f, appendPieces(c.pieces[:0], f)
		}
		first := sort.Search(len(c.pieces), func(i int) bool { return c.pieces[i].end > start })
		for _, p := range c.pieces[first:] {
			if p.start >= end {
				break
			}
			for from, to := max(p.start, start), min(p.end, end); from < to; {
				cell := c.cut(p, from, to)
				cell.Column, from = from-start, from+cell.Size
				cells = append(cells, cell)
			}
		}
	}
	return cells
}

// appendPieces tiles a field, whatever its members leave out or overrun.
func appendPieces(pieces []piece, f *layout.Field) []piece {
	at := f.Offset
	for i := 0; i < len(f.Members) && at < f.End(); {
		if f.Members[i].Size == 0 {
			i++
			continue
		}
		first, end := i, f.Members[i].Offset+f.Members[i].Size
		for i++; i < len(f.Members) && f.Members[i].Offset < end; i++ {
			end = max(end, f.Members[i].Offset+f.Members[i].Size)
		}
		end = min(f.Offset+end, f.End())
		if end > at {
			pieces = append(pieces, piece{at, end, f.Members[first:i]})
			at = end
		}
	}
	if at < f.End() {
		pieces = append(pieces, piece{start: at, end: f.End()})
	}
	return pieces
}

// cut gives the first cell of a piece's bytes from start to end. The bytes of a wrong read are a cell of their own.
func (c *cutter) cut(p piece, start, end int) Cell {
	f, wrong := c.field, present.IsWrong(c.faults, start, start+1)
	for at := start + 1; at < end && c.faults != nil; at++ {
		if present.IsWrong(c.faults, at, at+1) != wrong {
			end = at
		}
	}
	cell := Cell{
		Cell: present.Cell{Field: f, Kind: present.KindOf(f), Offset: start, First: start == f.Offset, Continued: start > p.start, Wrong: wrong},
		Size: end - start, Use: UseOf(f),
	}
	if !wrong && f.NamedAsPadding() && present.IsWrong(c.faults, f.Offset, f.End()) {
		cell.Use = Unread // only its wrong bytes are read
	}
	if len(p.members) > 0 {
		cell.Member = &p.members[0]
		if cell.Member.Padding {
			cell.Kind, cell.Use = layout.Padding, UseUnknown
		}
	}
	cell.Name(p.end-p.start, p.members)
	return cell
}
