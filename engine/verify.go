package engine

import (
	"context"
	"regexp"
	"slices"
	"strconv"

	"kernmap/engine/diag"
	"kernmap/engine/read/paste"
	"kernmap/engine/target"
)

// Build is how to compile an IR Document so that the compiler sees the target that was predicted for.
type Build struct {
	// IR has the user's choices written into it, where the module's own would win over a flag.
	IR string
	// Opt is nil where inference is off. Each program reads the standard input and writes the standard output.
	Opt, LLC []string
}

// Build plans the compilation of the chosen kernels. It runs nothing.
func (d *Document) Build() (*Build, error) {
	if !d.Has(IsIR) || d.hasFiles() {
		return nil, diag.Errorf(diag.NotIR, "only LLVM IR and source can be compiled, and this input is %s", d.Kind).
			Try("To hold a compiled kernel against another input, use kernmap diff.")
	}
	s, cpu, err := d.soleTarget(d.predicted)
	if err != nil {
		return nil, err
	}
	t := s.target
	if !t.OS.HasMetadata {
		return nil, diag.Errorf(diag.NoMetadata, "`llc` lists a kernel's arguments only for amdhsa, and the OS is %s", t.OS.Name).Try("Add `--os amdhsa`.")
	}
	b := &Build{IR: paste.Clean(d.Text)}
	common := []string{"-mtriple=" + t.Triple(), "-mcpu=" + cpu, "-amdhsa-code-object-version=" + strconv.Itoa(t.CodeObject)}
	if s.replacedGPU() {
		b.IR = regexp.MustCompile(`"target-cpu"="[^"]*"`).ReplaceAllLiteralString(b.IR, `"target-cpu"="`+cpu+`"`)
		b.IR = regexp.MustCompile(`"target-features"="[^"]*"`).ReplaceAllLiteralString(b.IR, `"target-features"=""`)
	} else if run := s.module.RunLine; run != nil && target.RelevantFeatures(run.Features) != "" {
		// Other features move no register, and LLVM 24 refuses xnack here.
		common = append(common, "-mattr="+target.RelevantFeatures(run.Features))
	}
	b.IR = regexp.MustCompile(`(!"amd(?:hsa|gpu)_code_object_version", *i32 +)\d+`).ReplaceAllString(b.IR, "${1}"+strconv.Itoa(100*t.CodeObject))
	if t.PreloadCount > 0 {
		common = append(common, "-amdgpu-kernarg-preload-count="+strconv.Itoa(t.PreloadCount))
	}
	if t.Infer {
		b.Opt = append([]string{"-S", "-passes=amdgpu-attributor"}, common...)
		b.Opt = slices.DeleteFunc(b.Opt, func(flag string) bool { return s.infersForNoGPU && flag == "-mcpu="+cpu })
	}
	b.LLC = append([]string{"-filetype=obj", "-o", "-"}, common...)
	for _, flag := range []struct {
		on   bool
		word string
	}{{t.Unoptimised, "-O0"}, {t.GlobalISel, "-global-isel"}, {t.NoPreloadPass, "-amdgpu-kernarg-preload=0"}} {
		if flag.on {
			b.LLC = append(b.LLC, flag.word)
		}
	}
	return b, nil
}

// soleTarget gives a chosen kernel and the GPU of them all: an object is for one GPU.
func (d *Document) soleTarget(p *predicted) (sole *scenario, cpu string, err error) {
	chosen, fault := d.chosenKernels()
	for _, i := range chosen {
		s, settings, err := p.prepare(i)
		switch {
		case err != nil:
			fault = err
		case sole == nil || settings[0].Value == cpu && s.replacedGPU():
			sole, cpu = s, settings[0].Value
		case settings[0].Value != cpu:
			return nil, "", diag.Errorf(diag.SeveralGPUs, "the kernels are for both %s and %s", cpu, settings[0].Value).
				Try("Choose kernels with --kernel, or one GPU with --cpu.")
		}
	}
	if sole == nil {
		return nil, "", fault
	}
	return sole, cpu, nil
}

func (s *scenario) replacedGPU() bool {
	return slices.ContainsFunc(s.notes, func(note *diag.Diagnostic) bool { return note.Code == diag.GPUReplaced })
}

// Verify compares the prediction for the chosen kernels with the object that its Build or Compilation gave.
func (d *Document) Verify(ctx context.Context, object []byte) (*Comparison, error) {
	built, err := Open(object, Options{Kind: Object})
	if err != nil {
		return nil, &SideError{New, err}
	}
	c := &Comparison{Documents: [2]*Document{d, built}, verifying: true}
	pairs, err := c.match()
	if err != nil {
		return nil, err
	}
	return c.compareAll(ctx, slices.DeleteFunc(pairs, func(pair [2]int) bool {
		return pair[Old] < 0 || pair[New] < 0 && !d.isDefined(pair[Old])
	}))
}

// isDefined reports whether a compiler writes code for Entries[i].
func (d *Document) isDefined(i int) bool {
	if d.kernels != nil {
		return d.kernels.IsDefined(i)
	}
	return d.predicted.functions[i].Body != nil
}
