package diff_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"kernmap/engine"
	"kernmap/engine/answer/diff"
	"kernmap/engine/layout"
	"kernmap/internal/toolchain"
)

func llc(t *testing.T, ir, cpu, filetype string) string {
	t.Helper()
	return string(toolchain.Run(t, []byte(ir), "llc-22", "-mtriple=amdgcn-amd-amdhsa", "-mcpu="+cpu, "-filetype="+filetype, "-o", "-"))
}

func randomParameters(r *rand.Rand) []string {
	// No two of these share a size and a value kind, so the metadata tells them all apart.
	types := []string{"i8", "i16", "i32", "i64", "ptr addrspace(1)", "<4 x float>", "ptr addrspace(3)", "[3 x i32]"}
	parameters, preloaded := make([]string, 1+r.IntN(9)), r.IntN(10)
	for i := range parameters {
		attribute := ""
		if i < preloaded {
			attribute = "inreg "
		}
		parameters[i] = fmt.Sprintf("%s %s%%a%d", types[r.IntN(len(types))], attribute, i)
	}
	return parameters
}

// The verdict on two predictions must be the verdict on what llc makes of them.
func TestPredictionsCompareAsTheirObjectsDo(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 1))
	var before, after strings.Builder
	for n := range 150 {
		attributes := [...]string{"", lean, ` "amdgpu-no-dispatch-id"`, ` "amdgpu-no-heap-ptr" "amdgpu-no-workgroup-id-y" "amdgpu-no-cluster-id-y"`}
		name, parameters, chosen := fmt.Sprint("k", n), randomParameters(r), r.IntN(len(attributes))
		before.WriteString(define(name, strings.Join(parameters, ", "), attributes[chosen]))
		switch i, j := r.IntN(len(parameters)), r.IntN(len(parameters)); r.IntN(5) {
		case 0:
			parameters[i], parameters[j] = parameters[j], parameters[i]
		case 1:
			parameters[i] = strings.Replace(parameters[i], "inreg ", "", 1)
		case 2:
			chosen = r.IntN(len(attributes))
		case 3:
			parameters = randomParameters(r)
		}
		after.WriteString(define(name, strings.Join(parameters, ", "), attributes[chosen]))
	}
	for _, cpu := range []string{"gfx942", "gfx90a", "gfx1100"} {
		predicted := func(ir string) *engine.Document { return open(t, ir, engine.Options{CPU: cpu}) }
		object, assembly := open(t, llc(t, before.String(), cpu, "obj"), engine.Options{}), open(t, llc(t, after.String(), cpu, "asm"), engine.Options{})
		want := compareDocuments(t, object, assembly)
		for _, got := range []*engine.Comparison{
			compareDocuments(t, predicted(before.String()), predicted(after.String())),
			compareDocuments(t, object, predicted(after.String())),
		} {
			for _, k := range got.Kernels {
				if truth := want.Focus(k.Name); k.Verdict != truth.Verdict && (k.Verdict.Differs() || truth.Verdict.Differs()) {
					t.Errorf("%s on %s: %s\nbut compiled: %s", k.Name, cpu, k.Sentence(), truth.Sentence())
				}
			}
		}
		for _, k := range compareDocuments(t, predicted(before.String()), object).Kernels {
			if len(k.Changes) > 0 {
				t.Errorf("%s on %s differs from its own object: %s", k.Name, cpu, k.Sentence())
			}
		}
	}
}

const hipSource = `
struct Shape { char tag; int rows; double scale; short dims[3]; };
struct One { float value; };
struct Bits { unsigned a : 3; unsigned b : 9; union { int i; float f; } u; };
struct alignas(16) Wide { char c; };
enum Mode { Add, Mul };
namespace ns { __global__ void axpy(float a, const float* x, float* y, unsigned n) {} }
__global__ void shapes(bool on, Shape s, One one, Mode mode, Bits bits, Wide w, long long big) {}
extern "C" __global__ void plain(char c, void* p) {}
`

