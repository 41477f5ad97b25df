package web

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/url"
	"runtime/debug"
	"strings"
	"time"

	"github.com/go-chi/chi/v5"

	"kernmap/engine/diag"
	"kernmap/handlers"
	"kernmap/handlers/request"
	"kernmap/permalink"
	"kernmap/permalink/store"
	"kernmap/static"
)

// Server answers every request, within its limits.
type Server struct {
	site    site
	store   permalink.Store
	router  chi.Router
	pages   *handlers.Handlers
	origins *http.CrossOriginProtection
	gate    *gate
	memory  *budget
	log     *slog.Logger
	// isLocal says that it shows local files.
	isLocal bool
}

// New checks the configuration and builds the server. It opens no file and no port.
func New(config Config) (*Server, error) {
	base, err := parseBaseURL(config.BaseURL)
	if err != nil {
		return nil, err
	}
	proxies, err := parseProxies(config.TrustedProxies)
	if err != nil {
		return nil, err
	}
	if err := config.CheckLocal(); err != nil && config.Library != nil {
		return nil, err
	}
	s := &Server{
		isLocal: config.Library != nil,
		site:    site{base: base, proxies: proxies, linkBase: config.LinkBase},
		store:   holding{store.New(config.DataDir, config.StoreCap), config.Held},
		origins: http.NewCrossOriginProtection(),
		gate:    newGate(),
		memory:  &budget{limit: memoryBudget},
		log:     slog.New(slog.NewJSONHandler(cmp.Or(config.Log, io.Discard), nil)),
	}
	if base.Host != "" {
		if err := s.origins.AddTrustedOrigin(base.Scheme + "://" + base.Host); err != nil {
			return nil, err
		}
	}
	s.route(config)
	return s, nil
}

// ServeHTTP answers health checks and assets at once, and all else through the gate.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	r = s.site.enter(r)
	secure(w.Header(), r.URL.Path)
	switch {
	case r.URL.Path == "/healthz":
		w.Header().Set("Cache-Control", "no-store")
		_, _ = io.WriteString(w, "ok\n")
	case strings.HasPrefix(r.URL.Path, static.Prefix):
		static.Serve(w, r)
	default:
		s.serveWork(w, r)
	}
}

// serveWork logs a route's pattern and a refusal's code, but never a path, query or message: those hold source.
func (s *Server) serveWork(w http.ResponseWriter, r *http.Request) {
	start, route := time.Now(), chi.NewRouteContext()
	if r.Method == http.MethodHead {
		route.RouteMethod = http.MethodGet
	}
	r = r.WithContext(context.WithValue(r.Context(), chi.RouteCtxKey, route))
	held, out := &claim{budget: s.memory}, newReply()
	defer out.release()
	defer held.resize(0)

	err := s.answer(w, r, held, out)
	if err == nil {
		// A small reply is sent even where the budget is spent.
		fits := held.resize(out.size())
		if !fits && out.size() > largeBytes {
			err = busy()
		}
	}
	attributes := []slog.Attr{slog.String("method", fmt.Sprintf("%.7s", r.Method)), slog.String("route", route.RoutePattern())}
	if err != nil {
		*out = reply{header: http.Header{}}
		s.refuse(out, r, err)
		attributes = append(attributes, slog.String("refused", string(diag.From(err).Code)))
	}
	if err != nil && r.ContentLength != 0 {
		held.resize(0)
		out.sendMidUpload(w, r)
	} else {
		out.send(w)
	}
	s.log.LogAttrs(r.Context(), slog.LevelInfo, "request", append(attributes,
		slog.Int("status", cmp.Or(out.status, http.StatusOK)), slog.Int64("bytes_in", r.ContentLength),
		slog.Float64("ms", float64(time.Since(start).Microseconds())/1000))...)
}

// answer fills out. It takes a work slot only once the whole body is here, so a slow sender holds none.
func (s *Server) answer(w http.ResponseWriter, r *http.Request, held *claim, out *reply) (err error) {
	defer s.recoverInto(&err)
	if err := s.checkHost(r); err != nil {
		return err
	}
	if s.origins.Check(r) != nil {
		return diag.Errorf(request.CrossOrigin, "another site cannot send this request").Try("Use kernmap's own page, or call the API from a program.")
	}
	body, err := held.receive(w, r)
	if err != nil {
		return err
	}
	r = r.WithContext(r.Context()) // net/http must keep the body that it knows
	request.Hold(r, body)
	wasShort, err := s.expandShortLink(r, held)
	if err != nil {
		return err
	}
	err = s.work(r, len(body), out)
	if wasShort { // it can be deleted
		out.header.Set("Cache-Control", "no-store")
	}
	return err
}

func (s *Server) work(r *http.Request, bodyBytes int, out *reply) error {
	// A long link can expand to as much as a large upload.
	large := bodyBytes > largeBytes || len(r.URL.Path) > permalink.ProxyLength
	return s.gate.run(r.Context(), large, func(ctx context.Context) {
		s.router.ServeHTTP(out, r.WithContext(ctx))
		if ctx.Err() == nil {
			out.compress(r)
		}
	})
}

// expandShortLink turns a request for a short link into one for the link that it stands for.
func (s *Server) expandShortLink(r *http.Request, held *claim) (wasShort bool, err error) {
	prefix, id, found := strings.Cut(r.URL.Path, permalink.ShortPath)
	if !found || prefix != "" && prefix != permalink.EmbedPath {
		return false, nil
	}
	path, err := s.store.Get(id) // with no work slot, since it may wait for another server's write
	if err != nil {
		return true, err
	}
	if !held.resize(held.bytes + int64(len(path))) {
		return true, busy()
	}
	r.URL = &url.URL{Path: prefix + path, RawQuery: r.URL.RawQuery}
	return true, nil
}

// recoverInto logs where a panic happened, and of its value only the type, since it may quote the input.
func (s *Server) recoverInto(err *error) {
	if value := recover(); value != nil {
		s.log.Error("panic", "type", fmt.Sprintf("%T", value), "stack", string(debug.Stack()))
		*err = request.Failed()
	}
}

// holding is a store with some further links, which are never written to disk.
type holding struct {
	permalink.Store
	held map[string]string
}

func (h holding) Get(id string) (string, error) {
	if path, isHeld := h.held[id]; isHeld {
		return path, nil
	}
	return h.Store.Get(id)
}
