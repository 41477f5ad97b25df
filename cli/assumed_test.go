package cli

import "testing"

func TestEveryFaceNamesAnAssumedGPU(t *testing.T) {
	const text = "define amdgpu_kernel void @k(i32 inreg %n) { ret void }"
	file := tempFile(t, "k.ll", text)
	wider := tempFile(t, "wider.ll", "define amdgpu_kernel void @k(i64 inreg %n) { ret void }")
	for _, face := range [][]string{nil, {"--markdown"}, {"--svg"}, {"--json"}} {
		wantContains(t, succeed(t, "", append([]string{"explain", file}, face...)...), "GPU assumed", "gfx1100 none")
		wantContains(t, run(t, "", append([]string{"diff", file, wider}, face...)...).stdout, "GPU assumed", "gfx1100 none")
	}
}
