package conformance_test

import (
	"strings"
	"testing"

	"kernmap/engine"
	"kernmap/engine/diag"
	"kernmap/engine/layout"
	"kernmap/engine/target"
	"kernmap/internal/toolchain"
)

const leanAttributes = `"amdgpu-no-dispatch-ptr" "amdgpu-no-queue-ptr" "amdgpu-no-dispatch-id" "amdgpu-no-flat-scratch-init"`

func leanKernel(params, body string) string {
	return "define amdgpu_kernel void @k(" + params + ") " + leanAttributes + " {\n" + body + "\nret void\n}\n"
}

func use(value string) string { return "store volatile " + value + ", ptr addrspace(1) null\n" }

var readsBlockCount = "%h = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()\n%n = load i32, ptr addrspace(4) %h\n" + use("i32 %n")

// releases is a range, in which 0 leaves an end open.
type releases struct{ first, last int }

func (r releases) hold(llvm int) bool { return llvm >= r.first && (r.last == 0 || llvm <= r.last) }

// compilerFaults are the kernels that some release gets wrong. emits is the evidence
// in llc's assembly; where it is empty, llc fails. Invalid IR from a pass is shown by opt, since not every judge verifies as llc does.
var compilerFaults = []struct {
	name, text, flags string
	releases          releases
	code              diag.Code
	says, emits       string
}{
	{"fat pointer", leanKernel("i32 %a, ptr addrspace(7) %p, i32 %b", use("i32 %b")), "", releases{},
		"miscompile", "at offset 48, but the code loads it from 64", "s[0:1], 0x40"},
	{"hidden after padding", leanKernel("<12 x i8> inreg %a", readsBlockCount), "", releases{first: 20},
		"miscompile", "so in s6, but the code reads s7", "v2, s7"},
	{"after a vector of i1", leanKernel("<8 x i1> inreg %a, i8 inreg %c", use("i8 %c")), "", releases{},
		"miscompile", "so in s2[15:8], but the code reads s3[15:8]", ", s3, "},
	{"after a packed struct", leanKernel("<{ i8, i32 }> inreg %a, i32 inreg %c", use("i32 %c")), "", releases{first: 21},
		"miscompile", "so in s4, but the code reads s5", "v2, s5"},
	{"preloading without an OS", leanKernel("i32 inreg %a, i32 inreg %b", use("i32 %b")), "-mtriple=amdgcn", releases{first: 21},
		"miscompile", "at offset 40, but the code reads s3", "v2, s3"},
	{"queue pointer", "define amdgpu_kernel void @k() {\n%q = call ptr addrspace(4) @llvm.amdgcn.queue.ptr()\n" + use("ptr addrspace(4) %q") + "ret void\n}", "", releases{last: 19},
		"miscompile", "gives null", "v[0:1], v[0:1], off"},
	{"narrow range", leanKernel("i16 range(i16 1, 9) %b", use("i16 %b")), "-passes=amdgpu-lower-kernel-arguments", releases{20, 23}, "will_not_compile", "range", ""},
	{"hidden under GlobalISel", leanKernel("i32 inreg %a", readsBlockCount), "-global-isel", releases{first: 20}, "will_not_compile", "unable to lower arguments", ""},
	{"hidden after a vector of i1", leanKernel("<8 x i1> inreg %a", readsBlockCount), "", releases{first: 20}, "will_not_compile", "was not preloaded", ""},
	{"strided pointer", leanKernel("ptr addrspace(9) %a", use("ptr addrspace(9) %a")), "", releases{first: 21}, "will_not_compile", "crashes", ""},
	{"required size alone", "define amdgpu_kernel void @k() !reqd_work_group_size !0 {\nret void\n}\n!0 = !{i32 64, i32 1, i32 1}", "", releases{first: 24},
		"will_not_compile", `"amdgpu-flat-work-group-size"="64,64"`, ""},
	{"byval", leanKernel("ptr addrspace(5) byval(i32) %a", ""), "", releases{}, "invalid_kernel", "byval", ""},
	{"byref with inreg", leanKernel("ptr addrspace(4) inreg byref(i32) %a", ""), "", releases{}, "invalid_kernel", "byref and inreg", ""},
}

