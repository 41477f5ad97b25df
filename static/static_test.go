package static

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func get(path, encodings string) *httptest.ResponseRecorder {
	w, r := httptest.NewRecorder(), httptest.NewRequest(http.MethodGet, path, nil)
	r.Header.Set("Accept-Encoding", encodings)
	Serve(w, r)
	return w
}

func TestAllAssetsLeaveRoomForAPageIn250KB(t *testing.T) {
	const page = 12_000
	total := 0
	entries, _ := dist.ReadDir("dist")
	for _, entry := range entries {
		total += get(Path(entry.Name()), "gzip, br").Body.Len()
	}
	if total < 100_000 || total+page > 250_000 {
		t.Errorf("the assets take %d bytes", total)
	}
}

func TestOnlyThisVersionIsCachedForEver(t *testing.T) {
	for path, forEver := range map[string]bool{Path("app.js"): true, Prefix + "older/app.js": false} {
		w := get(path, "")
		if w.Code != http.StatusOK || w.Header().Get("Content-Encoding") != "" ||
			strings.Contains(w.Header().Get("Cache-Control"), "immutable") != forEver {
			t.Errorf("%s: %d %v", path, w.Code, w.Header())
		}
	}
	if w := get(Path("none.js"), ""); w.Code != http.StatusNotFound {
		t.Errorf("a missing asset gives %d", w.Code)
	}
}
