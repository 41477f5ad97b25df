package api

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"mime/multipart"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-chi/chi/v5"

	"kernmap/engine"
	"kernmap/engine/diag"
	"kernmap/handlers/request"
	"kernmap/internal/jsonout"
	"kernmap/permalink"
	"kernmap/permalink/store"
)

const (
	testBase  = "https://example.org/kernmap"
	scaleText = "define amdgpu_kernel void @scale(i8 inreg %mode, ptr addrspace(1) inreg %out, { i8, i32 } %pair) {\n" +
		"  store i8 %mode, ptr addrspace(1) %out\n  ret void\n}\n"
)

// sample is a request: a path after Prefix with its query, and a body or the fields of a form.
type sample struct {
	method, target, body string
	parts                map[string]string
	header               http.Header
}

func newRouter(t *testing.T) chi.Router {
	router := chi.NewRouter()
	New(store.New(t.TempDir(), 0), "test").Routes(router)
	return router
}

func (s sample) send(router http.Handler) *httptest.ResponseRecorder {
	// curl labels any body so, and the API must not mind.
	body, media := bytes.NewBufferString(s.body), "application/x-www-form-urlencoded"
	if s.parts != nil {
		form := multipart.NewWriter(body)
		for _, name := range slices.Sorted(maps.Keys(s.parts)) {
			part, _ := form.CreateFormFile(name, name)
			_, _ = part.Write([]byte(s.parts[name]))
		}
		_ = form.Close()
		media = form.FormDataContentType()
	}
	if s.method == "" {
		s.method = http.MethodPost
	}
	r := httptest.NewRequest(s.method, Prefix+s.target, nil)
	request.Hold(r, body.Bytes())
	maps.Copy(r.Header, s.header)
	r.Header.Set("Content-Type", media)
	w := httptest.NewRecorder()
	router.ServeHTTP(w, request.WithFacts(r, request.Facts{Base: testBase, LinkBase: testBase}))
	return w
}

func replyOf[T any](t *testing.T, w *httptest.ResponseRecorder, status int) T {
	t.Helper()
	var reply T
	if err := json.Unmarshal(w.Body.Bytes(), &reply); err != nil || w.Code != status {
		t.Fatalf("status %d, want %d; %v; %.500s", w.Code, status, err, w.Body)
	}
	return reply
}

func linkTo(options engine.Options, texts ...string) string {
	var state permalink.State
	for _, text := range texts {
		state.Sides = append(state.Sides, permalink.Side{Text: text, Options: options})
	}
	return state.URL(testBase)
}

func TestExplainIsTheEnginesReport(t *testing.T) {
	report, err := engine.Explain([]byte(scaleText), engine.Options{CPU: "gfx90a", LLVM: 21, CodeObject: 5, Preload: new(2), Infer: true})
	if err != nil {
		t.Fatal(err)
	}
	var want strings.Builder
	_ = jsonout.Write(&want, report)
	for _, s := range []sample{
		{target: "/explain?cpu=gfx90a&llvm=21&code-object=5&preload=2&infer=true", body: scaleText},
		{target: "/explain?cpu=gfx900&cpu=gfx90a&llvm=21&code-object=5&preload=2&infer", body: scaleText},
		{target: "/explain?cpu=gfx90a&infer=1", body: linkTo(engine.Options{CPU: "gfx900", LLVM: 21, CodeObject: 5, Preload: new(2)}, scaleText) + "\n"},
	} {
		if w := s.send(newRouter(t)); w.Code != http.StatusOK || w.Body.String() != want.String() {
			t.Errorf("%s: status %d, %.300s", s.target, w.Code, w.Body)
		}
	}
}

