package steps_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"kernmap/engine"
	"kernmap/engine/layout"
	"kernmap/engine/pass/steps"
	"kernmap/internal/irgen"
	"kernmap/internal/toolchain"
)

func layouts(t *testing.T, text string, options engine.Options) []*layout.Layout {
	t.Helper()
	report, err := engine.Explain([]byte(text), options)
	if err != nil {
		t.Fatal(err)
	}
	var list []*layout.Layout
	for _, k := range report.Kernels {
		list = append(list, k.Layout)
	}
	return list
}

// llc 22 gives offsets 0, 8, 16 and 32, a segment of 320 bytes, and preloads 6 dwords from s2.
const kernel = `define amdgpu_kernel void @k(i8 inreg %a, ptr inreg %b, i64 inreg %c, <8 x i32> inreg %d) #0 { ret void }
attributes #0 = { "amdgpu-no-dispatch-ptr" "amdgpu-no-queue-ptr" "amdgpu-no-dispatch-id" }`

func tell(list []steps.Step) string {
	var got []string
	for _, s := range list {
		got = append(got, fmt.Sprintf("%s: %d+%d to %d; spent %d cost %d wasted %d left %d needs %d",
			s.Field.Label, s.From, s.Skipped, s.End, s.Spent, s.Cost, s.Wasted, s.Left, s.Needed))
	}
	return strings.Join(got, "\n")
}

func TestStepsAlignAndDrain(t *testing.T) {
	l := layouts(t, kernel, engine.Options{})[0]
	list := steps.Of(l)
	want := `a: 0+0 to 1; spent 0 cost 1 wasted 0 left 13 needs 0
b: 1+7 to 16; spent 1 cost 3 wasted 1 left 10 needs 0
c: 16+0 to 24; spent 4 cost 2 wasted 0 left 8 needs 0
d: 24+8 to 64; spent 6 cost 0 wasted 0 left 8 needs 10
block_count_x: 64+0 to 320; spent 6 cost 0 wasted 0 left 8 needs 0`
	if got := tell(list); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
	for id, want := range map[string]int{"arg0": 0, "padding1": 1, "arg3": 3, "grid_dims": 4, "nothing": -1} {
		if got := steps.Find(list, l.Field(id)); got != want {
			t.Errorf("%s belongs to step %d, want %d", id, got, want)
		}
	}
}

func TestStepsAddUpToTheLayout(t *testing.T) {
	text := irgen.Module{Seed: 7, Kernels: 300, Types: irgen.Types}.Text()
	for _, options := range []engine.Options{{}, {LLVM: 19}, {CPU: "gfx90a", Infer: true}, {CPU: "gfx1250", Preload: new(20)}, {CPU: "gfx1100"}, {CodeObject: 4, Infer: true}} {
		for _, l := range layouts(t, text, options) {
			end, spent := 0, 0
			for _, s := range steps.Of(l) {
				if s.From != end || s.From+s.Skipped != s.Field.Offset || s.Spent != spent || s.Spent+s.Cost+s.Left != l.Preload.Budget || s.Left < 0 {
					t.Fatalf("%v %s: %+v does not follow offset %d and %d SGPRs", options.Query(), l.Name, s, end, spent)
				}
				if s.Field.Preloaded() && s.Left != s.Field.Preloading.Left {
					t.Fatalf("%v %s: %s leaves %d, but its reason says %d", options.Query(), l.Name, s.Field.Label, s.Left, s.Field.Preloading.Left)
				}
				end, spent = s.End, spent+s.Cost
			}
			if spent != l.Preload.Length {
				t.Fatalf("%v %s: the steps spend %d SGPRs, and %d are preloaded", options.Query(), l.Name, spent, l.Preload.Length)
			}
		}
	}
}

func TestCompiledKernelStepsAsItsIRDoes(t *testing.T) {
	const sharing = `define amdgpu_kernel void @k(i8 inreg %a, i8 inreg %b, ptr inreg %c, i16 inreg %d, i32 %e) #0 { ret void }
attributes #0 = { "amdgpu-no-dispatch-ptr" "amdgpu-no-queue-ptr" "amdgpu-no-dispatch-id" }`
	hiddenReads, err := os.ReadFile("../../../course/examples/hidden-preload-fits.ll")
	if err != nil {
		t.Fatal(err)
	}
	for _, text := range []string{sharing, string(hiddenReads)} {
		assembly := toolchain.Run(t, []byte(text), "llc-22", "-mtriple=amdgcn-amd-amdhsa", "-mcpu=gfx942")
		got, want := tell(steps.Of(layouts(t, string(assembly), engine.Options{})[0])), tell(steps.Of(layouts(t, text, engine.Options{})[0]))
		if got != want {
			t.Errorf("from llc's assembly\n%s\nfrom the IR\n%s", got, want)
		}
	}
}
