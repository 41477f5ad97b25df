package engine

import (
	"slices"
	"testing"
)

// eightInReg needs 13 SGPRs. llc 22 gives it 14 on gfx942, and 10 on gfx90a, where 4 hold the scratch descriptor.
const eightInReg = `target triple = "amdgcn-amd-amdhsa"
define amdgpu_kernel void @k(ptr inreg %a, ptr inreg %b, ptr inreg %c, ptr inreg %d, ptr inreg %e, i32 inreg %f, i32 inreg %g, i32 inreg %h) #0 {
  ret void
}
attributes #0 = { "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-flat-scratch-init" "amdgpu-no-queue-ptr" "amdgpu-no-implicitarg-ptr" }
`

func firstKernel(t *testing.T, text string, options Options) *Kernel {
	t.Helper()
	report, err := Explain([]byte(text), options)
	if err != nil {
		t.Fatal(err)
	}
	return report.Kernels[0]
}

func TestADefaultThatDecidesTheAnswerIsNamed(t *testing.T) {
	const perGPU = "#ifdef __gfx1030__\ntypedef double T;\n#else\ntypedef float T;\n#endif\n__global__ void k(int n, T x) {}"
	const descriptor = ".amdhsa_kernel k\n.amdhsa_user_sgpr_kernarg_segment_ptr 1\n.amdhsa_next_free_vgpr 1\n.amdhsa_next_free_sgpr 8\n.end_amdhsa_kernel"
	for _, c := range []struct {
		name, text string
		options    Options
		assumed    []string
		line       string
	}{
		{"no GPU", eightInReg, Options{}, []string{"cpu"}, "GPU assumed (gfx942): gfx90a would preload 5 of 8, gfx1100 none."},
		{"the release changes nothing", eightInReg, Options{CPU: "gfx942"}, nil, ""},
		{"the release changes the budget", eightInReg, Options{CPU: "gfx90a", Defaults: Defaults{LLVM: 22}}, []string{"llvm"}, "LLVM assumed (22): LLVM 19 would preload 4 of 8."},
		{"all is given", eightInReg, Options{CPU: "gfx90a", LLVM: 22}, nil, ""},
		{"rare values", "define amdgpu_kernel void @k(i32 %n) { ret void }", Options{CPU: "gfx942", LLVM: 22}, []string{"code-object", "os"}, ""},
		{"a GPU's macro", perGPU, Options{LLVM: 22}, []string{"cpu"}, "GPU assumed (gfx942): gfx1030 would put x at 8."},
		{"assembly", descriptor, Options{}, []string{"cpu"}, "GPU not named: gfx942 would put workgroup ids from s2 on, gfx1201 in TTMP registers."},
		{"assembly with a GPU", descriptor, Options{CPU: "gfx942"}, nil, ""},
	} {
		k := firstKernel(t, c.text, c.options)
		if !slices.Equal(k.Assumed, c.assumed) || k.AssumedLine() != c.line {
			t.Errorf("%s: assumed %v with the line %q, want %v with %q", c.name, k.Assumed, k.AssumedLine(), c.assumed, c.line)
		}
	}
}
