package reorder_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"kernmap/engine"
	"kernmap/engine/answer/reorder"
	"kernmap/engine/diag"
	"kernmap/engine/layout"
	"kernmap/internal/toolchain"
)

const lean = `
attributes #0 = { "amdgpu-no-dispatch-ptr" "amdgpu-no-queue-ptr" "amdgpu-no-dispatch-id" "amdgpu-no-flat-scratch-init" "amdgpu-no-implicitarg-ptr" }
`

func define(name string, params ...string) string {
	return "define amdgpu_kernel void @" + name + "(" + strings.Join(params, ", ") + ") #0 {\n  ret void\n}\n"
}

func best(t testing.TB, text string, o engine.Options, c reorder.Constraints) (*engine.Reordering, error) {
	t.Helper()
	d, err := engine.Open([]byte(text), o)
	if err != nil {
		t.Fatal(err)
	}
	k, err := d.Kernel(0)
	if err != nil {
		t.Fatal(err)
	}
	return d.Reorder(0, k, c)
}

func mustBest(t testing.TB, text string, o engine.Options, c reorder.Constraints) *engine.Reordering {
	t.Helper()
	r, err := best(t, text, o, c)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func numbersAfter(key, text string) []int {
	var found []int
	for _, match := range regexp.MustCompile(regexp.QuoteMeta(key)+`\s+(\d+)`).FindAllStringSubmatch(text, -1) {
		n, _ := strconv.Atoi(match[1])
		found = append(found, n)
	}
	return found
}

func llc(t *testing.T, text string, flags ...string) string {
	t.Helper()
	return string(toolchain.Run(t, []byte(text), "llc-22", append(flags, "-mtriple=amdgcn-amd-amdhsa")...))
}

func randomParams(r *rand.Rand, n int, inRegShare int) []string {
	params := make([]string, n)
	for i := range params {
		params[i] = []string{"i8", "i16", "i32", "float", "i64", "ptr addrspace(1)", "ptr addrspace(3)", "<4 x i32>", "<3 x i16>", "i128"}[r.IntN(10)]
		if r.IntN(4) == 0 {
			params[i] = fmt.Sprintf("ptr addrspace(4) byref([%d x i8]) align %d", 1+r.IntN(24), 1<<r.IntN(7))
		} else if r.IntN(100) < inRegShare {
			params[i] += " inreg"
		}
		params[i] += " %a" + strconv.Itoa(i)
	}
	return params
}

func permutations(list []string) [][]string {
	if len(list) < 2 {
		return [][]string{list}
	}
	var all [][]string
	for i := range list {
		for _, rest := range permutations(slices.Delete(slices.Clone(list), i, i+1)) {
			all = append(all, append([]string{list[i]}, rest...))
		}
	}
	return all
}

// scoreByLLC gives each kernel's explicit bytes and preloaded arguments, as llc lays it out.
func scoreByLLC(t *testing.T, text string, arguments []int, flags ...string) [][2]int {
	assembly := llc(t, text, flags...)
	offsets, sizes := numbersAfter(".offset:", assembly), numbersAfter(" .size:", assembly)
	var scores [][2]int
	for kernel, length := range numbersAfter(".amdhsa_user_sgpr_kernarg_preload_length", assembly) {
		var score [2]int
		for i := range arguments[kernel] {
			if score[0] = offsets[i] + sizes[i]; score[0] <= 4*length {
				score[1]++
			}
		}
		scores, offsets, sizes = append(scores, score), offsets[arguments[kernel]:], sizes[arguments[kernel]:]
	}
	return scores
}

func TestNoOrderDoesBetterUnderLLC(t *testing.T) {
	r := rand.New(rand.NewPCG(11, 12))
	const n = 5
	for trial := range 8 {
		params := randomParams(r, n, 100)
		cpu := []string{"gfx942", "gfx90a"}[trial%2]
		got := mustBest(t, define("k", params...)+lean, engine.Options{CPU: cpu}, reorder.Constraints{})
		orders := permutations(params)
		var module strings.Builder
		for i, order := range orders {
			module.WriteString(define("k"+strconv.Itoa(i), order...))
		}
		want := [2]int{1 << 30, 0}
		for i, score := range scoreByLLC(t, module.String()+lean, slices.Repeat([]int{n}, len(orders)), "-mcpu="+cpu) {
			// An argument without inreg may ride along in the last dword, but is not preloaded.
			if stop := slices.IndexFunc(orders[i], func(p string) bool { return !strings.Contains(p, "inreg") }); stop >= 0 {
				score[1] = min(score[1], stop)
			}
			if score[0] < want[0] || score[0] == want[0] && score[1] > want[1] {
				want = score
			}
		}
		if got.After.ExplicitBytes != want[0] || got.After.Preloaded != want[1] || !got.Proven.Whole() {
			t.Errorf("%v on %s: got %+v, proven %+v; the best under llc is %v", params, cpu, got.After, got.Proven, want)
		}
	}
}

func TestRewrittenKernelsCompileAsPromised(t *testing.T) {
	r := rand.New(rand.NewPCG(13, 14))
	var module strings.Builder
	var promised []*engine.Reordering
	for trial := range 150 {
		params := randomParams(r, 2+r.IntN(20), []int{0, 60, 100}[trial%3])
		var c reorder.Constraints
		if trial%4 == 0 {
			c.Pin = []string{"a1"}
		}
		if trial%5 == 0 {
			c.Must = []string{strconv.Itoa(len(params) - 1)}
		}
		got, err := best(t, define("k"+strconv.Itoa(trial), params...)+lean, engine.Options{}, c)
		if err != nil && diag.From(err).Code != "cannot_preload" {
			t.Fatal(err)
		} else if err != nil || !got.Changes() {
			continue
		}
		if c.Pin != nil && got.Order[1] != 1 {
			t.Errorf("%v: the pinned argument moved: %v", params, got.Order)
		}
		module.WriteString(strings.TrimSuffix(got.New.Text, lean))
		promised = append(promised, got)
	}
	if len(promised) < 100 {
		t.Fatalf("only %d kernels changed", len(promised))
	}
	assembly := llc(t, module.String()+lean, "-mcpu=gfx942")
	offsets, sizes := numbersAfter(".offset:", assembly), numbersAfter(".amdhsa_kernarg_size", assembly)
	sgprs := numbersAfter(".amdhsa_user_sgpr_count", assembly)
	for i, got := range promised {
		for position, argument := range got.Arguments {
			if argument.Offset != offsets[position] || argument.Must && argument.Offset >= 4*(sgprs[i]-2) {
				t.Errorf("%s: %+v, but llc puts it at %d with %d user SGPRs", got.Signature, argument, offsets[position], sgprs[i])
			}
		}
		if offsets = offsets[len(got.Arguments):]; got.After.SegmentSize != sizes[i] || got.After.UserSGPRs != sgprs[i] {
			t.Errorf("%s: %+v, but llc gives %d bytes and %d user SGPRs", got.Signature, got.After, sizes[i], sgprs[i])
		}
	}
}

func TestNumberedParametersAndOpenCLMetadataFollow(t *testing.T) {
	const text = `define amdgpu_kernel void @k(i8 %0, ; the mode, first
    ptr addrspace(1) noundef %1, i16, i32 %arg2) #0 !kernel_arg_type !0 !kernel_arg_access_qual !1 {
  br label %4
4:
  %5 = phi i8 [ %0, %3 ] ; not %0
  store i8 %5, ptr addrspace(1) %1
  store volatile i16 %2, ptr addrspace(1) %1
  ret void
}
define amdgpu_kernel void @other(i8 %0, ptr addrspace(1) %1, i16 %2, i32 %3) #0 !kernel_arg_type !0 {
  store i8 %0, ptr addrspace(1) %1
  ret void
}
!0 = !{!"char", !"a,b*", !"short", !"int"}
!1 = !{!"none", !"none", !"none", !"none"}
` + lean
	got := mustBest(t, text, engine.Options{}, reorder.Constraints{})
	if !strings.Contains(got.Signature, "%arg2_,") || strings.Contains(got.Signature, "the mode") {
		t.Errorf("signature:\n%s", got.Signature)
	}
	original := []string{"char", "'a,b*'", "short", "int"}
	toolchain.EachRelease(t, func(t *testing.T, release int) {
		for variant, order := range map[string][]int{got.Old.Text: {0, 1, 2, 3}, got.New.Text: got.Order} {
			assembly := toolchain.Run(t, []byte(variant), toolchain.Versioned("llc", release), "-mtriple=amdgcn-amd-amdhsa", "-mcpu=gfx942")
			var names, want []string
			for _, match := range regexp.MustCompile(`\.type_name:\s+(\S+)`).FindAllSubmatch(assembly, -1) {
				names = append(names, string(match[1]))
			}
			for _, i := range order {
				want = append(want, original[i])
			}
			if want = append(want, original...); !slices.Equal(names, want) {
				t.Errorf("type names %v, want %v, in\n%s", names, want, variant)
			}
		}
	})
}

func TestInRegStaysALeadingRun(t *testing.T) {
	got := mustBest(t, define("k", "i32 inreg %n", "ptr addrspace(1) %out")+lean, engine.Options{}, reorder.Constraints{})
	if want := "@k(ptr addrspace(1) inreg %out, i32 inreg %n)"; !strings.Contains(got.Signature, want) || got.After.Preloaded != 2 {
		t.Errorf("got %s with %+v", got.Signature, got.After)
	}
}

func TestPreloadCountIsPositional(t *testing.T) {
	text := define("k", "ptr addrspace(1) %dst", "ptr addrspace(4) byref([3 x i32]) align 4 %shape", "i32 %len", "float %gain") + lean
	got := mustBest(t, text, engine.Options{Preload: new(16)}, reorder.Constraints{})
	if !slices.Equal(got.Order, []int{0, 2, 3, 1}) || got.Moves != 1 || got.Hint() != "Reorder to preload 2 more arguments" {
		t.Errorf("got %+v and hint %q", got.Result, got.Hint())
	}
	got = mustBest(t, text, engine.Options{Preload: new(1)}, reorder.Constraints{Must: []string{"gain"}})
	if got.Order[0] != 3 || got.Marked != 0 {
		t.Errorf("with a count of 1: %+v", got.Result)
	}
	// llc 19 ignores the count.
	if got = mustBest(t, text, engine.Options{Preload: new(16), LLVM: 19}, reorder.Constraints{}); got.Changes() {
		t.Errorf("under LLVM 19: %+v", got.Result)
	}
}

func TestImpossibleConstraintsAreExplained(t *testing.T) {
	text := define("k", "ptr addrspace(4) byref(i64) %s", "<8 x i32> %v", "<8 x i32> %w", "i32 %n") + lean
	for _, c := range []struct {
		cpu       string
		pin, must []string
		want      string
	}{
		{"", nil, []string{"s"}, "s cannot be preloaded in any order"},
		{"", nil, []string{"v", "w"}, "take 64 bytes, and the preload window has 56"},
		{"", []string{"s"}, []string{"n"}, "with these pins"},
		{"gfx1100", nil, []string{"n"}, "no argument can be preloaded"},
		{"", slices.Repeat([]string{"n"}, reorder.MaxArguments+1), nil, "can be pinned or marked"},
		{"", []string{"m"}, nil, `no argument named "m"`},
	} {
		if _, err := best(t, text, engine.Options{CPU: c.cpu}, reorder.Constraints{Pin: c.pin, Must: c.must}); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%+v: got %v", c, err)
		}
	}
}

