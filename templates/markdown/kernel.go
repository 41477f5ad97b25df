package markdown

import (
	"slices"
	"strconv"

	"kernmap/engine"
	"kernmap/engine/answer/diff"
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
	for _, sentence := range present.KernelsLeftOut(refused, d.LeftOut+len(chosen)-shown-refused) {
		c.write(sentence)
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
		f := &l.Fields[i]
		isUsed := f.Preloaded() || grid.UseOf(f) == grid.Read
		if isUsed || f.HiddenOffset == nil || f.Kind == layout.Conflict {
			fields = append(fields, f)
		}
	}
	columns := []present.Column{present.OffsetColumn, present.SizeColumn, present.FieldColumn, present.TypeColumn, present.SGPRColumn}
	if l.Code != nil {
		columns = append(columns, present.LoadedColumn)
	}
	c.table(columns, len(fields), func(i int) []string { return fieldRow(l, fields[i])[:len(columns)] })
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
