package diff_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"kernmap/engine"
	"kernmap/engine/answer/diff"
	"kernmap/internal/toolchain"
	"kernmap/present"
)

// filler keeps declarations further apart than a diff's context.
var filler = strings.Repeat("\n// more\n", 5)

var gateSource = strings.ReplaceAll(`#include "fusion.h"
~#define RANK 4
~#define UNROLL(n) do { work(n); } while (0)
~typedef int index_t;
~struct Shape {
  int dims[RANK];
  int a;
  int b;
  int c;
  int rows;
  int d;
  int e;
  int f;
  __device__ int area() const {
    return rows * 2;
  }
};
~__global__ void gemv(const float* x, Fusion fusion, Shape shape, index_t n) {
  int i = threadIdx.x;
  int j = i;
  int k = j;
  int l = k;
  float sum = 0;
  call(i, j,
       k, l);
}
~template <class T>
__global__ void
gemm(const T* a,
     const T* b,
     T* c,
     int m,
     int depth,
     int lda,
     int ldb,
     int ldc,
     float alpha) {
  c[0] = alpha;
}
~#ifdef EXTRA
__global__ void extra(int count) {}
#endif
~#define MAKE(name, type) __global__ void name(type made, Fusion f) { work(1); }
~MAKE(first, short)
~MY_KERNEL void tail(int t) {}
~static void launch(const float* x,
                   int p,
                   int q,
                   int r,
                   int s,
                   hipStream_t stream) {
  gemv<<<1, 64>>>(x);
}
~`, "~", filler)

const gateIR = `%pair = type { i32, i32 }
; 1
; 2
; 3
; 4
define amdgpu_kernel void @blend(
    ptr addrspace(1) %dst,
    i8 %mode,
    %pair %both,
    ptr addrspace(1) %src,
    i16 %pitch,
    i8 %shift,
    i8 %u,
    i8 %v,
    float %gain) #0 {
  %a = add i8 %u, 1
  %b = add i8 %a, 2
  %c = add i8 %b, 3
  %d = add i8 %c, 4
  %e = add i8 %d, 5
  ret void
}
attributes #0 = { nounwind }
`

// edits says for each replacement whether it could move an argument.
var edits = []struct {
	file, from, to string
	moves          bool
}{
	{"k.hip", "gemv(const", "gemv(int extra, const", true},
	{"k.hip", "Fusion fusion,", "Fusion2 fusion,", true},
	{"k.hip", "RANK 4", "RANK 5", true},
	{"k.hip", "typedef int", "typedef long", true},
	{"k.hip", "int rows;", "long rows;", true},
	{"k.hip", "  int rows;\n  int d;", "  int d;\n  int rows;", true},
	{"k.hip", "     int lda,\n     int ldb,", "     int ldb,\n     int lda,", true},
	{"k.ll", "    i8 %u,\n    i8 %v,", "    i8 %v,\n    i8 %u,", true},
	{"k.hip", "struct Shape", "#pragma pack(1)\nstruct Shape", true},
	{"k.hip", "fusion.h", "fusion2.h", true},
	{"k.hip", "     int lda,\n", "     int lda,\n     int batch,\n", true},
	{"k.hip", "     int depth,\n", "", true},
	{"k.hip", "float alpha)", "double alpha)", true},
	{"k.hip", "int lda,\n     int ldb", "int ldb,\n     int lda", true},
	{"k.hip", "int count", "long count", true},
	{"k.hip", "__global__ void extra(int count) {}\n", "", true},
	{"k.hip", "type made,", "type made, int more,", true},
	{"k.hip", "first, short", "first, long", true},
	{"k.hip", "void tail(int t)", "void tail(long t)", true},
	{"k.hip", "float sum = 0", "double sum = 1", false},
	{"k.hip", "       k, l);", "       k, l, 3);", false},
	{"k.hip", "c[0] = alpha", "c[1] = alpha", false},
	{"k.hip", "rows * 2", "rows * 3", false},
	{"k.hip", "work(n)", "work(n + 1)", false},
	{"k.hip", "work(1)", "work(2)", false},
	{"k.hip", "gemv(const float* x", "gemv(const float* __restrict__ x /* in */", false},
	{"k.hip", "int lda", "int stride", false},
	{"k.hip", "int s,", "long s,", false},
	{"k.hip", "1, 64", "1, 128", false},
	{"k.ll", "    i16 %pitch,\n", "    i32 %stride,\n    i16 %pitch,\n", true},
	{"k.ll", "float %gain", "double %gain", true},
	{"k.ll", "{ i32, i32 }", "{ i64, i32 }", true},
	{"k.ll", "%d, 5", "%d, 6", false},
	{"types.h", "int scale", "long scale", true},
	{"types.h", "struct Fusion", "struct alignas(16) Fusion", true},
	{"types.h", "return 1", "return 2", false},
}

