package host_test

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"kernmap/engine"
	"kernmap/engine/answer/host"
	"kernmap/engine/read/llvmir"
	"kernmap/internal/irgen"
	"kernmap/internal/toolchain"
)

const shapes = `
%inner = type { i8, [2 x { i16, double }], <3 x float> }
define amdgpu_kernel void @mixed(i1 %on, ptr addrspace(1) %out, half %h, ptr addrspace(3) %lds, i128 %wide, <3 x i32> %v, i24 %odd,
    %inner %s, <{ i8, i32, i64 }> %packed, ptr addrspace(4) byref(i64) align 1 %loose, ptr addrspace(4) byref([3 x i8]) align 64 %far,
    ptr addrspace(8) %rsrc, bfloat %b, [1 x float] %one, fp128 %q, <9 x i1> %bits, [2 x ptr] %pair, [400 x { i8, i32 }] %long, i8 %last) {
  ret void
}
`

func awkwardNames() string {
	names := []string{
		"int", "class", "type", "self", "Self", "lambda", "None", "_", "__int128", "_Bool", "_fields_", "_pack_", "from_buffer", "1st", "a.b", "a-b", "a_b", "a_b_2",
		"*/ #error", "x\ny", `"`, `back\`, "??/", "\x1b[31m", "<b>|`", "名前", "int32_t", "uint8_t", "INT32_MAX", "NULL", "linux", "bool", "_pad1", "hidden_grid_dims", "arg0", "ctypes", "mem",
	}
	params := []string{"i8 %0", "{} %empty"}
	for i, name := range names {
		params = append(params, []string{"i32", "{ i8, i32 }", "i8"}[i%3]+" %"+llvmir.Quote(name))
	}
	var text strings.Builder
	for _, name := range []string{"coding: utf-7\n*/ \\", "a.b", "a_b", "__omp_offloading_1", "9", "_Z5scaleIfEvT_", "_Z5scaleIdEvT_"} {
		fmt.Fprintf(&text, "define amdgpu_kernel void @%s(%s) {\n  ret void\n}\n", llvmir.Quote(name), strings.Join(params, ", "))
	}
	return text.String() + "define amdgpu_kernel void @none() {\n  ret void\n}\n"
}

func write(t *testing.T, text, language string, withHidden bool) string {
	t.Helper()
	d, err := engine.Open([]byte(text), engine.Options{})
	if err != nil {
		t.Fatal(err)
	}
	code, err := d.HostAll(t.Context(), language, withHidden)
	if err != nil || len(code.Refused) > 0 {
		t.Fatal(err, code.Refused)
	}
	return code.Code
}

func compileC(t *testing.T, code string) {
	t.Helper()
	strict := []string{"-fsyntax-only", "-Wall", "-Wextra", "-Wpadded", "-pedantic", "-Werror"}
	toolchain.Run(t, []byte(code), "gcc", append(strict, "-std=c11", "-xc", "-")...)
	toolchain.Run(t, []byte(code), "gcc", append(strict, "-std=gnu2x", "-xc", "-")...)
	toolchain.Run(t, []byte(code), "clang-22", append(strict, "-std=gnu++20", "-xc++", "-")...)
}

// The assertions in the code make each language's own compiler check the layout.
func TestEveryLanguageAcceptsTheCodeAndItsAssertions(t *testing.T) {
	compiled := toolchain.Run(t, []byte(shapes), "llc-22", "-mtriple=amdgcn-amd-amdhsa", "-mcpu=gfx942")
	inputs := []string{shapes + awkwardNames(), irgen.Kernels(3, 60, irgen.Types), string(compiled),
		"union U { int i; char c[6]; }; struct B { int a : 3; long b; };\n__global__ void k(bool f, U u, B b, float3 v, __int128 w, unsigned short n) {}"}
	for _, language := range host.Languages {
		t.Run(language, func(t *testing.T) {
			for i, text := range inputs {
				code := write(t, text, language, i%2 == 0)
				if regexp.MustCompile(`[^\n -~]`).MatchString(code) {
					t.Errorf("the code is not plain ASCII:\n%q", code)
				}
				switch language {
				case "c":
					compileC(t, code)
				case "python":
					toolchain.Run(t, []byte(code), "python3", "-W", "error", "-")
				default:
					compileRust(t, code)
				}
			}
		})
	}
}

