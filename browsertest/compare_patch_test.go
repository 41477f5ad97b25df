package browsertest

import (
	"strings"
	"testing"
)

func TestCompareTakesADiffOfSeveralFiles(t *testing.T) {
	const patch = "--- a/types.h\n+++ b/types.h\n@@ -9,2 +9,2 @@ struct Shape {\n-  int rows;\n+  long rows;\n };\n" +
		"--- a/ops.hip\n+++ b/ops.hip\n@@ -5,2 +5,3 @@ __global__ void gemm(\n     int m,\n+    int batch,\n     float alpha) {\n" +
		"@@ -20,1 +21,1 @@\n-__global__ void fill(int n) {}\n+__global__ void fill(long n) {}\n"
	p := Open(t, "/compare")
	p.Resize(1366, 650)
	p.Click(".side-source summary")
	p.Paste("old-", patch)
	p.Expect("h1", "2 kernels with other arguments, 1 file with other changes")
	p.Expect(".kernel-list", "gemm in ops.hip", "batch added", "the declaration of Shape differs")
	p.Click(`.kernel-list [data-verdict="undecided"]`)
	p.Expect("h2.verdict", "Host code may have to change")
	p.Expect(".no-map", "only text to compare")
	p.ExpectNoSidewaysScroll()
}

func TestBothSidesOfAPastedDiffOpenAtTheirStart(t *testing.T) {
	p := openLaptop(t, "/compare")
	p.Click(".side-source summary")
	p.Paste("old-", "--- a/ops.hip\n+++ b/ops.hip\n@@ -5,41 +5,41 @@ void run() {\n-  old();\n+  fresh();\n"+strings.Repeat("   step();\n", 40))
	if top := Eval[float64](p, InEditor("old-")+`.querySelector(".cm-scroller").scrollTop`); top != 0 {
		t.Errorf("the old side is scrolled by %.0f px", top)
	}
}