func TestKnownFaultsAreWarnedOfInTheirReleasesOnly(t *testing.T) {
	for _, fault := range compilerFaults {
		for _, release := range target.Releases {
			text := "; RUN: llc -mtriple=amdgcn-amd-amdhsa " + fault.flags + "\n" + fault.text
			note := noteOf(explainIR(t, text, engine.Options{LLVM: release.Version}).Kernels[0], fault.code)
			if affected := fault.releases.hold(release.Version); affected && !strings.Contains(note, fault.says) || !affected && note != "" {
				t.Errorf("%s, LLVM %d: %q", fault.name, release.Version, note)
			}
		}
	}
}

func TestKnownFaultsAreRealInLLC(t *testing.T) {
	toolchain.EachRelease(t, func(t *testing.T, llvm int) {
		for _, fault := range compilerFaults {
			assembly, err := build{llvm: llvm, cpu: "gfx942", codeObject: 5}.compile(t, fault.text, strings.Fields(fault.flags)...)
			if strings.HasPrefix(fault.flags, "-passes=") {
				_, err = toolchain.Try(t, []byte(fault.text), toolchain.Versioned("opt", llvm), "-S", "-mtriple=amdgcn-amd-amdhsa", fault.flags)
			}
			shows := fault.emits == "" && err != nil || fault.emits != "" && strings.Contains(assembly, fault.emits)
			if shows != fault.releases.hold(llvm) {
				t.Errorf("%s: shows in llc: %t; %.200v\n%.900s", fault.name, shows, err, assembly)
			}
		}
	})
}

func TestIgnoredOptionsAreNamed(t *testing.T) {
	text := leanKernel("i32 %a", "")
	for _, test := range []struct {
		options engine.Options
		code    diag.Code
		says    string
	}{
		{engine.Options{LLVM: 20, Preload: new(2)}, "option_ignored", "Turn inference on"},
		{engine.Options{LLVM: 20, Preload: new(2), Infer: true}, "option_ignored", ""},
		{engine.Options{CPU: "gfx1100", Preload: new(2)}, "option_ignored", "gfx1100 cannot preload"},
		{engine.Options{LLVM: 19, CPU: "gfx950"}, "gpu_ignored", "LLVM 20 or later"},
		{engine.Options{CPU: "gfx940"}, "gpu_ignored", "LLVM 20 or earlier"},
		{engine.Options{CPU: "gfx11-generic", CodeObject: 5}, "will_not_compile", "v6"},
	} {
		note := noteOf(explainIR(t, text, test.options).Kernels[0], test.code)
		if !strings.Contains(note, test.says) || test.says == "" && note != "" {
			t.Errorf("%v: %q", test.options.Query(), note)
		}
	}
}

func TestAMisreadFieldIsMarked(t *testing.T) {
	for _, text := range []string{compilerFaults[0].text, compilerFaults[3].text} {
		arguments := explainIR(t, text, engine.Options{}).Kernels[0].OfKind(layout.Explicit)
		if first, last := arguments[0], arguments[len(arguments)-1]; !last.Fetch.Wrong || first.Fetch.Wrong && first.Type == "i32" {
			t.Errorf("%s: first %+v, last %+v", text, first.Fetch, last.Fetch)
		}
	}
}

func TestAReturnedHiddenPointerLeavesInferenceInDoubt(t *testing.T) {
	const text = `define internal ptr addrspace(4) @hidden() {
  %h = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  ret ptr addrspace(4) %h
}
define amdgpu_kernel void @k() { %h = call ptr addrspace(4) @hidden() ret void }`
	if _, unsure := explainIR(t, text, engine.Options{LLVM: 19, Infer: true}).Kernels[0].Doubt(layout.TopicHidden); !unsure {
		t.Error("no doubt, although the attributor may follow the pointer into the caller")
	}
}

func TestAPrintfThatLLCDeletesLeavesFlatScratchInDoubt(t *testing.T) {
	text := "declare i32 @printf(ptr addrspace(4), ...)\n" + leanKernel("", "call i32 (ptr addrspace(4), ...) @printf(ptr addrspace(4) undef)")
	for llvm, want := range map[int]bool{19: true, 22: false} {
		options := engine.Options{LLVM: llvm, CPU: "gfx90a"}
		if _, unsure := explainIR(t, text, options).Kernels[0].Doubt(layout.TopicRegisters); unsure != want {
			t.Errorf("LLVM %d: in doubt: %t", llvm, unsure)
		}
		checkLayoutOnly(t, text, options)
	}
}
