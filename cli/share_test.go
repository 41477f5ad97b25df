package cli

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"kernmap/engine/layout"
	"kernmap/permalink"
	"kernmap/templates"
)

// namedInputs has an input of each kind, with $0 to $9 for its names. Each of those has five letters or more.
var namedInputs = map[string]string{
	"IR": `; RUN: opt -internalize-public-api-list=$0 %s | llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx942
source_filename = "$9.hip"
%struct.$1 = type { i8, %"class.$2::$3" }
%"class.$2::$3" = type { double, i16 }
declare void @$4()
define amdgpu_kernel void @$0(i8 inreg %$5, ptr addrspace(1) inreg %$6.coerce, %struct.$1 %"$7 x", ptr addrspace(4) byref(%struct.$1) %$8)
    !kernel_arg_name !{!"$5", !"$6", !"$7", !"$8"} !kernel_arg_type !{!"char", !"struct $3*", !"$1", !"$1"} {
  store %struct.$1 %"$7 x", ptr addrspace(1) %$6.coerce
  call void @$4()
  ret void
}`,
	"HIP": `#include "$9.h"
namespace $1 { template <class T> struct $2 { char $3; T $4; long $8; };
__global__ void $0(char $5, $2<double> $6, const $2<int>* $7, float4 pad) {
#ifdef $9
  $8($5);
#endif
} }`,
	"HIP in doubt": `struct $1 { int $2;
#if $9
  int $3;
#endif
};
__global__ void $0($1 $5, $4* $6) {}`,
	"OpenCL": `typedef struct $1 { char $2; long $3; } $4; enum $8 { $9 };
__kernel void $0(char $5, $4 $6, __global $4* $7, enum $8 e) { $7[0] = $6; }`,
	"host struct": `struct $1 { short $2; double $3; };
struct $0 { char $4; char _pad0[3]; $1 $5; $1* $6; };`,
	"assembly": `.amdgcn_target "amdgcn-amd-amdhsa--gfx942"
$0:
  s_load_dword s4, s[0:1], 0x40
  s_branch $4
$4:
  s_endpgm
.amdhsa_kernel $0
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
  .amdhsa_system_vgpr_workitem_id $3
.end_amdhsa_kernel
.amdgpu_metadata
amdhsa.kernels:
- .name: $0
  .symbol: $0.kd
  .kernarg_segment_size: 16
  .kernarg_segment_align: 8
  .args:
  - {.name: $5, .offset: 0, .size: 4, .value_kind: by_value, .type_name: $1}
  - {.name: $6, .offset: 8, .size: 8, .value_kind: global_buffer, .type_name: '$2*'}
.end_amdgpu_metadata`,
	"name": `void $1::$0<$2>(int, $1::$3<$2> const*, double)`,
	"log":  ":3:rocvirtual.cpp :1 : Arg0: uint $5 = val:0x5 (size:0x4)\n:3:rocvirtual.cpp :1 : Arg1: $1* $6 = ptr:0x7f00\n:3:rocvirtual.cpp :1 : ShaderName : $0\n",
}

// places spells all of a map but its names.
func places(t *testing.T, answer string) string {
	t.Helper()
	var report struct{ Kernels []layout.Layout }
	if err := json.Unmarshal([]byte(answer), &report); err != nil {
		t.Fatal(err)
	}
	l := report.Kernels[0]
	text := fmt.Sprintln(l.Target, l.Segment, l.UserSGPRs, l.SystemSGPRs, l.Preload.Length, l.Undetermined, l.Assumed, len(l.Doubts))
	for _, f := range l.Fields {
		text += fmt.Sprintln(f.ID, f.Kind, f.Offset, f.Size, f.Align, f.Class, f.Location, f.Unread, f.IsPadding)
		for _, member := range f.Members {
			text += fmt.Sprintln("  ", member.Offset, member.Size, member.Padding, member.Class)
		}
	}
	return text
}

var linkPattern = regexp.MustCompile(`\b[kc]/1[\w-]{20,}`)

