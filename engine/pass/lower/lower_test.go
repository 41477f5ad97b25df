package lower_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"kernmap/engine"
	"kernmap/engine/pass/lower"
)

func TestEachArgumentSaysWhatBecameOfIt(t *testing.T) {
	for _, test := range []struct {
		cpu, param string
		unused     bool
		want       lower.Treatment
		value      string
	}{
		{"gfx942", "i64", false, lower.Loaded, "%x.load"},
		{"gfx942", "i16", false, lower.Extracted, "%2"},
		{"gfx942", "<3 x float>", false, lower.Widened, "%x.load"},
		{"gfx942", "ptr addrspace(4) byref(i64)", false, lower.Addressed, "%x.byval.kernarg.offset"},
		{"gfx942", "i64", true, lower.Unused, ""},
		{"gfx942", "i64 inreg", false, lower.Preloaded, ""},
		{"gfx900", "i64 inreg", false, lower.LeftInReg, ""},
		{"gfx942", "ptr noalias", false, lower.NoAlias, ""},
		{"gfx600", "ptr addrspace(3)", false, lower.OldLDS, ""},
		{"gfx942", "{}", false, lower.PassSkipped, ""},
	} {
		body := "  call void @use(" + test.param + " %x)\n"
		if test.unused {
			body = ""
		}
		text := "define amdgpu_kernel void @k(" + test.param + " %x) \"amdgpu-no-implicitarg-ptr\" {\n" + body + "  ret void\n}"
		got := explain(t, text, engine.Options{CPU: test.cpu, LLVM: 22})[0].Lowered.Arguments[0]
		if got.Treatment != test.want || got.Value != test.value || got.FieldID != "arg0" || got.Text == "" {
			t.Errorf("%+v: got %+v", test, got)
		}
	}
}

func hasNote(view *lower.View, part string) bool {
	return slices.ContainsFunc(view.Notes, func(note string) bool { return strings.Contains(note, part) })
}

func TestSignatureAloneLoadsEveryArgument(t *testing.T) {
	view := explain(t, "define amdgpu_kernel void @k(i32 %n)", engine.Options{})[0].Lowered
	if view.Arguments[0].Treatment != lower.Loaded || !hasNote(view, "taken as used") {
		t.Errorf("%+v", view)
	}
}

func TestRangeOnAWidenedLoadIsCalledInvalid(t *testing.T) {
	for release, want := range map[int]bool{19: false, 22: true} {
		view := explain(t, "define amdgpu_kernel void @k(i16 range(i16 1, 9) %n)", engine.Options{LLVM: release})[0].Lowered
		if hasNote(view, "invalid IR") != want || strings.Contains(view.IR, "!range !{i16 1, i16 9}") != want {
			t.Errorf("LLVM %d: %+v", release, view)
		}
	}
}

func TestVastTypesStaySmall(t *testing.T) {
	text := "%t0 = type { i8 }\n"
	for i := range 28 {
		text += fmt.Sprintf("%%t%d = type { %%t%d, %%t%[2]d }\n", i+1, i)
	}
	view := explain(t, text+"define amdgpu_kernel void @k(%t28 %doubled, [1000000000 x i8] %long)", engine.Options{})[0].Lowered
	if len(view.IR) > 4096 || strings.Count(view.IR, " = type ") != 29 {
		t.Errorf("%d bytes:\n%.2000s", len(view.IR), view.IR)
	}
}