func compileRust(t *testing.T, code string) {
	for _, edition := range []string{"2015", "2021"} {
		toolchain.Run(t, []byte(code), "rustc", "--edition="+edition, "--crate-type=lib", "-Dwarnings", "--emit=metadata",
			"-o", filepath.Join(t.TempDir(), "out"), "-")
	}
}

func TestMembersSitWhereLLCPutsTheArguments(t *testing.T) {
	assembly := toolchain.Run(t, []byte(shapes), "llc-22", "-mtriple=amdgcn-amd-amdhsa", "-mcpu=gfx942")
	entry := regexp.MustCompile(`(?:\.name:\s+(\w+)\s+)?\.offset:\s+(\d+)\s+(?:\.pointee_align:\s+\d+\s+)?\.size:\s+(\d+)\s+\.value_kind:\s+(\w+)`)
	c, python := write(t, shapes, "c", true), write(t, shapes, "python", true)
	matches := entry.FindAllStringSubmatch(strings.ReplaceAll(string(assembly), "!str ", ""), -1)
	for _, m := range matches {
		name := strings.Replace(cmp.Or(m[1], m[4]), "long", "long_", 1)
		c += fmt.Sprintf("static_assert(offsetof(struct mixed_args, %[1]s) == %s && sizeof(((struct mixed_args *)0)->%[1]s) == %[3]s, \"llc\");\n", name, m[2], m[3])
		python += fmt.Sprintf("assert (mixed_args.%[1]s.offset, mixed_args.%[1]s.size) == (%s, %s)\n", cmp.Or(m[1], m[4]), m[2], m[3])
	}
	if len(matches) < 35 {
		t.Fatalf("only %d arguments were found in llc's output", len(matches))
	}
	size := regexp.MustCompile(`\.kernarg_segment_size:\s+(\d+)`).FindSubmatch(assembly)[1]
	compileC(t, c+fmt.Sprintf("static_assert(sizeof(struct mixed_args) == %s, \"llc\");\n", size))
	toolchain.Run(t, []byte(python), "python3", "-")
}

func TestPythonStructGivesTheBytesOfTheArguments(t *testing.T) {
	code := write(t, "define amdgpu_kernel void @k(i8 %mode, ptr %out, float %gain, { i16, i32 } %s)", "python", false)
	got := toolchain.Run(t, []byte(code+"print(bytes(k_args(mode=-1, out=0x1000, gain=0.5, s=k_args_s(m0=2, m1=3))).hex(' ', -4))"), "python3", "-")
	if want := "ff000000 00000000 00100000 00000000 0000003f 02000000 03000000 00000000\n"; string(got) != want {
		t.Errorf("got %s from\n%s", got, code)
	}
}

func TestGeneratedStructPassesItsOwnCheck(t *testing.T) {
	text := shapes + irgen.Kernels(4, 40, irgen.Types)
	module, err := engine.Open([]byte(text), engine.Options{})
	if err != nil {
		t.Fatal(err)
	}
	for i, entry := range module.Entries {
		k, err := module.Kernel(i)
		if err != nil || k.Segment.ExplicitEnd == 0 {
			continue
		}
		code, err := k.Host("c", i%2 == 0)
		if err != nil {
			t.Fatal(err)
		}
		mine, err := engine.Open([]byte(code), engine.Options{Kind: engine.Host})
		if err != nil {
			t.Fatal(err)
		}
		module.Options.Kernel = entry.Name
		comparison, err := engine.Compare(t.Context(), mine, module)
		if err != nil {
			t.Fatal(err)
		}
		if comparison.Verdict.Differs() {
			t.Errorf("%s: %s", entry.Name, comparison.Sentence())
		}
	}
}

func TestVastArgumentStaysShort(t *testing.T) {
	if code := write(t, "define amdgpu_kernel void @k([1000000000 x i8] %a, [100000000 x { i8, i16 }] %b)", "c", false); len(code) > 40_000 {
		t.Errorf("%d bytes of code", len(code))
	}
}

func TestKernelWithNothingToPassGetsNoStruct(t *testing.T) {
	for _, language := range host.Languages {
		for _, params := range []string{"", "{} %empty"} {
			text := "define amdgpu_kernel void @k(" + params + ")"
			if code := write(t, text, language, false); strings.Contains(code, "k_args") || !strings.Contains(code, "nothing to pass") {
				t.Errorf("%s (%s):\n%s", language, params, code)
			}
			if code := write(t, text, language, true); !strings.Contains(code, "hidden_grid_dims") {
				t.Errorf("%s (%s) lacks the hidden block:\n%s", language, params, code)
			}
		}
	}
}
