package diff_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"kernmap/engine"
	"kernmap/engine/answer/diff"
	"kernmap/engine/layout"
	"kernmap/present"
)

// lean switches off the hidden block and every optional user SGPR.
const lean = ` "amdgpu-no-implicitarg-ptr" "amdgpu-no-dispatch-ptr" "amdgpu-no-queue-ptr" "amdgpu-no-dispatch-id"`

func define(name, parameters, attributes string) string {
	return fmt.Sprintf("define amdgpu_kernel void @%s(%s)%s {\n  ret void\n}\n", name, parameters, attributes)
}

func kernel(parameters string) string { return define("k", parameters, lean) }

func open(t testing.TB, text string, options engine.Options) *engine.Document {
	t.Helper()
	d, err := engine.Open([]byte(text), options)
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	return d
}

func compareDocuments(t testing.TB, before, after *engine.Document) *engine.Comparison {
	t.Helper()
	c, err := engine.Compare(t.Context(), before, after)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func compare(t testing.TB, before, after string) *engine.Comparison {
	t.Helper()
	return compareDocuments(t, open(t, before, engine.Options{}), open(t, after, engine.Options{}))
}

// listed spells the first kernel's changes: "Moved a 0 → 4; Added b none → 0".
func listed(c *engine.Comparison) string {
	var rows []string
	for _, change := range c.Kernels[0].Changes {
		rows = append(rows, strings.TrimSpace(change.Title()+" "+change.Label+" "+change.Offsets().String()))
	}
	return strings.Join(rows, "; ")
}

func hasGap(c *engine.Comparison, topic layout.Topic) bool {
	return slices.ContainsFunc(c.Gaps, func(gap diff.Gap) bool { return gap.Topic == topic })
}

func TestArguments(t *testing.T) {
	for _, test := range []struct {
		name, before, after string
		verdict             diff.Verdict
		changes             string
	}{
		{"same", "ptr %p, i32 %n", "ptr %p, i32 %n", diff.Same, ""},
		{"named swap of one type", "i32 %a, i32 %b", "i32 %b, i32 %a", diff.HostChanged, "Moved b 4 → 0; Moved a 0 → 4"},
		{"numbered swap", "i32 %0, i32 %1", "i32, i32", diff.NoKnownChange, ""},
		{"numbered swap of two types", "i32 %0, float %1", "float %0, i32 %1", diff.HostChanged, "Retyped %0 0; Retyped %1 4"},
		{"name against number", "i32 %n", "i32 %0", diff.NoKnownChange, ""},
		{"renamed", "i32 %n, i32 %m", "i32 %count, i32 %m", diff.Same, "Renamed count 0"},
		{"coerced name", "ptr %x.coerce", "ptr %x", diff.Same, ""},
		{"resized", "i32 %n, i32 %m", "i64 %n, i32 %m", diff.HostChanged, "Resized n 0; Moved m 4 → 8"},
		{"retyped", "i32 %n", "float %n", diff.HostChanged, "Retyped n 0"},
		{"half is not bfloat", "half %n", "bfloat %n", diff.HostChanged, "Retyped n 0"},
		{"half is not i16", "half %n", "i16 %n", diff.HostChanged, "Retyped n 0"},
		{"pointer to integer", "ptr addrspace(1) %p", "i64 %p", diff.HostChanged, "Retyped p 0"},
		{"vector to scalar", "<2 x i16> %v", "i32 %v", diff.HostChanged, "Retyped v 0"},
		{"address space", "ptr addrspace(1) %p", "ptr addrspace(4) %p", diff.Same, "Respelled p 0"},
		{"array to struct", "[2 x i32] %s", "{i32, i32} %s", diff.Same, "Respelled s 0"},
		{"members swapped", "{i32, float} %s", "{float, i32} %s", diff.HostChanged, "Retyped s 0"},
		{"member in former padding", "{i8, i32} %s", "{i8, i8, i32} %s", diff.HostChanged, "Retyped s 0"},
		{"added", "i32 %a", "i32 %a, i32 %b", diff.HostChanged, "Added b none → 4"},
		{"removed", "i32 %a, i32 %b, i32 %c", "i32 %a, i32 %c", diff.HostChanged, "Moved c 8 → 4; Removed b 4 → none"},
		{"inserted before nameless", "i32 %a, i32 %0", "i32 %x, i32 %a, i32 %0", diff.HostChanged, "Added x none → 0; Moved a 0 → 4; Moved %0 4 → 8"},
		{"preloading won", "i32 %a", "i32 inreg %a", diff.RegistersChanged, "Preloaded a 0; Resized user SGPRs"},
		{"preloading lost", "i32 inreg %a, i32 inreg %b", "i32 inreg %a, i32 %b", diff.RegistersChanged, "Not preloaded b 4; Resized user SGPRs"},
		{"rider becomes preloaded", "i8 inreg %a, i8 %b", "i8 inreg %a, i8 inreg %b", diff.Same, "Preloaded b 1"},
		{"vast array", "[1000000000 x i8] %a", "[250000000 x float] %a", diff.HostChanged, "Retyped a 0"},
	} {
		t.Run(test.name, func(t *testing.T) {
			c := compare(t, kernel(test.before), kernel(test.after))
			if c.Verdict != test.verdict || listed(c) != test.changes {
				t.Errorf("got %s with %q, want %s with %q", c.Verdict, listed(c), test.verdict, test.changes)
			}
			if back := compare(t, kernel(test.after), kernel(test.before)); back.Verdict != test.verdict {
				t.Errorf("the other way round, got %s", back.Verdict)
			}
		})
	}
}

func TestHiddenBlock(t *testing.T) {
	shifted := compare(t, define("k", "i64 %a", ""), define("k", "i64 %a, i64 %b", ""))
	if got, want := listed(shifted), "Added b none → 8; Shifted hidden block 8 → 16"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	dropped := compare(t, define("k", "i64 %a", ""), define("k", "i64 %a", ` "amdgpu-no-heap-ptr"`))
	if dropped.Verdict != diff.HiddenChanged || listed(dropped) != "Removed heap_v1 104 → none" {
		t.Errorf("got %s with %q", dropped.Verdict, listed(dropped))
	}
	text := define("k", "i64 %a", "")
	versions := compareDocuments(t, open(t, text, engine.Options{CodeObject: 4}), open(t, text, engine.Options{CodeObject: 5}))
	if got := listed(versions); versions.Verdict != diff.HiddenChanged || !strings.Contains(got, "Moved global_offset_x 8 → 48") {
		t.Errorf("got %s with %q", versions.Verdict, got)
	}
}

func TestAnotherGPUChangesOnlyRegisters(t *testing.T) {
	text := kernel("ptr inreg %p")
	c := compareDocuments(t, open(t, text, engine.Options{CPU: "gfx942"}), open(t, text, engine.Options{CPU: "gfx90a"}))
	if c.Verdict != diff.RegistersChanged || c.Headline != "Only registers changed" {
		t.Errorf("got %+v", c.Outcome)
	}
	if got := listed(c); !strings.Contains(got, "Relocated p 0; Added private_segment_buffer") {
		t.Errorf("got %q", got)
	}
}

func TestDoubtsAreNamedAndNeverDiffer(t *testing.T) {
	// The text lacks #0, which decides the registers and the hidden block.
	c := compare(t, kernel("i32 %a"), define("k", "i32 inreg %a", " #0"))
	if c.Verdict != diff.NoKnownChange || c.Headline == "Same" || len(c.Kernels[0].Changes) > 0 {
		t.Errorf("got %+v with %q", c.Outcome, listed(c))
	}
	if got := c.NotCompared(); !strings.Contains(got, "registers (undetermined on the new side)") || !hasGap(c, layout.TopicHidden) {
		t.Errorf("got %q", got)
	}
	if figures := present.Totals(c.Kernels[0].New, c.Kernels[0].Old); strings.Contains(figures, "(+") {
		t.Errorf("an undetermined figure has a delta: %s", figures)
	}
	if c = compare(t, kernel("i32 %a"), define("k", "i64 %a", " #0")); c.Verdict != diff.HostChanged || !hasGap(c, layout.TopicRegisters) {
		t.Errorf("a known difference beside a doubt gives %+v", c.Outcome)
	}
}

func verdicts(c *engine.Comparison) string {
	var rows []string
	for _, k := range c.Kernels {
		rows = append(rows, k.Name+" "+k.Status())
	}
	return strings.Join(rows, "; ")
}

func TestModulesAreMatchedKernelByKernel(t *testing.T) {
	before := define("same", "i32 %a", lean) + define("gone", "i32 %a", lean) + define("_Z4axpyi", "i32 %n", lean) +
		define("_Z1tIfEvi", "i32 %n", lean) + define("_Z1tIiEvi", "i32 %n", lean) + define("bad", "%missing %a", lean)
	after := define("_Z4axpyl", "i64 %n", lean) + define("same", "i32 %a", lean) + define("fresh", "i32 %a", lean) +
		define("_Z1tIdEvi", "i32 %n", lean) + define("_Z1tIiEvl", "i64 %n", lean) + define("bad", "i32 %a", lean)
	c := compare(t, before, after)
	want := "axpy with other arguments; t<int> with other arguments; gone removed; t<float> removed; " +
		"bad that may have other arguments; fresh added; t<double> added; same unchanged"
	if got := verdicts(c); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	if c.Verdict != diff.HostChanged || !hasGap(c, diff.GapKernel) || !strings.HasPrefix(c.Summary, "2 kernels with other arguments, 2 removed") {
		t.Errorf("got %+v", c.Outcome)
	}
	for name, want := range map[string]string{"_Z4axpyi": "axpy with other arguments", "gone": "gone removed", "fresh": "fresh added"} {
		options := engine.Options{Kernel: name}
		if got := verdicts(compareDocuments(t, open(t, before, options), open(t, after, options))); got != want {
			t.Errorf("with the kernel %s chosen, got %q, want %q", name, got, want)
		}
	}
}

func TestOverloadsAreToldApart(t *testing.T) {
	before := define("_Z1ki", "i32 %n", lean) + define("_Z1kf", "float %n", lean)
	c := compare(t, before, define("_Z1kl", "i64 %n", lean)+define("_Z1kf", "float %n", lean))
	if got, want := verdicts(c), "k(long) with other arguments; k(float) unchanged"; got != want || c.Kernels[0].Summary != "n resized" {
		t.Errorf("got %q with %q, want %q", got, c.Kernels[0].Summary, want)
	}
}

func TestLoneKernelsMatchWhateverTheirNames(t *testing.T) {
	c := compare(t, define("before", "i32 %a", lean), define("after", "i32 %a", lean))
	if c.Verdict != diff.Same || listed(c) != "Renamed kernel" {
		t.Errorf("got %s with %q", c.Verdict, listed(c))
	}
}

func TestAddedAndDeletedFiles(t *testing.T) {
	d := open(t, kernel("i32 %a"), engine.Options{})
	if added, deleted := compareDocuments(t, nil, d), compareDocuments(t, d, nil); added.Verdict != diff.KernelAdded || deleted.Verdict != diff.HostChanged {
		t.Errorf("got %s and %s", added.Verdict, deleted.Verdict)
	}
	if _, err := engine.Compare(t.Context(), nil, nil); err == nil {
		t.Error("two absent files compare")
	}
}

func TestSplitPatch(t *testing.T) {
	patch := "--- a/k.ll\n+++ b/k.ll\n@@ -1,4 +1,4 @@\n define amdgpu_kernel void @k(\n-  i32 %n\n+  i64 %n\n ) {\n ret void }\n"
	sides, ok := engine.SplitPatch(patch)
	if want := "define amdgpu_kernel void @k(\n  i64 %n\n) {\nret void }\n"; !ok || sides[engine.New] != want {
		t.Fatalf("got %q", sides)
	}
	if got := listed(compare(t, sides[engine.Old], sides[engine.New])); got != "Resized n 0" {
		t.Errorf("got %q", got)
	}
	// The second hunk changes a kernel that the diff does not show.
	sides, _ = engine.SplitPatch("@@ -1 +1 @@\n define amdgpu_kernel void @k() { ret void }\n@@ -9 +9 @@\n-  i32 %n,\n+  i64 %n,\n")
	if c := compare(t, sides[engine.Old], sides[engine.New]); c.Verdict != diff.Undecided || !hasGap(c, diff.GapLines) {
		t.Errorf("got %+v", c.Outcome)
	}
	sides, _ = engine.SplitPatch("--- /dev/null\n+++ b/k.ll\n@@ -0,0 +1 @@\n+define amdgpu_kernel void @k() { ret void }\n")
	if sides[engine.Old] != engine.Absent {
		t.Errorf("the old side of a new file is %q", sides[engine.Old])
	}
	if _, ok := engine.SplitPatch(kernel("i32 %a")); ok {
		t.Error("plain IR is taken for a diff")
	}
}

func FuzzCompare(f *testing.F) {
	f.Add(kernel("i8 inreg %a, {i8, [3 x i16]} %s, [0 x i8] %e"), kernel("i8 %a, ptr byref(<3 x i1>) %s"))
	f.Add("struct A { char a; union { int i; float f; } u; int b : 3; };", kernel("i8 %a, {i32} %u, i32 %b"))
	f.Add("__global__ void k(float2 a, bool b) {}", "struct k_args { float a[2]; char b; int extra; };")
	f.Fuzz(func(t *testing.T, before, after string) {
		a, errA := engine.Open([]byte(before), engine.Options{})
		b, errB := engine.Open([]byte(after), engine.Options{})
		if errA != nil || errB != nil {
			return
		}
		if c, err := engine.Compare(t.Context(), a, a); err == nil && c.Verdict.Differs() {
			t.Errorf("an input differs from itself: %s", c.Sentence())
		}
		if c, err := engine.Compare(t.Context(), a, b); err == nil && len(c.Gaps) > 0 && c.Verdict == diff.Same {
			t.Errorf("a bare same beside %s", c.NotCompared())
		}
	})
}

func BenchmarkCompare(b *testing.B) {
	shapes := map[string]func(n int, changed bool) string{
		"kernels": func(n int, changed bool) string {
			var text strings.Builder
			for i := range n {
				name, parameter := fmt.Sprintf("_Z7k%06di", i), "i32 %n"
				if changed {
					name, parameter = fmt.Sprintf("_Z7k%06dl", i), "i64 %n"
				}
				text.WriteString(define(name, parameter, ""))
			}
			return text.String()
		},
		"arguments": func(n int, changed bool) string {
			parameters := make([]string, n)
			for i := range parameters {
				parameters[i] = fmt.Sprintf("i32 %%a%d", i)
			}
			if changed {
				slices.Reverse(parameters)
			}
			return kernel(strings.Join(parameters, ", "))
		},
	}
	for name, text := range shapes {
		for _, n := range []int{100, 1000, 10000} {
			before, after := text(n, false), text(n, true)
			b.Run(fmt.Sprint(name, "/", n), func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					compare(b, before, after)
				}
			})
		}
	}
}

func TestNamelessArgumentsAreSaidToBeAligned(t *testing.T) {
	gaps := compare(t, kernel("i32 %0, i32 %1"), kernel("i32 %0, i32 %1")).Kernels[0].Gaps
	if len(gaps) == 0 || !strings.HasPrefix(gaps[0].Cause, "They are aligned by the smallest edit") {
		t.Errorf("the gaps are %v", gaps)
	}
}
