package templates

import (
	"net/url"
	"slices"
	"strconv"
	"strings"

	"kernmap/engine"
	"kernmap/engine/answer/diff"
	"kernmap/engine/diag"
	"kernmap/engine/layout"
	"kernmap/permalink"
	"kernmap/present"
	"kernmap/templates/grid"
	"kernmap/templates/plain"
)

const (
	// ChangeField holds the number of the selected change. Like any selection, Esc clears it and Back ignores it.
	ChangeField = "change-sel"
	// maxListed bounds the rows of the lists of kernels and of changes.
	maxListed = 300
)

// Compare is the page that holds two inputs against each other.
type Compare struct {
	Page
	Sides [2]*Input
	// Comparison is nil where a side has an error. Focus is the kernel in view, and Change the selected change, if any.
	Comparison *engine.Comparison
	Focus      *engine.ComparedKernel
	Change     *diff.Change
	// FocusKey and ChangeNumber are the kernel and the change that were asked for. They outlast an error.
	FocusKey     string
	ChangeNumber int
	// Editing shows the editors from the start.
	Editing bool
	// ReadOnly leaves the editors out, for an embedded view.
	ReadOnly bool
	// IsExample says that both texts are still those that the page opens with.
	IsExample bool
	// Live is as in Explore.
	Live bool

	Sharing
}

// DescribeComparison gives the title and summary for the preview of a link.
func DescribeComparison(c *engine.Comparison) (title, summary string) {
	title, parts := c.Headline, []string{c.Summary + ".", c.NotCompared()}
	if len(c.Kernels) == 1 {
		title, parts = title+": "+plain.Clip(c.Kernels[0].Name, 80), append(parts, present.Targets(c.Kernels[0].Kernel))
	}
	return title, plain.Clip(strings.Join(strings.Fields(strings.Join(parts, " ")), " "), 400)
}

// ViewFields gives the fields that say which kernel and which change are in view.
func (v *Compare) ViewFields() url.Values {
	key, number := v.FocusKey, v.ChangeNumber
	if v.Comparison != nil {
		key, number = "", 0
		if v.Focus != v.Comparison.Kernels[0] {
			key = v.Focus.Key
		}
		if v.Change != nil {
			number = v.Change.Number
		}
	}
	fields := url.Values{}
	if key != "" {
		fields.Set(permalink.FocusKey, key)
	}
	if number != 0 {
		fields.Set(ChangeField, strconv.Itoa(number))
	}
	return fields
}

func (v *Compare) isModule() bool { return len(v.Comparison.Kernels) > 1 }

// selecting is the value of the button that selects a change.
func selecting(change *diff.Change) string {
	return url.Values{
		ChangeField: {strconv.Itoa(change.Number)}, "old-sel": {change.FieldOn(engine.Old)}, "new-sel": {change.FieldOn(engine.New)},
	}.Encode()
}

// focusing is the value of the button that puts a kernel in view.
func focusing(k *engine.ComparedKernel) string {
	return url.Values{permalink.FocusKey: {k.Key}, ChangeField: {""}, "old-sel": {""}, "new-sel": {""}, "old-open": {""}, "new-open": {""}}.Encode()
}

// exploring is the value of the button that opens one side's kernel in Explore.
func (v *Compare) exploring(side int) string {
	in := v.Sides[side]
	fields := url.Values{"side": {in.Prefix}}
	if len(in.Document.Entries) > 1 {
		fields.Set(in.Name("kernel"), in.Kernel.Name)
	}
	return fields.Encode()
}

// maps gives, for each width to draw, the two sides' maps. A side without the kernel has nil.
func (v *Compare) maps() (views [2][]*MapView) {
	var layouts [2]*layout.Layout
	for side, in := range v.Sides {
		if in.Kernel != nil {
			layouts[side] = in.Kernel.Layout
		}
	}
	first := v.Sides[engine.Old]
	for _, width := range first.Widths() {
		options := grid.Options{RowBytes: width, Open: slices.Concat(first.Open, v.Sides[engine.New].Open)}
		for side, m := range grid.Compared(v.Focus.Kernel, layouts, options) {
			if m != nil {
				views[side] = append(views[side], &MapView{
					Input: v.Sides[side], Map: m, Marks: v.Focus.Marks(side), Filled: side == engine.New,
				})
			}
		}
	}
	return views
}

// missing says why a side has no map.
func (v *Compare) missing(side int) string {
	switch {
	case v.ReadOnly && v.Focus.Entries == [2]int{-1, -1}:
		return "There is no layout to compare here."
	case !v.ReadOnly && v.Comparison.Documents[side] == nil:
		return "This side has no file. To compare one, put it in place of " + engine.Absent + "."
	case v.Focus.Entries == [2]int{-1, -1}:
		return "There is only text to compare here. Edit or paste shows it."
	}
	return present.NoMap(v.Focus.Entries[side] >= 0)
}

// unanswered words why there is no verdict.
func (v *Compare) unanswered() (headline, summary string) {
	var empty, faulty []string
	for _, in := range v.Sides {
		if in.Error != nil && in.Error.Code == diag.Empty {
			empty = append(empty, in.Label)
		} else if in.Error != nil {
			faulty = append(faulty, in.Label)
		}
	}
	if len(faulty) > 0 {
		return "No verdict", strings.Join(faulty, " and ") + " cannot be read"
	}
	return "Nothing to compare yet", "fill in " + strings.Join(empty, " and ")
}

func verdictIcon(verdict diff.Verdict) string {
	switch {
	case verdict == diff.HostChanged:
		return "M12 3.5 22 20.5H2zM12 10v5m0 2.5v.2"
	case verdict.Differs():
		return "M12 2.5a9.5 9.5 0 1 0 .01 0M12 7v6.5m0 3v.2"
	case verdict == diff.Same:
		return "M12 2.5a9.5 9.5 0 1 0 .01 0M7.5 12.5l3 3 6-6.5"
	}
	return "M12 2.5a9.5 9.5 0 1 0 .01 0M7.5 10.5q2.2-2 4.5 0t4.5 0m-9 4q2.2-2 4.5 0t4.5 0"
}
