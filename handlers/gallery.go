package handlers

import (
	"net/http"
	"net/url"
	"sync"

	"github.com/go-chi/chi/v5"

	"kernmap/course"
	"kernmap/engine/diag"
	"kernmap/handlers/request"
	"kernmap/permalink"
	"kernmap/templates"
)

// exhibits opens every example once, by name.
var exhibits = sync.OnceValues(func() (map[string]*templates.Exhibit, error) {
	byName := map[string]*templates.Exhibit{}
	for _, shelf := range course.Gallery {
		for _, example := range shelf.Examples {
			shown, err := exhibit(example)
			if err != nil {
				return nil, err
			}
			byName[example.Name] = shown
		}
	}
	return byName, nil
})

func exhibit(example course.Example) (*templates.Exhibit, error) {
	view, err := url.ParseQuery(example.View)
	if err != nil {
		return nil, err
	}
	shown, state := &templates.Exhibit{}, permalink.State{View: view}
	for _, source := range example.Sides {
		d, k, err := source.Open()
		if err != nil {
			return nil, err
		}
		side, err := permalink.SideOf(d)
		if err != nil {
			return nil, err
		}
		shown.Kinds, shown.Layouts, state.Sides = append(shown.Kinds, d.Kind), append(shown.Layouts, k.Layout), append(state.Sides, side)
	}
	shown.Path = state.Path()
	return shown, nil
}

func (h *Handlers) gallery(w http.ResponseWriter, r *http.Request) {
	all, err := exhibits()
	if err != nil {
		h.refuse(w, r, err)
		return
	}
	page := h.page(templates.ExamplesSection, "Examples", "Kernels that show one thing each, in every form that kernmap reads.")
	render(w, r, http.StatusOK, templates.GalleryPage(&page, all))
}

func (h *Handlers) openExample(w http.ResponseWriter, r *http.Request) {
	all, err := exhibits()
	if err != nil {
		h.refuse(w, r, err)
		return
	}
	example := all[chi.URLParam(r, "name")]
	if example == nil {
		h.refuse(w, r, diag.Errorf(request.NotFound, "there is no example of that name").Try("Choose one under Examples."))
		return
	}
	http.Redirect(w, r, h.config.Base+example.Path, http.StatusSeeOther)
}
