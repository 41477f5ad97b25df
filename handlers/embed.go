package handlers

import (
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"kernmap/engine"
	"kernmap/permalink"
	"kernmap/templates"
	"kernmap/templates/grid"
)

// embedded shows a link's answer alone, for a frame. Its text is the link's; a post only selects and unfolds.
func (h *Handlers) embedded(w http.ResponseWriter, r *http.Request) {
	state, err := permalink.Parse(r.URL.Path)
	view := state.View
	if err == nil && r.Method == http.MethodPost {
		form, fault := readForm(r)
		view, err = form.Values, fault
	}
	if err != nil {
		h.refuse(w, r, err)
		return
	}
	v := &templates.Embed{Live: r.Method == http.MethodPost && isLive(view)}
	if path := h.config.Base + strings.TrimPrefix(r.URL.Path, permalink.EmbedPath); len(path) <= permalink.MaxLength {
		v.Link = path
	}
	if state.IsComparison() {
		v.Compare = h.compareView(r, linkedSides(state, view), view)
		v.Page = v.Compare.Page
		setWidth(view, v.Compare.Sides[:]...)
	} else {
		v.Input = linkedInput(state.Sides[0], view, "")
		v.Page = h.page("", siteTitle, siteDescription)
		if k := v.Input.Kernel; k != nil {
			v.Title, v.Description = engine.FunctionName(k.Name), templates.Describe(k.Layout)
		}
		setWidth(view, v.Input)
	}
	if v.Live {
		render(w, r, http.StatusOK, templates.EmbedRegions(v))
	} else {
		render(w, r, http.StatusOK, templates.EmbedPage(v))
	}
}

// setWidth draws only the width of map that the script asked for.
func setWidth(form url.Values, inputs ...*templates.Input) {
	if width, _ := strconv.Atoi(form.Get("live")); width == grid.Wide || width == grid.Narrow {
		for _, in := range inputs {
			in.RowBytes = width
		}
	}
}
