package engine_test

import (
	"fmt"
	"strings"
	"testing"

	"kernmap/engine"
)

// BenchmarkProject reads a small file whose large header has macros, tables and tests of the GPU, as those of real projects do.
func BenchmarkProject(b *testing.B) {
	var header strings.Builder
	header.WriteString("#pragma once\n#define CHECK(x) do { if (!(x)) fail(#x, __LINE__); } while (0)\nstruct P { float *p; int n; };\n")
	for i := range 500 {
		fmt.Fprintf(&header, `
static const int table%[1]d[] = {1, 2, 3, 5, 8, 13, 21, 34};
__device__ inline float step%[1]d(const float *x, int n) {
	CHECK(n > table%[1]d[threadIdx.x]);
#if defined(__gfx90a__) || defined(FAST)
	return x[n] * %[1]d;
#else
	return x[n] + %[1]d;
#endif
}`, i)
	}
	project := projectOf(tree{"src/common.h": header.String(), "src/k.hip": "#include \"common.h\"\n" + takesP})
	for b.Loop() {
		d, err := project.Open("src/k.hip", engine.Options{})
		if err == nil {
			_, err = d.Report()
		}
		if err != nil {
			b.Fatal(err)
		}
	}
}

// A macro that is only unknown must not hide the GPU's, whichever of them a condition tests first.
func TestGPUMacroBehindAnother(t *testing.T) {
	for _, condition := range []string{"defined(WIDE) || defined(__gfx90a__)", "!defined(NARROW) && __gfx90a__", "__gfx90a__ || WIDE"} {
		header := "#if " + condition + "\nstruct P { double a, b; };\n#else\nstruct P { int a; };\n#endif\n"
		d, err := projectOf(tree{"src/p.h": header, "src/k.hip": "#include \"p.h\"\n" + takesP}).Open("src/k.hip", engine.Options{})
		if err != nil {
			t.Fatal(err)
		}
		k, err := d.Kernel(0)
		if err != nil {
			t.Fatal(err)
		}
		if said := fmt.Sprint(k.Assumptions); !strings.Contains(said, "gfx90a would give p 16 bytes") {
			t.Errorf("#if %s: got %s", condition, said)
		}
	}
}
