package web

import (
	"net/http"
	"strings"

	"github.com/go-chi/chi/v5"

	"kernmap/engine/diag"
	"kernmap/handlers"
	"kernmap/handlers/api"
	"kernmap/handlers/request"
	"kernmap/permalink"
)

func (s *Server) route(config Config) {
	s.router = chi.NewRouter()
	s.router.NotFound(func(w http.ResponseWriter, r *http.Request) {
		s.refuse(w, r, request.NoRoute())
	})
	s.router.MethodNotAllowed(s.wrongMethod)
	api.New(s.store, config.Version).Routes(s.router)

	s.pages = handlers.New(handlers.Config{Base: s.site.base.Path, Store: s.store, Library: config.Library})
	s.pages.Pages(s.router)
}

func (s *Server) wrongMethod(w http.ResponseWriter, r *http.Request) {
	var allowed []string
	for _, method := range []string{http.MethodGet, http.MethodPost, http.MethodDelete} {
		if s.router.Match(chi.NewRouteContext(), method, r.URL.Path) {
			allowed = append(allowed, method)
		}
	}
	w.Header().Set("Allow", strings.Join(allowed, ", "))
	fault := diag.Errorf(request.WrongMethod, "this address does not take %.20s requests", r.Method)
	if len(allowed) > 0 {
		fault = fault.Try("Use %s.", strings.Join(allowed, " or "))
	}
	s.refuse(w, r, fault)
}

// refuse answers with JSON under the API, and elsewhere with a page.
func (s *Server) refuse(w http.ResponseWriter, r *http.Request, err error) {
	fault := diag.From(err)
	if fault.Code == request.Busy {
		w.Header().Set("Retry-After", "5")
	}
	if strings.HasPrefix(r.URL.Path, "/api/") {
		api.Fail(w, fault)
	} else {
		s.pages.Refuse(w, r, fault)
	}
	w.Header().Set("Cache-Control", "no-store")
}

const contentPolicy = "default-src 'self'; img-src 'self' data: blob:; object-src 'none'; base-uri 'none'; form-action 'self'"

// secure sets the headers of every response. Only the embed view may be framed, and a Referer never holds a link.
func secure(header http.Header, path string) {
	if strings.HasPrefix(path, permalink.EmbedPath+"/") {
		header.Set("Content-Security-Policy", contentPolicy)
	} else {
		header.Set("Content-Security-Policy", contentPolicy+"; frame-ancestors 'none'")
	}
	// With no-referrer a browser would send "Origin: null" on the page's own forms.
	header.Set("Referrer-Policy", "strict-origin")
	header.Set("X-Content-Type-Options", "nosniff")
}
