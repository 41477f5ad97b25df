package present

import (
	"slices"
	"strconv"
	"strings"

	"kernmap/engine/diag"
	"kernmap/engine/layout"
)

// Cell is the part of a field, or of a member of it, that lies in one row of a map.
type Cell struct {
	Field *layout.Field
	// Member is set inside an aggregate. Where members overlap, it is the first of them.
	Member *layout.Member
	// Kind is the field's, or Padding between members.
	Kind layout.Kind
	// Offset is absolute.
	Offset int
	// First marks the field's first cell, which takes its mark and its spoken name.
	First bool
	// Continued says that the same value goes on from the row above.
	Continued bool
	// Label is the name ("p.rows", "7 bytes padding"), and Short what to write where that does not fit.
	Label, Short string
	// Detail is the second line: the type, after the "+12" of a hidden field.
	Detail string
	// Tag goes in the corner of an argument whose code was read, and Wrong marks the bytes of a wrong read.
	Tag   string
	Wrong bool
}

// Name fills in the cell's words. The value that it is a part of has the given size, and is made of the given members.
func (c *Cell) Name(size int, members []layout.Member) {
	f := c.Field
	switch {
	case f.IsPadding:
		c.Label, c.Short = f.Label+Separator+diag.Count(size, "byte"), f.Label
	case c.Kind == layout.Padding:
		c.Label, c.Short = diag.Count(size, "byte")+" padding", "pad "+strconv.Itoa(size)
	case c.Kind == layout.Reserved && f.Name != "":
		c.Label, c.Short = f.Name+" slot, unused", "unused"
	case c.Kind == layout.Conflict && !c.Continued:
		c.Label, c.Short, c.Detail = overlapNames(f), f.Label, "overlap"
	case !f.IsArgument():
		c.Label, c.Short = f.Label+Separator+diag.Count(size, "byte"), f.Label
	case c.Member != nil:
		c.Short, c.Detail = memberNames(members)
		c.Label = MemberPath(f, c.Short)
	default:
		c.Label, c.Short, c.Detail = f.Label, f.Label, TypeOf(f)
		if f.HiddenOffset != nil {
			c.Detail = strings.TrimSpace(Relative(*f.HiddenOffset) + " " + f.Type)
		}
	}
	c.Label, c.Short, c.Detail = Brief(c.Label), Brief(c.Short), Brief(c.Detail)
	if c.First && c.Kind == layout.Explicit {
		c.Tag = Tag(f)
	}
	switch {
	case c.Wrong && len(f.LoadedBy) > 0:
		c.Label, c.Tag = c.Short+", read by line "+strconv.Itoa(f.LoadedBy[0].Line), ""
	case c.Continued && c.IsValue():
		c.Detail = Continued
	case c.Continued:
		c.Label, c.Short = string(c.Kind)+", "+Continued, string(c.Kind)
	}
}

// IsValue reports whether the cell holds bytes of an argument.
func (c *Cell) IsValue() bool { return c.Kind == layout.Explicit || c.Kind == layout.Hidden }

// SpokenRest is what a screen reader says after the cell's name.
func (c *Cell) SpokenRest() string {
	switch f := c.Field; {
	case c.Continued && f.IsArgument():
		return ", " + Continued
	case c.Continued:
		return ""
	case c.Member != nil && c.First:
		return ", first member of " + Spoken(f)
	case c.Member != nil:
		return ", in " + Brief(f.Label) + ", at byte " + strconv.Itoa(c.Offset)
	default:
		return strings.TrimPrefix(Spoken(f), Brief(f.Label))
	}
}

func memberNames(members []layout.Member) (names, detail string) {
	if len(members) == 1 {
		return members[0].Name, members[0].Type
	}
	detail = "bit-fields"
	var list []string
	for i := range members {
		if members[i].Padding {
			continue
		}
		list = append(list, Brief(members[i].Name))
		if members[i].Bits == 0 {
			detail = "union"
		}
	}
	return strings.Join(list, " | "), detail
}

func overlapNames(f *layout.Field) string {
	labels := make([]string, len(f.Overlapping))
	for i := range f.Overlapping {
		labels[i] = f.Overlapping[i].Label
	}
	return strings.Join(labels, " | ")
}

// PreloadStop labels the line where preloading ends.
func PreloadStop(l *layout.Layout) string {
	return "Preload stops at byte " + strconv.Itoa(l.Preload.End())
}

// Folded says how many rows a fold stands for, what is in them and where they end.
func Folded(l *layout.Layout, fields []layout.Field, rows, end int) string {
	var contents []string
	for i := range fields {
		if what := foldedAs(&fields[i]); fields[i].Size > 0 && !slices.Contains(contents, what) {
			contents = append(contents, what)
		}
	}
	ending := "ends at "
	if end == l.Segment.Size {
		ending = "segment ends at "
	}
	return diag.Count(rows, "row") + " folded" + Separator + strings.Join(contents, " and ") + Separator + ending + strconv.Itoa(end)
}

func foldedAs(f *layout.Field) string {
	switch {
	case f.IsPadding:
		return string(layout.Padding)
	case f.Kind == layout.Explicit:
		return "more of " + Brief(f.Label)
	case f.Kind == layout.Hidden && f.Unread:
		return "unread hidden fields"
	case f.Kind == layout.Hidden:
		return "hidden fields"
	}
	return string(f.Kind)
}

// KindLegend lists the kinds whose hues a map explains, each with its place in the reference.
var KindLegend = [...]struct {
	Kind   layout.Kind
	Anchor string
}{{layout.Explicit, "explicit-argument"}, {layout.Hidden, "hidden-argument"}, {layout.Padding, "padding"}, {layout.Reserved, "reserved"}}
