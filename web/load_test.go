package web

import (
	"context"
	"io"
	"net/http/httptest"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"kernmap/engine"
	"kernmap/permalink"
)

func TestMixedLoad(t *testing.T) {
	s, temporary := newServer(t, Config{}), t.TempDir()
	t.Setenv("TMPDIR", temporary)
	s.gate.maxWait, s.gate.slowAfter, s.gate.maxWork = time.Minute, time.Minute, time.Minute // the race detector on a busy machine is slow
	server := httptest.NewServer(s)
	defer server.Close()

	link := linkPath(kernelText)
	mix := []struct {
		method, path, body string
		status             int
		text               string
	}{
		{"POST", "/api/v1/explain", kernelText, 200, `"confidential"`},
		{"POST", "/api/v1/explain", strings.ReplaceAll(kernelText, "confidential", "other"), 200, `"other"`},
		{"POST", "/api/v1/explain", noisyKernel(2 << 20), 200, "confidential"},
		{"POST", "/api/v1/explain", strings.Repeat("x", engine.MaxText+1), 413, "too_large"},
		{"POST", "/api/v1/explain", "\x7fELF\x02\x01\x01", 422, "error"},
		{"POST", "/api/v1/explain?llvm=x", kernelText, 400, "bad_option"},
		{"POST", "/api/v1/link", noisyKernel(100 << 10), 200, "best"},
		{"POST", "/api/v1/short", kernelText, 201, "delete_key"},
		{"GET", link, "", 200, "confidential"},
		{"GET", link[:len(link)/2], "", 400, "damaged"},
		{"GET", linkPath(strings.Repeat("\n", permalink.MaxPayload)), "", 413, "33 MiB"},
		{"GET", "/s/none", "", 404, "no such short link"},
		{"GET", "/healthz", "", 200, "ok"},
	}

	// Senders that stall, more than there are work slots, must hold nobody up.
	stalled, abandon := context.WithCancel(t.Context())
	var stallers, clients sync.WaitGroup
	for range 2 * cap(s.gate.slots) {
		body, sender := io.Pipe()
		context.AfterFunc(stalled, func() { _ = sender.CloseWithError(io.ErrUnexpectedEOF) })
		stallers.Go(func() { _, _, _ = fetch(stalled, "POST", server.URL+"/api/v1/explain", body) })
	}
	for client := range 12 {
		clients.Go(func() {
			for i := range 2 * len(mix) {
				c := mix[(client+i)%len(mix)]
				status, text, err := fetch(t.Context(), c.method, server.URL+c.path, strings.NewReader(c.body))
				if err != nil || status != c.status || !strings.Contains(text, c.text) {
					t.Errorf("%s %.30s: got %d, %v: %.200s", c.method, c.path, status, err, text)
				}
			}
		})
	}
	clients.Wait()
	abandon()
	stallers.Wait()
	server.Close()

	if held, slots := s.memory.held.Load(), len(s.gate.slots)+len(s.gate.largeSlots); held != 0 || slots != 0 {
		t.Errorf("%d bytes and %d slots are still held", held, slots)
	}
	if left, _ := os.ReadDir(temporary); len(left) > 0 {
		t.Errorf("temporary files are left: %v", left)
	}
}
