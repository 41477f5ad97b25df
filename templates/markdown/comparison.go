package markdown

import (
	"slices"

	"kernmap/engine"
	"kernmap/engine/answer/diff"
	"kernmap/permalink"
	"kernmap/present"
)

// Comparison gives the verdict, the table of changes and the link. A module gets its summary first, and
// then the kernels that changed. Where no one link opens them all, each of those gets its own.
func Comparison(comparison *engine.Comparison, links Links) string {
	shared, own := links.Chosen, func(*engine.ComparedKernel) permalink.Link { return permalink.Link{} }
	apart := links.Base != "" && !permalink.OpensAll(comparison, links.Offers, links.Chosen)
	if apart {
		shared, own = "", func(k *engine.ComparedKernel) permalink.Link {
			return permalink.ComparedAlone(links.Base, comparison, k)
		}
	}
	c := comment{links: links}
	c.linked(shared, func() {
		if kernels := comparison.Kernels; len(kernels) == 1 {
			c.changes(kernels[0].Kernel, "")
			return
		}
		c.summary(comparison)
		c.changedKernels(comparison, own)
		if apart {
			c.leftOut("a link to the whole comparison. Only kernels with a table of changes have a link")
		}
	})
	return c.String()
}

func (c *comment) summary(comparison *engine.Comparison) {
	c.verdict(comparison.Outcome)
	c.paragraph(comparison.Advice)
	// Kernels that differ come first, so that a cut table loses the others.
	var differing, others []*engine.ComparedKernel
	for _, k := range comparison.Kernels {
		if k.Verdict.Differs() {
			differing = append(differing, k)
		} else {
			others = append(others, k)
		}
	}
	kernels := slices.Concat(differing, others)
	c.table(present.VerdictColumns, len(kernels), func(i int) []string {
		return []string{code(kernels[i].Title()), prose(kernels[i].Sentence())}
	})
}

func (c *comment) changedKernels(comparison *engine.Comparison, own func(*engine.ComparedKernel) permalink.Link) {
	changed := slices.DeleteFunc(slices.Clone(comparison.Kernels), func(k *engine.ComparedKernel) bool { return len(k.Changes) == 0 })
	for shown, k := range changed {
		if shown == MaxKernels || !c.section(k.Name, own(k), func() { c.changes(k.Kernel, "#### ") }) {
			c.leftOut("the changes of " + present.More(len(changed)-shown, "kernel"))
			return
		}
	}
}

func (c *comment) verdict(outcome diff.Outcome) {
	line := "**" + prose(outcome.Headline) + ":** " + prose(outcome.Summary) + "."
	if gaps := outcome.NotCompared(); gaps != "" {
		line += " " + prose(gaps)
	}
	c.block(line)
}

func (c *comment) changes(k *diff.Kernel, heading string) {
	if heading != "" {
		c.block(heading + code(k.Title()))
		c.verdict(k.Outcome)
		c.paragraph(present.Targets(k))
	} else {
		c.verdict(k.Outcome)
		c.block(k.Subject() + " " + code(k.Title()) + ". " + prose(present.Context(k)))
	}
	c.changeTable(k.Changes)
	var items []string
	for _, totals := range present.SideTotals(k) {
		items = append(items, totals.Label+": "+totals.Text)
	}
	c.list(append(items, present.Warnings(k)...))
}

func (c *comment) changeTable(changes []*diff.Change) {
	table := present.ChangeTable(changes)
	c.table(table.Columns, len(table.Rows), func(i int) []string { return cells(table.Rows[i]) })
}