// unpacked adds to a text what its links hold.
func unpacked(t *testing.T, text string) string {
	t.Helper()
	for _, link := range linkPattern.FindAllString(text, -1) {
		state, err := permalink.Parse("/" + link)
		if err != nil {
			t.Fatal(err)
		}
		text += fmt.Sprint(state)
	}
	return text
}

func TestNoNameSurvives(t *testing.T) {
	for kind, form := range namedInputs {
		for seed := range 2 {
			names := rapid.SliceOfNDistinct(rapid.StringMatching(`[a-zA-Z][a-z_]{2,6}Zq[a-z0-9]{1,4}`), 10, 10, rapid.ID).Example(seed)
			text := regexp.MustCompile(`\$\d`).ReplaceAllStringFunc(form, func(hole string) string { return names[hole[1]-'0'] })
			path := tempFile(t, names[9]+".txt", text)
			other := tempFile(t, "other.txt", strings.NewReplacer("char ", "int ", "i8 ", "i32 ", ".size: 4", ".size: 2").Replace(text))
			changed, _ := os.ReadFile(other)
			before := files{names[9] + "/k.hip": text, names[8] + ".ll": "define amdgpu_kernel void @" + names[7] + "(%" + names[6]}.save(t, t.TempDir())
			after := files{names[9] + "/k.hip": string(changed), names[8] + ".ll": kernelOf(names[5], "i8 %"+names[4])}.save(t, t.TempDir())
			for _, command := range [][]string{
				{"audit", before}, {"audit", "--json", before}, {"audit", "--csv", before}, {"audit", "--markdown", before}, {"audit", "--html", before, after},
				{"diff", before, after}, {"diff", "--json", before, after}, {"diff", "--markdown", before, after}, {"diff", "--html", before, after},
				{"link", path}, {"explain", path}, {"explain", "--json", path}, {"explain", "--markdown", path}, {"explain", "--svg", path}, {"explain", "--html", path},
				{"diff", "--markdown", path, other}, {"diff", "--svg", path, other}, {"diff", "--html", path, other},
			} {
				got := run(t, "", append(command, "--no-names")...)
				if got.stdout == "" || got.code != run(t, "", command...).code {
					t.Errorf("%s: %q: exit %d: %s", kind, command, got.code, got.stderr)
				}
				shared := unpacked(t, got.stdout)
				for _, name := range names {
					if at := strings.Index(shared, name); at >= 0 {
						t.Errorf("%s: %q keeps a name: %.120s", kind, command[:2], shared[max(0, at-60):])
					}
				}
			}
			named := places(t, succeed(t, "", "explain", "--json", succeed(t, "", "link", "--layout-only", path)))
			if nameless := places(t, succeed(t, "", "explain", "--json", succeed(t, "", "link", "--no-names", path))); nameless != named {
				t.Errorf("%s: without names the map is\n%s\nand with them\n%s", kind, nameless, named)
			}
		}
	}
}

func TestExamplesKeepTheirMapsWithoutNames(t *testing.T) {
	paths, _ := filepath.Glob("../course/examples/*.*")
	for _, path := range paths {
		link := run(t, "", "link", "--layout-only", path)
		if link.code != exitOK {
			continue
		}
		named := places(t, succeed(t, "", "explain", "--json", link.stdout))
		if nameless := places(t, succeed(t, "", "explain", "--json", "--no-names", path)); nameless != named {
			t.Errorf("%s: without names the map is\n%s\nand with them\n%s", path, nameless, named)
		}
	}
}

func kernelOf(name, parameters string) string {
	return "define amdgpu_kernel void @" + name + "(" + parameters + ") {\n  %secret = add i32 1, 2\n  ret void\n}\n"
}

func TestArgumentsStillMatchWithoutNames(t *testing.T) {
	before, after := tempFile(t, "a.ll", kernelOf("k", "i32 %rows, i32 %cols")), tempFile(t, "b.ll", kernelOf("k", "i32 %cols, i32 %rows"))
	wantContains(t, run(t, "", "diff", "--markdown", "--no-names", before, after).stdout, "Host code must change", "`arg_a` | 0 → 4", "`arg_b` | 4 → 0")
}

