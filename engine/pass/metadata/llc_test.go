package metadata_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"kernmap/engine"
	"kernmap/engine/read/llvmir"
	"kernmap/engine/target"
	"kernmap/internal/irgen"
	"kernmap/internal/toolchain"
)

func explain(t testing.TB, text string, options engine.Options) []*engine.Kernel {
	t.Helper()
	report, err := engine.Explain([]byte(text), options)
	if err != nil || len(report.Refused) > 0 {
		t.Fatalf("%v %+v", err, report)
	}
	return report.Kernels
}

var (
	descriptor = regexp.MustCompile(`(?s)\.amdhsa_kernel .*?\.end_amdhsa_kernel\n`)
	// keptDirective and keptKey choose what the view promises to hold.
	keptDirective = regexp.MustCompile(`amdhsa_(kernel|kernarg_size|user_sgpr_|system_sgpr_workgroup|system_vgpr)`)
	keptKey       = regexp.MustCompile(`^\.(args|kernarg_segment_\w+|name|symbol):`)
)

func keptDirectives(block string) string {
	var kept strings.Builder
	for line := range strings.Lines(block) {
		if line, _, _ = strings.Cut(line, " ; "); keptDirective.MatchString(line) {
			kept.WriteString(strings.TrimSpace(line) + "\n")
		}
	}
	return kept.String()
}

// documents cuts llc's YAML into one for each kernel, with only the kept keys.
func documents(assembly string) []string {
	_, yaml, _ := strings.Cut(assembly, "amdhsa.kernels:\n")
	version := yaml[strings.Index(yaml, "\namdhsa.version:")+1 : strings.LastIndex(yaml, "...\n")+4]
	var found []string
	kernels, _, _ := strings.Cut(yaml, "\namdhsa.")
	for _, kernel := range strings.Split("\n"+kernels, "\n  - ")[1:] {
		text, keeping := "", false
		for line := range strings.Lines("    " + kernel + "\n") {
			if line[4] == '.' {
				keeping = keptKey.MatchString(line[4:])
			}
			if keeping {
				text += line
			}
		}
		found = append(found, "---\namdhsa.kernels:\n  - "+text[4:]+version)
	}
	return found
}

// compareWithLLC checks the text that is predicted for the module, and gives llc's assembly.
func compareWithLLC(t *testing.T, module string, options engine.Options) string {
	t.Helper()
	flags := []string{"-mtriple=amdgcn-amd-amdhsa", "-mcpu=" + options.CPU, fmt.Sprint("--amdhsa-code-object-version=", options.CodeObject)}
	assembly := string(toolchain.Run(t, []byte(module), toolchain.Versioned("llc", options.LLVM), flags...))
	compare(t, explain(t, module, options), assembly)
	return assembly
}

func compare(t *testing.T, kernels []*engine.Kernel, assembly string) {
	t.Helper()
	yaml, directives := documents(assembly), descriptor.FindAllString(assembly, -1)
	if len(kernels) != len(yaml) || len(kernels) != len(directives) {
		t.Fatalf("%d kernels, and llc has %d", len(kernels), len(yaml))
	}
	for i, k := range kernels {
		got, want := k.Metadata.YAML+keptDirectives(k.Metadata.Directives), yaml[i]+keptDirectives(directives[i])
		wantLines := strings.Split(want, "\n")
		for n, line := range strings.Split(got, "\n") {
			if n >= len(wantLines) || line != wantLines[n] {
				t.Fatalf("%+v, %s, line %d: got %q, want %q", k.Target, k.Name, n+1, line, wantLines[min(n, len(wantLines)-1)])
			}
		}
	}
}

func TestGeneratedKernelsMatchLLC(t *testing.T) {
	toolchain.EachRelease(t, func(t *testing.T, release int) {
		for i, cpu := range []string{"gfx700", "gfx900", "gfx90a", "gfx942", "gfx942", "gfx1030", "gfx1100", "gfx1200", "gfx1250"} {
			if gpu, _ := target.FindGPU(cpu); gpu.KnownTo(release) {
				options := engine.Options{LLVM: release, CPU: cpu, CodeObject: target.CodeObjects[i%3]}
				assembly := compareWithLLC(t, irgen.Kernels(uint64(i), 30, irgen.Types), options)
				compare(t, explain(t, assembly, engine.Options{}), assembly)
			}
		}
	})
}

func TestOpenCLKeysMatchLLC(t *testing.T) {
	const module = `define amdgpu_kernel void @n(ptr addrspace(1) %0, ptr addrspace(4) %1, ptr addrspace(1) %2, ptr addrspace(3) align 8 %3)
  !kernel_arg_name !0 !kernel_arg_type !1 !kernel_arg_base_type !1 !kernel_arg_access_qual !2 !kernel_arg_type_qual !3 { ret void }
define amdgpu_kernel void @"no args: none"() "amdgpu-no-implicitarg-ptr" { ret void }
!0 = !{!"in", !"image", !"queue", !"tile"}
!1 = !{!"float*", !"image2d_t", !"int", !"struct Tile*"}
!2 = !{!"none", !"read_only", !"write_only", !"none"}
!3 = !{!"const restrict", !"", !"pipe", !"volatile"}`
	toolchain.EachRelease(t, func(t *testing.T, release int) {
		compareWithLLC(t, module, engine.Options{LLVM: release, CPU: "gfx942", CodeObject: 5})
	})
}

func TestNamesAreQuotedAsLLCQuotesThem(t *testing.T) {
	names := strings.Fields(`y Y n no Yes ON off true True FALSE null Null ~ inf INF infinity nan NaN nan(1) nan(_) nanx .inf .nan +.inf
		1 -1 +1 09 1. .5 . 1e 1e5 1e+ 1e999 1_0 0x 0x1f 0X1F 0x1p3 0x.8 0b1 0B1 0b2 -0b1 +0b1 0o7 0O7 18446744073709551616
		- -a a-b a'b a"b a$ a/b a\b a,b ,a a^b a:b #a a#b *a é 😀 <script>`)
	names = append(names, " 1", "1 ", "a b", "a\tb", "a\nb", "a\r\x01\x1b\x7f", "\u0085\u00a0\u00ad\u200b\u2028\ufffd\U000e0001", "a\xffb")
	random := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		const alphabet = "0019..+-eExXbopinfa_ ,'"
		name := make([]byte, 1+random.IntN(4))
		for i := range name {
			name[i] = alphabet[random.IntN(len(alphabet))]
		}
		names = append(names, string(name))
	}
	params, seen := []string{}, map[string]bool{}
	for _, name := range names {
		if !seen[name] {
			seen[name], params = true, append(params, "i32 %"+llvmir.Quote(name))
		}
	}
	toolchain.EachRelease(t, func(t *testing.T, release int) {
		module := "define amdgpu_kernel void @k(" + strings.Join(params, ", ") + ") { ret void }"
		compareWithLLC(t, module, engine.Options{LLVM: release, CPU: "gfx942", CodeObject: 5})
	})
}

func TestThirtyTwoUserSGPRsOverflowAsInLLC(t *testing.T) {
	module := "define amdgpu_kernel void @k(i32 inreg" + strings.Repeat(", i32 inreg", 39) + ") { ret void }"
	compareWithLLC(t, module, engine.Options{LLVM: 22, CPU: "gfx1250", CodeObject: 6})
}
