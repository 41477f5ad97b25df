// Package handlers answers for the site's pages. Each takes the same way: a form or a link is read into
// a state, the engine answers for that state, and the two make a view, which package templates draws.
package handlers

import (
	"net/http"
	"slices"
	"strings"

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
	get := func(path string, answer route) { r.Get(path, h.serve(answer)) }
	post := func(path string, answer route) { r.Post(path, h.serve(answer)) }

	get(templates.ExploreSection, h.example)
	post(templates.ExploreSection, h.explorePosted)
	post(templates.ExplorePath, h.openInExplore)
	post(templates.KernelPicture, downloadKernel)
	post(templates.KernelFile, downloadKernel)
	post(templates.ReorderPath, h.fromExplore(reorderedSides, templates.ReorderTab))
	post(templates.CheckStructPath, h.fromExplore(structSides, templates.HostTab))

	get(templates.CompareSection, h.compareExample)
	post(templates.CompareSection, h.comparePosted)
	post(templates.ComparisonPicture, downloadComparison)
	post(templates.ComparisonFile, downloadComparison)

	for _, path := range []string{permalink.KernelPath, permalink.ComparePath} {
		get(path+"*", h.linked)
		get(permalink.EmbedPath+path+"*", h.embedded)
		post(permalink.EmbedPath+path+"*", h.embedded)
	}

	get(templates.LibrarySection, h.library)
	post(templates.LibrarySection, h.library)
	get(templates.LibraryKernelPath, h.libraryKernel)

	get(templates.LearnSection, h.lessons)
	get(templates.LearnSection+"/{name}", h.lesson)
	post(templates.LearnSection+"/{name}", h.lesson)
	get(templates.ExamplesSection, h.gallery)
	get(templates.ExamplesSection+"/{name}", h.openExample)
	get(templates.ReferenceSection, h.reference)
}

// A route answers a request, unless it gives an error. The form is empty where nothing was posted.
type route func(w http.ResponseWriter, r *http.Request, f form) error

func (h *Handlers) serve(answer route) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		r = r.WithContext(templates.WithBase(r.Context(), h.config.Base))
		f, err := h.readForm(r)
		if err == nil {
			err = answer(w, r, f)
		}
		if err != nil {
			h.Refuse(w, r, err)
		}
	}
}

// Refuse answers with a whole page that says why there is nothing to show.
func (h *Handlers) Refuse(w http.ResponseWriter, r *http.Request, err error) {
	problem := diag.From(err)
	page := h.page("", problem.Prose().Sentence().Text, problem.Hint)
	w.Header().Set("Content-Type", htmlMedia)
	w.WriteHeader(request.Status(err))
	_ = render(w, r, templates.Problem(&page, problem))
}

// linked shows the link in the address.
func (h *Handlers) linked(w http.ResponseWriter, r *http.Request, _ form) error {
	link, err := permalink.Parse(r.URL.Path)
	if err != nil {
		return err
	}
	return h.showLink(w, r, link)
}

func (h *Handlers) showLink(w http.ResponseWriter, r *http.Request, link permalink.State) error {
	if link.IsComparison() {
		return render(w, r, templates.ComparePage(h.compareView(r, linkedCompare(link))))
	}
	v := h.exploreView(r, linkedExplore(link))
	// Every phone's browser has this word in its name. A static site is not told the name.
	v.Input.IsLikelyWide = v.HasServer() && !strings.Contains(r.UserAgent(), "Mobi")
	w.Header().Add("Vary", "User-Agent")
	return render(w, r, templates.ExplorePage(v))
}

// leadTo redirects to a link, or shows its page where that link is too long.
func (h *Handlers) leadTo(w http.ResponseWriter, r *http.Request, link permalink.State) error {
	if address := h.address(link); address != "" {
		http.Redirect(w, r, address, http.StatusSeeOther)
		return nil
	}
	return h.showLink(w, r, link)
}

// address gives a link's path for the address bar, or "" where a proxy might refuse it on a reload.
func (h *Handlers) address(link permalink.State) string {
	if path := h.config.Base + link.Path(); len(path) <= permalink.ProxyLength {
		return path
	}
	return ""
}

// addressAfter gives what the address bar should show after a request, or "" where it may stay.
// That is the link after an edit, and the section after a plain post, whose own address a reload could not open.
func (h *Handlers) addressAfter(r *http.Request, live bool, section string, link permalink.State) string {
	// A longer text's link is not worked out at every keystroke.
	const longestText = 32 << 10
	isLong := func(side permalink.Side) bool { return len(side.Text) > longestText }
	switch {
	case live && !slices.ContainsFunc(link.Sides, isLong):
		return h.address(link)
	case !live && r.Method == http.MethodPost:
		return h.config.Base + section
	}
	return ""
}

func (h *Handlers) page(section, title, description string) templates.Page {
	return templates.Page{Base: h.config.Base, Section: section, Title: title, Description: description}
}

const htmlMedia = "text/html; charset=utf-8"

func render(w http.ResponseWriter, r *http.Request, page templ.Component) error {
	w.Header().Set("Content-Type", htmlMedia)
	_ = page.Render(r.Context(), w) // it fails only when the client has left
	return nil
}

// reply renders the regions for the script, and otherwise the whole page.
func (f form) reply(w http.ResponseWriter, r *http.Request, page, regions templ.Component) error {
	if f.live() {
		return render(w, r, regions)
	}
	return render(w, r, page)
}
