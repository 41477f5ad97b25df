package handlers

import (
	"net/http"
	"strings"

	"kernmap/engine"
	"kernmap/permalink"
	"kernmap/present"
	"kernmap/templates"
)

// embedded shows a link's answer alone, for a frame. Its text is the link's; a post only selects and unfolds.
func (h *Handlers) embedded(w http.ResponseWriter, r *http.Request, link permalink.State) {
	var f form
	stepping := link.View.Get("tab") == templates.StepsTab
	if r.Method == http.MethodPost {
		var err error
		if f, err = h.readForm(r); err != nil {
			h.refuse(w, r, err)
			return
		}
		link.View = f.Values
	}
	v := h.embedView(r, link, f.rowBytes(), stepping)
	if f.live() {
		render(w, r, http.StatusOK, templates.EmbedRegions(v))
	} else {
		render(w, r, http.StatusOK, templates.EmbedPage(v))
	}
}

func (h *Handlers) embedView(r *http.Request, link permalink.State, rowBytes int, stepping bool) *templates.Embed {
	v := &templates.Embed{Page: h.page("", siteTitle, siteDescription)}
	if path := h.config.Base + strings.TrimPrefix(r.URL.Path, permalink.EmbedPath); len(path) <= permalink.MaxLength {
		v.Link = path
	}
	if link.IsComparison() {
		s := linkedCompare(link)
		s.sides[engine.Old].RowBytes, s.sides[engine.New].RowBytes = rowBytes, rowBytes
		v.Compare = h.compareView(r, s)
		v.Page, v.Compare.ReadOnly = v.Compare.Page, true
		return v
	}
	e := linkedEditor(link.Sides[0], link.View, "")
	e.RowBytes, e.Stepping = rowBytes, stepping
	v.Input = e.answer().view()
	if k := v.Input.Kernel; k != nil {
		v.Title, v.Description = engine.FunctionName(k.Name), present.Describe(k.Layout)
	}
	return v
}