var gateFiles = map[string]string{
	"k.hip": gateSource, "k.ll": gateIR, "types.h": "#pragma once\nstruct Fusion { int scale; };\ninline int one() { return 1; }\n",
}

func gitDiff(t *testing.T, name, before, after string, flags ...string) string {
	t.Helper()
	folder := t.TempDir()
	for side, text := range map[string]string{"a": before, "b": after} {
		if err := os.MkdirAll(filepath.Join(folder, side), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(filepath.Join(folder, side, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	command := exec.CommandContext(t.Context(), toolchain.Need(t, "git"), append(append([]string{"diff", "--no-index", "--no-prefix"}, flags...), "a/"+name, "b/"+name)...)
	command.Dir = folder
	patch, _ := command.Output() // it exits 1 for a difference
	return string(patch)
}

func comparePatch(t *testing.T, patch string) *engine.Comparison {
	t.Helper()
	sides, ok := engine.SplitPatch(patch)
	if !ok {
		t.Fatalf("no diff:\n%s", patch)
	}
	return compare(t, sides[engine.Old], sides[engine.New])
}

func TestGateFailsOnlyWhereAnArgumentCouldMove(t *testing.T) {
	const mail = "From 1234 Mon Sep 17 00:00:00 2001\nSubject: [PATCH] Tune\n\n```\n> a\n> b\n---\n k | 2 +-\n\n"
	readme := gitDiff(t, "README.md", "```\nold\n```\n", "```\nnew\n```\n")
	for _, edit := range edits {
		before := gateFiles[edit.file]
		after := strings.Replace(before, edit.from, edit.to, 1)
		plain := gitDiff(t, edit.file, before, after)
		for form, c := range map[string]*engine.Comparison{
			"two files": compare(t, before, after),
			"plain":     comparePatch(t, plain),
			"-U9999":    comparePatch(t, gitDiff(t, edit.file, before, after, "-U9999")),
			"-U1":       comparePatch(t, gitDiff(t, edit.file, before, after, "-U1")),
			"mail":      comparePatch(t, mail+readme+plain+"-- \n2.40.0\n"),
		} {
			if c.Verdict.AtLeast(diff.Undecided) != edit.moves || c.Verdict.Differs() != edit.moves {
				t.Errorf("%q to %q as %s: %s", edit.from, edit.to, form, c.Sentence())
			}
		}
	}
	for name, text := range gateFiles {
		if c := compare(t, text, text); c.Verdict.Differs() {
			t.Errorf("%s differs from itself: %s", name, c.Sentence())
		}
	}
}

func TestEveryMoveFailsTheGateWithoutContext(t *testing.T) {
	for _, edit := range edits {
		before := gateFiles[edit.file]
		c := comparePatch(t, gitDiff(t, edit.file, before, strings.Replace(before, edit.from, edit.to, 1), "-U0"))
		if edit.moves && !c.Verdict.AtLeast(diff.Undecided) {
			t.Errorf("%q to %q: %s", edit.from, edit.to, c.Sentence())
		}
	}
}

func TestPatchesWithoutPlainLines(t *testing.T) {
	const start = "diff --git a/k.hsaco b/k.hsaco\n"
	for patch, want := range map[string]diff.Verdict{
		start + "Binary files a/k.hsaco and b/k.hsaco differ\n":                                     diff.Undecided,
		start + "deleted file mode 100644\nBinary files a/k.hsaco and /dev/null differ\n":           diff.Undecided,
		start + "new file mode 100644\nBinary files /dev/null and b/k.hsaco differ\n":               diff.NoKnownChange,
		"diff --git a/a.hip b/b.hip\nsimilarity index 100%\nrename from a.hip\nrename to b.hip\n":   diff.NoKnownChange,
		"diff --cc k.hip\n--- a/k.hip\n+++ b/k.hip\n@@@ -1,1 -1,1 +1,1 @@@\n++int n\n":              diff.Undecided,
		"--- a/k.s\n+++ b/k.s\n@@ -90,2 +90,2 @@\n-    .offset: 8\n+    .offset: 16\n   .size: 4\n": diff.Undecided,
		"--- a/k.s\n+++ b/k.s\n@@ -90,2 +90,2 @@\n-  s_nop 0\n+  s_nop 1\n   s_endpgm\n":            diff.NoKnownChange,
	} {
		if c := comparePatch(t, patch); c.Verdict != want {
			t.Errorf("%s gives %s", patch, c.Sentence())
		}
	}
}

func TestAnAddedScalarLoadIsUndecided(t *testing.T) {
	padding := strings.Repeat("  s_nop 0\n", 9)
	const load = "  s_load_dwordx2 s[2:3], s[0:1], 0x8\n"
	for edited, fails := range map[string]bool{
		load + "s_load_dword s4, s[0:1], 0x10\n":                          true,
		load + "s_load_b32 s4, s[34:35], 0x10\n":                          true,
		load + "s_load_dword s[n], s[args:args+1], k_n\n":                 true,
		load + "next: s_load_dword s4, s[2:3], 0x0\n":                     true,
		load + "s_mov_b64 s[2:3], s[0:1]\ns_load_dword s4, s[2:3], 0x0\n": true,
		"s_load_dwordx4 s[4:7], s[0:1], 0x8\n":                            true,
		"s_load_dwordx2 s[2:3], s[0:1], 0x10\n":                           true,
		"s_load_dwordx2 s[6:7], s[0:1], 8 ; out\n":                        false,
		"s_load_dword s2, s[0:1], 0x8\n":                                  false,
		"v_mov_b32 v0, 0\n" + load:                                        false,
		"":                                                                false,
		load + "s_waitcnt lgkmcnt(0)\ns_load_dword s4, s[2:3], 0x0\n":     false,
		load + "ds_load_b32 v0, v1\n; s_load_dword s4, s[0:1], 0x10\n":    false,
		load + "s_getpc_b64 s[4:5]\ns_add_u32 s4, s4, table@rel32@lo+4\ns_load_dword s6, s[4:5], 0x0\n": true,
	} {
		c := comparePatch(t, gitDiff(t, "k.s", padding+load+padding, padding+edited+padding))
		if (c.Verdict == diff.Undecided) != fails || c.Verdict.Differs() != fails {
			t.Errorf("%q: %s", edited, c.Sentence())
		}
	}
}

func TestADemangledNameIsNoOtherName(t *testing.T) {
	for names, renamed := range map[[2]string]bool{
		{"_Z1kPfi", "k(float*, int)"}:                  false,
		{"k(float *, int)", "_Z1kPfi"}:                 false,
		{"_Z1kIfEvPT_i", "void k<float>(float*, int)"}: false,
		{"_Z1kPfi", "k(int*, int)"}:                    true,
		{"_Z1kPfi", "_ZL1kPfi"}:                        true,
	} {
		if got := listed(compare(t, names[0], names[1])); strings.Contains(strings.ToLower(got), "renamed") != renamed {
			t.Errorf("%s: got %q", names, got)
		}
	}
}

func TestCutSignatureNamesTheArgument(t *testing.T) {
	c := comparePatch(t, gitDiff(t, "k.ll", gateIR, strings.Replace(gateIR, "    i16", "    i32 %stride,\n    i16", 1)))
	if k := c.Kernels[0]; k.Title() != "blend in k.ll" || k.Sentence() != "Host code must change: stride added" {
		t.Errorf("got %s: %s", k.Title(), k.Sentence())
	}
}

func TestMembersPastTheLimitCount(t *testing.T) {
	var members strings.Builder
	for i := range 300 {
		fmt.Fprintf(&members, "int m%d; ", i)
	}
	record := "struct S { " + members.String() + "int x; float y; };\n"
	for _, before := range []string{record, record + "__global__ void k(S s) {}", "%S = type {" + strings.Repeat("i32, ", 300) + "float, i32 }\n" + kernel("%S %s")} {
		after := strings.NewReplacer("int x; float y", "float y; int x", "float, i32", "i32, float").Replace(before)
		if c := compare(t, before, after); !c.Verdict.AtLeast(diff.Undecided) {
			t.Errorf("%.12s: %s", before, c.Sentence())
		}
	}
}

func TestNamelessArgumentsAlignByTheSmallestEdit(t *testing.T) {
	c := compare(t, kernel("ptr, float, i32, ptr"), kernel("ptr, i32, float, i32, ptr"))
	if want := "Added %1 none → 8; Moved %1 8 → 12; Moved %2 12 → 16; Moved %3 16 → 24"; listed(c) != want {
		t.Errorf("got %q", listed(c))
	}
}

func TestTemplateMatchesItsInstances(t *testing.T) {
	const source = `template <class T, int N> __global__ void scale(T* p, char c, T by) {}
template <class T> __global__ void unused(T* p) {}
template <class T> void go(T* p) { (void)&scale<T, 4>; }
template void go<float>(float*);
template void go<double>(double*);
`
	built := string(toolchain.Run(t, []byte(source), "clang-22", "-x", "hip", "--offload-arch=gfx942", "--cuda-device-only", "-nogpulib", "-nogpuinc",
		"-D__global__=__attribute__((global))", "-O1", "-S", "-o", "-", "-"))
	if got, want := verdicts(compare(t, source, built)), "scale<float, 4> with no known change; scale<double, 4> with no known change"; got != want {
		t.Errorf("got %q", got)
	}
	if got, want := verdicts(compare(t, built, strings.Replace(source, "T by", "float by", 1))), "scale<double, 4> with other arguments"; !strings.HasPrefix(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestTheStructThatHoldsTheArgumentsIsTakenAndNamed(t *testing.T) {
	const hash = "struct Hash { int operator()(int) const; };\n"
	for host, want := range map[string]string{
		"struct k_args { void* p; double x; };\nstruct other_args { int n; };\n" + hash: "k_args",
		"struct Packed { void* p; double x; };\nstruct Config { int n; };\n" + hash:     "Packed",
	} {
		if c := compare(t, host, kernel("ptr %p, double %x")); c.Verdict != diff.Same || !strings.Contains(present.Context(c.Kernels[0].Kernel), "Host struct: "+want+".") {
			t.Errorf("got %s. %s", c.Sentence(), present.Context(c.Kernels[0].Kernel))
		}
	}
	if got := listed(compare(t, "struct A { int n; float x; };", kernel("i32 %n, double %x"))); !strings.HasPrefix(got, "Resized, moved x") {
		t.Errorf("got %q", got)
	}
}

func FuzzPatch(f *testing.F) {
	f.Add("--- a/k.hip\n+++ b/k.hip\n@@ -9,3 +9,3 @@ __global__ void k(\n-  int a[2],\n+  long a,\n   int b) {\n@@ -30 +30 @@ struct S {\n-int a;\n+enum E { A } e;\n")
	f.Add("--- a/k.ll\n+++ b/k.ll\n@@ -9,3 +9,3 @@ define amdgpu_kernel void @k(\n-  i32 %a,\n+  ptr addrspace(1) %a) #0 {\n+%S = type { i8 }\n")
	f.Add("@@ -1 +1 @@\n-template <class T> __global__ void k(T a) {}\n+#define A(x) x\n+#if A\n+typedef void (*f)();\n")
	f.Add("+\n ENTRY void $(")
	f.Add("@@ -9 +9 @@ template <class T> struct S {\n-_BitInt(2) x;\n+A(1) int x; }\n+auto s = R\"(kernel void k(int n)\";\n")
	f.Fuzz(func(t *testing.T, patch string) {
		sides, ok := engine.SplitPatch(patch)
		before, oldFault := engine.Open([]byte(sides[engine.Old]), engine.Options{})
		after, newFault := engine.Open([]byte(sides[engine.New]), engine.Options{})
		if !ok || oldFault != nil || newFault != nil {
			return
		}
		if c, err := engine.Compare(t.Context(), before, after); err == nil && len(c.Kernels) == 0 {
			t.Error("a comparison has no verdict")
		}
	})
}
