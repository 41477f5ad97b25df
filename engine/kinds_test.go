package engine_test

import (
	"testing"

	"kernmap/engine"
)

// A side of a diff has the kind of its first kernel, which says nothing of the other files.
func TestEachFileAnswersAsItsOwnKind(t *testing.T) {
	sides, _ := engine.SplitPatch(`--- a/k.hip
+++ b/k.hip
@@ -1 +1 @@
-__global__ void k(int a) {}
+__global__ void k(long a) {}
--- a/m.s
+++ b/m.s
@@ -1,3 +1,3 @@
 .amdhsa_kernel m
-  .amdhsa_kernarg_size 8
+  .amdhsa_kernarg_size 16
 .end_amdhsa_kernel
`)
	report, err := engine.Explain([]byte(sides[engine.New]), engine.Options{})
	if err != nil || len(report.Kernels) != 2 {
		t.Fatalf("got %+v, %v", report, err)
	}
	if source, compiled := report.Kernels[0], report.Kernels[1]; source.Lowered == nil || compiled.Lowered != nil || compiled.Segment.Size != 16 {
		t.Errorf("got %+v and %+v", source, compiled)
	}
}
