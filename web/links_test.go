package web

import (
	"os"
	"path/filepath"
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

func BenchmarkPermalinkPage(b *testing.B) {
	const text = `define amdgpu_kernel void @scale(ptr addrspace(1) inreg %data, float inreg %gain, i8 %mode, i64 %count, i16 %lane, <3 x float> %bias) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr inbounds float, ptr addrspace(1) %data, i32 %id
  store float %gain, ptr addrspace(1) %at
  ret void
}`
	s, path := newServer(b, Config{}), linkPath(text)
	for b.Loop() {
		if w := ask(s, "GET", path, "", "Accept-Encoding", "gzip"); w.Code != 200 {
			b.Fatal(w.Code)
		}
	}
}
