package handlers

import (
	"cmp"
	"net/http"
	"net/url"
	"strings"

	"kernmap/engine"
	"kernmap/permalink"
	"kernmap/templates"
)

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