func TestCompiledKernelGetsAnOrderThatLLCConfirms(t *testing.T) {
	params := []string{"i8 %mode", "ptr addrspace(1) %out", "[3 x i32] %shape", "i64 %n", "i16 %stride", "<4 x float> %v"}
	got := mustBest(t, llc(t, define("k", params...)+lean, "-mcpu=gfx942"), engine.Options{}, reorder.Constraints{})
	var reordered []string
	var offsets []int
	for _, argument := range got.Arguments {
		reordered, offsets = append(reordered, params[argument.Index]), append(offsets, argument.Offset)
	}
	want := numbersAfter(".offset:", llc(t, define("k", reordered...)+lean, "-mcpu=gfx942"))
	if !slices.Equal(offsets, want) || got.After.ExplicitBytes != 1+8+12+8+2+16 || got.Signature != "" || len(got.Notes) == 0 {
		t.Errorf("got %+v; llc gives %v", got.Result, want)
	}
}

func TestSourceIsRewrittenWithItsCount(t *testing.T) {
	const text = "__global__ void scale(char mode, // how\n    float *out, int n, const float *in) { out[0] = in[n]; }\n"
	got := mustBest(t, text, engine.Options{}, reorder.Constraints{Must: []string{"n"}})
	report, err := engine.Explain([]byte(got.New.Text), got.New.Options)
	if err != nil {
		t.Fatal(err, got.Notes)
	}
	var names []string
	for _, field := range report.Kernels[0].OfKind(layout.Explicit) {
		if field.Preloaded() {
			names = append(names, field.Name)
		}
	}
	if !slices.Equal(names, []string{"out", "in", "n", "mode"}) {
		t.Errorf("preloaded %v in\n%s", names, got.New.Text)
	}

	got = mustBest(t, "#define HEAD char mode, float *out\n__global__ void k(HEAD, int n) {}\n", engine.Options{}, reorder.Constraints{})
	if !got.Changes() || got.Signature != "" || !slices.ContainsFunc(got.Notes, func(d *diag.Diagnostic) bool { return d.Code == "not_rewritten" }) {
		t.Errorf("with a macro: %+v %q", got.Result, got.Signature)
	}
}

