package cli

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const objectFixtures = "../engine/read/codeobject/testdata/"

// auditFolder saves files, and makes their folder the working one.
func auditFolder(t *testing.T, files map[string]string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, content := range files {
		if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

func objectFixture(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile(objectFixtures + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

type audited struct {
	Kernels []struct {
		File, Name, CPU string
		Padding         int `json:"padding_bytes"`
		Saving          int `json:"reorder_saves"`
		Findings        []struct{ Code string }
		Assumed         []string
	}
	Skipped int `json:"files_without_kernels"`
	Unread  []struct{ File string }
}

func auditOf(t *testing.T, args ...string) (a audited) {
	t.Helper()
	if err := json.Unmarshal([]byte(succeed(t, "", append([]string{"audit", "--json"}, args...)...)), &a); err != nil {
		t.Fatal(err)
	}
	return a
}

func TestAuditCountsEachKernelOnceAndWhatItCannotRead(t *testing.T) {
	auditFolder(t, map[string]string{
		"src/pad.cuh":   "__global__ void pad(char a, long b, char c, long d) {}\n",
		"src/one.hip":   "#include \"pad.cuh\"\n",
		"src/two.hip":   "#include \"pad.cuh\"\n",
		"src/host.cpp":  "struct kernel_args { int n; };\n",
		"README.md":     "__global__ void quoted(int n) {}\n",
		"build/cut.co":  objectFixture(t, "gfx942.hsaco")[:900],
		".git/other.ll": "define amdgpu_kernel void @k() { ret void }\n",
	})
	a := auditOf(t, ".", "src")
	if len(a.Kernels) != 1 || a.Skipped != 2 || len(a.Unread) != 1 {
		t.Fatalf("%+v", a)
	}
	// Each char is followed by 7 bytes of padding.
	if k := a.Kernels[0]; k.File != "src/pad.cuh" || k.Padding != 14 || k.Saving != 14 || len(k.Assumed) == 0 {
		t.Errorf("%+v", k)
	}
	wantContains(t, succeed(t, "", "audit", "."), "1 kernel · 1 GPU · 1 file", "~32", "estimated", "Could not read all or part of 1 file", "build/cut.co")
	for _, operand := range []string{"build", "absent"} {
		if got := run(t, "", "audit", operand); got.code != exitError {
			t.Errorf("%s: exit %d", operand, got.code)
		}
	}
}

func TestAuditFoldsSortsAndFilters(t *testing.T) {
	auditFolder(t, map[string]string{"k.ll": `
define amdgpu_kernel void @_Z4fillIiEvPT_(ptr addrspace(1) %p) { ret void }
define amdgpu_kernel void @_Z4fillIfEvPT_(ptr addrspace(1) %p) { ret void }
define amdgpu_kernel void @gaps(i8 %a, i64 %b, i8 %c, i64 %d) { ret void }
define amdgpu_kernel void @"=1+1|x"(i32 %n) { ret void }
`})
	wantContains(t, succeed(t, "", "audit", "k.ll"), "4 kernels", "Rows 1 to 3 of 3", "fill<…> ×2")
	wantContains(t, succeed(t, "", "audit", "--unfold", "--search", "FLOAT", "k.ll"), "Rows 1 to 1 of 1", "fill<float>", "leaves out 3 kernels")
	wantContains(t, succeed(t, "", "audit", "--markdown", "k.ll"), `=1+1\|x`)
	if a := auditOf(t, "--only", "reorder", "k.ll"); len(a.Kernels) != 1 || a.Kernels[0].Name != "gaps" {
		t.Errorf("--only: %+v", a)
	}
	lines, err := csv.NewReader(strings.NewReader(succeed(t, "", "audit", "--csv", "--sort", "name", "k.ll"))).ReadAll()
	if err != nil || len(lines) != 5 || lines[1][1] != "'=1+1|x" {
		t.Errorf("--csv: %q, %v", lines, err)
	}
}

func TestAuditReadsEveryMemberOfAStaticLibrary(t *testing.T) {
	member := func(name, content string) string {
		return fmt.Sprintf("%-48s%-10d`\n%s%s", name, len(content), content, strings.Repeat("\n", len(content)%2))
	}
	host, bundle := objectFixture(t, "host.o"), objectFixture(t, "three.hipfb")
	auditFolder(t, map[string]string{
		"parts/host.o": host, "parts/three.hipfb": bundle,
		"lib.a": "!<arch>\n" + member("/", "odd") + member("host.o/", host) + member("cut.o/", host[:200]) + member("#1/8", "long.fb\x00"+bundle),
	})
	parts, library := auditOf(t, "parts"), auditOf(t, "lib.a")
	if len(library.Kernels) == 0 || len(library.Kernels) != len(parts.Kernels) || len(library.Unread) != 1 {
		t.Errorf("the library has %+v, and its members %+v", library, parts)
	}
	for _, k := range auditOf(t, "--cpu", "gfx942", "lib.a").Kernels {
		if !strings.HasPrefix(k.CPU, "gfx942") {
			t.Errorf("--cpu kept %+v", k)
		}
	}
}
