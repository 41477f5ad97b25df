package handlers

import (
	"context"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"

	"kernmap/engine"
	"kernmap/engine/answer/diff"
	"kernmap/permalink"
	"kernmap/present"
	"kernmap/templates"
)

const (
	compareTitle       = "Compare two kernels"
	compareDescription = "See whether a change moved an argument, cost an SGPR or broke the host code."
	// maxCompared bounds the work behind one page.
	maxCompared = 5000
)

// reorderedExample is the Explore page's kernel with the arguments in a better order.
var reorderedExample = sync.OnceValue(func() string {
	lines := strings.SplitAfter(exampleText, "\n")
	const mode, gain = 2, 6
	return strings.Join(slices.Concat(lines[:mode], lines[mode+1:mode+2],
		[]string{"    float inreg %gain,\n"}, lines[mode+2:gain], []string{"    i8 inreg %mode) #0 {\n"}, lines[gain+1:]), "")
})

func (h *Handlers) compareExample(w http.ResponseWriter, r *http.Request, _ form) error {
	link := permalink.State{
		Sides: []permalink.Side{{Text: exampleText}, {Text: reorderedExample()}},
		View:  url.Values{templates.ChangeField: {"1"}},
	}
	v := h.compareView(r, linkedCompare(link))
	v.Title, v.Description = compareTitle, compareDescription
	return render(w, r, templates.ComparePage(v))
}

func (h *Handlers) comparePosted(w http.ResponseWriter, r *http.Request, f form) error {
	if f.Has(againstField) {
		return h.leadTo(w, r, against(postedEditor(f, "").answer(), f.Get(againstField)))
	}
	v := h.compareView(r, postedCompare(f))
	return f.reply(w, r, templates.ComparePage(v), templates.CompareRegions(v))
}

// compareView compares the two sides, and puts the chosen kernel and change in view.
func (h *Handlers) compareView(r *http.Request, s compareState) *templates.Compare {
	comparison, sides := compare(r.Context(), s.sides)
	v := &templates.Compare{
		Page: h.page(templates.CompareSection, compareTitle, compareDescription), Comparison: comparison,
		FocusKey: s.focus, ChangeNumber: s.change, Editing: s.editing || comparison == nil, Live: s.live,
	}
	v.Shareable = true
	v.IsExample = sides[engine.Old].Text == exampleText && sides[engine.New].Text == reorderedExample()
	if comparison != nil {
		v.Title, v.Description = templates.DescribeComparison(comparison)
		v.Focus = comparison.Focus(s.focus)
		var selections [2][]string
		v.Change, selections = selectChange(v.Focus.Changes, s.change, [2][]string{sides[engine.Old].Selection, sides[engine.New].Selection})
		for side, i := range v.Focus.Entries {
			sides[side] = sides[side].showing(comparison.Documents[side], i).selecting(selections[side])
		}
	}
	for side, a := range sides {
		v.Sides[side] = a.view()
	}
	link := linkState(v.ViewFields(), v.Sides[:]...)
	v.Sharing = comparisonSharing(r, s.share, link, v)
	v.Address = h.addressAfter(r, s.live, v.Section, link)
	return v
}

// compare gives no comparison where a side has an error.
func compare(ctx context.Context, editors [2]editor) (*engine.Comparison, [2]answered) {
	var sides [2]answered
	for side, e := range editors {
		a := e.open()
		a.Label, a.picker = present.SideTitles[side], a.withAllKernels()
		// The comparison says whether a kernel that is not there leaves nothing to show.
		if a.Document != nil || engine.IsAbsent([]byte(a.Text)) {
			a.Error = nil
		}
		sides[side] = a
	}
	before, after := sides[engine.Old], sides[engine.New]
	if before.Error != nil || after.Error != nil {
		return nil, sides
	}
	comparison, err := engine.CompareAtMost(ctx, [2]*engine.Document{before.Document, after.Document}, maxCompared)
	if err != nil {
		side, _ := engine.FaultySide(err)
		sides[side] = sides[side].without(err)
		return nil, sides
	}
	return comparison, sides
}

// showing lays out the compared entry, where this side has one.
func (a answered) showing(d *engine.Document, i int) answered {
	if i >= 0 {
		a.Document, a.Index = d, i
		a.Kernel, _ = d.Kernel(i) // the kernel's verdict has the cause
	}
	return a
}

// selectChange lights one change on both maps: that of a field that was just picked, else the one with the number.
func selectChange(changes []*diff.Change, number int, selections [2][]string) (*diff.Change, [2][]string) {
	var chosen *diff.Change
	if number >= 1 && number <= len(changes) {
		chosen = changes[number-1]
	}
	for side := range selections {
		isPicked := func(change *diff.Change) bool {
			return change != nil && slices.Equal(selections[side], fieldsOf(change)[side])
		}
		if len(selections[side]) == 0 || isPicked(chosen) {
			continue
		}
		if at := slices.IndexFunc(changes, isPicked); at >= 0 {
			return changes[at], fieldsOf(changes[at])
		}
		if chosen != nil {
			chosen, selections[1-side] = nil, nil
		}
	}
	if chosen == nil {
		return nil, selections
	}
	return chosen, fieldsOf(chosen)
}

func fieldsOf(change *diff.Change) [2][]string {
	return [2][]string{strings.Fields(change.FieldOn(engine.Old)), strings.Fields(change.FieldOn(engine.New))}
}
