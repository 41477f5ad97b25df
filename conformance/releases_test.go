package conformance_test

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"kernmap/engine"
	"kernmap/engine/layout"
	"kernmap/engine/target"
	"kernmap/internal/toolchain"
)

// A new release starts as a copy of the newest row. No other table may need to hear of it.
func TestAClonedReleasePredictsTheSame(t *testing.T) {
	const newIntrinsics = `define amdgpu_kernel void @k(ptr addrspace(1) %p, i32 %n) {
  %a = call i32 @llvm.amdgcn.prng.b32(i32 %n)
  %b = call i32 @llvm.amdgcn.permlane.up.i32(i32 %a, i32 %a, i32 %a)
  call void @llvm.amdgcn.s.barrier.leave(i16 0)
  ret void
}`
	modelled := target.Releases
	defer func() { target.Releases = modelled }()
	newest := modelled[len(modelled)-1]
	clone := newest
	clone.Version++
	target.Releases = append(slices.Clip(modelled), clone)

	texts := kernelFiles(t)
	texts["intrinsics"], texts["generated"] = newIntrinsics, generated(1, 40).Text()
	for name, text := range texts {
		for _, options := range []engine.Options{{CPU: "gfx90a"}, {CPU: "gfx90a", Infer: true}, {CPU: "gfx1250", Infer: true}} {
			options.LLVM = newest.Version
			want := explainIR(t, text, options).Kernels
			options.LLVM = clone.Version
			for i, k := range explainIR(t, text, options).Kernels {
				if got, want := kernmapSays(k.Layout), kernmapSays(want[i].Layout); got != want {
					t.Errorf("%s %v @%s\nclone:  %s\nnewest: %s", name, options.Query(), k.Name, got, want)
				}
			}
		}
	}
	if size := explainIR(t, newIntrinsics, engine.Options{LLVM: clone.Version, Infer: true}).Kernels[0].Segment.Size; size != 12 {
		t.Errorf("%d bytes, so an intrinsic was taken for a call", size)
	}
}

// vendor is a compiler, llc-JUDGE, with the release that should predict it.
type vendor struct {
	judge string
	llvm  int
}

// vendors lists the compilers of other products that are not the judge of a release already.
var vendors = []vendor{{"rocm-7.2", 22}, {"triton", 24}}

// drawBuild leaves out what Triton's code generator cannot be asked for.
func (v vendor) drawBuild(g *rand.Rand) build {
	b := drawBuild(g, v.llvm, commonGPUs...)
	if v.judge == "triton" {
		b.preload, b.infer = 0, false
	}
	return b
}

func TestVendorsCompilersAgreeWithTheirRelease(t *testing.T) {
	for _, vendor := range vendors {
		t.Run(vendor.judge, func(t *testing.T) {
			g, compiled := rand.New(rand.NewPCG(*liveSeed, 0)), 0
			for range *liveRounds {
				text, b := drawModule(g, vendor.llvm), vendor.drawBuild(g)
				if assembly, err := b.compileWith(t, vendor.judge, text); err == nil {
					compiled++
					agree(t, text, b.options(), compilerSays(assembly))
				}
			}
			if compiled < *liveRounds/2 {
				t.Errorf("only %d of %d modules compiled", compiled, *liveRounds)
			}
		})
	}
}

// The GPUs are those of .amdgcn_target in llc 24's output, which is asked again where it is installed.
func TestTriplesNameTheirGPU(t *testing.T) {
	for subarch, gpu := range map[string]string{
		"8": "gfx801", "9": "gfx9-generic", "9.0a": "gfx90a", "11.7": "gfx11-7-generic", "11.54": "gfx1154",
		"12.5": "gfx12-5-generic", "12.50": "gfx1250", "12.50s": "gfx1250-strict", "13": "gfx13-generic", "13.10": "gfx1310",
	} {
		text := `target triple = "amdgpu` + subarch + `-amd-amdhsa"` + twoKernels
		if got := explainIR(t, text, engine.Options{LLVM: 24}).Kernels[0].Target.CPU; got != gpu {
			t.Errorf("amdgpu%s: got %s, want %s", subarch, got, gpu)
		}
		t.Run(subarch, func(t *testing.T) {
			assembly := string(toolchain.Run(t, []byte(text), "llc-24"))
			if !strings.Contains(assembly, "-"+gpu+`"`) {
				t.Errorf("llc has %.80s", assembly)
			}
			agree(t, text, engine.Options{LLVM: 24}, compilerSays(assembly))
		})
	}
}

func TestInferenceOfTrapsAndCasts(t *testing.T) {
	const text = `target triple = "amdgcn-amd-amdhsa"
define amdgpu_kernel void @traps() { call void @llvm.trap() unreachable }
define amdgpu_kernel void @casts(ptr addrspace(3) %p) {
  %flat = addrspacecast ptr addrspace(3) %p to ptr
  store volatile i8 0, ptr %flat
  ret void
}`
	toolchain.EachRelease(t, func(t *testing.T, llvm int) {
		b := build{llvm: llvm, cpu: "gfx942", codeObject: 5, infer: true}
		agree(t, text, b.options(), compilerSays(b.mustCompile(t, text)))
		checkLayoutOnly(t, text, b.options())
	})
}

// From LLVM 23 on, the attributor concludes nothing of a function that calls an intrinsic without nocallback.
func TestInferenceStopsAtAnIntrinsicThatMayCallBack(t *testing.T) {
	const text = `define amdgpu_kernel void @k(i32 %n) {
  call void @llvm.amdgcn.s.sleep.var(i32 %n)
  ret void
}`
	for _, llvm := range []int{22, 23} {
		t.Run(strconv.Itoa(llvm), func(t *testing.T) {
			b := build{llvm: llvm, cpu: "gfx1201", codeObject: 5, infer: true}
			k := explainIR(t, text, b.options()).Kernels[0]
			if got, want := kernmapSays(k.Layout), compilerSays(b.mustCompile(t, text))["k"]; got != want {
				t.Errorf("kernmap: %s\nllc:     %s", got, want)
			}
			if _, inDoubt := k.Doubt(layout.TopicRegisters); inDoubt != (llvm == 23) {
				t.Errorf("in doubt: %t", inDoubt)
			}
			checkLayoutOnly(t, text, b.options())
		})
	}
}
