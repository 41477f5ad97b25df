package markdown

import (
	"strconv"

	"kernmap/engine"
	"kernmap/engine/answer/diff"
	"kernmap/engine/diag"
)

// MaxKernels is how many kernels of a module get a table of their own.
const MaxKernels = 10

// Comparison gives the verdict, the table of changes and the link, which may be empty.
// A module gets its summary first, and then the kernels that changed.
func Comparison(comparison *engine.Comparison, link string) string {
	var c comment
	if kernels := comparison.Kernels; len(kernels) == 1 {
		c.changes(kernels[0].Kernel, "")
	} else {
		c.module(comparison)
	}
	c.link(link)
	return c.String()
}

func (c *comment) module(comparison *engine.Comparison) {
	c.verdict(comparison.Outcome)
	c.paragraph(comparison.Advice)
	kernels := comparison.Kernels
	c.table([]string{"Kernel", "Verdict"}, len(kernels), func(i int) []string {
		return []string{code(kernels[i].Name), prose(kernels[i].Sentence())}
	})
	shown, left := 0, 0
	for _, k := range kernels {
		switch {
		case len(k.Changes) == 0:
		case shown < MaxKernels:
			shown++
			c.changes(k.Kernel, "#### ")
		default:
			left++
		}
	}
	if left > 0 {
		c.paragraph("Left out: the changes of", diag.Count(left, "more kernel")+".")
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
		c.block(heading + code(k.Name))
		c.verdict(k.Outcome)
		c.paragraph(k.Targets())
	} else {
		c.verdict(k.Outcome)
		c.block("Kernel " + code(k.Name) + ". " + prose(k.Context()))
	}
	if len(k.Changes) > 0 {
		c.table([]string{"No.", "Change", "Field", "Offset", "SGPR", "Note"}, len(k.Changes), func(i int) []string {
			change := k.Changes[i]
			return []string{
				strconv.Itoa(change.Number), change.Title(), code(change.Label),
				change.Offsets().String(), code(change.Registers().String()), prose(change.Note),
			}
		})
	}
	var items []string
	for _, column := range k.Columns() {
		if column.Totals != nil {
			items = append(items, column.Title+": "+column.Totals.Line(column.Before))
		}
	}
	c.list(append(items, k.Warnings()...))
}
