package diff_test

import (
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

func TestAnIncludeThatComesOrGoes(t *testing.T) {
	for include, bears := range map[string]bool{`"tuning.h"`: true, "<ck/config.hpp>": true, "<cstdint>": false, "<hip/hip_fp16.h>": false} {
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