func TestRefusalsAreDiagnostics(t *testing.T) {
	var many strings.Builder
	for i := range maxEntries + 1 {
		fmt.Fprintf(&many, "define amdgpu_kernel void @k%d() {\n  ret void\n}\n", i)
	}
	wide := "%s = type {" + strings.Repeat("i8, ", 199) + "i8}\n"
	for i := range maxRows / 200 {
		wide += fmt.Sprintf("define amdgpu_kernel void @k%d(%%s) {\n  ret void\n}\n", i)
	}
	link := linkTo(engine.Options{}, scaleText)
	for _, c := range []struct {
		sample
		status int
		code   diag.Code
	}{
		{sample{target: "/explain"}, 422, "empty"},
		{sample{target: "/explain", body: "hello"}, 422, "no_kernel"},
		{sample{target: "/explain?kernel=other", body: scaleText}, 422, "no_such_kernel"},
		{sample{target: "/explain?gpu=gfx90a", body: scaleText}, 400, request.BadRequest},
		{sample{target: "/explain?cpu=%zz", body: scaleText}, 400, request.BadRequest},
		{sample{target: "/explain?llvm=3", body: scaleText}, 400, "bad_option"},
		{sample{target: "/explain", body: link[:len(link)-1]}, 400, permalink.Damaged},
		{sample{target: "/explain", body: linkTo(engine.Options{}, scaleText, scaleText)}, 400, request.BadRequest},
		{sample{target: "/explain", body: strings.Repeat(" ", engine.MaxText+1)}, 413, diag.TooLarge},
		{sample{target: "/explain", body: many.String()}, 413, diag.TooLarge},
		{sample{target: "/explain", body: wide}, 413, diag.TooLarge},
		{sample{target: "/link", parts: map[string]string{"old": scaleText}}, 400, request.BadRequest},
		{sample{target: "/short", body: "hello"}, 422, "no_kernel"},
		{sample{method: http.MethodDelete, target: "/short/none"}, 404, permalink.NoSuchLink},
	} {
		if got := replyOf[failure](t, c.send(newRouter(t)), c.status); got.Error.Code != c.code {
			t.Errorf("%s: got %+v, want %s", c.target, got.Error, c.code)
		}
	}
}

func TestLinkHoldsBothSidesAndTheView(t *testing.T) {
	for _, s := range []sample{
		{parts: map[string]string{"old": scaleText, "new": scaleText}},
		{body: linkTo(engine.Options{}, scaleText, scaleText)},
	} {
		s.target = "/link?cpu=gfx950&old-cpu=gfx90a&view=tab%3Dtable"
		offers := replyOf[permalink.Offers](t, s.send(newRouter(t)), http.StatusOK)
		state, err := permalink.Parse(offers.URL)
		if err != nil || !strings.HasPrefix(offers.URL, testBase+permalink.ComparePath) {
			t.Fatalf("%+v: %v", offers, err)
		}
		if before, after := state.Sides[0], state.Sides[1]; before.Options.CPU != "gfx90a" || after.Options.CPU != "gfx950" ||
			after.Text != scaleText || state.View.Get("tab") != "table" {
			t.Errorf("got %+v", state)
		}
	}
}

func TestOnlyTheCreatorDeletesAShortLink(t *testing.T) {
	router := newRouter(t)
	made := replyOf[shortLink](t, sample{target: "/short", body: scaleText}.send(router), http.StatusCreated)
	if made.URL != testBase+"/s/"+made.ID {
		t.Errorf("got %+v", made)
	}
	for _, c := range []struct {
		key    string
		status int
	}{{"", 403}, {made.ID, 403}, {made.DeleteKey, 204}, {made.DeleteKey, 404}} {
		s := sample{method: http.MethodDelete, target: "/short/" + made.ID, header: http.Header{"Authorization": {"Bearer " + c.key}}}
		if w := s.send(router); w.Code != c.status {
			t.Errorf("key %q: status %d, want %d", c.key, w.Code, c.status)
		}
	}
}

func TestLimiterSparesAClassroom(t *testing.T) {
	l, now := &limiter{}, time.Now()
	for i := range 300 * 3 {
		if l.spend("hall", 2000, now) > 0 {
			t.Fatalf("link %d was refused", i)
		}
	}
	l.spend("flood", permalink.MaxStored, now)
	l.spend("flood", permalink.MaxStored, now)
	if wait := l.spend("flood", 1, now.Add(time.Minute)); wait != window-time.Minute {
		t.Errorf("a flood waits %v", wait)
	}
	if l.spend("hall", 1, now) > 0 || l.spend("flood", 1, now.Add(window)) > 0 {
		t.Error("the limit outlasts its window, or reaches another address")
	}
}

func TestRateLimitStopsOnlyShortLinks(t *testing.T) {
	a, router := New(store.New(t.TempDir(), 0), ""), chi.NewRouter()
	a.Routes(router)
	a.limiter.spend("", allowance*unitBytes, time.Now())
	w := sample{target: "/short", body: scaleText}.send(router)
	if replyOf[failure](t, w, http.StatusTooManyRequests); w.Header().Get("Retry-After") == "" {
		t.Error("no Retry-After")
	}
	replyOf[permalink.Offers](t, sample{target: "/link", body: scaleText}.send(router), http.StatusOK)
}
