package source_test

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"kernmap/engine"
	"kernmap/engine/layout"
	"kernmap/internal/toolchain"
)

const hipHeaders = "#include <hip/hip_runtime.h>\n#include <hip/hip_fp16.h>\n#include <hip/hip_bfloat16.h>\n#include <hip/hip_complex.h>\n"

// clangFlags compile for gfx942. The macros let Debian's HIP 5.2 headers through clang 22.
func clangFlags(kind engine.Kind) []string {
	if kind == engine.OpenCL {
		return strings.Fields("-x cl -cl-std=CL2.0 --target=amdgcn-amd-amdhsa -mcpu=gfx942 -nogpulib -w")
	}
	return strings.Fields("-x hip --offload-arch=gfx942 --cuda-device-only -nogpulib -nogpuinc -w -D__HIP_PLATFORM_AMD__ " +
		"-D__AMDGCN_WAVEFRONT_SIZE=64 -D__llvm_amdgcn_rcp_f16(x)=x -D__llvm_amdgcn_rcp_2f16(x)=x -include __clang_hip_runtime_wrapper.h")
}

func headers(kind engine.Kind) string {
	if kind == engine.OpenCL {
		return "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n#pragma OPENCL EXTENSION __cl_clang_bitfields : enable\nstruct Opaque;\n"
	}
	return hipHeaders
}

func open(t testing.TB, text string, options engine.Options) *engine.Document {
	t.Helper()
	d, err := engine.Open([]byte(text), options)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

// compile gives the layouts that clang's assembly states, by symbol.
func compile(t *testing.T, text string, flags ...string) map[string]*layout.Layout {
	t.Helper()
	d := open(t, string(toolchain.Run(t, []byte(text), "clang-22", append(flags, "-O2", "-S", "-", "-o", "-")...)), engine.Options{})
	layouts := map[string]*layout.Layout{}
	for i, entry := range d.Entries {
		var err error
		if layouts[entry.Name], err = d.Layout(i); err != nil {
			t.Fatal(err)
		}
	}
	return layouts
}

// facts spells what a prediction and a compiled kernel must agree on.
func facts(l *layout.Layout) string {
	var out strings.Builder
	fmt.Fprintf(&out, "size %d align %d, %d user SGPRs, %d preloaded\n", l.Segment.Size, l.Segment.Align, l.UserSGPRCount, l.Preload.Length)
	for _, f := range append(l.OfKind(layout.Explicit), l.OfKind(layout.Hidden)...) {
		traits := f.Traits
		// This comes from what the optimised body does.
		traits.ActualAccess = ""
		fmt.Fprintf(&out, "%d+%d %s %v\n", f.Offset, f.Size, f.ValueKind, traits)
	}
	return out.String()
}

// seeds gives the seeds of the generated files. KERNMAP_TEST_SEED starts from another.
func seeds(count uint64) (list []uint64) {
	first, _ := strconv.ParseUint(os.Getenv("KERNMAP_TEST_SEED"), 10, 64)
	for seed := range count {
		list = append(list, first+seed)
	}
	return list
}

func TestGeneratedSignaturesMatchClang(t *testing.T) {
	const files, kernelsInFile, preload = 4, 250, 16
	for _, kind := range []engine.Kind{engine.HIP, engine.OpenCL} {
		for _, seed := range seeds(files) {
			t.Run(fmt.Sprint(kind, seed), func(t *testing.T) {
				t.Parallel()
				g := newGenerator(kind, seed)
				g.WriteString("struct Opaque;\n")
				for range kernelsInFile {
					g.kernel()
				}
				want := compile(t, headers(kind)+g.String(), append(clangFlags(kind), "-mllvm", fmt.Sprint("-amdgpu-kernarg-preload-count=", preload))...)
				d := open(t, g.String(), engine.Options{Preload: new(preload)})
				if len(d.Entries) != kernelsInFile || len(want) != kernelsInFile {
					t.Fatalf("read %d kernels and clang compiled %d, of %d", len(d.Entries), len(want), kernelsInFile)
				}
				for i := range d.Entries {
					checkKernel(t, d, i, want)
				}
			})
		}
	}
}

func checkKernel(t *testing.T, d *engine.Document, i int, want map[string]*layout.Layout) {
	t.Helper()
	entry := d.Entries[i]
	got, err := d.Layout(i)
	if err != nil {
		t.Errorf("%s: %v\n%s", entry.Name, err, strings.Split(d.Text, "\n")[entry.Line-1])
		return
	}
	excerpt := checkExcerpt(t, d, i)
	if want[entry.Name] == nil {
		t.Errorf("clang has no symbol %s for\n%s", entry.Name, excerpt)
	} else if facts(got) != facts(want[entry.Name]) {
		t.Errorf("%s\ngot  %s\nwant %s", excerpt, facts(got), facts(want[entry.Name]))
	}
}

// checkExcerpt holds the layout-only text to the layout of the whole, and returns it.
func checkExcerpt(t testing.TB, d *engine.Document, i int) string {
	t.Helper()
	text, options, err := d.LayoutOnly(i)
	if err != nil {
		t.Fatal(err)
	}
	short, err := engine.Open([]byte(text), options)
	if err != nil {
		t.Fatalf("%v in\n%s", err, text)
	}
	first, err := short.First()
	if err != nil {
		t.Fatalf("%v in\n%s", err, text)
	}
	got, err := short.Layout(first)
	if err != nil {
		t.Fatalf("%v in\n%s", err, text)
	}
	want, _ := d.Layout(i)
	if authorsMap(got) != authorsMap(want) {
		t.Errorf("the layout-only text of %s differs:\n%s\ngot  %s\nwant %s", want.Name, text, authorsMap(got), authorsMap(want))
	}
	return text
}

// authorsMap is all that a reader of a layout-only link must see as its author does.
func authorsMap(l *layout.Layout) string {
	var out strings.Builder
	fmt.Fprintln(&out, l.Name, l.Segment, facts(l))
	for _, f := range l.Fields {
		fmt.Fprintln(&out, f.Label, f.Offset, f.Size, f.Align, f.Content, f.Members, f.Location, f.Preloading.Cause, f.Unread, len(f.ReadOn) > 0)
	}
	for _, register := range slices.Concat(l.UserSGPRs, l.SystemSGPRs) {
		fmt.Fprintln(&out, register.Name, register.First)
	}
	for _, doubt := range l.Doubts {
		fmt.Fprintln(&out, doubt.Topic, doubt.Certainty, doubt.Cause)
	}
	return out.String()
}
