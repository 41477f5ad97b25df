package conformance_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"kernmap/engine"
	"kernmap/engine/diag"
	"kernmap/engine/layout"
	"kernmap/engine/target"
	"kernmap/internal/irgen"
	"kernmap/internal/toolchain"
)

var (
	liveRounds = flag.Int("rounds", 12, "modules of 20 kernels that each live test draws for each release")
	liveSeed   = flag.Uint64("seed", 1, "the seed of those modules")
)

func pick[T any](g *rand.Rand, items ...T) T { return items[g.IntN(len(items))] }

func generated(seed uint64, kernels int) irgen.Module {
	return irgen.Module{Seed: seed, Kernels: kernels, Types: slices.Concat(irgen.Types, irgen.Types, irgen.OddTypes), Calls: true}
}

// commonGPUs has one of each kind, and more of those that preload.
var commonGPUs = []string{"gfx942", "gfx942", "gfx90a", "gfx950", "gfx1250", "gfx701", "gfx906", "gfx1030", "gfx1102", "gfx1201", "gfx1310"}

// drawModule writes 20 kernels with every type that the release has.
func drawModule(g *rand.Rand, llvm int) string {
	module := generated(g.Uint64(), 20)
	if llvm >= 23 {
		module.Types = append(module.Types, irgen.NewerTypes...)
	}
	return module.Text()
}

func drawBuild(g *rand.Rand, llvm int, cpus ...string) build {
	for {
		gpu, _ := target.FindGPU(pick(g, cpus...))
		if gpu.KnownTo(llvm) && (llvm > 21 || !gpu.Has(target.WideUserSGPRs)) {
			return build{llvm, gpu.Name, pick(g, target.CodeObjects...), pick(g, 0, 0, 3, 40), g.IntN(2) == 0}
		}
	}
}

func TestGeneratedKernelsAgreeWithLLC(t *testing.T) {
	toolchain.EachRelease(t, func(t *testing.T, llvm int) {
		g, compiled := rand.New(rand.NewPCG(*liveSeed, uint64(llvm))), 0
		for range *liveRounds {
			text, b := drawModule(g, llvm), drawBuild(g, llvm, commonGPUs...)
			assembly, err := b.compile(t, text)
			if err != nil {
				if !warns(explainIR(t, text, b.options()), "will_not_compile") {
					t.Errorf("%v: no warning, but %.400v", b, err)
				}
				continue
			}
			compiled++
			agree(t, text, b.options(), compilerSays(assembly))
		}
		if compiled < *liveRounds/2 {
			t.Errorf("llc compiled only %d of %d modules", compiled, *liveRounds)
		}
	})
}

func warns(report *engine.Report, code diag.Code) bool {
	return slices.ContainsFunc(report.Kernels, func(k *engine.Kernel) bool { return noteOf(k, code) != "" })
}

func noteOf(k *engine.Kernel, code diag.Code) string {
	for _, note := range k.Notes {
		if note.Code == code {
			return note.Message + ". " + note.Hint
		}
	}
	return ""
}

const twoKernels = `
define amdgpu_kernel void @bare(i8 inreg %a, ptr addrspace(1) inreg %b) { ret void }
define amdgpu_kernel void @lean(i16 inreg %a, <3 x i32> inreg %b) #0 { ret void }
attributes #0 = { "amdgpu-no-dispatch-ptr" "amdgpu-no-queue-ptr" "amdgpu-no-flat-scratch-init" "amdgpu-no-workgroup-id-z" "amdgpu-no-cluster-id-z" }
`

func TestEveryGPUThatLLCKnows(t *testing.T) {
	toolchain.EachRelease(t, func(t *testing.T, llvm int) {
		for i, gpu := range target.GPUs {
			b := build{llvm: llvm, cpu: gpu.Name, codeObject: target.CodeObjects[i%3]}
			if gpu.Has(target.NeedsV6) {
				b.codeObject = 6
			}
			agree(t, twoKernels, b.options(), compilerSays(b.mustCompile(t, twoKernels)))
			if ignored := warns(explainIR(t, twoKernels, b.options()), "gpu_ignored"); ignored == gpu.KnownTo(llvm) {
				t.Errorf("%v: said to be ignored: %t", b, ignored)
			}
		}
	})
}

