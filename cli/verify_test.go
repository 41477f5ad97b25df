package cli

import (
	"strings"
	"testing"

	"kernmap/internal/toolchain"
)

const verifiedModule = `; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx90a -mattr=+xnack
define amdgpu_kernel void @a(ptr inreg %p, i8 inreg, <3 x float>) #0 { ret void }
define amdgpu_kernel void @b(i32 %n) #0 { ret void }
declare amdgpu_kernel void @elsewhere(i32)
attributes #0 = { "target-cpu"="gfx942" "target-features"="+wavefrontsize64" }
!llvm.module.flags = !{!0}
!0 = !{i32 1, !"amdhsa_code_object_version", i32 500}
`

func TestVerifyPredictsForTheReleaseOfItsLLC(t *testing.T) {
	toolchain.EachRelease(t, func(t *testing.T, release int) {
		llc := toolchain.Need(t, toolchain.Versioned("llc", release))
		for _, flags := range [][]string{nil, {"--cpu", "gfx1100"}, {"--code-object", "4"}, {"--infer", "--preload", "3"}, {"--kernel", "b"}} {
			got := run(t, verifiedModule, append([]string{"verify", "--llc", llc, "-"}, flags...)...)
			if got.code != exitOK || !strings.HasPrefix(got.stdout, "The prediction holds") {
				t.Errorf("%v: %+v", flags, got)
			}
		}
	})
}

func TestVerifyReportsAnotherCompiler(t *testing.T) {
	// LLVM 19 gives the queue pointer no SGPRs from code object v5 on, and LLVM 22 does.
	got := run(t, verifiedModule, "verify", "--llc", toolchain.Need(t, "llc-19"), "--llvm", "22", "-")
	if got.code != exitDiffers {
		t.Errorf("got %+v", got)
	}
	wantContains(t, got.stdout, "The compiler differs from the prediction", "queue_ptr", "Predicted", "Compiled")
}

func TestVerifyErrors(t *testing.T) {
	llc := toolchain.Need(t, "llc-22")
	wantContains(t, run(t, "struct Args { int n; };", "verify", "--llc", llc, "-").stderr, "only LLVM IR")
	wantContains(t, run(t, "define amdgpu_kernel void @k() { nonsense\n}", "verify", "--llc", llc, "-").stderr, "failed: ", "The command was")
	t.Setenv("PATH", t.TempDir())
	if got := run(t, verifiedModule, "verify", "-"); got.code != exitError || !strings.Contains(got.stderr, "no llc on PATH") {
		t.Errorf("got %+v", got)
	}
}
