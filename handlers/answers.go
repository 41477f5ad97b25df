package handlers

import (
	"cmp"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/go-chi/chi/v5"

	"kernmap/engine"
	"kernmap/engine/decode"
	"kernmap/engine/diag"
	"kernmap/engine/layout"
	"kernmap/engine/lookup"
	"kernmap/engine/reorder"
	"kernmap/permalink"
	"kernmap/templates"
)

func (h *Handlers) answerRoutes(r chi.Router) {
	r.Post(templates.ReorderPath, h.fromExplore(reorderedSides))
	r.Post(templates.CheckStructPath, h.fromExplore(structSides))
}

// addAnswers works out the hint chip, the look-up and the tab on show.
func addAnswers(v *templates.Explore) {
	in, a := v.Input, &v.Answers
	if in.Kernel == nil {
		return
	}
	addLookup(v)
	tab := v.ShownTab()
	a.Constraints = constraintsOf(in, v.Form)
	var err error
	if constrained := len(a.Constraints.Pin)+len(a.Constraints.Must) > 0; constrained || tab == templates.ReorderTab {
		if a.Reordering, err = in.Document.Reorder(in.Index, in.Kernel, a.Constraints); err != nil {
			a.ReorderError = diag.From(err)
		} else if a.Reordering.Signature != "" {
			a.Hint = a.Reordering.Hint()
		}
	} else {
		a.Hint = in.Document.ReorderHint(in.Kernel)
	}
	switch text := v.Form.Get(permalink.DumpKey); {
	case tab == templates.HostTab:
		a.HostCode, err = in.Kernel.Host(v.Form.Get("lang"), v.Form.Get("hidden-block") != "")
	case tab == templates.DecodeTab && strings.TrimSpace(text) != "":
		var dump *decode.Dump
		if dump, err = decode.Parse(text); err == nil {
			a.Decoded = dump.Against(in.Kernel.Layout)
		}
	default:
		return
	}
	if err != nil {
		a.TabError = diag.From(err)
	}
}

// constraintsOf leaves out the arguments that an edit has removed since they were pinned or marked.
func constraintsOf(in *templates.Input, form url.Values) reorder.Constraints {
	explicit := func(name string) []string {
		ids := keepKnown(strings.Fields(form.Get(name)), in.Kernel.Layout)
		return slices.DeleteFunc(ids, func(id string) bool { return in.Kernel.Field(id).Kind != layout.Explicit })
	}
	return reorder.Constraints{Pin: explicit("pin"), Must: explicit("must")}
}

// addLookup selects what the query finds, unless the user has selected something else since typing it.
func addLookup(v *templates.Explore) {
	query := v.Form.Get("lookup")
	if strings.TrimSpace(query) == "" {
		return
	}
	var found []string
	var err error
	if v.Lookup, err = lookup.Find(v.Input.Kernel.Layout, query); err != nil {
		v.LookupError = diag.From(err)
	} else {
		found = keepKnown(v.Lookup.Fields(), v.Input.Kernel.Layout)
	}
	v.Found = strings.Join(found, " ")
	if v.Form.Get("looked-up") != strings.TrimSpace(query) || v.Form.Get("found") == v.Form.Get("sel") {
		v.Input.Selection = found
	}
}

// fromExplore opens Compare on two sides that it makes from the Explore form. Where there are
// none it shows the Explore page again, on the tab that says why, so that nothing typed is lost.
func (h *Handlers) fromExplore(sides func(*templates.Input, url.Values) (both []permalink.Side, tab string)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		form, err := readForm(r)
		if err != nil {
			h.refuse(w, r, err)
			return
		}
		in := postedInput(form, "")
		state, tab := permalink.State{}, ""
		if in.Kernel != nil {
			state.Sides, tab = sides(in, form.Values)
		}
		if state.Sides == nil {
			form.Values.Set("tab", cmp.Or(tab, form.Values.Get("tab")))
			render(w, r, http.StatusOK, templates.ExplorePage(h.exploreView(r, in, form.Values)))
			return
		}
		if address := h.address(state); address != "" {
			http.Redirect(w, r, address, http.StatusSeeOther)
			return
		}
		v := h.compareView(r, linkedSides(state, nil), url.Values{})
		addComparisonSharing(r, v)
		render(w, r, http.StatusOK, templates.ComparePage(v))
	}
}

func reorderedSides(in *templates.Input, form url.Values) ([]permalink.Side, string) {
	r, err := in.Document.Reorder(in.Index, in.Kernel, constraintsOf(in, form))
	if err != nil || r.Signature == "" {
		return nil, templates.ReorderTab
	}
	return []permalink.Side{permalink.Side(r.Old), permalink.Side(r.New)}, ""
}

func structSides(in *templates.Input, form url.Values) ([]permalink.Side, string) {
	kernel := permalink.Side{Text: in.Text, Options: in.Options.WithoutLaunch()}
	kernel.Options.Kernel = in.Kernel.Name
	host := permalink.Side{Text: strings.ReplaceAll(form.Get("struct"), "\r\n", "\n"), Options: engine.Options{Kind: engine.Host}}
	return []permalink.Side{host, kernel}, ""
}
