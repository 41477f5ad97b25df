package engine_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"kernmap/engine"
	"kernmap/engine/diag"
	"kernmap/engine/read/stated/statedtest"
)

func openFixture(t *testing.T, name string, options engine.Options) (*engine.Document, error) {
	t.Helper()
	data, err := os.ReadFile("read/codeobject/testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return engine.Open(data, options)
}

func firstCompiled(t *testing.T) func(*engine.Document, error) *engine.Kernel {
	return func(d *engine.Document, err error) *engine.Kernel {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		report, err := d.Report()
		if err != nil {
			t.Fatal(err)
		}
		return report.Kernels[0]
	}
}

func TestCPUChoosesWithinAFatBinary(t *testing.T) {
	for cpu, want := range map[string]string{
		"":                       "gfx1100 gfx90a:xnack+ gfx90a:xnack-",
		"GFX1100":                "gfx1100",
		"gfx90a":                 "gfx90a:xnack+ gfx90a:xnack-",
		"gfx90a:sramecc+:xnack-": "gfx90a:xnack-",
	} {
		d, err := openFixture(t, "three.hipfb", engine.Options{CPU: cpu})
		if k := firstCompiled(t)(d, err); len(k.Notes) > 0 {
			t.Errorf("%s: %v", cpu, k.Notes)
		}
		if listing, _ := d.List(false); strings.Join(listing.GPUs, " ") != want || len(listing.Kernels) != 2*len(listing.GPUs) {
			t.Errorf("%s: got %+v", cpu, listing)
		}
	}
	_, err := openFixture(t, "three.hipfb", engine.Options{CPU: "gfx942"})
	if err == nil || !strings.Contains(diag.From(err).Hint, "gfx1100, gfx90a:xnack+") {
		t.Errorf("got %v", err)
	}
}

func TestOptionsAreFixedForACompiledKernel(t *testing.T) {
	k := firstCompiled(t)(openFixture(t, "gfx942.hsaco", engine.Options{CPU: "gfx900", Preload: new(16), CodeObject: 6}))
	if k.Target.CPU != "gfx942" || len(k.Notes) != 1 || !strings.HasSuffix(k.Notes[0].Message, ": cpu gfx900, preload") {
		t.Errorf("got %+v and %v", k.Target, k.Notes)
	}
	if slices.ContainsFunc(k.Settings, func(s engine.Setting) bool { return s.Origin != engine.Fixed }) {
		t.Errorf("got %v", k.Settings)
	}
}

func TestCPUAppliesWhereAssemblyNamesNone(t *testing.T) {
	k := firstCompiled(t)(engine.Open([]byte(".amdhsa_kernel k\n.end_amdhsa_kernel\n"), engine.Options{CPU: "gfx1201"}))
	if _, registers := statedtest.Describe(k.Layout); registers != "workgroup_id_x=ttmp9 workitem_id_x=v0[9:0]" {
		t.Errorf("got %s", registers)
	}
	if want := (engine.Setting{Name: "cpu", Value: "gfx1201", Origin: engine.FromUser}); k.Settings[0] != want {
		t.Errorf("got %v", k.Settings[0])
	}
}

func TestABinaryIsSharedAsItsFacts(t *testing.T) {
	d, err := openFixture(t, "three.hipfb", engine.Options{Kind: engine.Object, CPU: "gfx90a", Kernel: "count"})
	want := firstCompiled(t)(d, err)
	i, _ := d.First()
	text, options, err := d.Shareable(i)
	if err != nil {
		t.Fatal(err)
	}
	got := firstCompiled(t)(engine.Open([]byte(text), options))
	statedtest.Same(t, got.Layout, want.Layout)
	if !slices.Equal(got.Settings, want.Settings) || got.Limits.MaxItems != 1024 || !got.Limits.Uniform {
		t.Errorf("got %v and %+v", got.Settings, got.Limits)
	}
}
