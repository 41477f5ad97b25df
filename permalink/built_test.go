package permalink_test

import (
	"slices"
	"testing"
	"testing/fstest"

	"kernmap/engine"
	"kernmap/permalink"
)

func TestCompileCommandsKeepTheirCreditInALink(t *testing.T) {
	p := &engine.Project{Files: fstest.MapFS{"k.hip": {Data: []byte("__global__ void k(long n) {}")}}}
	var err error
	p.Commands, err = engine.ReadCommands([]byte(`[{"directory": ".", "file": "k.hip", "command": "hipcc --offload-arch=gfx90a -std=c++20 -c k.hip"}]`),
		func(string) string { return "k.hip" })
	if err != nil {
		t.Fatal(err)
	}
	d, err := p.Open("k.hip", engine.Options{Std: "c++17"})
	if err != nil {
		t.Fatal(err)
	}
	side, _ := permalink.SideOf(d)
	link, err := permalink.Parse(permalink.State{Sides: []permalink.Side{side}}.Path())
	if err != nil {
		t.Fatal(err)
	}
	linked, _ := link.Sides[0].Open()
	link.Sides[0].Options.CPU = "gfx942"
	changed, _ := link.Sides[0].Open()

	built, chosen := engine.Setting{Name: "cpu", Value: "gfx90a", Origin: engine.FromBuild}, engine.Setting{Name: "cpu", Value: "gfx942", Origin: engine.FromUser}
	for document, cpu := range map[*engine.Document]engine.Setting{d: built, linked: built, changed: chosen} {
		k, err := document.Kernel(0)
		if err != nil {
			t.Fatal(err)
		}
		for _, want := range []engine.Setting{cpu, {Name: "host-abi", Value: "linux", Origin: engine.FromBuild}, {Name: "std", Value: "c++17", Origin: engine.FromUser}} {
			if !slices.Contains(k.Settings, want) {
				t.Errorf("%v lacks %v", k.Settings, want)
			}
		}
	}
}
