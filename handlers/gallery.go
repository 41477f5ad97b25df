package handlers

import (
	"cmp"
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

func (h *Handlers) gallery(w http.ResponseWriter, r *http.Request, _ form) error {
	all, err := exhibits()
	if err != nil {
		return err
	}
	page := h.page(templates.ExamplesSection, "Examples", "Kernels that show one thing each, in every form that kernmap reads.")
	return render(w, r, templates.GalleryPage(&page, all))
}

func (h *Handlers) openExample(w http.ResponseWriter, r *http.Request, _ form) error {
	all, err := exhibits()
	example := all[chi.URLParam(r, "name")]
	if example == nil {
		return cmp.Or[error](err, diag.Errorf(request.NotFound, "there is no example of that name").Try("Choose one under Examples."))
	}
	http.Redirect(w, r, h.config.Base+example.Path, http.StatusSeeOther)
	return nil
}
