package api

import (
	"net/http"
	"strings"
	"testing"

	"kernmap/engine"
	"kernmap/engine/answer/diff"
)

func TestDiffTakesEveryFormOfPair(t *testing.T) {
	router := newRouter(t)
	wider := strings.Replace(scaleText, "i8 inreg %mode", "i16 inreg %mode", 1)
	for _, test := range []struct {
		sample
		want diff.Verdict
	}{
		{sample{target: "/diff", parts: map[string]string{"old": scaleText, "new": scaleText}}, diff.Same},
		{sample{target: "/diff", parts: map[string]string{"old": engine.Absent, "new": scaleText}}, diff.KernelAdded},
		{sample{target: "/diff", parts: map[string]string{"old": "struct A { char mode; void* out; };", "new": scaleText}}, diff.HostChanged},
		{sample{target: "/diff?cpu=gfx90a&new-cpu=gfx942", body: scaleText}, diff.RegistersChanged},
		{sample{target: "/diff", body: linkTo(engine.Options{}, scaleText, wider)}, diff.HostChanged},
		{sample{target: "/diff", body: "@@ -1 +1 @@\r\n-define amdgpu_kernel void @k(i32 %n)\r\n+define amdgpu_kernel void @k(i64 %n)\r\n"}, diff.HostChanged},
	} {
		if got := replyOf[diff.Outcome](t, test.send(router), http.StatusOK); got.Verdict != test.want {
			t.Errorf("%+v: got %s, want %s", test.sample, got.Sentence(), test.want)
		}
	}
}

func TestDiffNamesTheFaultySide(t *testing.T) {
	w := sample{target: "/diff", parts: map[string]string{"old": scaleText, "new": "define amdgpu_kernel void @k(%missing %m)"}}.send(newRouter(t))
	if got := replyOf[failure](t, w, http.StatusUnprocessableEntity).Error; !strings.HasPrefix(got.Message, "new side: ") || got.Line != 1 {
		t.Errorf("got %+v", got)
	}
}
