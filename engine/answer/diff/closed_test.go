package diff_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"kernmap/engine"
	"kernmap/engine/answer/diff"
)

func TestAKernelThatIsOnlyWarnedOfFailsTheGate(t *testing.T) {
	const known = "\n__global__ void known(int n) {}\nvoid launch(int blocks) {}\n"
	for _, unread := range []string{
		"KERNEL void k(char c, int s) {}",
		"ENTRY void first(int n) {}\nENTRY void k(char c, int s) {}",
		"__globl__ void k(char c, int s) {}",
		"void k(char c, int s) { int i = threadIdx.x; }",
		"DEFINE_KERNEL(k, char c, int s)",
		"struct S { int s; };\nENTRY void k(char c, S by) {}",
		"A1 void a() {}\nA2 void b() {}\nA3 void c() {}\nA4 void d() {}\nENTRY void k(char c, int s) {}",
	} {
		before := "#include \"config.h\"\n" + unread + known
		if c := compare(t, before, strings.Replace(before, "int s", "long s", 1)); !c.Verdict.AtLeast(diff.Undecided) {
			t.Errorf("%s: %s", unread, c.Sentence())
		}
		if c := compare(t, before, strings.Replace(before, "(int n) {}", "(int n) { n++; }", 1)); c.Verdict.Differs() {
			t.Errorf("%s, with another body: %s", unread, c.Sentence())
		}
	}
	const alone = "__globl__ void k(char c, int s) {}\n"
	if c := comparePatch(t, gitDiff(t, "k.hip", alone, strings.Replace(alone, "int s", "long s", 1))); !c.Verdict.AtLeast(diff.Undecided) {
		t.Errorf("in a diff: %s", c.Sentence())
	}
}

func TestAChangeInAnotherGPUsBranchFailsTheGate(t *testing.T) {
	const takesS = "__global__ void k(S s, char last) {}\n"
	for _, text := range []string{
		"#ifdef __gfx1100__\ntypedef short S;\n#else\ntypedef int S;\n#endif\n" + takesS,
		"struct S {\n  int n;\n#ifdef __gfx1100__\n  short x;\n#endif\n};\n" + takesS,
		"__global__ void k(\n#ifdef __gfx1100__\n  short x,\n#endif\n  char last) {}\n",
	} {
		after := strings.Replace(text, "short", "long", 1)
		for _, c := range []*engine.Comparison{compare(t, text, after), comparePatch(t, gitDiff(t, "k.hip", text, after, "-U9999"))} {
			if !c.Verdict.AtLeast(diff.Undecided) {
				t.Errorf("%s: %s", text, c.Sentence())
			}
		}
		if c := compare(t, text, strings.Replace(text, "{}", "{ work(); }", 1)); c.Verdict.Differs() {
			t.Errorf("%s, with another body: %s", text, c.Sentence())
		}
	}
}

// versions takes a text with choices, as «old|new». A ~ keeps things apart by more than a diff's context, and an @ stands for such a run of members.
func versions(text string) (before, after string) {
	choice := regexp.MustCompile(`«(.*?)\|(.*?)»`)
	text = strings.NewReplacer("~", filler, "@", "  int a;\n  int b;\n  int c;\n  int d;\n").Replace(text)
	return choice.ReplaceAllString(text, "$1"), choice.ReplaceAllString(text, "$2")
}

