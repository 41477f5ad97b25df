package assembly_test

import (
	"fmt"
	"strings"
	"testing"

	"kernmap/engine/diag"
	"kernmap/engine/read/assembly"
)

func TestLongMetadataKeepsItsKernelsAndLines(t *testing.T) {
	const kernels, linesEach = 3000, 4
	var text strings.Builder
	text.WriteString("amdhsa.kernels:\n")
	for i := range kernels {
		fmt.Fprintf(&text, "  - .name: k%d\n    .kernarg_segment_size: %d\n    .args:\n      - {.offset: 0, .size: %[2]d, .value_kind: by_value}\n", i, i+1)
	}
	text.WriteString("amdhsa.target: amdgcn-amd-amdhsa--gfx90a\namdhsa.version:\n  - 1\n  - 2\n")

	file, err := assembly.Read(text.String(), "")
	if err != nil || len(file.Kernels) != kernels {
		t.Fatalf("got %v", err)
	}
	for i, k := range file.Kernels {
		if m := k.Metadata; m.Arguments[0].Size.N != i+1 || k.Span.Line != 2+i*linesEach || m.TargetID != "gfx90a" {
			t.Fatalf("kernel %d is on line %d: %+v", i, k.Span.Line, m)
		}
	}
	_, err = assembly.Read(strings.Replace(text.String(), ".size: 1500,", ".size: [1],", 1), "")
	if err == nil || diag.From(err).Line != 1+1500*linesEach {
		t.Errorf("got %v", err)
	}
}
