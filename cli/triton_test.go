package cli

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"kernmap/engine/layout"
)

const (
	tritonCache      = "testdata/triton/"
	specialisedScale = "src dst count factor global_scratch profile_scratch"
)

// explainTriton gives the first kernel's GPU, and the labels of its arguments.
func explainTriton(t *testing.T, args ...string) (gpu, labels string) {
	t.Helper()
	var report struct{ Kernels []layout.Layout }
	if err := json.Unmarshal([]byte(succeed(t, "", append([]string{"explain", "--json"}, args...)...)), &report); err != nil {
		t.Fatal(err)
	}
	var all []string
	for _, field := range report.Kernels[0].Arguments() {
		all = append(all, field.Label)
	}
	return report.Kernels[0].Target.CPU, strings.Join(all, " ")
}

// tritonFolder copies recorded files into one folder. Each edit is a file's name, a text in it and its replacement.
func tritonFolder(t *testing.T, names []string, edits ...[3]string) string {
	t.Helper()
	folder := t.TempDir()
	for _, name := range names {
		data, err := os.ReadFile(filepath.Join(tritonCache, name))
		if err != nil {
			t.Fatal(err)
		}
		for _, edit := range edits {
			if edit[0] == filepath.Base(name) {
				data = []byte(strings.ReplaceAll(string(data), edit[1], edit[2]))
			}
		}
		if err := os.WriteFile(filepath.Join(folder, filepath.Base(name)), data, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return folder
}

func TestTritonsFilesAndTheirLinksHaveTheNames(t *testing.T) {
	for _, file := range []string{"", "scale.hsaco", "scale.amdgcn", "scale.llir", "scale.ttir", "scale.json"} {
		path := tritonCache + "specialised/" + file
		for _, operand := range []string{path, succeed(t, "", "link", path), succeed(t, "", "link", "--layout-only", path)} {
			if gpu, labels := explainTriton(t, strings.TrimSpace(operand)); gpu != "gfx942" || labels != specialisedScale {
				t.Errorf("%s as %.40s: %s on %s", path, operand, labels, gpu)
			}
		}
	}
}

func TestTritonsNamesCanBeLeftOut(t *testing.T) {
	for _, file := range []string{"scale.hsaco", "scale.llir"} {
		link := strings.TrimSpace(succeed(t, "", "link", "--no-names", tritonCache+"specialised/"+file))
		if answer := succeed(t, "", "explain", "--json", link); strings.Contains(answer, "factor") || strings.Contains(answer, "scale") {
			t.Errorf("%s keeps a name:\n%s", file, answer)
		}
	}
}

func TestOlderTritons(t *testing.T) {
	for folder, want := range map[string]string{
		"3.3": "%0 %1 %2 %3 global_scratch",
		"3.5": "pair pair#2 shape shape#2 n global_scratch profile_scratch",
	} {
		if _, labels := explainTriton(t, tritonCache+folder); labels != want {
			t.Errorf("%s: %s", folder, labels)
		}
	}
	// Its IR names no GPU.
	other := tritonFolder(t, []string{"3.3/scale.llir", "3.3/scale.json"}, [3]string{"scale.json", "gfx942", "gfx90a"})
	for _, operand := range []string{other, strings.TrimSpace(succeed(t, "", "link", "--layout-only", other))} {
		if gpu, _ := explainTriton(t, operand); gpu != "gfx90a" {
			t.Errorf("%.40s is for %s", operand, gpu)
		}
	}
}

func TestLoneTritonDump(t *testing.T) {
	for name, want := range map[string]string{
		"specialised/scale.llir":   "%0 %1 %2 %3 global_scratch profile_scratch",
		"specialised/scale.amdgcn": "arg0 arg1 arg2 arg3 global_scratch profile_scratch",
		"3.3/scale.llir":           "%0 %1 %2 %3 %4",
	} {
		if _, labels := explainTriton(t, tritonFolder(t, []string{name})); labels != want {
			t.Errorf("%s: %s", name, labels)
		}
	}
}

func TestUnrelatedTritonFilesGiveNoNames(t *testing.T) {
	own := []string{"specialised/scale.hsaco", "specialised/scale.ttir"}
	for why, folder := range map[string]string{
		"another variant": tritonFolder(t, []string{own[0], "full/scale.ttir"}),
		"another name":    tritonFolder(t, own, [3]string{"scale.ttir", "@scale", "@other"}),
		"another type":    tritonFolder(t, own, [3]string{"scale.ttir", "%count: i32", "%count: i64"}),
		"another source":  tritonFolder(t, own, [3]string{"scale.ttir", "kernels.py", "other.py"}),
		"another GPU":     tritonFolder(t, []string{own[0], "specialised/scale.json"}, [3]string{"scale.json", "gfx942", "gfx90a"}),
	} {
		if gpu, labels := explainTriton(t, folder); gpu != "gfx942" || labels != "arg0 arg1 arg2 arg3 arg4 arg5" {
			t.Errorf("%s: %s on %s", why, labels, gpu)
		}
		wantContains(t, succeed(t, "", "explain", "--json", folder), "triton_mismatch")
	}
}

func TestTritonsAdditionsAndOmissions(t *testing.T) {
	folder := tritonFolder(t, []string{"specialised/scale.hsaco", "specialised/scale.ttir", "../../../conformance/testdata/triton/kernels.py"})
	wantContains(t, succeed(t, "", "explain", "--json", folder), "16 bytes and 4 of the 10 preloaded SGPRs", "not passed: BLOCK", "constant: bias, stride")

	changed := tritonFolder(t, []string{"specialised/scale.hsaco", "specialised/scale.ttir", "../../../conformance/testdata/triton/kernels.py"},
		[3]string{"kernels.py", "count", "length"})
	wantContains(t, succeed(t, "", "explain", "--json", changed), "missing or has changed")
}

func TestTritonVariantsAreComparedByName(t *testing.T) {
	got := run(t, "", "diff", tritonCache+"full", tritonCache+"specialised")
	wantContains(t, strings.Join(strings.Fields(got.stdout), " "), "Removed bias", "Removed stride", "Moved count 24 → 16")
}

func TestAuditCountsEachTritonKernelOnce(t *testing.T) {
	wantContains(t, succeed(t, "", "audit", tritonCache), "4 kernels")
}

func TestReorderedTritonIRKeepsItsNames(t *testing.T) {
	const ir = `define amdgpu_kernel void @k(i32 %0, ptr addrspace(1) %1, i32 %2, ptr addrspace(1) %3) {
  ret void
}
; triton: kernel k
; triton: argument rows i32
; triton: argument out ptr<f32>
; triton: argument cols i32
; triton: scratch 1
`
	rewritten := succeed(t, ir, "reorder", "--rewrite", "-")
	_, labels := explainTriton(t, tempFile(t, "k.ll", rewritten))
	if labels != "out rows cols global_scratch" && labels != "rows cols out global_scratch" {
		t.Errorf("%s from\n%s", labels, rewritten)
	}
}
