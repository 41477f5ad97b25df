package conformance_test

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"kernmap/engine"
	"kernmap/engine/layout"
	"kernmap/engine/target"
	"kernmap/internal/toolchain"
)

// build is one way to compile a module.
type build struct {
	llvm       int
	cpu        string
	codeObject int
	preload    int
	infer      bool
}

func (b build) String() string {
	return fmt.Sprintf("llvm%d %s v%d preload=%d infer=%t", b.llvm, b.cpu, b.codeObject, b.preload, b.infer)
}

func (b build) options() engine.Options {
	return engine.Options{LLVM: b.llvm, CPU: b.cpu, CodeObject: b.codeObject, Preload: &b.preload, Infer: b.infer}
}

func (b build) compile(t testing.TB, text string, extra ...string) (string, error) {
	t.Helper()
	return b.compileWith(t, strconv.Itoa(b.llvm), text, extra...)
}

// compileWith runs llc-JUDGE, and opt-JUDGE before it if the build infers.
func (b build) compileWith(t testing.TB, judge, text string, extra ...string) (string, error) {
	t.Helper()
	release, _ := target.FindRelease(b.llvm)
	gpu, _ := target.FindGPU(b.cpu)
	bare := strings.Contains(text, `target triple = "amdgcn`) || !gpu.KnownTo(b.llvm)
	triple := target.Target{Release: release, GPU: gpu, OS: target.OSes[0], BareTriple: bare}.Triple()
	flags := []string{
		"-mtriple=" + triple, "-mcpu=" + b.cpu,
		fmt.Sprint("-amdhsa-code-object-version=", b.codeObject), fmt.Sprint("-amdgpu-kernarg-preload-count=", b.preload),
	}
	input := []byte(text)
	if b.infer {
		var err error
		if input, err = toolchain.Try(t, input, "opt-"+judge, append(flags, "-passes=amdgpu-attributor")...); err != nil {
			return "", err
		}
	}
	output, err := toolchain.Try(t, input, "llc-"+judge, append(flags, extra...)...)
	return string(output), err
}

func (b build) mustCompile(t testing.TB, text string, extra ...string) string {
	t.Helper()
	output, err := b.compile(t, text, extra...)
	if err != nil {
		t.Fatalf("%v: %v", b, err)
	}
	return output
}

var (
	descriptorPattern = regexp.MustCompile(`(?s)\.amdhsa_kernel (\S+)\n(.*?)\.end_amdhsa_kernel`)
	keyPattern        = regexp.MustCompile(`(?m)^[\s-]*\.(\w+):? +(\S+)$`)
)

func keys(text string) map[string]string {
	found := map[string]string{}
	for _, match := range keyPattern.FindAllStringSubmatch(text, -1) {
		found[strings.TrimPrefix(match[1], "amdhsa_")] = match[2]
	}
	return found
}

func number(text string) int {
	n, _ := strconv.Atoi(text)
	return n
}

// compilerSays reads llc's assembly with none of kernmap's code, and gives one line for each kernel.
func compilerSays(assembly string) map[string]string {
	descriptors := map[string]map[string]string{}
	for _, match := range descriptorPattern.FindAllStringSubmatch(assembly, -1) {
		descriptors[match[1]] = keys(match[2])
	}
	lines := map[string]string{}
	_, metadata, _ := strings.Cut(assembly, "amdhsa.kernels:")
	metadata, _, _ = strings.Cut(metadata, "\namdhsa.")
	for _, entry := range strings.Split(metadata, "\n  - ")[1:] {
		args, rest, _ := strings.Cut(entry, "\n    .group_segment_fixed_size")
		kernel := keys(rest)
		d := descriptors[kernel["name"]]
		line := fmt.Sprintf("size %s align %s |", kernel["kernarg_segment_size"], kernel["kernarg_segment_align"])
		first := 0
		for _, input := range layout.UserInputs {
			if d["user_sgpr_"+input.Name] == "1" {
				line += fmt.Sprintf(" %s@s%d", input.Name, first)
				first += input.SGPRs
			}
		}
		length := number(d["user_sgpr_kernarg_preload_length"])
		line += fmt.Sprintf(" preload %d user %d | groups", length, max(first+length, number(d["user_sgpr_count"])))
		for _, axis := range []string{"x", "y", "z"} {
			if d["system_sgpr_workgroup_id_"+axis] == "1" {
				line += " " + axis
			}
		}
		line += fmt.Sprintf(" items %d |", 1+number(d["system_vgpr_workitem_id"]))
		for _, text := range strings.Split(args, "\n      - ")[1:] {
			arg := keys(text)
			line += fmt.Sprintf(" %s@%s+%s", strings.TrimPrefix(arg["value_kind"], "hidden_"), arg["offset"], arg["size"])
		}
		lines[kernel["name"]] = line
	}
	return lines
}

// kernmapSays gives a layout in the form of compilerSays.
func kernmapSays(l *layout.Layout) string {
	line := fmt.Sprintf("size %d align %d |", l.Segment.Size, l.Segment.Align)
	for _, register := range l.UserSGPRs {
		if register.Name != layout.UnusedSGPRs {
			line += fmt.Sprintf(" %s@s%d", register.Name, register.First)
		}
	}
	line += fmt.Sprintf(" preload %d user %d | groups", l.Preload.Length, l.UserSGPRCount)
	for _, register := range append(l.TTMPs, l.SystemSGPRs...) {
		if axis, ok := strings.CutPrefix(register.Name, "workgroup_id_"); ok {
			line += " " + axis
		}
	}
	line += fmt.Sprintf(" items %d |", len(l.VGPRs))
	for _, field := range l.Fields {
		if field.IsArgument() {
			line += fmt.Sprintf(" %s@%d+%d", strings.TrimPrefix(field.ValueKind, "hidden_"), field.Offset, field.Size)
		}
	}
	return line
}

func explainIR(t testing.TB, text string, options engine.Options) *engine.Report {
	t.Helper()
	report, err := engine.Explain([]byte(text), options)
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	return report
}

// agree checks every kernel, and that none hides behind a doubt.
func agree(t *testing.T, text string, options engine.Options, want map[string]string) {
	t.Helper()
	report := explainIR(t, text, options)
	if len(report.Kernels) != len(want) || len(want) == 0 {
		t.Fatalf("%d kernels, but llc has %d", len(report.Kernels), len(want))
	}
	for _, k := range report.Kernels {
		_, definition, _ := strings.Cut(text, "@"+k.Name+"(")
		definition, _, _ = strings.Cut(definition, "\n}")
		if got := kernmapSays(k.Layout); got != want[k.Name] {
			t.Errorf("%v @%s(%s\nkernmap: %s\nllc:     %s", options.Query(), k.Name, definition, got, want[k.Name])
		}
		if doubt, unsure := k.Doubt(layout.TopicRegisters); unsure {
			t.Errorf("%v @%s(%s\nis undetermined: %s", options.Query(), k.Name, definition, doubt.Cause)
		}
	}
}
