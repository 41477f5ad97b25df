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
func (h *Handlers) embedded(w http.ResponseWriter, r *http.Request, f form) error {
	link, err := permalink.Parse(r.URL.Path)
	if err != nil {
		return err
	}
	stepping := link.View.Get("tab") == templates.StepsTab
	if r.Method == http.MethodPost {
		link.View = f.Values
	}
	v := h.embedView(r, link, f.rowBytes(), stepping)
	return f.reply(w, r, templates.EmbedPage(v), templates.EmbedRegions(v))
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
		v.Title, v.Description, v.Compare.ReadOnly = v.Compare.Title, v.Compare.Description, true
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
