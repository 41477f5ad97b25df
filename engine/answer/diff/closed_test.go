package diff_test

import (
	"fmt"
	"regexp"
	"slices"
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

// Each text has its two versions in «old|new». A ~ keeps things apart by more than a diff's context, and an @ stands for such a run of members.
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
}

// These look harmless until the struct is seen too.
var breaksOfWholeFiles = []string{
	"#define FIELDS FIELD(a); «|FIELD(b);»~struct S { FIELDS };",
	"«|#define WIDE \"yes\"»~#ifdef WIDE\ntypedef long S;\n#else\ntypedef int S;\n#endif",
	"const int N(«1|2»);~struct S { int v[N]; };",
	"«int|long» sample();~typedef decltype(sample()) S;",
}

func TestABreakInAKernelThatCannotBeLaidOutFailsTheGate(t *testing.T) {
	choice := regexp.MustCompile(`«(.*?)\|(.*?)»`)
	for _, text := range slices.Concat(hiddenBreaks, breaksOfWholeFiles) {
		source := strings.NewReplacer("~", filler, "@", "  int a;\n  int b;\n  int c;\n  int d;\n").
			Replace("#include <vendor/v.h>~" + text + "~__global__ void k(Vendor v, S s, char last) {}~")
		before, after := choice.ReplaceAllString(source, "$1"), choice.ReplaceAllString(source, "$2")
		if c := compare(t, before, after); !c.Verdict.AtLeast(diff.Undecided) {
			t.Errorf("%s: %s", text, c.Sentence())
		}
		if c := comparePatch(t, gitDiff(t, "k.hip", before, after)); !c.Verdict.AtLeast(diff.Undecided) && slices.Contains(hiddenBreaks, text) {
			t.Errorf("%s, as a diff: %s", text, c.Sentence())
		}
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
