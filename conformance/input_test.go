package conformance_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"kernmap/engine"
	"kernmap/engine/diag"
	"kernmap/engine/layout"
)

const cleanKernel = `target triple = "amdgcn-amd-amdhsa"
%pair = type { i8, i64 }

define amdgpu_kernel void @k(
    i8 inreg %flag,
    ptr addrspace(1) inreg %out,
    %pair %both) #0 {
  store i8 %flag, ptr addrspace(1) %out
  ret void
}

attributes #0 = { "amdgpu-no-dispatch-ptr" "amdgpu-no-queue-ptr" "target-cpu"="gfx90a" }
`

const hostModule = `; ModuleID = 'host'
target triple = "x86_64-unknown-linux-gnu"
%pair = type { i8 }
define void @k(ptr %p) #0 {
  ret void
}
attributes #0 = { "target-cpu"="x86-64" }
`

func prefixed(prefix, text string) string {
	return prefix + strings.ReplaceAll(strings.TrimSuffix(text, "\n"), "\n", "\n"+prefix) + "\n"
}

func replacing(pairs ...string) func(string) string { return strings.NewReplacer(pairs...).Replace }

func numbered(format string) func(string) string {
	return func(text string) string {
		var out strings.Builder
		number := 8
		for line := range strings.Lines(text) {
			number++
			fmt.Fprintf(&out, format, number, line)
		}
		return out.String()
	}
}

func asDiff(text string) string {
	changed := strings.Replace(prefixed(" ", text), "     i8 inreg %flag,", "-    i64 %old,\n+    i8 inreg %flag,", 1)
	return "diff --git a/k.ll b/k.ll\nindex 1..2 100644\n--- a/k.ll\n+++ b/k.ll\n@@ -1,12 +1,12 @@\n" + changed + "\\ No newline at end of file\n"
}

var pastedForms = []struct {
	name string
	make func(string) string
}{
	{"CRLF", replacing("\n", "\r\n")},
	{"CR", replacing("\n", "\r")},
	{"BOM", func(s string) string { return "\ufeff" + s }},
	{"UTF-16", func(s string) string {
		s, _ = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(s, "\n", "\r\n"))
		return s
	}},
	{"non-breaking spaces", replacing(" ", "\u00a0")},
	{"zero-width spaces", replacing(",", ",\u200b")},
	{"curly quotes", replacing(` "`, " “", `"="`, "”=“", `"`, "”")},
	{"colour codes", replacing("define", "\x1b[1;31mdefine\x1b[0m\x1b[K")},
	{"tabs", replacing("  ", "\t")},
	{"one line", replacing("\n", " ")},
	{"indented", func(s string) string { return prefixed("    ", s) }},
	{"fence amid prose", func(s string) string { return "I define this @here:\n\n```llvm\n" + s + "```\nWhy is %out at 8?\n" }},
	{"closing fence only", func(s string) string { return s + "```\n" }},
	{"quoted", func(s string) string { return prefixed("> ", s) }},
	{"quoted twice in a mail", func(s string) string { return "On Monday you wrote:\n" + prefixed("> > ", s) + "Thanks\n" }},
	{"quoted fence", func(s string) string { return prefixed("> ", "```\n"+s+"```\n") }},
	{"cat -n", numbered("%6d\t%s")},
	{"grep -n", numbered("%d:%s")},
	{"a margin", numbered("%3d | %s")},
	{"added lines", func(s string) string { return prefixed("+", s) }},
	{"diff", asDiff},
	{"quoted diff", func(s string) string { return prefixed("> ", asDiff(s)) }},
	{"fenced diff", func(s string) string { return "```diff\n" + asDiff(s) + "```" }},
	{"banner", func(s string) string { return "*** IR Dump After SROAPass on k ***\n" + s }},
	{"dump of two passes", func(s string) string {
		return "; *** IR Dump After A ***\n" + strings.ReplaceAll(s, " inreg", "") + "; *** IR Dump After B ***\n" + s
	}},
	{"module dump, then function dump", func(s string) string {
		return s + "*** IR Dump After B ***\n" + s[strings.Index(s, "define"):strings.Index(s, "attributes")]
	}},
	{"host module first", func(s string) string { return hostModule + s }},
	{"host module last", func(s string) string { return s + hostModule }},
	{"newer syntax", replacing("  ret void", "  %x = frobnicate exact u32 %flag { a, \"}\" }, !new !{}\n  /* } */ ret void", "#0 {", "newattr(1, x: y) #0 {")},
}