func TestASignatureStartsOnTheLineOfItsName(t *testing.T) {
	for _, head := range []string{"__global__ void k(\n    // the mode (0 or 1)\n    ", "__global__ void k\n(", "__global__ void k( /* (in) */ "} {
		got := mustBest(t, "int unrelated;\n"+head+"char mode, float *out) {}\n", engine.Options{}, reorder.Constraints{})
		if want := head + "float *out, char mode)"; got.Signature != want {
			t.Errorf("got %q, want %q", got.Signature, want)
		}
	}
}

func TestWhatARewriteCannotMendIsWarnedOf(t *testing.T) {
	for text, code := range map[string]string{
		"__global__ void k(char, float *, int);\n__global__ void k(char a, float *p, int n = 3) {}":                                     "default_argument",
		"define amdgpu_kernel void @k(i8 %a, ptr %p) {\n  %s = call ptr addrspace(4) @llvm.amdgcn.kernarg.segment.ptr()\n  ret void\n}": "fixed_offsets",
		"%0 = type { i8 }\ndefine amdgpu_kernel void @k(%0 %0, ptr %1) {\n  ret void\n}":                                                "not_rewritten",
	} {
		got := mustBest(t, text, engine.Options{}, reorder.Constraints{})
		if len(got.Notes) == 0 || got.Notes[len(got.Notes)-1].Code != diag.Code(code) || (got.Signature == "") != (code == "not_rewritten") {
			t.Errorf("%s: got %v and signature %q", text, got.Notes, got.Signature)
		}
	}
}

