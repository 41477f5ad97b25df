package markdown

import (
	"slices"
	"strconv"

	"kernmap/engine"
	"kernmap/engine/answer/diff"
	"kernmap/engine/diag"
	"kernmap/engine/layout"
	"kernmap/permalink"
	"kernmap/present"
	"kernmap/templates/grid"
)

// Kernel gives a layout's summary and table, and then the link, which may be empty.
func Kernel(l *layout.Layout, links Links) string {
	c := comment{links: links}
	c.linked(links.Chosen, func() { c.kernel(l) })
	return c.String()
}

// Document describes the chosen kernels. Where no one link opens them all, each gets its own.
func Document(d *engine.Document, links Links) (string, error) {
	chosen, err := d.Select()
	if err != nil {
		return "", err
	}
	chosen = slices.DeleteFunc(chosen, func(i int) bool { return d.Entries[i].Callable })
	// A binary's link, like a layout-only one, holds a single kernel.
	hasWholeText := !d.Has(engine.Binary) && links.Chosen != "" && links.Chosen != links.Offers.LayoutOnly.URL
	opensAll := len(chosen) == 1 || hasWholeText
	shared, own := links.Chosen, func(int) permalink.Link { return permalink.Link{} }
	if !opensAll && links.Base != "" {
		shared, own = "", func(i int) permalink.Link { return permalink.EntryAlone(links.Base, d, i) }
	}
	c := comment{links: links}
	c.linked(shared, func() { c.kernels(d, chosen, own) })
	return c.String(), nil
}

func (c *comment) kernels(d *engine.Document, chosen []int, own func(int) permalink.Link) {
	shown, refused := 0, 0
	for _, i := range chosen {
		k, err := d.Kernel(i)
		if err != nil {
			refused++
			continue
		}
		if shown == MaxKernels || !c.section(engine.FunctionName(k.Name), own(i), func() { c.kernel(k.Layout) }) {
			break
		}
		shown++
	}
	if refused > 0 {
		c.leftOut(diag.Count(refused, "kernel") + " that cannot be laid out")
	}
	if left := d.LeftOut + len(chosen) - shown - refused; left > 0 {
		c.leftOut(present.More(left, "kernel"))
	}
}

func (c *comment) kernel(l *layout.Layout) {
	totals := diff.TotalsOf(l)
	line := "**Kernel** " + code(engine.FunctionName(l.Name)) + ": " + prose(present.Totals(totals, nil)) + "."
	if target := present.TargetText(totals); target != "" {
		line += " " + prose(target) + "."
	}
	c.block(line)
	c.list(append(present.FaultSentences(l), present.Caveats(l)...))

	// The hidden block is the same everywhere, so only the fields that this kernel uses get a row.
	var fields []*layout.Field
	for i := range l.Fields {
		if f := &l.Fields[i]; f.HiddenOffset == nil || f.Preloaded() || grid.UseOf(f) == grid.Read || f.Kind == layout.Conflict {
			fields = append(fields, f)
		}
	}
	if len(fields) > 0 {
		heads := []string{"Offset", "Size", "Field", "Type", "SGPR"}
		if l.Code != nil {
			heads = append(heads, present.Capital(present.LoadedHeading))
		}
		c.table(heads, len(fields), func(i int) []string { return fieldRow(l, fields[i])[:len(heads)] })
	}
	c.paragraph(present.HiddenBlock(l))
	c.paragraph(present.CodeRemarks(l)...)
}

func fieldRow(l *layout.Layout, f *layout.Field) []string {
	row := present.RowOf(l, f)
	offset, label, registers := strconv.Itoa(f.Offset), code(f.Label), code(row.HeldIn)+row.Partly
	if row.Relative != "" {
		offset += " (hidden " + row.Relative + ")"
	}
	if !f.IsArgument() || f.IsPadding {
		label, registers = "*"+prose(f.Label)+"*", ""
	}
	loaded := prose(row.Loaded.Text)
	if len(f.LoadedBy) > 0 {
		loaded = code(row.Loaded.Text)
	}
	return []string{offset, strconv.Itoa(f.Size), label, code(row.Type), registers, loaded}
}