func TestTableHoldsTheProcessorsOfLLC(t *testing.T) {
	toolchain.EachRelease(t, func(t *testing.T, llvm int) {
		llc := toolchain.Need(t, fmt.Sprint("llc-", llvm))
		help := toolchain.Run(t, nil, "sh", "-c", `"$0" -mtriple=amdgcn -mcpu=help 2>&1`, llc)
		var known []string
		for _, match := range regexp.MustCompile(`Select the (\S+) processor`).FindAllSubmatch(help, -1) {
			known = append(known, string(match[1]))
		}
		var table []string
		for _, gpu := range target.GPUs {
			if gpu.KnownTo(llvm) {
				table = append(append(table, gpu.Name), gpu.Aliases...)
			}
		}
		slices.Sort(known)
		slices.Sort(table)
		if known = slices.Compact(known); !slices.Equal(known, table) {
			t.Errorf("llc:   %v\ntable: %v", known, table)
		}
	})
}

func TestAnotherGPUReplacesTheModulesOwn(t *testing.T) {
	const own = `"target-cpu"="gfx1030" "target-features"="+wavefrontsize64,+enable-flat-scratch"`
	text := strings.Replace(twoKernels, "#0 = {", "#0 = { "+own, 1)
	for _, cpu := range []string{"gfx90a", "gfx1100", "gfx1030"} {
		b, edited := build{llvm: 22, cpu: cpu, codeObject: 6}, text
		if cpu != "gfx1030" {
			edited = strings.Replace(text, own, `"target-cpu"="`+cpu+`"`, 1)
		}
		agree(t, text, b.options(), compilerSays(b.mustCompile(t, edited)))
		note := noteOf(explainIR(t, text, b.options()).Kernels[1], "gpu_replaced")
		if said := strings.Contains(note, "features are dropped"); said != (edited != text) {
			t.Errorf("%s: note %q", cpu, note)
		}
	}
}

func TestRunLineFlagsAreModelled(t *testing.T) {
	const kernels = twoKernels + `
define amdgpu_kernel void @reads(i32 inreg %a, i32 %b) #0 {
  %h = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %x = load i32, ptr addrspace(4) %h
  store volatile i32 %x, ptr addrspace(1) null
  ret void
}
`
	toolchain.EachRelease(t, func(t *testing.T, llvm int) {
		for _, flags := range []string{
			"-mcpu=gfx942 -O0 -amdgpu-kernarg-preload-count=2", "-mcpu=gfx942 -amdgpu-kernarg-preload-count=2", "-mcpu=gfx942 -global-isel",
			"-mcpu=gfx1100 -mattr=+wavefrontsize64", "-mcpu=gfx900 -mattr=+enable-flat-scratch", "-mcpu=fiji -mattr=+enable-flat-scratch",
			"-mcpu=gfx908 -mattr=+kernarg-preload", "-mcpu=gfx942 -mattr=-kernarg-preload", "-mcpu=gfx906 --amdhsa-code-object-version=4",
		} {
			flags = "-mtriple=amdgcn-amd-amdhsa " + flags
			assembly := toolchain.Run(t, []byte(kernels), fmt.Sprint("llc-", llvm), strings.Fields(flags)...)
			want := compilerSays(string(assembly))
			t.Run(flags, func(t *testing.T) {
				agree(t, "; RUN: llc "+flags+" < %s | FileCheck %s\n"+kernels, engine.Options{LLVM: llvm}, want)
			})
		}
	})
}

func TestRepeatedModuleFlagsAddUp(t *testing.T) {
	const text = `define amdgpu_kernel void @k(i32 %a) { ret void }
!llvm.module.flags = !{!0}
!llvm.module.flags = !{!1}
!0 = !{i32 1, !"amdhsa_code_object_version", i32 400}
!1 = !{i32 1, !"wchar_size", i32 4}
`
	toolchain.EachRelease(t, func(t *testing.T, llvm int) {
		assembly := toolchain.Run(t, []byte(text), fmt.Sprint("llc-", llvm), "-mtriple=amdgcn-amd-amdhsa", "-mcpu=gfx942")
		agree(t, text, engine.Options{LLVM: llvm}, compilerSays(string(assembly)))
	})
}

