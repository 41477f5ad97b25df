package cli

import (
	"strings"
	"testing"

	"kernmap/internal/toolchain"
)

func TestOnlyReadingMoreFailsTheHostGate(t *testing.T) {
	object := func(body string) string {
		kernel := "define amdgpu_kernel void @k(ptr addrspace(1) %p, i32 %n, i32 %m) {\n" +
			"  %idle = icmp eq i32 %n, 0\n  br i1 %idle, label %end, label %work\nwork:\n" +
			"  store volatile i32 %n, ptr addrspace(1) %p\n" + body + "  br label %end\nend:\n  ret void\n}\n"
		ir := kernel + strings.Replace(kernel, "@k", "@other", 1)
		return tempFile(t, "k.o", string(toolchain.Run(t, []byte(ir), "llc-22", "-mtriple=amdgcn-amd-amdhsa", "-mcpu=gfx942", "-filetype=obj", "-o", "-")))
	}
	less, more := object(""), object("  store volatile i32 %m, ptr addrspace(1) %p\n")
	for _, test := range []struct {
		before, after string
		hostCode      int
	}{{less, more, 1}, {more, less, 0}} {
		link := succeedOrDiffer(t, "diff", "--link", test.before, test.after)
		for _, operands := range [][]string{{test.before, test.after}, {link}} {
			if got := run(t, "", append([]string{"diff", "--json"}, operands...)...); got.code != 1 || verdictOf(t, got) != "reads" {
				t.Errorf("%.40s: got %+v", operands, got)
			}
			if got := run(t, "", append([]string{"diff", "--fail-on", "host"}, operands...)...); got.code != test.hostCode {
				t.Errorf("%.40s, with --fail-on host: got %+v", operands, got)
			}
		}
	}
	wantContains(t, run(t, "", "diff", "--link", "--layout-only", less, more).stderr, "rests on the kernel's instructions")
}

func succeedOrDiffer(t *testing.T, args ...string) string {
	t.Helper()
	got := run(t, "", args...)
	if got.code > 1 {
		t.Fatalf("kernmap %q: %+v", args, got)
	}
	return got.stdout
}

func TestHeadersWithoutAKernelOrAStructGetAVerdict(t *testing.T) {
	for _, header := range []string{
		"#pragma once\ntypedef int index_t;\n",
		"template <class T> struct Box { T value; int count; };\n",
		"template <class T> using Pair = Box<T, int>;\n",
	} {
		before := tempFile(t, "types.h", header)
		for after, want := range map[string]int{"// Types.\n" + header: 0, strings.Replace(header, "int", "long", 1): 1} {
			if got := run(t, "", "diff", before, tempFile(t, "types.h", after)); got.code != want {
				t.Errorf("%s: got %+v", after, got)
			}
		}
		succeed(t, "", "diff", "--fail-on", "host", "/dev/null", before)
	}
}

func TestALauncherThatIncludesAKernelIsAHostStruct(t *testing.T) {
	header := tempFile(t, "flush.h", "__global__ void flush() {}\n")
	launcher := tempFile(t, "launch.cu", "#include \"flush.h\"\nstruct Args { long n; };\n")
	include := strings.TrimSuffix(header, "flush.h")
	ir := tempFile(t, "k.ll", signature("i64 %n"))
	wantContains(t, succeed(t, "", "diff", "-I", include, launcher, ir), "Host struct: Args.")
	hip := tempFile(t, "k.hip", "__global__ void k(long n) {}\n")
	wantContains(t, succeed(t, "", "diff", "-I", include, "--old-kind", "host", launcher, hip), "Host struct: Args.")
	built := tempFile(t, "k.s", string(toolchain.Run(t, []byte(signature("i64 %n")), "llc-22", "-mtriple=amdgcn-amd-amdhsa", "-mcpu=gfx942", "-o", "-")))
	wantContains(t, succeed(t, "", "diff", "-I", include, launcher, built), "Host struct: Args.")
}
