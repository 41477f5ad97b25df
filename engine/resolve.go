package engine

import (
	"cmp"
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

// choose is firstSet for an option that can come from the other side of a comparison. Such a value only replaces the default.
func choose[T comparable](o Options, option string, given, module, runLine, fallback T) (T, Origin) {
	if !o.adopted.has(option) {
		return firstSet(given, module, runLine, fallback)
	}
	var unset T
	if value, origin := firstSet(unset, module, runLine, unset); origin != FromDefault {
		return value, origin
	}
	return given, FromOtherSide
}

// resolve settles the target, and says where each part of it came from.
func (s *scenario) resolve(o Options) ([]Setting, error) {
	defaults, run := o.Defaults.Resolved(), s.module.RunLine
	if run == nil {
		run = &kernel.RunLine{}
	}
	t := &s.target
	t.Unoptimised, t.GlobalISel = run.Unoptimised, run.GlobalISel

	cpu := s.chooseGPU(o, run)
	release, err := s.resolveRelease(o, cpu)
	if err != nil {
		return nil, err
	}
	s.setGPU(cpu.Value)
	s.resolvePointers(release.Origin)
	t.NoPreloadPass = run.NoPreloadPass && t.Release.Has(target.PreloadPassSwitch)

	system, systemOrigin := choose(o, "os", o.OS, s.module.OS, run.OS, defaults.OS)
	t.OS, _ = target.FindOS(system)
	t.BareTriple = s.module.OS != "" && s.module.CPU == ""

	var codeObjectOrigin Origin
	t.CodeObject, codeObjectOrigin = choose(o, "code-object", o.CodeObject, s.module.CodeObject, run.CodeObject, t.Release.CodeObject)
	if !slices.Contains(target.CodeObjects, t.CodeObject) {
		return nil, diag.Errorf(diag.BadCodeObject, "the text asks for code object v%d, which llc %d cannot write", t.CodeObject, t.Release.Version).
			At(s.function.Span).Try("Choose code object 4, 5 or 6.")
	}

	var countOrigin, inferOrigin Origin
	t.PreloadCount, countOrigin = firstSet(0, 0, preloadCount(run, t.Release), 0)
	if o.Preload != nil {
		t.PreloadCount, countOrigin = *o.Preload, FromUser
	}
	t.Infer, inferOrigin = firstSet(o.Infer, false, run.Infer, false)
	s.infersForNoGPU = run.InfersForNoGPU && inferOrigin == FromRunLine && cpu.Origin == FromRunLine

	s.noteIgnored(run)
	return []Setting{
		cpu,
		release,
		{"code-object", strconv.Itoa(t.CodeObject), codeObjectOrigin},
		{"os", t.OS.Name, systemOrigin},
		{"preload", strconv.Itoa(t.PreloadCount), countOrigin},
		{"infer", strconv.FormatBool(t.Infer), inferOrigin},
	}, nil
}

// chooseGPU settles the GPU's name and its target features.
func (s *scenario) chooseGPU(o Options, run *kernel.RunLine) Setting {
	stated := cmp.Or(s.function.Attrs["target-cpu"], s.module.CPU)
	name, origin := choose(o, "cpu", o.CPU, stated, run.CPU, o.Defaults.Resolved().CPU)
	if gpu, known := target.FindGPU(name); known {
		name = gpu.Name
	}
	s.features = run.Features
	if features, onFunction := s.function.Attrs["target-features"]; onFunction {
		s.features = features
	}
	if written := cmp.Or(stated, run.CPU); origin == FromUser && written != "" {
		if own, _ := target.FindGPU(written); own.Name != name {
			dropped := ""
			if s.features != "" {
				s.features, dropped = "", ", and its target features are dropped"
			}
			s.note(diag.Notef(diag.GPUReplaced, "`%s` replaces the text's own GPU, `%s`%s", name, written, dropped))
		}
	}
	return Setting{"cpu", name, origin}
}

// setGPU needs the release to be settled, since that may not know the GPU.
func (s *scenario) setGPU(name string) {
	gpu, known := target.FindGPU(name)
	if !known || !gpu.KnownTo(s.target.Release.Version) {
		s.ignoreGPU(name, gpu, known)
		gpu, _ = target.FindGPU("generic")
	}
	s.target.GPU = gpu.WithFeatures(s.features)
}

// ignoreGPU says that llc only warns of a processor that it does not know, and compiles for none in particular.
func (s *scenario) ignoreGPU(name string, gpu target.GPU, known bool) {
	warning := diag.Warnf(diag.GPUIgnored, "`llc %d` does not know %s and ignores it, so this is its answer for a generic GPU", s.target.Release.Version, name)
	switch {
	case !known:
		warning.Try("Choose the nearest GPU that it knows.")
		s.doubts = append(s.doubts, layout.Doubt{Topic: layout.TopicRegisters, Certainty: layout.Undetermined}.
			Because(diag.Prosef("The registers of `%s` are not known. Explicit offsets are the same on every GPU.", name)))
	case gpu.Until != 0:
		warning.Try("Choose LLVM %d or earlier, or another GPU.", gpu.Until)
	default:
		warning.Try("Choose LLVM %d or later, or another GPU.", gpu.Since)
	}
	s.note(warning)
}

// noteIgnored names the options that have no effect, with what to do instead.
func (s *scenario) noteIgnored(run *kernel.RunLine) {
	t := s.target
	line := diag.Span{Line: run.Line}
	if len(run.NotApplied) > 0 {
		s.note(diag.Warnf(diag.FlagNotApplied, "not applied from the RUN line: %s", strings.Join(run.NotApplied, ", ")).
			At(line).Try("The answer is that without it."))
	}
	if t.Unoptimised {
		s.note(diag.Notef(diag.FlagApplied, "`-O0` from the RUN line is applied").At(line))
	}
	if t.GlobalISel {
		s.note(diag.Notef(diag.FlagApplied, "`-global-isel` from the RUN line is applied").At(line))
	}
	if run.NoPreloadPass && !t.NoPreloadPass {
		s.note(diag.Warnf(diag.FlagNotApplied, "`llc %d` has no `-amdgpu-kernarg-preload` flag", t.Release.Version).
			At(line).Try("Choose LLVM %d.", target.FirstWith(target.PreloadPassSwitch)))
	}
	if run.AttributorCount > max(run.PreloadCount, t.PreloadCount) && t.Release.Has(target.PreloadPass) {
		s.note(diag.Warnf(diag.FlagNotApplied, "in LLVM %d, the attributor of the RUN line ignores its preload count", t.Release.Version).
			At(line).Try("Choose a release before LLVM %d, or give the count yourself.", target.FirstWith(target.PreloadPass)))
	}
	switch ignored := "the preload count is ignored"; {
	case t.PreloadCount == 0 || !s.function.IsKernel():
	case !t.GPU.Has(target.KernargPreload):
		s.note(diag.Warnf(diag.OptionIgnored, "%s: %s cannot preload", ignored, t.GPU.Name).Try("Choose a GPU that can, such as gfx90a or gfx942."))
	case !t.Release.Has(target.PreloadPass) && !t.Infer:
		s.note(diag.Warnf(diag.OptionIgnored, "%s: in LLVM %d it belongs to `amdgpu-attributor`, which llc does not run", ignored, t.Release.Version).
			Try("Turn inference on, or write inreg on the arguments."))
	case t.Release.Has(target.PreloadPass) && (t.Unoptimised || t.NoPreloadPass):
		s.note(diag.Warnf(diag.OptionIgnored, "%s: the RUN line turns its pass off", ignored).At(line).Try("Write inreg on the arguments."))
	}
	if s.function.HasAttr("amdgpu-kernarg-preload-first-arg") || s.function.HasAttr("amdgpu-kernarg-preload-last-arg") {
		s.note(diag.Warnf(diag.OptionIgnored, "LLVM %d ignores `amdgpu-kernarg-preload-first-arg` and `-last-arg`, which are a proposal", t.Release.Version).
			At(s.function.Span).Try("Write inreg on a leading run of arguments."))
	}
}

func (s *scenario) note(d *diag.Diagnostic) { s.notes = append(s.notes, d) }