func TestProjectsKeepTheirFiguresWithoutNames(t *testing.T) {
	before := files{"a.ll": kernelOf("k", "i8 %x, i64 %y"), "b.ll": kernelOf("l", "i32 %rows, i32 %cols")}.save(t, t.TempDir())
	after := files{"a.ll": kernelOf("k", "i8 %x, i64 %y"), "b.ll": kernelOf("l", "i32 %cols, i32 %rows")}.save(t, t.TempDir())
	wantContains(t, run(t, "", "diff", "--markdown", "--no-names", before, after).stdout, "Kernel `kernel_a` in `file_a`", "`arg_a` | 0 → 4")
	wantContains(t, succeed(t, "", "audit", "--json", "--no-names", "--search", "a.ll", before), `"file":"file_a","name":"kernel_a"`, `"padding_bytes":7`)
	wantContains(t, succeed(t, "", "audit", "--html", "--no-names", before), "<code>kernel_b", ">kernel_b</h1>")
}

func TestFileIsBounded(t *testing.T) {
	for name, one := range map[string]struct{ text, notice string }{
		"many arguments": {kernelOf("k", strings.Repeat("i8, i64, ", 3000)+"i8"), "Left out: the map from offset"},
		"a vast array":   {kernelOf("k", "[1000000 x i32] %a"), `data-fold="`},
		"a long text":    {strings.Repeat("; a line of a comment\n", 50_000) + kernelOf("k", "i32 %n"), "(only lines 50000 to"},
	} {
		page := succeed(t, one.text, "explain", "--html", "-")
		if len(page) >= templates.MaxFileOfOne || !strings.Contains(page, one.notice) {
			t.Errorf("%s: %d bytes, and the notice is there: %t", name, len(page), strings.Contains(page, one.notice))
		}
	}
	var module strings.Builder
	for n := range 60 {
		module.WriteString(kernelOf(fmt.Sprint("k", n), "i32 %n"))
	}
	if page := succeed(t, module.String(), "explain", "--html", "-"); !strings.Contains(page, "Left out: ") {
		t.Error("the file does not say that it lacks kernels")
	}
}

func TestFileCanLeaveTheCodeOut(t *testing.T) {
	before, after := tempFile(t, "a.ll", kernelOf("k", "i32 %rows")), tempFile(t, "a.ll", kernelOf("k", "i64 %rows"))
	for _, command := range [][]string{{"explain", before}, {"diff", before, after}, {"diff", filepath.Dir(before), filepath.Dir(after)}, {"audit", before}} {
		whole, reduced := run(t, "", append(command, "--html")...).stdout, run(t, "", append(command, "--html", "--layout-only")...).stdout
		if !strings.Contains(whole, "%secret") || strings.Contains(reduced, "%secret") || !strings.Contains(reduced, "<b>rows</b>") {
			t.Errorf("%s: the code is not in just one of the pages", command[0])
		}
		if strings.Contains(whole, " href=") || strings.Contains(whole, " src=") {
			t.Errorf("%s: the page refers to something else", command[0])
		}
	}
}

func TestBaseIsSetOnce(t *testing.T) {
	text, top := scaleText(t), t.TempDir()
	for _, folder := range []string{".git", "src"} {
		if err := os.Mkdir(filepath.Join(top, folder), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	t.Chdir(filepath.Join(top, "src"))
	t.Setenv(baseVariable, "")
	if comment := succeed(t, text, "explain", "--markdown", "-"); strings.Contains(comment, "http") || !strings.Contains(comment, "\nkernmap open k/1") {
		t.Errorf("with no base the comment is:\n%s", comment)
	}
	if err := os.WriteFile(filepath.Join(top, settingsName), []byte("base: https://file.example/km/#\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	wantContains(t, succeed(t, text, "explain", "--markdown", "-"), "(https://file.example/km/#/k/")
	t.Setenv(baseVariable, "https://variable.example")
	wantContains(t, succeed(t, text, "link", "-"), "https://variable.example/k/")
	wantContains(t, succeed(t, text, "link", "--base", "https://flag.example", "-"), "https://flag.example/k/")
	t.Setenv(baseVariable, "variable.example")
	wantContains(t, run(t, text, "link", "-").stderr, baseVariable+": error: base cannot be")
}
