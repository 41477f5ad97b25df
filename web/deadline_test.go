package web

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"kernmap/engine/diag"
	"kernmap/handlers/request"
)

func TestWorkEndsAtItsDeadline(t *testing.T) {
	s := newServer(t, Config{})
	s.gate.maxWork = time.Millisecond
	var module strings.Builder
	for i := range 2000 {
		fmt.Fprintf(&module, "define amdgpu_kernel void @k%d(i8 %%a, i64 %%b) {\n  ret void\n}\n", i)
	}
	for _, path := range []string{"explain", "reorder", "host", "lookup?query=0", "diff?new-cpu=gfx90a"} {
		want(t, ask(s, "POST", "/api/v1/"+path, module.String()), http.StatusRequestEntityTooLarge, string(request.TimedOut))
	}
}

func TestSlowWorkKeepsOnlyTheLargeSlots(t *testing.T) {
	g := newGate()
	g.slowAfter, g.maxWork = time.Millisecond, time.Hour
	ctx, leave := context.WithCancel(t.Context())
	defer leave()
	ended := make(chan error, cap(g.slots))
	for range cap(g.slots) {
		go func() { ended <- g.run(ctx, false, func(ctx context.Context) { <-ctx.Done() }) }()
	}
	for range cap(g.slots) - cap(g.largeSlots) {
		if err := <-ended; diag.From(err).Code != request.Busy {
			t.Errorf("got %v", err)
		}
	}
	if held := len(g.slots); held != cap(g.largeSlots) {
		t.Errorf("slow work holds %d slots, want %d", held, cap(g.largeSlots))
	}
}
