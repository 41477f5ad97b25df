// Package api serves the JSON API. One table of endpoints gives its routes,
// the parameters that it accepts and its OpenAPI description.
package api

import (
	"cmp"
	"net/http"
	"slices"

	"github.com/go-chi/chi/v5"

	"kernmap/engine/diag"
	"kernmap/handlers/request"
	"kernmap/internal/jsonout"
	"kernmap/permalink"
)

// Prefix starts the path of every endpoint.
const Prefix = "/api/v1"

// endpoint is one operation.
type endpoint struct {
	// method is POST where it is empty. The path follows Prefix.
	method, path, summary string
	// parameters are all that the query may hold.
	parameters []parameter
	// body says what a body that is one file holds, and parts name the fields of a multipart one.
	body  string
	parts []parameter
	// reply is a value of the type that serve returns as JSON, or nil for none.
	reply any
	// media lists the content types that serve may return as a raw.
	media []string
	// status is that of success, where it is not 200.
	status int
	serve  func(c *call) (any, error)
}

// raw is a reply that is not JSON.
type raw struct {
	media string
	data  []byte
}

// failure is the reply to every request that is refused.
type failure struct {
	Error *diag.Diagnostic `json:"error"`
}

// API is the JSON API of one server.
type API struct {
	store   permalink.Store
	limiter *limiter
	version string
}

// New gives an API that keeps its short links in store.
func New(store permalink.Store, version string) *API {
	return &API{store: store, limiter: &limiter{}, version: version}
}

func (a *API) endpoints() []endpoint {
	all := slices.Concat(answerEndpoints(), compareEndpoints(), a.linkEndpoints(), a.openAPIEndpoints())
	for i, e := range all {
		all[i].method, all[i].status = cmp.Or(e.method, http.MethodPost), cmp.Or(e.status, http.StatusOK)
	}
	return all
}

// Routes adds every endpoint to a router.
func (a *API) Routes(r chi.Router) {
	for _, e := range a.endpoints() {
		r.Method(e.method, Prefix+e.path, e)
	}
}

func (e endpoint) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Cache-Control", "no-store")
	query, err := readQuery(r.URL.RawQuery, e.parameters)
	if err != nil {
		Fail(w, err)
		return
	}
	reply, err := e.serve(&call{Facts: request.FactsOf(r), request: r, query: query, header: w.Header()})
	if err != nil {
		Fail(w, err)
		return
	}
	switch reply := reply.(type) {
	case nil:
		w.WriteHeader(e.status)
	case raw:
		w.Header().Set("Content-Type", reply.media)
		_, _ = w.Write(reply.data)
	default:
		writeJSON(w, e.status, reply)
	}
}

// Fail answers with the error's status and diagnostic.
func Fail(w http.ResponseWriter, err error) {
	writeJSON(w, request.Status(err), failure{diag.From(err)})
}

func writeJSON(w http.ResponseWriter, status int, value any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	if err := jsonout.Write(w, value); err != nil {
		panic(err) // the server holds replies in memory, so only a value that has no JSON gets here
	}
}