func onlyLayout(t *testing.T, text string) *layout.Layout {
	t.Helper()
	report := explainIR(t, text, engine.Options{})
	if len(report.Kernels) != 1 {
		t.Fatalf("%d kernels in\n%s", len(report.Kernels), text)
	}
	return report.Kernels[0].Layout
}

func TestPastedFormsGiveTheCleanAnswer(t *testing.T) {
	want := essence(onlyLayout(t, cleanKernel))
	for _, form := range pastedForms {
		t.Run(form.name, func(t *testing.T) {
			if got := essence(onlyLayout(t, form.make(cleanKernel))); got != want {
				t.Errorf("got\n%s\nwant\n%s", got, want)
			}
		})
	}
}

func TestPlacesAreThoseOfThePastedText(t *testing.T) {
	l := onlyLayout(t, "Look:\r\n"+prefixed("> ", "```\n"+cleanKernel+"```"))
	if out := l.Field("arg1"); out.Span != (diag.Span{Line: 8, Column: 30, Length: 4}) || !slices.Equal(out.ReadOn, []int{10}) {
		t.Errorf("%%out is at %+v and read on %v", out.Span, out.ReadOn)
	}
}

func TestTypedPointersAndQuotedNames(t *testing.T) {
	l := onlyLayout(t, `%"class.a<b>" = type <{ i8, %opaque addrspace(3)* }>
define protected amdgpu_kernel void @"ker!\22"(%"class.a<b>" %"x::y", void (i32)* %0, i8 addrspace(3)*, float addrspace(1)* addrspace(4)* %p) { ret void }`)
	var got []string
	for _, field := range l.OfKind(layout.Explicit) {
		got = append(got, fmt.Sprint(field.Label, "@", field.Offset, "+", field.Size))
	}
	// The offsets are llc 22's for the same text.
	if want := []string{"x::y@0+5", "%0@8+8", "%1@16+4", "p@24+8"}; l.Name != `ker!"` || !slices.Equal(got, want) {
		t.Errorf("@%s: %v", l.Name, got)
	}
}

func TestWhatTheTextDoesNotDecideIsSaid(t *testing.T) {
	const alloca = "%s = alloca [4 x i32], addrspace(5)\n%p = getelementptr i32, ptr addrspace(5) %s, i32 %a\nstore i32 0, ptr addrspace(5) %p"
	const chain = "%h = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()\n%p = getelementptr i8, ptr addrspace(4) %h, i64 2\n" +
		"%q = getelementptr i8, ptr addrspace(4) %p, i64 2\n%y = load i32, ptr addrspace(4) %q\n"
	for _, test := range []struct {
		text  string
		topic layout.Topic
		cause string
	}{
		{"define amdgpu_kernel void @k(i32 %a) #3", layout.TopicRegisters, "lacks #3"},
		{"define amdgpu_kernel void @k(i32 %a) #3 {\n  %x = add i32 %a, 1", layout.TopicHidden, "lacks #3"},
		{"define amdgpu_kernel void @k() !reqd_work_group_size !7", layout.TopicWorkItems, "lacks !7"},
		{"define amdgpu_kernel void @k() { ret void }\n!llvm.module.flags = !{!0}", layout.TopicHidden, "code object version"},
		{`define amdgpu_kernel void @k() "target-cpu"="gfx1999"`, layout.TopicRegisters, "gfx1999"},
		{leanKernel("i32 inreg %a", alloca), layout.TopicRegisters, "alloca on line 2"},
		{leanKernel("i32 inreg %a", strings.Replace(alloca, "[4 x", "[4000 x", 1)), layout.TopicRegisters, ""},
		{leanKernel("i32 inreg %a", chain+use("i32 %y")), layout.TopicRegisters, "chain"},
		{leanKernel("i32 inreg %a", "ret void\nnever:\nbr label %\"nor this\"\n\"nor this\":\n"+readsBlockCount), layout.TopicRegisters, "unreachable"},
		{leanKernel("i32 inreg %a", "entry:\nbr label %\"so this\"\n\"so this\":\n"+readsBlockCount), layout.TopicRegisters, ""},
		{leanKernel("i32 %a", chain+use("i32 %y")), layout.TopicRegisters, ""},
		{"define amdgpu_kernel void @k(i32 %a) !dbg !9", layout.TopicRegisters, ""},
	} {
		doubt, found := onlyLayout(t, test.text).Doubt(test.topic)
		if found != (test.cause != "") || !strings.Contains(doubt.Cause, test.cause) {
			t.Errorf("%s\n%s: %q, want %q", test.text, test.topic, doubt.Cause, test.cause)
		}
	}
}

