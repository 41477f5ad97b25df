package web

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/fstest"

	"kernmap/engine"
	"kernmap/engine/audit"
)

func TestLocalFilesAnswerOnlyUnderALoopbackName(t *testing.T) {
	project := &engine.Project{Files: fstest.MapFS{"k.ll": {Data: []byte("define amdgpu_kernel void @private(i32 %n) { ret void }")}}}
	library, err := audit.Read(t.Context(), audit.Request{Paths: []audit.Path{{Project: project, Name: ".", Shown: "."}}})
	if err != nil {
		t.Fatal(err)
	}
	s, err := New(Config{DataDir: t.TempDir(), Library: library})
	if err != nil {
		t.Fatal(err)
	}
	for address, status := range map[string]int{
		"http://localhost:9/library":               http.StatusOK,
		"http://[::1]/library":                     http.StatusOK,
		"http://127.0.0.1/library/kernel?open=0":   http.StatusSeeOther,
		"http://127.0.0.1/library/kernel?open=1":   http.StatusNotFound,
		"http://127.0.0.1/library/kernel?open=-1":  http.StatusNotFound,
		"http://example.org/library":               http.StatusForbidden,
		"http://localhost.example.org/library":     http.StatusForbidden,
		"http://example.org/library/kernel?open=0": http.StatusForbidden,
	} {
		reply := httptest.NewRecorder()
		s.ServeHTTP(reply, httptest.NewRequestWithContext(t.Context(), http.MethodGet, address, nil))
		if shows := strings.Contains(reply.Body.String(), "<b>private</b>"); reply.Code != status || shows != (status == http.StatusOK) {
			t.Errorf("%s: status %d, and the kernel shows: %v", address, reply.Code, shows)
		}
	}
}