var hiddenBreaks = []string{
	"struct S {\n@  ALIGNED(16) «float|double» v;\n@};",
	"struct S {\n@  float v ALIGNED(«16|32»);\n@};",
	"struct S {\n@  vec(float, «2|4») v;\n@};",
	"struct S {\n@  _BitInt(«24|48») v;\n@};",
	"struct S {\n@  int v : BITS(«3|30»);\n@};",
	"struct S {\n@  alignas(«4|16») int x;\n@};",
	"struct S {\n@  «int|long» x;\n  S(int);\n  void (*f)(int);\n@};",
	"typedef struct {\n@  «int|long» x;\n@} S;",
	"template <class T> struct B {\n@  «int|long» x;\n  int f() { return 1; }\n};~using S = B<int>;",
	"namespace n {\n  struct S {\n@  int f() {\n    return 1;\n  }\n  «int|long» x;\n@  };\n}\nusing n::S;",
	"struct S {\n  struct Inner {\n@        «int|long» x = 0;\n@  } inner;\n};",
	"namespace n {~  constexpr int N = «1|2»;~}\nstruct S { int v[n::N]; };",
	"constexpr int N = 8 * «1.5|2.5»;~struct S { int v[N]; };",
	"«|_Pragma(\"pack(1)\")»~struct S { char c; int n; };",
	"#pragma pack(push, 1)~«#pragma pack(pop)|»~struct S { char c; int n; };~«|#pragma pack(pop)»",
	"template <class T> struct B { int x; };~«|template <> struct B<int> { long x; };»~using S = B<int>;",
	"struct S {};~const char* source = R\"(\n__global__ void made(«int|long» n) {}\n)\";",
	"struct S {};~const char* source = \"__kernel void made(int a,\\n\"\n  \"«int|long» n) {}\";",
	"#define FIELDS FIELD(a); «|FIELD(b);»~struct S { FIELDS };",
	"«|#define WIDE \"yes\"»~#ifdef WIDE\ntypedef long S;\n#else\ntypedef int S;\n#endif",
	"const int N(«1|2»);~struct S { int v[N]; };",
	"«int|long» sample();~typedef decltype(sample()) S;",
	"«int|long» sample;~typedef decltype(sample) S;",
	"auto sample() -> «int|long»;~typedef decltype(sample()) S;",
	"auto sample() {\n@  return «1|1L»;\n}~typedef decltype(sample()) S;",
	"«|#define WIDE 2»~#ifdef WIDE\ntypedef long S;\n#else\ntypedef int S;\n#endif",
	"«#define WIDE(x) x|»~#ifdef WIDE\ntypedef long S;\n#else\ntypedef int S;\n#endif",
	"#define RATIO «1.5|2.5»~struct S { int v[int(RATIO * 2)]; };",
	"#define FIELDS \\\n" + strings.Repeat("  FIELD(int, a); \\\n", 5) + "  FIELD(«int|long», x); \\\n  FIELD(int, z);~struct S { FIELDS };",
	"struct S {\n@  field(«int|long», x);\n@};",
	"struct S {\n@  FIELD(«int|long», x)\n@};",
	"declare(S, «int|long»);",
	"declare(S, «int|long»)\ndeclare(U, int)",
	"struct C {\n  static constexpr int f() {\n@    a += «1|2»;\n@    return a;\n  }\n};~struct S { int v[C::f()]; };",
	"struct C {\n  static constexpr int f() { return «1|2»; }\n};~struct S { int v[C::f()]; };",
	"constexpr int\nf(int n) {\n@  return «1|2»;\n}~struct S { int v[f(1)]; };",
	"constexpr int sizes[] = {\n  1,\n  1,\n  1,\n  1,\n  «1|2»,\n};~struct S { int v[sizes[4]]; };",
	"void f() {\n}~  struct S {\n@  «int|long» x;\n@  };",
	"void f() {\n}~  struct S {\n@  «int|long» x = 0;\n  int g() { return x; }\n@  };",
	"#ifdef X~typedef int T;~«#endif|»~#pragma pack(1)~«|#endif»~struct S { char c; int n; };",
	"typedef int T;\nnamespace n {~«|typedef long T;»~struct S { T t; };\n}\nusing n::S;",
	"struct S {\n@  «int|long» x;\n  int unroll;\n  int atomicGet() { return x; }\n@};",
	"struct aligned(32) S {\n@  field(«int|long», x);\n@};",
	"void f();~  struct S {\n@  «int|long» x;\n@  };",
	"namespace n {\n  struct S {\n@«|#ifdef X»\n  int x;\n«|#endif»\n@  };\n}\nusing n::S;",
}

func TestABreakInAKernelThatCannotBeLaidOutFailsTheGate(t *testing.T) {
	for _, text := range hiddenBreaks {
		before, after := versions("#include <vendor/v.h>~" + text + "~__global__ void k(Vendor v, S s, char last) {}~")
		if c := compare(t, before, after); !c.Verdict.AtLeast(diff.Undecided) {
			t.Errorf("%s: %s", text, c.Sentence())
		}
		if c := comparePatch(t, gitDiff(t, "k.hip", before, after)); !c.Verdict.AtLeast(diff.Undecided) {
			t.Errorf("%s, as a diff: %s", text, c.Sentence())
		}
	}
}

