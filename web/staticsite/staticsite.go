// Package staticsite answers for the pages where there is no server: ahead of time for the site's
// builder, and in the browser as WebAssembly.
package staticsite

import (
	"bytes"
	"cmp"
	"net/http"
	"net/url"
	"strings"

	"github.com/go-chi/chi/v5"

	"kernmap/handlers"
	"kernmap/handlers/request"
	"kernmap/permalink"
)

// Site is the server's pages, with every address that they write in the fragment.
type Site struct {
	router chi.Router
	pages  *handlers.Handlers
	// base is what a link starts with.
	base string
}

// New gives the site at an origin such as "https://example.org". Its folder begins and ends with a slash.
func New(origin, folder string) *Site {
	base := folder + permalink.InFragment
	s := &Site{router: chi.NewRouter(), pages: handlers.New(handlers.Config{Base: base}), base: origin + base}
	notFound := func(w http.ResponseWriter, r *http.Request) { s.pages.Refuse(w, r, request.NoRoute()) }
	s.router.NotFound(notFound)
	s.router.MethodNotAllowed(notFound)
	s.pages.Pages(s.router)
	return s
}

// Request is what a page asks for. Its Route is the path and query that a server would get.
type Request struct {
	Method, Route string
	Header        http.Header
	Body          []byte
}

// Reply is a whole response.
type Reply struct {
	Status  int
	Headers http.Header
	Body    bytes.Buffer
}

func (p *Reply) Header() http.Header            { return p.Headers }
func (p *Reply) WriteHeader(status int)         { p.Status = cmp.Or(p.Status, status) }
func (p *Reply) Write(data []byte) (int, error) { return p.Body.Write(data) }

// Answer runs the route's handler.
func (s *Site) Answer(asked Request) (reply *Reply) {
	address, err := url.ParseRequestURI(asked.Route)
	if err != nil { // a stray % after a link, for one
		address = &url.URL{Path: asked.Route}
	}
	r := request.WithFacts(&http.Request{Method: asked.Method, URL: address, Header: asked.Header}, request.Facts{Base: s.base, LinkBase: s.base})
	request.Hold(r, asked.Body)
	defer func() {
		if recover() != nil {
			reply = s.refusal(r, request.Failed())
		}
	}()
	if len(asked.Body) > request.MaxBody {
		return s.refusal(r, request.TooLarge())
	}
	reply = &Reply{Headers: http.Header{}}
	s.router.ServeHTTP(reply, r)
	reply.WriteHeader(http.StatusOK)
	return reply
}

func (s *Site) refusal(r *http.Request, err error) *Reply {
	reply := &Reply{Headers: http.Header{}}
	s.pages.Refuse(reply, r, err)
	return reply
}

// OpenEnded lists how the routes begin that end in a token or a name, such as "/k/".
func (s *Site) OpenEnded() []string {
	var prefixes []string
	for _, route := range s.router.Routes() {
		end := strings.IndexAny(route.Pattern, "*{")
		if end >= 0 && route.Handlers[http.MethodGet] != nil {
			prefixes = append(prefixes, route.Pattern[:end])
		}
	}
	return prefixes
}
