package present_test

import (
	"slices"
	"strings"
	"testing"

	"kernmap/engine"
	"kernmap/present"
)

const eightInReg = `target triple = "amdgcn-amd-amdhsa"
define amdgpu_kernel void @k(ptr inreg %a, ptr inreg %b, ptr inreg %c, ptr inreg %d, ptr inreg %e, i32 inreg %f, i32 inreg %g, i32 inreg %h) #0 {
  ret void
}
attributes #0 = { "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-flat-scratch-init" "amdgpu-no-queue-ptr" "amdgpu-no-implicitarg-ptr" }
`

func TestAComparisonWarnsOfWhatNeitherSideStates(t *testing.T) {
	warningsAgainst := func(after string) []string {
		old, _ := engine.Open([]byte(eightInReg), engine.Options{})
		changed, _ := engine.Open([]byte(after), engine.Options{})
		c, err := engine.Compare(t.Context(), old, changed)
		if err != nil {
			t.Fatal(err)
		}
		return present.Warnings(c.Kernels[0].Kernel)
	}
	stated := strings.Replace(eightInReg, "#0 {", `#0 "target-cpu"="gfx90a" {`, 1) + "!0 = !{!\"clang version 19.1.7\"}\n!llvm.ident = !{!0}\n"
	if got := warningsAgainst(stated); got != nil {
		t.Errorf("against a text that states its target: %q", got)
	}
	want := []string{"Both sides: GPU assumed (gfx942): gfx90a would preload 5 of 8, gfx1100 none."}
	if got := warningsAgainst(eightInReg); !slices.Equal(got, want) {
		t.Errorf("where both sides assume the GPU: %q", got)
	}
}
