package browsertest

import (
	"strings"
	"testing"

	"kernmap/permalink"
)

func TestAnAssumedGPUIsNamedUntilOneIsChosen(t *testing.T) {
	p := Open(t, "/")
	p.Resize(1366, 650)
	p.Paste("", axpy)
	p.Expect("[data-assumed]", "GPU assumed (gfx942)", "gfx1100 none")
	p.Choose("cpu", "gfx90a")
	p.Expect(".counts", "11 of 16 user SGPRs")
	if p.Count("[data-assumed]") != 0 {
		t.Errorf("the line stays: %s", p.Text("[data-assumed]"))
	}
	p.Go(permalink.EmbedPath + permalink.State{Sides: []permalink.Side{{Text: axpy}}}.Path())
	p.Expect("[data-assumed]", "GPU assumed (gfx942)")

	p.Go(comparisonPath(axpy, strings.Replace(axpy, "#0 {", `#0 "target-cpu"="gfx90a" {`, 1)))
	p.Expect("main", "Both sides: gfx90a")
}

func TestARunLineIsChosenAndLinked(t *testing.T) {
	p := Open(t, "/")
	p.Resize(1366, 650)
	p.Paste("", "; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx942 < %s\n"+
		"; RUN: opt -mtriple=amdgcn-amd-amdhsa -mcpu=gfx90a -passes=amdgpu-attributor %s | llc\n"+axpy)
	p.Click("#all-caveats summary")
	p.Expect(".notes", "RUN line 1 of 2")
	p.Wait(currentRoute + `.startsWith("/k/")`)
	first := Eval[string](p, currentRoute)
	p.Choose("run", "2")
	p.Expect(".counts", "11 of 16 user SGPRs")
	p.Wait(currentRoute+` != %q`, first)
	p.Go(Eval[string](p, currentRoute))
	p.Click("#all-caveats summary")
	p.Expect(".notes", "RUN line 2 of 2")
}