func TestSourceIsNoRetypeOfItsCompiledSelf(t *testing.T) {
	for _, names := range []string{"-fdiscard-value-names", "-fno-discard-value-names"} {
		ir := string(toolchain.Run(t, []byte(hipSource), "clang-22", "-x", "hip", "--offload-arch=gfx942", "--cuda-device-only", "-nogpulib", "-nogpuinc",
			"-D__global__=__attribute__((global))", names, "-O1", "-S", "-emit-llvm", "-o", "-", "-"))
		forms := []string{hipSource, ir, llc(t, ir, "gfx942", "asm"), llc(t, ir, "gfx942", "obj")}
		for i, before := range forms {
			for j, after := range forms {
				c := compare(t, before, after)
				if len(c.Kernels) != 3 || c.Verdict.Differs() {
					t.Errorf("%s, forms %d and %d: %s", names, i, j, verdicts(c))
				}
				for _, k := range c.Kernels {
					if len(k.Changes) > 0 {
						t.Errorf("%s, forms %d and %d: %s: %s", names, i, j, k.Name, k.Changes[0].Note)
					}
				}
				if (i == 0 || j == 0) && !hasGap(c, layout.TopicRegisters) {
					t.Errorf("the estimated registers of source code are not named: %s", c.NotCompared())
				}
			}
		}
	}
}

func TestSourceChanges(t *testing.T) {
	for _, test := range []struct{ before, after, changes string }{
		{"__global__ void k(int n) {}", kernel("i32 %n"), ""},
		{"__global__ void k(int n) {}", kernel("float %n"), "Retyped n 0"},
		{"__global__ void k(hip_bfloat16 n) {}", strings.ReplaceAll(metadata(8, "n 0 2"), ": k", ": _Z1k12hip_bfloat16"), ""},
		{"__global__ void k(unsigned n) {}", "__global__ void k(int n) {}", "Retyped n 0; Renamed mangled symbol"},
		{`extern "C" __global__ void k(float* p) {}`, `extern "C" __global__ void k(double* p) {}`, "Respelled p 0"},
		{"struct S { int w, h; }; __global__ void k(S s) {}", "struct S { int h, w; }; __global__ void k(S s) {}", "Retyped s 0"},
		{"struct S { int w:3, h:4; }; __global__ void k(S s) {}", "struct S { int w:4, h:3; }; __global__ void k(S s) {}", "Retyped s 0"},
		{"struct S { int w:4, h:4; }; __global__ void k(S s) {}", "struct S { int h:4, w:4; }; __global__ void k(S s) {}", "Retyped s 0"},
	} {
		if got := listed(compare(t, test.before, test.after)); got != test.changes {
			t.Errorf("%s against %s: got %q, want %q", test.before, test.after, got, test.changes)
		}
	}
}

// metadata writes the YAML of a kernel whose arguments are "name offset size".
func metadata(size int, arguments ...string) string {
	text := fmt.Sprintf("amdhsa.version: [1, 2]\namdhsa.kernels:\n  - .name: k\n    .symbol: k.kd\n    .kernarg_segment_size: %d\n    .kernarg_segment_align: 8\n    .args:\n", size)
	for _, argument := range arguments {
		words := strings.Fields(argument)
		text += fmt.Sprintf("      - {.name: %s, .offset: %s, .size: %s, .value_kind: by_value}\n", words[0], words[1], words[2])
	}
	return text
}

func TestAFileForSeveralGPUsIsNarrowedToTheOtherSide(t *testing.T) {
	ir := kernel("ptr inreg %p")
	both := llc(t, ir, "gfx90a", "asm") + llc(t, ir, "gfx942", "asm")
	if c := compare(t, ir, both); len(c.Kernels) != 1 || c.Verdict != diff.Same {
		t.Errorf("got %s", verdicts(c))
	}
	if got, want := verdicts(compare(t, both, both)), "k on gfx90a unchanged; k on gfx942 unchanged"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestRepeatedNamesCountAsNone(t *testing.T) {
	before := metadata(16, "a 0 4", "pad 4 4", "b 8 4", "pad 12 4")
	c := compare(t, before, before)
	if c.Verdict != diff.NoKnownChange || !hasGap(c, diff.GapNames) || !hasGap(c, diff.GapTypes) || !strings.Contains(c.NotCompared(), "registers (missing on both sides)") {
		t.Errorf("got %s. %s", c.Verdict, c.NotCompared())
	}
	if got := listed(compare(t, before, metadata(16, "b 0 4", "pad 4 4", "a 8 4", "pad 12 4"))); got != "Moved b 8 → 0; Moved a 0 → 8" {
		t.Errorf("got %q", got)
	}
}
