package markdown

import (
	"strconv"

	"kernmap/engine"
	"kernmap/engine/answer/diff"
	"kernmap/engine/diag"
	"kernmap/engine/layout"
	"kernmap/templates/grid"
)

// Kernels gives each layout's summary and table, says how many are left out, and ends with the link, which may be empty.
func Kernels(layouts []*layout.Layout, omitted int, link string) string {
	var c comment
	for _, l := range layouts {
		c.kernel(l)
	}
	if omitted > 0 {
		c.paragraph("Left out:", diag.Count(omitted, "more kernel")+".")
	}
	c.link(link)
	return c.String()
}

func (c *comment) kernel(l *layout.Layout) {
	totals := diff.TotalsOf(l)
	line := "**Kernel** " + code(engine.FunctionName(l.Name)) + ": " + prose(totals.Line(nil)) + "."
	if target := totals.TargetText(); target != "" {
		line += " " + prose(target) + "."
	}
	c.block(line)
	c.list(diff.Caveats(l))

	// The hidden block is the same everywhere, so only the fields that this kernel uses get a row.
	var fields []*layout.Field
	for i := range l.Fields {
		if f := &l.Fields[i]; f.HiddenOffset == nil || f.Preloaded() || grid.UseOf(f) == grid.Read || f.Kind == layout.Conflict {
			fields = append(fields, f)
		}
	}
	if len(fields) > 0 {
		c.table([]string{"Offset", "Size", "Field", "Type", "SGPR"}, len(fields), func(i int) []string { return fieldRow(fields[i]) })
	}
	if s := l.Segment; s.HiddenSize > 0 {
		c.paragraph("The hidden block has", diag.Count(s.HiddenSize, "byte"), "from offset", strconv.Itoa(s.HiddenBase)+".")
	}
}

func fieldRow(f *layout.Field) []string {
	offset, label, registers := strconv.Itoa(f.Offset), code(f.Label), code(f.Location)
	if f.HiddenOffset != nil {
		offset += " (hidden " + grid.Relative(*f.HiddenOffset) + ")"
	}
	switch {
	case !f.IsArgument():
		label, registers = "*"+prose(f.Label)+"*", ""
	case f.Preloading.Cause == layout.HalfPreloaded:
		registers += " (in part)"
	case f.Location != "" && !f.Preloaded():
		registers += " (rides along)"
	}
	return []string{offset, strconv.Itoa(f.Size), label, code(grid.TypeOf(f)), registers}
}
