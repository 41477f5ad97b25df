package web

import (
	"bytes"
	"context"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"reflect"
	"strconv"
	"testing"

	"kernmap/engine/diag"
	"kernmap/permalink"
)

func TestLongestLinkOpens(t *testing.T) {
	base, _ := start(t)
	link := ""
	for size := 60_000; ; size += 500 {
		offered := permalink.Offer(base, permalink.State{Sides: []permalink.Side{{Text: noisyKernel(size)}}}).Full.URL
		if offered == "" {
			break
		}
		link = offered
	}
	if len(link) < permalink.MaxLength-1000 {
		t.Fatalf("the longest link has only %d characters", len(link))
	}
	if status, text, err := fetch(t.Context(), "GET", link, nil); status != 200 {
		t.Errorf("got %d, %v: %.200s", status, err, text)
	}
}

func TestShortLinkOpensUntilDeleted(t *testing.T) {
	config := Config{DataDir: t.TempDir()}
	made := linkIn(t, ask(newServer(t, config), "POST", "/api/v1/short", noisyKernel(300_000)))
	restarted := newServer(t, config)
	for _, path := range []string{"/s/" + made.ID, "/s/" + made.ID + "."} {
		w := ask(restarted, "GET", path, "")
		if want(t, w, 200, noisyKernel(300_000)[len(kernelText):]); w.Header().Get("Cache-Control") != "no-store" {
			t.Errorf("Cache-Control is %q", w.Header().Get("Cache-Control"))
		}
	}
	want(t, ask(restarted, "DELETE", "/api/v1/short/"+made.ID, "", "Authorization", "Bearer "+made.DeleteKey), 204, "")
	want(t, ask(restarted, "GET", "/s/"+made.ID, ""), 404, "no such short link")
}

func TestNothingIsStoredUnasked(t *testing.T) {
	dir := t.TempDir()
	s := newServer(t, Config{DataDir: dir})
	want(t, ask(s, "GET", linkPath(kernelText), ""), 200, "confidential")
	want(t, ask(s, "POST", "/api/v1/link", noisyKernel(300_000)), 200, "layout_only")
	want(t, ask(s, "GET", "/s/none", ""), 404, "no such short link")
	if files, _ := os.ReadDir(dir); len(files) > 0 {
		t.Errorf("found %v", files)
	}
}

func TestAllElseWorksWithoutAStore(t *testing.T) {
	for code, config := range map[diag.Code]Config{
		permalink.StoreUnavailable: {DataDir: filepath.Join("links_test.go", "data")},
		permalink.StoreFull:        {StoreCap: 1},
	} {
		s := newServer(t, config)
		w := ask(s, "POST", "/api/v1/short", noisyKernel(100_000))
		want(t, w, map[diag.Code]int{permalink.StoreUnavailable: 503, permalink.StoreFull: 507}[code], string(code))
		want(t, ask(s, "GET", linkPath(kernelText), ""), 200, "confidential")
		want(t, ask(s, "POST", "/api/v1/link", kernelText), 200, "/k/1")
	}
}

func TestCachedPageIsTheSamePage(t *testing.T) {
	s, path := newServer(t, Config{}), linkPath(kernelText)
	for _, encoding := range []string{"gzip", ""} {
		first := ask(s, "GET", path, "", "Accept-Encoding", encoding)
		free := occupy(s.gate.slots) // so only the cache can answer
		again := ask(s, "GET", path, "", "Accept-Encoding", encoding)
		free()
		if again.Code != 200 || again.Body.String() != first.Body.String() || !reflect.DeepEqual(again.Header(), first.Header()) ||
			again.Header().Get("Content-Encoding") != encoding {
			t.Errorf("%q: got %d with %v, after %v", encoding, again.Code, again.Header(), first.Header())
		}
	}
}

func TestAbandonedPageIsNotCached(t *testing.T) {
	s := newServer(t, Config{})
	ctx, leave := context.WithCancel(t.Context())
	s.router.Get("/k/abandoned", func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(http.StatusOK)
		leave()
	})
	serve(s, httptest.NewRequestWithContext(ctx, http.MethodGet, "/k/abandoned", nil))
	if len(s.pages.recent) > 0 {
		t.Error("half a page was kept")
	}
}

func TestCacheStaysBoundedAndKeepsWhatIsUsed(t *testing.T) {
	var cache pageCache
	page := &reply{header: http.Header{}, status: http.StatusOK, body: *bytes.NewBuffer(make([]byte, 100<<10))}
	for i := range 500 {
		cache.store(pageKey{path: strconv.Itoa(i)}, page)
		if !cache.load(pageKey{path: "0"}, newReply()) {
			t.Fatalf("the page in use was dropped after %d others", i)
		}
	}
	if held := (len(cache.recent) + len(cache.older)) * page.body.Len(); held > 2*cacheBytes {
		t.Errorf("%d bytes are held", held)
	}
}

func BenchmarkPermalinkPage(b *testing.B) {
	s, path := newServer(b, Config{}), linkPath(kernelText)
	for _, name := range []string{"first", "repeated"} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if name == "first" {
					s.pages = pageCache{}
				}
				if w := ask(s, "GET", path, "", "Accept-Encoding", "gzip"); w.Code != 200 {
					b.Fatal(w.Code)
				}
			}
		})
	}
}
