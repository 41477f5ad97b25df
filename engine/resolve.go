package engine

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"kernmap/engine/diag"
	"kernmap/engine/kernel"
	"kernmap/engine/layout"
	"kernmap/engine/target"
)

// firstSet gives the strongest choice that was made, in the order user, module, RUN line, default.
func firstSet[T comparable](user, module, runLine, fallback T) (T, Origin) {
	var unset T
	switch {
	case user != unset:
		return user, FromUser
	case module != unset:
		return module, FromModule
	case runLine != unset:
		return runLine, FromRunLine
	}
	return fallback, FromDefault
}

// resolve settles the target, and says where each part of it came from.
func (s *subject) resolve(o Options) ([]Setting, error) {
	defaults, run := o.Defaults.Resolved(), s.module.RunLine
	if run == nil {
		run = &kernel.RunLine{}
	}
	t := &s.target
	t.Infer, t.Unoptimised, t.GlobalISel = o.Infer, run.Unoptimised, run.GlobalISel

	version, versionOrigin := firstSet(o.LLVM, 0, 0, defaults.LLVM)
	var known bool
	if t.Release, known = target.FindRelease(version); !known {
		return nil, badOption("llvm", strconv.Itoa(version), "a release that this kernmap knows")
	}
	t.NoPreloadPass = run.NoPreloadPass && t.Release.Has(target.PreloadPassSwitch)

	system, systemOrigin := firstSet(o.OS, s.module.OS, run.OS, defaults.OS)
	t.OS, _ = target.FindOS(system)

	var codeObjectOrigin Origin
	t.CodeObject, codeObjectOrigin = firstSet(o.CodeObject, s.module.CodeObject, run.CodeObject, t.Release.CodeObject)
	if !slices.Contains(target.CodeObjects, t.CodeObject) {
		return nil, diag.Errorf("bad_code_object", "the text asks for code object v%d, which llc %d cannot write", t.CodeObject, version).
			At(s.function.Span).Try("Choose code object 4, 5 or 6.")
	}

	var countOrigin Origin
	if t.PreloadCount, countOrigin = firstSet(0, 0, run.PreloadCount, 0); o.Preload != nil {
		t.PreloadCount, countOrigin = *o.Preload, FromUser
	}
	_, inferOrigin := firstSet(o.Infer, false, false, false)

	cpu := s.resolveGPU(o.CPU, run, defaults.CPU)
	s.noteIgnored(run)
	return []Setting{
		cpu,
		{"llvm", strconv.Itoa(version), versionOrigin},
		{"code-object", strconv.Itoa(t.CodeObject), codeObjectOrigin},
		{"os", t.OS.Name, systemOrigin},
		{"preload", strconv.Itoa(t.PreloadCount), countOrigin},
		{"infer", strconv.FormatBool(t.Infer), inferOrigin},
	}, nil
}

func (s *subject) resolveGPU(chosen string, run *kernel.RunLine, fallback string) Setting {
	stated, _ := firstSet(s.function.Attrs["target-cpu"], s.module.CPU, "", "")
	name, origin := firstSet(chosen, stated, run.CPU, fallback)
	features, onFunction := s.function.Attrs["target-features"]
	if !onFunction {
		features = run.Features
	}
	gpu, known := target.FindGPU(name)
	if known {
		name = gpu.Name
	}
	if written, _ := firstSet(stated, run.CPU, "", ""); origin == FromUser && written != "" {
		if own, _ := target.FindGPU(written); own.Name != name {
			dropped := ""
			if features != "" {
				features, dropped = "", ", and its target features are dropped"
			}
			s.note(diag.Notef("gpu_replaced", "%s replaces the text's own GPU, %s%s", name, written, dropped))
		}
	}
	if release := s.target.Release.Version; !known || !gpu.KnownTo(release) {
		s.ignoreGPU(name, gpu, known)
		gpu, _ = target.FindGPU("generic")
	}
	s.target.GPU, s.features = gpu.WithFeatures(features), features
	return Setting{"cpu", name, origin}
}

// ignoreGPU says that llc only warns of a processor that it does not know, and compiles for none in particular.
func (s *subject) ignoreGPU(name string, gpu target.GPU, known bool) {
	warning := diag.Warnf("gpu_ignored", "llc %d does not know %s and ignores it, so this is its answer for a generic GPU", s.target.Release.Version, name)
	switch {
	case !known:
		warning.Try("Choose the nearest GPU that it knows.")
		s.doubts = append(s.doubts, layout.Doubt{Topic: layout.TopicRegisters, Certainty: layout.Undetermined,
			Cause: fmt.Sprintf("The registers of %s are not known. Explicit offsets are the same on every GPU.", name)})
	case gpu.Until != 0:
		warning.Try("Choose LLVM %d or earlier, or another GPU.", gpu.Until)
	default:
		warning.Try("Choose LLVM %d or later, or another GPU.", gpu.Since)
	}
	s.note(warning)
}

// noteIgnored names the options that have no effect, with what to do instead.
func (s *subject) noteIgnored(run *kernel.RunLine) {
	t := s.target
	line := diag.Span{Line: run.Line}
	if len(run.NotApplied) > 0 {
		s.note(diag.Warnf("flag_not_applied", "not applied from the RUN line: %s", strings.Join(run.NotApplied, ", ")).
			At(line).Try("The answer is that of llc without it."))
	}
	if t.Unoptimised {
		s.note(diag.Notef("flag_applied", "-O0 from the RUN line is applied").At(line))
	}
	if t.GlobalISel {
		s.note(diag.Notef("flag_applied", "-global-isel from the RUN line is applied").At(line))
	}
	if run.NoPreloadPass && !t.NoPreloadPass {
		s.note(diag.Warnf("flag_not_applied", "llc %d has no -amdgpu-kernarg-preload flag", t.Release.Version).
			At(line).Try("Choose LLVM %d.", target.FirstWith(target.PreloadPassSwitch)))
	}
	switch ignored := "the preload count is ignored"; {
	case t.PreloadCount == 0 || !s.function.IsKernel():
	case !t.GPU.Has(target.KernargPreload):
		s.note(diag.Warnf("option_ignored", "%s: %s cannot preload", ignored, t.GPU.Name).Try("Choose a GPU that can, such as gfx90a or gfx942."))
	case !t.Release.Has(target.PreloadPass) && !t.Infer:
		s.note(diag.Warnf("option_ignored", "%s: in LLVM %d it belongs to amdgpu-attributor, which llc does not run", ignored, t.Release.Version).
			Try("Turn inference on, or write inreg on the arguments."))
	case t.Release.Has(target.PreloadPass) && (t.Unoptimised || t.NoPreloadPass):
		s.note(diag.Warnf("option_ignored", "%s: the RUN line turns its pass off", ignored).At(line).Try("Write inreg on the arguments."))
	}
	if s.function.HasAttr("amdgpu-kernarg-preload-first-arg") || s.function.HasAttr("amdgpu-kernarg-preload-last-arg") {
		s.note(diag.Warnf("option_ignored", "LLVM %d ignores amdgpu-kernarg-preload-first-arg and -last-arg, which are a proposal", t.Release.Version).
			At(s.function.Span).Try("Write inreg on a leading run of arguments."))
	}
}

func (s *subject) note(d *diag.Diagnostic) { s.notes = append(s.notes, d) }
