package lower_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"kernmap/engine"
	"kernmap/engine/target"
	"kernmap/internal/irgen"
	"kernmap/internal/toolchain"
)

func explain(t testing.TB, module string, options engine.Options) []*engine.Kernel {
	t.Helper()
	report, err := engine.Explain([]byte(module), options)
	if err != nil || len(report.Refused) > 0 {
		t.Fatalf("%v %+v", err, report)
	}
	return report.Kernels
}

var (
	metadataNode = regexp.MustCompile(`(?m)^(!\d+) = (.*)$`)
	reference    = regexp.MustCompile(`!\d+`)
	definition   = regexp.MustCompile(`(?ms)^define (.*?\))(?: #\d+)? \{\n(.*?)^\}`)
	bodyStart    = regexp.MustCompile(`(?m)^  (store|ret|%hidden =|;)`)
)

// entries cuts each kernel down to its signature and what precedes its own body, with metadata inline.
func entries(module string) []string {
	nodes := map[string]string{}
	for _, node := range metadataNode.FindAllStringSubmatch(module, -1) {
		nodes[node[1]] = node[2]
	}
	var found []string
	for _, kernel := range definition.FindAllStringSubmatch(module, -1) {
		signature := strings.NewReplacer("(\n    ", "(", ",\n    ", ", ").Replace(kernel[1])
		entry := kernel[2][:bodyStart.FindStringIndex(kernel[2])[0]]
		found = append(found, signature+"\n"+reference.ReplaceAllStringFunc(entry, func(id string) string { return nodes[id] }))
	}
	return found
}

func compareWithOpt(t *testing.T, module string, options engine.Options) {
	t.Helper()
	passes := "function(amdgpu-lower-kernel-arguments)"
	if release, _ := target.FindRelease(options.LLVM); release.Has(target.PreloadPass) {
		passes = "amdgpu-preload-kernel-arguments," + passes
	}
	flags := []string{"-S", "-mtriple=amdgcn-amd-" + options.OS, "-mcpu=" + options.CPU, "-passes=" + passes}
	if options.Preload != nil {
		flags = append(flags, fmt.Sprint("-amdgpu-kernarg-preload-count=", *options.Preload))
	}
	want := entries(string(toolchain.Run(t, []byte(module), toolchain.Versioned("opt", options.LLVM), flags...)))
	kernels := explain(t, module, options)
	if len(kernels) != len(want) {
		t.Fatalf("%d kernels, and opt has %d", len(kernels), len(want))
	}
	for i, k := range kernels {
		if got := entries(k.Lowered.IR)[0]; got != want[i] {
			t.Fatalf("opt %v\ngot:\n%s\nwant:\n%s", flags, got, want[i])
		}
	}
}

func TestGeneratedKernelsMatchOpt(t *testing.T) {
	toolchain.EachRelease(t, func(t *testing.T, release int) {
		seed := uint64(0)
		for _, os := range target.OSes {
			for _, cpu := range []string{"gfx600", "gfx90a", "gfx942", "gfx1100"} {
				for _, count := range []int{0, 3} {
					seed++
					module := irgen.Kernels(seed, 80, slices.Concat(irgen.Types, irgen.ExoticTypes))
					compareWithOpt(t, module, engine.Options{LLVM: release, OS: os.Name, CPU: cpu, Preload: &count})
				}
			}
		}
	})
}

// oddKernels holds what the generator does not write.
var oddKernels = `%"9lives" = type { i8*, { float addrspace(1)*, i8 } }
%0 = type { i64 }
define amdgpu_kernel void @"1st"(%"9lives" %s, i32 addrspace(1)* %p, %0 %n) {
  store volatile %"9lives" %s, ptr null
  store volatile ptr addrspace(1) %p, ptr null
  store volatile %0 %n, ptr null
  ret void
}
define amdgpu_kernel void @clash(i32 %x, i32 %x.load, ptr dereferenceable(4) %p) null_pointer_is_valid {
  store volatile i32 %x, ptr %p
  ret void
}
define spir_kernel void @spir(i32 %x) {
  store volatile i32 %x, ptr null
  ret void
}
define amdgpu_kernel void @` + strings.Repeat("long", 300) + `(i8 %x) {
  store volatile i8 %x, ptr null
  ret void
}
`

func TestOddKernelsMatchOpt(t *testing.T) {
	toolchain.EachRelease(t, func(t *testing.T, release int) {
		compareWithOpt(t, oddKernels, engine.Options{LLVM: release, OS: "amdhsa", CPU: "gfx942"})
	})
}

func TestLLVMAsAcceptsTheModule(t *testing.T) {
	module := oddKernels + irgen.Kernels(99, 25, slices.Concat(irgen.Types, irgen.ExoticTypes))
	toolchain.EachRelease(t, func(t *testing.T, release int) {
		for _, k := range explain(t, module, engine.Options{LLVM: release}) {
			if _, err := toolchain.Try(t, []byte(k.Lowered.IR), "llvm-as-22", "--disable-output"); err != nil {
				t.Fatalf("%v\n%s", err, k.Lowered.IR)
			}
		}
	})
}