// Without amdhsa there is no metadata, so the judge is the pass that makes the loads.
func TestOffsetsOnOtherSystems(t *testing.T) {
	const text = `define amdgpu_kernel void @k(i32 %a, ptr addrspace(1) %b, i64 %c, <4 x i32> %d, ptr addrspace(4) byref(i16) align 64 %e) {
  store volatile i32 %a, ptr addrspace(1) %b
  store volatile i64 %c, ptr addrspace(1) %b
  store volatile <4 x i32> %d, ptr addrspace(1) %b
  store volatile ptr addrspace(4) %e, ptr addrspace(1) %b
  ret void
}`
	toolchain.EachRelease(t, func(t *testing.T, llvm int) {
		for _, os := range target.OSes {
			lowered := string(toolchain.Run(t, []byte(text), fmt.Sprint("opt-", llvm), "-S", "-mtriple=amdgcn-amd-"+os.Name, "-passes=amdgpu-lower-kernel-arguments"))
			k := explainIR(t, text, engine.Options{LLVM: llvm, OS: os.Name}).Kernels[0]
			if !strings.Contains(lowered, fmt.Sprintf("dereferenceable(%d)", k.Segment.Size)) {
				t.Errorf("%s: a segment of %d bytes is not in\n%s", os.Name, k.Segment.Size, lowered)
			}
			for _, field := range k.OfKind(layout.Explicit) {
				if !regexp.MustCompile(fmt.Sprintf(`%%%s\.\S*offset = .*, i64 %d\n`, field.Name, field.Offset)).MatchString(lowered) {
					t.Errorf("%s: %s at %d is not in\n%s", os.Name, field.Name, field.Offset, lowered)
				}
			}
		}
	})
}

var liveInPattern = regexp.MustCompile(`reg: '\$sgpr(\d+)(?:_sgpr\d+)*', virtual-reg: '%`)

// Each kernel uses one parameter, so the preloaded registers that its machine code takes are that parameter's.
func TestCodeReadsWhereKernmapSays(t *testing.T) {
	toolchain.EachRelease(t, func(t *testing.T, llvm int) {
		g, fromRegisters := rand.New(rand.NewPCG(*liveSeed, uint64(llvm))), 0
		for range *liveRounds {
			module := generated(g.Uint64(), 20)
			module.OneUse, module.Calls = true, false
			text, b := module.Text(), drawBuild(g, llvm, "gfx942", "gfx90a")
			machine := b.mustCompile(t, text, "-stop-after=finalize-isel")
			for _, k := range explainIR(t, text, b.options()).Kernels {
				_, function, _ := strings.Cut(machine, "name:            "+k.Name+"\n")
				function, _, _ = strings.Cut(function, "frameInfo:")
				var read []int
				for _, match := range liveInPattern.FindAllStringSubmatch(function, -1) {
					if n := number(match[1]); n >= k.Preload.FirstSGPR && n < k.Preload.FirstSGPR+k.Preload.Length {
						read = append(read, n)
					}
				}
				for _, field := range k.OfKind(layout.Explicit) {
					if field.Unread || field.Size == 0 {
						continue
					}
					fromRegisters += min(1, len(read))
					inPlace := !slices.ContainsFunc(read, func(n int) bool { return !slices.Contains(field.SGPRs, n) })
					if (field.Fetch.From == layout.FromMemory) != (read == nil) || !inPlace && noteOf(k, "miscompile") == "" {
						t.Errorf("%v @%s %s %s: llc reads s%v, but: %s", b, k.Name, field.Type, field.Label, read, field.Fetch.Text)
					}
				}
			}
		}
		if fromRegisters == 0 {
			t.Error("no kernel read a preloaded register")
		}
	})
}

func TestPrologueIsThatOfLLC(t *testing.T) {
	toolchain.EachRelease(t, func(t *testing.T, llvm int) {
		for count := 1; count < 14; count += 3 {
			text := "define amdgpu_kernel void @k(" + strings.Repeat("i32 inreg, ", count) + "i8 inreg) { ret void }"
			b := build{llvm: llvm, cpu: "gfx942", codeObject: 5, infer: true}
			prologue := explainIR(t, text, b.options()).Kernels[0].Preload.Prologue
			if assembly := b.mustCompile(t, text); len(prologue) == 0 || !strings.Contains(assembly, "\t"+strings.Join(prologue, "\n\t")) {
				t.Errorf("%q is not in\n%.700s", prologue, assembly)
			}
		}
	})
}
