// Package handlers answers for the site's pages. Each takes the same way: a form or a link is read into
// a state, the engine answers for that state, and the two make a view, which package templates draws.
package handlers

import (
	"net/http"

	"github.com/a-h/templ"
	"github.com/go-chi/chi/v5"

	"kernmap/engine/audit"
	"kernmap/engine/diag"
	"kernmap/handlers/request"
	"kernmap/permalink"
	"kernmap/templates"
)

// Config is what the pages need to know of the server.
type Config struct {
	// Base is the sub-path that the site is served under: "" or "/kernmap". Routes do not include it.
	Base string
	// Library, unless nil, is what the Library page opens on.
	Library *audit.Library
	// Store holds the short links that may be pasted into an editor. A static site has none.
	Store permalink.Store
}

// Handlers serves the pages.
type Handlers struct {
	config Config
	served *heldLibrary
	shelf  shelf
}

// New makes the pages' handlers.
func New(config Config) *Handlers {
	h := &Handlers{config: config}
	if config.Library != nil {
		h.served = hold("", config.Library)
	}
	return h
}

// Pages adds every page's route.
func (h *Handlers) Pages(r chi.Router) {
	r = r.With(h.withBase)
	r.Get("/", h.example)
	r.Post("/", h.withForm(h.explorePosted))
	r.Get(permalink.KernelPath+"*", h.withLink(h.exploreLinked))
	r.Post(templates.ExplorePath, h.withForm(h.openInExplore))
	r.Post(templates.KernelPicture, h.withForm(h.kernelPicture))
	r.Post(templates.KernelFile, h.withForm(h.kernelFile))
	r.Post(templates.ReorderPath, h.fromExplore(reorderedSides, templates.ReorderTab))
	r.Post(templates.CheckStructPath, h.fromExplore(structSides, templates.HostTab))

	r.Get(string(templates.CompareSection), h.compareExample)
	r.Post(string(templates.CompareSection), h.withForm(h.comparePosted))
	r.Get(permalink.ComparePath+"*", h.withLink(h.compareLinked))
	r.Post(templates.ComparisonPicture, h.withForm(h.comparisonPicture))
	r.Post(templates.ComparisonFile, h.withForm(h.comparisonFile))

	for _, path := range []string{permalink.KernelPath, permalink.ComparePath} {
		r.Get(permalink.EmbedPath+path+"*", h.withLink(h.embedded))
		r.Post(permalink.EmbedPath+path+"*", h.withLink(h.embedded))
	}
	h.libraryRoutes(r)
	h.learnRoutes(r)
}

// withLink reads the link in the address for a handler, and refuses one that does not open.
func (h *Handlers) withLink(handle func(http.ResponseWriter, *http.Request, permalink.State)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		link, err := permalink.Parse(r.URL.Path)
		if err != nil {
			h.refuse(w, r, err)
			return
		}
		handle(w, r, link)
	}
}

func (h *Handlers) withBase(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		next.ServeHTTP(w, r.WithContext(templates.WithBase(r.Context(), h.config.Base)))
	})
}

// Problem answers with a whole page that says why there is nothing to show.
func (h *Handlers) Problem(w http.ResponseWriter, r *http.Request, status int, problem *diag.Diagnostic) {
	page := h.page("", problem.Prose().Sentence().Text, problem.Hint)
	render(w, r, status, templates.Problem(&page, problem))
}

// NotFound is the page for an address that has no route.
func (h *Handlers) NotFound(w http.ResponseWriter, r *http.Request) {
	h.refuse(w, r, request.NoRoute())
}

// refuse is Problem for any error.
func (h *Handlers) refuse(w http.ResponseWriter, r *http.Request, err error) {
	h.Problem(w, r, request.Status(err), diag.From(err))
}

func (h *Handlers) page(section templates.Section, title, description string) templates.Page {
	return templates.Page{Base: h.config.Base, Section: section, Title: title, Description: description}
}

func render(w http.ResponseWriter, r *http.Request, status int, page templ.Component) {
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(status)
	_ = page.Render(r.Context(), w) // it fails only when the client has left
}