func TestABreakOfAnInstanceOrASymbolFailsTheGate(t *testing.T) {
	const scale = "template <class T> __global__ void k(T x, char c) {}~"
	for _, text := range []string{
		scale + "void go() {\n@  k<«int|long»><<<1, 1>>>(0, 0);\n@}",
		scale + "void go() {\n@  hipLaunchKernelGGL((k<«int|long»>), 1, 1, 0, 0, 0, 0);\n@}",
		scale + "void go() {\n@  hipLaunchKernelGGL(HIP_KERNEL_NAME(k<«int|long»>), 1, 1, 0, 0, 0, 0);\n@}",
		scale + "#define GO k<«int|long»><<<1, 1>>>(0, 0);\nvoid go() { GO }",
		scale + "template __global__ void k<«int|long»>(«int|long», char);",
		"template <class T> __global__ void k(Vendor v, T x) {}~void go() {\n@  k<«int|long»><<<1, 1>>>({}, 0);\n@}",
		"#include \"k.h\"~__global__ void j() {}~void go() {\n@  k<«int|long»><<<1, 1>>>(0, 0);\n@}",
		"template <int N> struct A { char v[N]; };\nusing B = A<1>;\ntemplate <int N> __global__ void k(A<N> a, char c) {}~template __global__ void k<«1|2»>(A<«1|2»>, char);",
		"#define K(T) __global__ void k_##T(T z) {}~K(int)\n«K(long)|»\nK(char)",
		"#define make(T) __global__ void k_##T(T z) {}~make(int);\n«make(long);|»\nmake(char);",
		"namespace «a|b» {~__global__ void k(int z) {}~__global__ void j() {}\n}",
		"namespace a {~__global__ void j() {}~«}|»~__global__ void k(int z) {}~«|}»",
		"namespace «a|b» {\n__global__ void k(Vendor z) {}\n}~__global__ void j() {}",
		"__global__ void k(int n, char c);~__global__ void k(«int|long» n, char c) {}",
		"__global__ void k(int n, char c);\n__global__ void k(«int|long» n, char c) {}",
		"__global__ void k(Vendor v, int);~__global__ void k(Vendor v, int n«|, int more») {}",
	} {
		before, after := versions("~" + text + "~")
		for form, c := range map[string]*engine.Comparison{
			"two files": compare(t, before, after),
			"plain":     comparePatch(t, gitDiff(t, "k.hip", before, after)),
			"-U9999":    comparePatch(t, gitDiff(t, "k.hip", before, after, "-U9999")),
		} {
			if !c.Verdict.AtLeast(diff.Undecided) {
				t.Errorf("%s as %s: %s", text, form, c.Sentence())
			}
		}
	}
}

func TestAWholeHeaderAnswersForKernelsElsewhere(t *testing.T) {
	for text, fails := range map[string]bool{
		"template <class T> struct B { int x; };\n«|template <> struct B<int> { long x; };»\n": true,
		"«|#define WIDE 2»\nstruct S { int x; };\n":                                            true,
		"«|PACK_BEGIN;»\nstruct S { int x; };\n":                                               true,
		"#define N «1|2»\nstruct S { alignas(N) int x; };\n__global__ void k(S s) {}\n":        true,
		"struct S { int x; };\n«|inline int one() { return 1; }»\n":                            false,
	} {
		before, after := versions(text)
		if c := comparePatch(t, gitDiff(t, "k.h", before, after, "-U9999")); c.Verdict.AtLeast(diff.Undecided) != fails {
			t.Errorf("%s: %s", text, c.Sentence())
		}
	}
}

func TestOrdinaryEditsPassAndSayWhatWasNotCompared(t *testing.T) {
	for _, text := range []string{
		"__global__ void j(int n) {\n@  int i = n * «2|3»;\n  «int|long» x;\n@}",
		"void go() {\n@  «int|long» x;\n  work(x);\n@}",
		"void go() {\n@«|#if FAST»\n  work(1);\n@@  work(2);\n«|#endif»\n@}",
		"void go() {\n@  j<int><<<1, «64|128»>>>(0);\n«|  j<long><<<1, 1>>>(0);»\n@}",
		"struct C {\n  __device__ void f() {\n@    out[threadIdx.x] = «1|2»;\n@  }\n};",
		"bool go(enum Kind kind) {\n@  switch (kind) {\n@  case «1|2»:\n    return true;\n  }\n}",
		"«|static» int helper(int a«|, int b») { return a; }",
		"«|#define CHECK(x) do { if (x) abort(); } while (0)»",
		"«|namespace detail { inline int one() { return 1; } }»",
	} {
		before, after := versions("~" + text + "~__global__ void k(int n) {}~")
		c := comparePatch(t, gitDiff(t, "k.hip", before, after))
		if c.Verdict != diff.NoKnownChange || strings.HasPrefix(c.Headline, "Same") || !strings.Contains(fmt.Sprint(c.Gaps), "-U9999") {
			t.Errorf("%s: %s %v", text, c.Sentence(), c.Gaps)
		}
	}
	before, after := versions("__global__ void k(int n);\n__global__ void k(int n) {}\n«|__global__ void k(long n) {}»\n")
	if c := compare(t, before, after); c.Verdict != diff.KernelAdded {
		t.Errorf("an overload: %s", c.Sentence())
	}
}

