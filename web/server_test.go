package web

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"testing"
	"time"

	"kernmap/engine/diag"
	"kernmap/handlers/request"
	"kernmap/permalink"
)

const kernelText = "define amdgpu_kernel void @confidential(i8 %mode, ptr addrspace(1) %out) {\n  ret void\n}\n"

func linkPath(text string) string {
	return permalink.State{Sides: []permalink.Side{{Text: text}}}.Path()
}

// noisyKernel is a kernel with a comment of about n bytes that compresses badly.
func noisyKernel(n int) string {
	text, random := []byte(kernelText+"; "), rand.New(rand.NewPCG(1, 2))
	for len(text) < n {
		text = strconv.AppendUint(text, random.Uint64(), 36)
	}
	return string(text)
}

func newServer(t testing.TB, config Config) *Server {
	t.Helper()
	if config.DataDir == "" {
		config.DataDir = t.TempDir()
	}
	s, err := New(config)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// ask sends a request to the handler, with headers as names and values in turn.
func ask(s *Server, method, target, body string, headers ...string) *httptest.ResponseRecorder {
	r := httptest.NewRequest(method, target, strings.NewReader(body))
	for i := 0; i < len(headers); i += 2 {
		r.Header.Add(headers[i], headers[i+1])
	}
	return serve(s, r)
}

func serve(s *Server, r *http.Request) *httptest.ResponseRecorder {
	w := httptest.NewRecorder()
	s.ServeHTTP(w, r)
	return w
}

func want(t *testing.T, w *httptest.ResponseRecorder, status int, text string) {
	t.Helper()
	if w.Code != status || !strings.Contains(w.Body.String(), text) {
		t.Errorf("got %d, want %d with %q: %.300s", w.Code, status, text, w.Body)
	}
}

type madeLink struct {
	URL, ID   string
	DeleteKey string `json:"delete_key"`
}

func linkIn(t *testing.T, w *httptest.ResponseRecorder) madeLink {
	t.Helper()
	var made madeLink
	if err := json.Unmarshal(w.Body.Bytes(), &made); err != nil || made.URL == "" {
		t.Fatalf("status %d: %s", w.Code, w.Body)
	}
	return made
}

func TestRefusalsByRouteAndMethod(t *testing.T) {
	s := newServer(t, Config{})
	want(t, ask(s, "GET", "/healthz", ""), 200, "ok")
	want(t, ask(s, "HEAD", "/api/v1/openapi.json", ""), 200, "")
	want(t, ask(s, "GET", "/nowhere", ""), 404, "nothing at this address")
	want(t, ask(s, "POST", "/api/v1/nowhere", ""), 404, `"not_found"`)
	w := ask(s, "GET", "/api/v1/explain", "")
	if want(t, w, 405, "Use POST"); w.Header().Get("Allow") != "POST" {
		t.Errorf("Allow is %q", w.Header().Get("Allow"))
	}
}

func TestOnlyTheEmbedViewMayBeFramed(t *testing.T) {
	s := newServer(t, Config{})
	link := linkPath(kernelText)
	for path, framed := range map[string]bool{"/": false, link: false, "/embedded": false, "/static/none": false, "/embed" + link: true} {
		header := ask(s, "GET", path, "").Header()
		policy := header.Get("Content-Security-Policy")
		if !strings.Contains(policy, "default-src 'self'") || strings.Contains(policy, "unsafe") ||
			strings.Contains(policy, "frame-ancestors 'none'") == framed || header.Get("Referrer-Policy") != "strict-origin" {
			t.Errorf("%.20s: %v", path, header)
		}
	}
}

func TestAnotherSiteCannotWrite(t *testing.T) {
	s := newServer(t, Config{BaseURL: "https://tools.example.org/kernmap"})
	want(t, ask(s, "POST", "/api/v1/short", kernelText, "Sec-Fetch-Site", "cross-site"), 403, string(request.CrossOrigin))
	want(t, ask(s, "DELETE", "/api/v1/short/a", "", "Origin", "https://other.example"), 403, string(request.CrossOrigin))
	want(t, ask(s, "POST", "/api/v1/short", kernelText, "Origin", "https://tools.example.org"), 201, "")
	want(t, ask(s, "GET", "/api/v1/openapi.json", "", "Sec-Fetch-Site", "cross-site"), 200, "")
}

func TestLogsHoldNoSourceOrLinks(t *testing.T) {
	var log bytes.Buffer
	s := newServer(t, Config{Log: &log})
	s.router.Post("/fault", func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.WriteString(w, "half a page")
		panic(string(request.Body(r)))
	})
	link, made := linkPath(kernelText), linkIn(t, ask(s, "POST", "/api/v1/short", kernelText))
	for _, path := range []string{link, link[:40], "/x" + link, "/s/" + made.ID, "/?text=confidential"} {
		ask(s, "GET", path, "", "Referer", made.URL)
	}
	ask(s, "POST", "/api/v1/explain?kernel=confidential2", kernelText)
	ask(s, "DELETE", "/api/v1/short/"+made.ID, "", "Authorization", "Bearer "+made.DeleteKey)
	w := ask(s, "POST", "/fault", kernelText)
	if want(t, w, 500, "a fault of its own"); strings.Contains(w.Body.String(), "half a page") {
		t.Error("a panic sent half a page")
	}
	for _, secret := range []string{"confidential", link[3:20], made.ID, made.DeleteKey} {
		if strings.Contains(log.String(), secret) {
			t.Errorf("the log holds %q:\n%s", secret, &log)
		}
	}
	lines := strings.Split(strings.TrimSpace(log.String()), "\n")
	for _, line := range lines {
		if !json.Valid([]byte(line)) {
			t.Errorf("not JSON: %s", line)
		}
	}
	if len(lines) != 10 || !strings.Contains(log.String(), "server_test.go") || len(s.gate.slots) != 0 {
		t.Errorf("want nine requests, a stack and no slot in use:\n%s", &log)
	}
}