func TestSettingsSayWhereTheyCameFrom(t *testing.T) {
	const text = `; RUN: llc -mtriple=r600 -mcpu=cypress < %s
; RUN: sed 's/CODE_OBJECT_VERSION/400/g' %s | llc -mtriple=amdgcn-amd-amdpal -mcpu=gfx908 \
; RUN:   -amdgpu-kernarg-preload-count=3 -amdgpu-ir-lower-kernel-arguments=0 | FileCheck %s
define amdgpu_kernel void @k() "target-cpu"="gfx90a" { ret void }
!llvm.module.flags = !{!0}
!0 = !{i32 1, !"amdhsa_code_object_version", i32 CODE_OBJECT_VERSION}`
	k := explainIR(t, text, engine.Options{OS: "amdhsa", Defaults: engine.Defaults{LLVM: 22}}).Kernels[0]
	want := "[{cpu gfx90a module} {llvm 22 default} {code-object 4 run_line} {os amdhsa user} {preload 3 run_line} {infer false default}]"
	if got := fmt.Sprint(k.Settings); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	if note := noteOf(k, "flag_not_applied"); !strings.Contains(note, "-amdgpu-ir-lower-kernel-arguments=0") {
		t.Errorf("note: %q", note)
	}
	if cpu := onlyLayout(t, "target triple = \"amdgpu9.0a-amd-amdhsa\"\ndefine amdgpu_kernel void @k()").Target.CPU; cpu != "gfx90a" {
		t.Errorf("the triple's GPU is read as %s", cpu)
	}
}

func doubling(levels int) string {
	text := "%t0 = type { i8, i8 }\n"
	for i := range levels {
		text += fmt.Sprintf("%%t%d = type { %%t%d, %%t%[2]d }\n", i+1, i)
	}
	return text + fmt.Sprintf("define amdgpu_kernel void @k(%%t%d inreg %%a)", levels)
}

func TestErrorsNameThePlaceAndTheCause(t *testing.T) {
	const define = "define amdgpu_kernel void @k("
	for _, test := range []struct {
		text         string
		code         diag.Code
		line, column int
	}{
		{"", "empty", 0, 0},
		{"dear reader,\nthere is no kernel here", "no_kernel", 0, 0},
		{`target triple = "amdgcn-amd-amdhsa"`, "no_kernel", 0, 0},
		{"define amdgpu_ps void @shader() { ret void }", "no_kernel", 0, 0},
		{hostModule, "other_target", 2, 17},
		{"define ptx_kernel void @k() { ret void }", "other_target", 1, 24},
		{define + "i32 %a,\n  u32 %b)", "unknown_type", 2, 3},
		{define + "%missing %a)", "undefined_type", 1, 30},
		{"%o = type opaque\n" + define + "ptr addrspace(4) byref([2 x %o]) %a)", "undefined_type", 2, 30},
		{"%s = type { i32, float8 }\n" + define + "%s %a)", "unknown_type", 1, 18},
		{"%s = type { i32, %s }\n" + define + "%s %a)", "recursive_type", 2, 30},
		{define + `target("spirv.Image") %a)`, "unsized_type", 1, 30},
		{define + "<vscale x 4 x i32> %a)", "unsized_type", 1, 30},
		{define + "i32 %a i32 %b)", "syntax", 1, 37},
		{define + "i32 %a, i64 %b", "cut_short", 1, 44},
		{"@@ -5,2 +5,2 @@\n+" + define + "\n   i32 %a,\n@@ -20,1 +20,1 @@\n+  i64 %z) {", "cut_short", 3, 11},
		{define + "ptr addrspace(4) byref(i8) align 3 %a)", "bad_alignment", 1, 63},
		{define + `) #0 { ret void }` + "\n" + `attributes #0 = { "amdgpu-no-queue-ptr }`, "syntax", 2, 19},
		{define + ") { ret void }\n!llvm.module.flags = !{!0}\n!0 = !{i32 1, !\"amdhsa_code_object_version\", i32 300}", "bad_code_object", 1, 27},
		{define + "[1000000000000 x i64] %a)", diag.TooLarge, 1, 30},
		{define + "[3000000000 x i8] %a, [3000000000 x i8] %b)", diag.TooLarge, 1, 70},
		{define + strings.Repeat("{", 5000), diag.TooLarge, 1, 286},
		{doubling(40), diag.TooLarge, 42, 30},
	} {
		_, err := engine.Explain([]byte(test.text), engine.Options{})
		if err == nil {
			t.Errorf("%.100s: no error", test.text)
		} else if d := diag.From(err); d.Code != test.code || d.Line != test.line || d.Column != test.column || d.Hint == "" {
			t.Errorf("%.100s\ngives %+v", test.text, *d)
		}
	}
}