func TestAParameterFarFromItsKernelsMarkerFailsTheGate(t *testing.T) {
	const more = "    int a,\n    int b,\n    int c,\n    int d,\n"
	for _, head := range []string{"__global__\nstatic void k(\n", "__global__\nvoid k(Tensor t,\n", "int f() {\n}\n  __global__ void k(\n"} {
		before := head + more + "    short x,\n" + strings.ToUpper(more) + "    int z) {}\n"
		if c := comparePatch(t, gitDiff(t, "k.hip", before, strings.Replace(before, "short", "long", 1))); !c.Verdict.AtLeast(diff.Undecided) {
			t.Errorf("%s: %s", head, c.Sentence())
		}
	}
}

func TestAKernelThatAMacroNoLongerMakesIsRemoved(t *testing.T) {
	const before = "#define make(T) __global__ void k_##T(T z) {}\nmake(int)\nmake(long)\nmake(char)\n"
	if c := compare(t, before, strings.Replace(before, "make(long)\n", "", 1)); c.Verdict != diff.HostChanged {
		t.Error(c.Sentence())
	}
}

func TestWiderContextIsAdvisedOnlyWhereLinesAreLeftOut(t *testing.T) {
	const short = "__global__ void k(int n) {\n  one();\n  two();\n  three();\n}\n"
	edit := func(name, text string, flags ...string) string {
		return gitDiff(t, name, text, strings.Replace(text, "one", "other", 1), flags...)
	}
	for patch, want := range map[string]bool{
		edit("k.hip", short, "-U9999"):                                          false,
		edit("k.hip", "__global__ void k(int n) { one(); }\n", "-U9999"):        false,
		edit("k.hip", short, "-U9999") + edit("a.h", "void one();\n", "-U9999"): false,
		edit("k.hip", short+short):                                              true,
	} {
		if c := comparePatch(t, patch); strings.Contains(fmt.Sprint(c.Gaps), "-U9999") != want {
			t.Errorf("%s%v", patch, c.Gaps)
		}
	}
}

func TestAnIncludeThatComesOrGoes(t *testing.T) {
	for include, bears := range map[string]bool{`"tuning.h"`: true, "<ck/config.hpp>": true, "<cstdint>": false, "<hip/hip_fp16.h>": false, `"rocprim/rocprim.hpp"`: false} {
		with := "#include " + include + "\n" + gateSource
		for _, patch := range []string{gitDiff(t, "k.hip", gateSource, with), gitDiff(t, "k.hip", with, gateSource)} {
			if c := comparePatch(t, patch); c.Verdict.AtLeast(diff.Undecided) != bears {
				t.Errorf("%s: %s", include, c.Sentence())
			}
		}
	}
}

func TestOnlyTheDataLayoutDiffers(t *testing.T) {
	module := func(layout, parameters string) string {
		return "target datalayout = \"" + layout + "\"\n" + strings.Repeat("; more\n", 8) + kernel(parameters)
	}
	const plain = "i8 %c, i64 %n, ptr addrspace(3) %l, {i8} %s"
	for _, test := range []struct {
		before, after, parameters string
		moves                     bool
	}{
		{"e-p3:32:32-i64:64-A5", "e-p3:64:64-i64:32-a:128-A5", plain, false},
		{"e-p10:64:64-A5", "e-p10:32:32-A5", "ptr addrspace(10) %p, i32 %n", true},
	} {
		before, after := module(test.before, test.parameters), module(test.after, test.parameters)
		if c := compare(t, before, after); c.Verdict.Differs() != test.moves {
			t.Errorf("%s: %s", test.after, c.Sentence())
		}
		if c := comparePatch(t, gitDiff(t, "k.ll", before, after)); c.Verdict.Differs() != test.moves {
			t.Errorf("%s, as a diff: %s", test.after, c.Sentence())
		}
		if !test.moves && llc(t, before, "gfx942", "obj") != llc(t, after, "gfx942", "obj") {
			t.Errorf("llc heeds %s", test.after)
		}
	}
}
