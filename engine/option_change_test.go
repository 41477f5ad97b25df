package engine_test

import (
	"slices"
	"strings"
	"testing"

	"kernmap/engine"
	"kernmap/engine/answer/diff"
)

func TestOptionChangeSaysWhatChangedAndWhy(t *testing.T) {
	const plain = "define amdgpu_kernel void @k(ptr addrspace(1) %out) {\n  store i32 0, ptr addrspace(1) %out\n  ret void\n}\n"
	kernel := func(options engine.Options) *engine.Kernel {
		report, err := engine.Explain([]byte(plain), options)
		if err != nil {
			t.Fatal(err)
		}
		return report.Kernels[0]
	}
	// The registers and sizes are llc's.
	on22 := engine.Options{LLVM: 22}
	for _, c := range []struct {
		before, after engine.Options
		want          string
	}{
		{on22, on22, ""},
		{on22, engine.Options{LLVM: 22, CodeObject: 5}, "With code object v5, no argument or register moves."},
		{engine.Options{LLVM: 19}, engine.Options{LLVM: 20}, "LLVM 20 gives the queue pointer 2 SGPRs, so the kernarg pointer moved to s[4:5]."},
		{on22, engine.Options{LLVM: 22, CodeObject: 4}, "With code object v4, the hidden block has 56 bytes, so the segment has 64 bytes, not 264."},
		{on22, engine.Options{LLVM: 22, CPU: "gfx90a"},
			"gfx90a gives the scratch descriptor 4 SGPRs and flat scratch init 2 SGPRs, so the kernarg pointer moved to s[8:9]."},
		{on22, engine.Options{LLVM: 22, CPU: "gfx1100"}, "gfx1100 must start a wave32 with 16 SGPRs set up, so the system SGPRs start at s13."},
	} {
		if got := engine.OptionChange(kernel(c.before), kernel(c.after)); got != c.want {
			t.Errorf("got  %q\nwant %q", got, c.want)
		}
		before, _ := engine.Open([]byte(plain), c.before)
		after, _ := engine.Open([]byte(plain), c.after)
		comparison, err := engine.Compare(t.Context(), before, after)
		if err != nil {
			t.Fatal(err)
		}
		saysIt := func(change *diff.Change) bool { return strings.HasPrefix(change.Note, strings.TrimSuffix(c.want, ".")) }
		if changes := comparison.Kernels[0].Changes; len(changes) > 0 && !slices.ContainsFunc(changes, saysIt) {
			t.Errorf("no note of the comparison says %q", c.want)
		}
	}
}
