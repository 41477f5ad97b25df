package conformance_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"kernmap/engine"
	"kernmap/engine/diag"
	"kernmap/engine/layout"
	"kernmap/internal/toolchain"
)

// tritonArguments are those of the kernels in testdata/triton, by the rules of Triton's launcher.
var tritonArguments = map[string]bool{
	"src dst bias count stride factor":                       true,
	"src dst count factor":                                   true,
	"flag pair.0 pair.1 shape.0 shape.1.1 small unused wide": true,
	"tile tile.shape.0 tile.shape.1 tile.stride.0 tile.stride.1 tile.padding tile.roundF32ToTF32 " +
		"tile.shape.0#2 tile.shape.1#2 tile.stride.0#2 tile.stride.1#2 out row": true,
}

func TestTritonsCache(t *testing.T) {
	cache, gpus := t.TempDir(), []string{"gfx90a", "gfx942", "gfx950", "gfx1201"}
	t.Setenv("TRITON_CACHE_DIR", cache)
	if _, err := toolchain.Try(t, nil, "python-triton", append([]string{"testdata/triton/kernels.py"}, gpus...)...); err != nil {
		t.Fatal(err)
	}
	dumps, _ := filepath.Glob(filepath.Join(cache, "*", "*.llir"))
	if len(dumps) != len(gpus)*len(tritonArguments) {
		t.Fatalf("Triton wrote %d kernels", len(dumps))
	}
	for _, dump := range dumps {
		stem := strings.TrimSuffix(dump, ".llir")
		assembly, err := os.ReadFile(stem + ".amdgcn")
		if err != nil {
			t.Fatal(err)
		}
		want := compilerSays(string(assembly))[filepath.Base(stem)]
		for _, extension := range []string{".llir", ".amdgcn", ".hsaco"} {
			checkTritonFile(t, stem+extension, want)
		}
	}
}

func checkTritonFile(t *testing.T, path, want string) {
	t.Helper()
	project := engine.Project{Files: os.DirFS("/")}
	d, err := project.Open(strings.TrimPrefix(path, "/"), engine.Options{})
	if err != nil {
		t.Fatal(err)
	}
	k, err := d.Kernel(0)
	if err != nil {
		t.Fatal(err)
	}
	_, unsure := k.Doubt(layout.TopicRegisters)
	if got := kernmapSays(k.Layout); got != want || unsure || len(d.Notes) > 0 {
		t.Errorf("%s on %s, with %v and %v\nkernmap: %s\nTriton:  %s", filepath.Base(path), k.Target.CPU, k.Doubts, d.Notes, got, want)
	}
	var names []string
	for _, field := range k.Arguments() {
		names = append(names, field.Name)
	}
	own, hasScratch := strings.CutSuffix(strings.Join(names, " "), " global_scratch profile_scratch")
	if !hasScratch || !tritonArguments[own] {
		t.Errorf("%s has %v", filepath.Base(path), names)
	}
	if k.Name == "scale" && noteOf(k, diag.TritonSpecialised) == "" {
		t.Errorf("%s does not name BLOCK", filepath.Base(path))
	}
}