// occupy fills slots until the returned function is called.
func occupy(slots chan struct{}) (free func()) {
	for range cap(slots) {
		slots <- struct{}{}
	}
	return func() {
		for range cap(slots) {
			<-slots
		}
	}
}

func TestBusyServerAnswers503(t *testing.T) {
	s := newServer(t, Config{})
	s.gate.maxWait = time.Millisecond
	free := occupy(s.gate.slots)
	w := ask(s, "POST", "/api/v1/explain", kernelText)
	if want(t, w, 503, string(request.Busy)); w.Header().Get("Retry-After") == "" {
		t.Error("no Retry-After")
	}
	want(t, ask(s, "GET", "/healthz", ""), 200, "ok")

	// Neither a full queue nor a sender that has gone waits for maxWait.
	s.gate.maxWait = time.Hour
	ctx, cancel := context.WithTimeout(t.Context(), time.Millisecond)
	defer cancel()
	want(t, serve(s, httptest.NewRequestWithContext(ctx, "GET", "/", nil)), 503, "")
	s.gate.maxWaiting = 0
	want(t, ask(s, "GET", "/", ""), 503, "busy")
	free()

	occupy(s.gate.largeSlots)
	want(t, ask(s, "POST", "/api/v1/explain", noisyKernel(2*largeBytes)), 503, string(request.Busy))
	want(t, ask(s, "POST", "/api/v1/explain", kernelText), 200, "confidential")
}

type zeros struct{}

func (zeros) Read(p []byte) (int, error) { clear(p); return len(p), nil }

func TestUploadLimits(t *testing.T) {
	s := newServer(t, Config{})
	upload := func(sent, announced int64) *httptest.ResponseRecorder {
		r := httptest.NewRequest(http.MethodPost, "/api/v1/explain", io.LimitReader(zeros{}, sent))
		r.ContentLength = announced
		return serve(s, r)
	}
	want(t, upload(0, request.MaxBody+1), 413, "128 MiB")
	want(t, upload(1<<40, -1), 413, "128 MiB")
	want(t, upload(17<<20, -1), 413, "16 MiB")

	s.memory.limit = 8 << 20
	want(t, upload(8<<20, 8<<20), 503, string(request.Busy))
	others := &claim{budget: s.memory}
	others.resize(7 << 20)
	want(t, upload(2<<20, 2<<20), 503, string(request.Busy))
	want(t, ask(s, "POST", "/api/v1/explain", kernelText), 200, "confidential")
	if others.resize(0); s.memory.held.Load() != 0 {
		t.Errorf("%d bytes are still claimed", s.memory.held.Load())
	}
}

func TestTransferDeadline(t *testing.T) {
	var start time.Time
	for name, c := range map[string]struct {
		elapsed time.Duration
		done    int
		want    time.Duration
	}{
		"trickle":   {19 * time.Second, 100, 20 * time.Second},
		"steady":    {time.Minute, 10 << 20, 80 * time.Second},
		"very long": {299 * time.Second, 100 << 20, 5 * time.Minute},
	} {
		if got := deadline(start, start.Add(c.elapsed), c.done).Sub(start); got != c.want {
			t.Errorf("%s: %v, want %v", name, got, c.want)
		}
	}
}

func TestRepliesAreCompressedOnRequest(t *testing.T) {
	s := newServer(t, Config{})
	for accepted, encoding := range map[string]string{"br, gzip": "gzip", "gzip;q=0.5": "gzip", "gzip; q=0": "", "": ""} {
		header := ask(s, "POST", "/api/v1/explain", kernelText, "Accept-Encoding", accepted).Header()
		if header.Get("Content-Encoding") != encoding || header.Get("Vary") != "Accept-Encoding" {
			t.Errorf("%q: %v", accepted, header)
		}
	}
}

func TestBadConfigIsRefused(t *testing.T) {
	for _, config := range []Config{
		{BaseURL: "example.org"}, {BaseURL: "ftp://example.org"}, {BaseURL: "https://example.org/a?b"}, {BaseURL: "https://example.org/a b"},
		{BaseURL: "https://example.org//a"}, {BaseURL: "https://user@example.org"}, {TrustedProxies: []string{"proxy"}},
	} {
		if _, err := New(config); err == nil || diag.From(err).Hint == "" {
			t.Errorf("%+v: got %v", config, err)
		}
	}
}
