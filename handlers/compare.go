package handlers

import (
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/go-chi/chi/v5"

	"kernmap/engine"
	"kernmap/engine/answer/diff"
	"kernmap/engine/diag"
	"kernmap/permalink"
	"kernmap/templates"
)

const (
	compareTitle       = "Compare two kernels"
	compareDescription = "See whether a change moved an argument, cost an SGPR or broke the host code."
	// maxCompared bounds the work behind one page.
	maxCompared = 5000
)

func (h *Handlers) compareRoutes(r chi.Router) {
	page := string(templates.CompareSection)
	r.Get(page, h.compareExample)
	r.Post(page, h.comparePosted)
	r.Get(permalink.ComparePath+"*", h.compareLinked)
	r.Post(templates.KernelPicture, h.kernelPicture)
	r.Post(templates.ComparisonPicture, h.comparisonPicture)
	for _, path := range []string{permalink.KernelPath, permalink.ComparePath} {
		r.Get(permalink.EmbedPath+path+"*", h.embedded)
		r.Post(permalink.EmbedPath+path+"*", h.embedded)
	}
}

// compareExample holds the Explore page's kernel against itself with the arguments in a better order.
func (h *Handlers) compareExample(w http.ResponseWriter, r *http.Request) {
	lines := strings.SplitAfter(exampleText, "\n")
	const mode, gain = 2, 6
	reordered := slices.Concat(lines[:mode], lines[mode+1:mode+2],
		[]string{"    float inreg %gain,\n"}, lines[mode+2:gain], []string{"    i8 inreg %mode) #0 {\n"}, lines[gain+1:])
	state := permalink.State{
		Sides: []permalink.Side{{Text: exampleText}, {Text: strings.Join(reordered, "")}},
		View:  url.Values{templates.ChangeField: {"1"}},
	}
	v := h.compareView(r, linkedSides(state, state.View), state.View)
	v.Title, v.Description = compareTitle, compareDescription
	addComparisonSharing(r, v)
	render(w, r, http.StatusOK, templates.ComparePage(v))
}

func (h *Handlers) compareLinked(w http.ResponseWriter, r *http.Request) {
	state, err := permalink.Parse(r.URL.Path)
	if err != nil {
		h.refuse(w, r, err)
		return
	}
	view := url.Values{}
	for _, name := range []string{permalink.FocusKey, templates.ChangeField, "old-sel", "new-sel", "old-open", "new-open", editField} {
		view[name] = state.View[name]
	}
	v := h.compareView(r, linkedSides(state, view), view)
	v.Editing = v.Editing || view.Get(editField) != ""
	addComparisonSharing(r, v)
	render(w, r, http.StatusOK, templates.ComparePage(v))
}

func (h *Handlers) comparePosted(w http.ResponseWriter, r *http.Request) {
	form, err := readForm(r)
	if err != nil {
		h.refuse(w, r, err)
		return
	}
	v := h.compareView(r, postedSides(form), form.Values)
	if form.Values.Has(againstField) {
		state := compareState(v)
		if form.Values.Get(againstField) == "" {
			state.View.Set(editField, "1")
		}
		if address := h.address(state); address != "" {
			http.Redirect(w, r, address, http.StatusSeeOther)
			return
		}
	}
	addComparisonSharing(r, v)
	if !v.Live {
		// Without the script, the editors stay open for as long as it is they that post the form.
		v.Editing = v.Editing || !slices.ContainsFunc([]string{"set", "old-pick", "new-pick", swapField, againstField, templates.ShareField},
			func(button string) bool { return form.Values.Get(button) != "" })
		render(w, r, http.StatusOK, templates.ComparePage(v))
		return
	}
	if len(v.Sides[engine.Old].Text)+len(v.Sides[engine.New].Text) <= 2*addressText {
		v.Address = h.address(compareState(v))
	}
	render(w, r, http.StatusOK, templates.CompareRegions(v))
}

// compareView compares two inputs, and puts the kernel and the change that the form chooses in view.
func (h *Handlers) compareView(r *http.Request, sides [2]*templates.Input, form url.Values) *templates.Compare {
	v := &templates.Compare{Page: h.page(templates.CompareSection, compareTitle, compareDescription), Sides: sides, Form: form, Live: isLive(form)}
	v.Shareable = true
	var documents [2]*engine.Document
	for side, in := range sides {
		in.Label, documents[side] = [...]string{"Before", "After"}[side], in.Document
		listAllKernels(in)
		// The comparison says whether a kernel that cannot be laid out, or is not there, leaves nothing to show.
		if in.Document != nil || engine.IsAbsent([]byte(in.Text)) {
			in.Error = nil
		}
		in.Kernel, in.Function = nil, nil
		v.Editing = v.Editing || in.Error != nil
	}
	if v.Editing {
		return v
	}
	comparison, err := engine.CompareAtMost(r.Context(), documents, maxCompared)
	if err != nil {
		side, _ := engine.FaultySide(err)
		sides[side].Error, v.Editing = diag.From(err), true
		return v
	}
	v.Comparison, v.Focus = comparison, comparison.Focus(form.Get(permalink.FocusKey))
	for side, i := range v.Focus.Entries {
		if in := sides[side]; i >= 0 {
			in.Document, in.Index = comparison.Documents[side], i
			in.Kernel, _ = in.Document.Kernel(i) // the kernel's verdict has the cause
			in.Selection = strings.Fields(form.Get(in.Name("sel")))
		}
	}
	selectChange(v)
	v.Title, v.Description = templates.DescribeComparison(comparison)
	return v
}

// selectChange lights one change on both maps: that of a field that was just picked, else the chosen one.
func selectChange(v *templates.Compare) {
	changes := v.Focus.Changes
	fieldOf := func(change *diff.Change, side int) []string { return strings.Fields(change.FieldOn(side)) }
	if number, _ := strconv.Atoi(v.Form.Get(templates.ChangeField)); number >= 1 && number <= len(changes) {
		v.Change = changes[number-1]
	}
	for side, in := range v.Sides {
		if len(in.Selection) == 0 || v.Change != nil && slices.Equal(in.Selection, fieldOf(v.Change, side)) {
			continue
		}
		at := slices.IndexFunc(changes, func(change *diff.Change) bool { return slices.Equal(in.Selection, fieldOf(change, side)) })
		if at >= 0 {
			v.Change = changes[at]
			break
		}
		if v.Change != nil {
			v.Change, v.Sides[1-side].Selection = nil, nil
		}
	}
	for side, in := range v.Sides {
		if v.Change != nil {
			in.Selection = fieldOf(v.Change, side)
		}
	}
}

// compareState is what a link to the page holds.
func compareState(v *templates.Compare) permalink.State {
	state := permalink.State{View: url.Values{}}
	for _, in := range v.Sides {
		state.Sides = append(state.Sides, sideOf(in, state.View))
	}
	maps.Copy(state.View, v.ViewFields())
	return state
}