func TestWholeTextsAreBounded(t *testing.T) {
	var group strings.Builder
	for i := range 2000 {
		fmt.Fprintf(&group, `"a%d" `, i)
	}
	for name, text := range map[string]string{
		"functions":  strings.Repeat("declare void @f()\n", 70000) + cleanKernel,
		"parameters": strings.Repeat("define amdgpu_kernel void @k("+strings.Repeat("i8,", 60000)+"i8) {}\n", 9),
		"attributes": "define amdgpu_kernel void @k()" + strings.Repeat(" #0", 2000) + " {}\nattributes #0 = {" + group.String() + "}",
	} {
		if _, err := engine.Open([]byte(text), engine.Options{}); err == nil || diag.From(err).Code != diag.TooLarge {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestOtherInputsAreNamed(t *testing.T) {
	for text, name := range map[string]string{
		"@triton.jit\ndef add(x, y):\n  pass":             "Triton",
		"llvm.func @k(%a: i32) attributes {rocdl.kernel}": "MLIR",
		".visible .entry k(.param .u32 a) {\n ret;\n}":    "PTX",
		"\x1f\x8b\x08\x00":                                "gzip",
		"; CHECK: define amdgpu_kernel void @k(":          "CHECK",
	} {
		_, err := engine.Explain([]byte(text), engine.Options{})
		if err == nil || !strings.Contains(diag.From(err).Message+diag.From(err).Hint, name) {
			t.Errorf("%s\ngives %v", text, err)
		}
	}
}

func TestVastTypesStaySmall(t *testing.T) {
	for text, size := range map[string]int{
		doubling(28): 1 << 29,
		"define amdgpu_kernel void @k([1000000000 x { i8, i16 }] inreg %a)":          4e9,
		"define amdgpu_kernel void @k([1000000000 x [1000000000 x {}]] inreg %none)": 0,
	} {
		if field := onlyLayout(t, text).Field("arg0"); field.Size != size || len(field.Members) > layout.MaxMembers+2 {
			t.Errorf("%.80s: %d bytes in %d members", text, field.Size, len(field.Members))
		}
	}
}

func TestOneFaultyKernelDoesNotHideTheOthers(t *testing.T) {
	report := explainIR(t, "define amdgpu_kernel void @bad(float8 %x) {\n  ret void\n}\n"+cleanKernel, engine.Options{})
	if len(report.Kernels) != 1 || len(report.Refused) != 1 || report.Refused[0].Name != "bad" {
		t.Errorf("%d kernels, refused %v", len(report.Kernels), report.Refused)
	}
}

func TestInputsSayWhatKeepsThem(t *testing.T) {
	text := kernelFiles(t)["testdata/inputs.ll"]
	kept := map[string]engine.Input{}
	for _, input := range explainIR(t, text, engine.Options{Kernel: "recursion"}).Kernels[0].Inputs {
		kept[input.Name] = input
	}
	before, _, _ := strings.Cut(text, "@llvm.amdgcn.dispatch.id")
	line := 1 + strings.Count(before, "\n")
	if id := kept["dispatch_id"]; id.Removable || !strings.Contains(id.KeptBy, fmt.Sprintf("@ping, and line %d calls llvm.amdgcn.dispatch.id", line)) {
		t.Errorf("%+v", id)
	}
	if queue := kept["queue_ptr"]; !queue.Removable || queue.FreesSGPRs != 2 || !strings.Contains(queue.KeptBy, "amdgpu-no-queue-ptr") {
		t.Errorf("%+v", queue)
	}
	if block := kept["hidden block"]; !block.Removable || block.FreesBytes != 256 {
		t.Errorf("%+v", block)
	}
}

func TestDeclaredKernelsShowOnlyWhereNoneIsDefined(t *testing.T) {
	const declared = "declare amdgpu_kernel void @elsewhere(i32)\n"
	if alone, beside := onlyLayout(t, declared).Name, onlyLayout(t, cleanKernel+declared).Name; alone != "elsewhere" || beside != "k" {
		t.Errorf("alone: @%s; beside a definition: @%s", alone, beside)
	}
}