func TestKernelsRewrittenTogetherGetTheSignaturesOfOneAlone(t *testing.T) {
	var ir, hip strings.Builder
	for i := range 30 {
		// Naming numbered parameters adds a line to a body, and a comment can span lines.
		ir.WriteString(define("k"+strconv.Itoa(i), "i8 %0", "ptr %1", "i16 %2"))
		fmt.Fprintf(&hip, "__global__ void a%d(char c, /* one\n two */ float *p) {} __global__ void b%[1]d(short s, double d, int n) {}\n", i)
	}
	for _, text := range []string{ir.String() + lean, hip.String()} {
		d, err := engine.Open([]byte(text), engine.Options{})
		if err != nil {
			t.Fatal(err)
		}
		all, err := d.ReorderAll(t.Context(), reorder.Constraints{})
		if err != nil {
			t.Fatal(err)
		}
		for i, together := range all.Kernels {
			k, _ := d.Kernel(i)
			alone, _ := d.Reorder(i, k, reorder.Constraints{})
			if strings.Count(together.Signature, " void ") != 1 || together.Signature != alone.Signature {
				t.Errorf("%s: %q together, %q alone; %v", k.Name, together.Signature, alone.Signature, together.Notes)
			}
		}
	}
}

func TestAModuleCostsAFewTimesWhatExplainDoes(t *testing.T) {
	var module strings.Builder
	for i := range 300 {
		module.WriteString(define("k"+strconv.Itoa(i), "i8 %0", "ptr %1", "i32 %2"))
	}
	d, err := engine.Open([]byte(module.String()+lean), engine.Options{})
	if err != nil {
		t.Fatal(err)
	}
	explaining := testing.AllocsPerRun(1, func() { _, _ = d.Report() })
	if reordering := testing.AllocsPerRun(1, func() { _, _ = d.ReorderAll(t.Context(), reorder.Constraints{}) }); reordering > 4*explaining {
		t.Errorf("reorder allocates %v times, and explain %v", reordering, explaining)
	}
}

func FuzzRewrite(f *testing.F) {
	f.Add(define("k", "i8 %0", "i64 inreg %1", "i16 /* c */") + lean)
	f.Add("define amdgpu_kernel void @k(i8, ptr %p) !kernel_arg_name !0 !kernel_arg_type !{!\"a\", !\"b\"}\n!0 = !{!\"x\", !\"y\"}")
	f.Add("__kernel void k(char a, // c\n global int *b) {}")
	f.Fuzz(func(t *testing.T, text string) {
		d, err := engine.Open([]byte(text), engine.Options{})
		if err != nil {
			return
		}
		all, err := d.ReorderAll(t.Context(), reorder.Constraints{})
		if err != nil {
			return
		}
		for _, r := range all.Kernels {
			if r.After.ExplicitBytes > r.Before.ExplicitBytes {
				t.Errorf("the order is worse: %+v", r.Result)
			}
		}
	})
}
