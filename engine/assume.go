package engine

import (
	"slices"
	"strconv"

	"kernmap/engine/layout"
	"kernmap/engine/predict/abi"
	"kernmap/engine/target"
)

// otherGPUs has one GPU of each kind that sets registers up differently, the likeliest first.
var otherGPUs = []string{"gfx90a", "gfx1100", "gfx942", "gfx1201", "gfx1250"}

func (*predicted) assume(_ *Document, _ int, k *Kernel) {
	k.Assume(k.assumedGPU(nil))
	k.Assume(k.assumedRelease())
	k.Assume(k.assumedCodeObject())
	k.Assume(k.assumedOS())
}

func (*sourceReader) assume(d *Document, i int, k *Kernel) {
	k.Assume(k.assumedGPU(d.underGPUMacros(i, k)))
	k.Assume(k.assumedRelease())
	d.assumeHost(i, k)
}

func (*hostReader) assume(d *Document, i int, k *Kernel) { d.assumeHost(i, k) }

func (*compiled) assume(_ *Document, _ int, k *Kernel) { k.Assume(k.unnamedGPU()) }

// setting gives the value in force of an option.
func (k *Kernel) setting(option string) Setting {
	for _, setting := range k.Settings {
		if setting.Name == option {
			return setting
		}
	}
	return Setting{}
}

// assumedGPU takes the effects that are known already, which come first.
func (k *Kernel) assumedGPU(known []alternative) layout.Assumption {
	others := k.try("cpu", otherGPUs, func(t *target.Target, name string) bool {
		t.GPU, _ = target.FindGPU(name)
		t.GPU = t.GPU.WithFeatures(k.scenario.features)
		isKnown := slices.ContainsFunc(known, func(a alternative) bool { return a.value == name })
		return !isKnown && t.GPU.KnownTo(t.Release.Version)
	})
	return assumption("cpu", "GPU", k.Target.CPU, "", append(known, others...))
}

func (k *Kernel) assumedRelease() layout.Assumption {
	versions := make([]string, len(target.Releases))
	for i, release := range target.Releases {
		versions[i] = strconv.Itoa(release.Version)
	}
	others := k.try("llvm", versions, func(t *target.Target, value string) bool {
		t.Release, t.PointerBits = target.Releases[slices.Index(versions, value)], nil
		if run := k.scenario.module.RunLine; run != nil {
			t.NoPreloadPass = run.NoPreloadPass && t.Release.Has(target.PreloadPassSwitch)
			if k.setting("preload").Origin != FromUser {
				t.PreloadCount = preloadCount(run, t.Release)
			}
		}
		return t.GPU.KnownTo(t.Release.Version)
	})
	return assumption("llvm", "LLVM", k.setting("llvm").Value, "LLVM ", others)
}

// assumedCodeObject is minor, since no compiler chooses v4 by itself.
func (k *Kernel) assumedCodeObject() layout.Assumption {
	others := k.try("code-object", []string{"4"}, func(t *target.Target, value string) bool {
		t.CodeObject, _ = strconv.Atoi(value)
		return !t.GPU.Has(target.NeedsV6)
	})
	a := assumption("code-object", "Code object", k.setting("code-object").Value, "v", others)
	a.Minor = true
	return a
}

// assumedOS is minor, since a kernel that was copied out of its module is nearly always for amdhsa.
func (k *Kernel) assumedOS() layout.Assumption {
	names := make([]string, len(target.OSes))
	for i, os := range target.OSes {
		names[i] = os.Name
	}
	others := k.try("os", names, func(t *target.Target, name string) bool {
		t.OS, _ = target.FindOS(name)
		return true
	})
	a := assumption("os", "OS", k.Target.OS, "", others)
	a.Minor = true
	return a
}

// try sketches a predicted kernel under other values of an option, if it has that option by default.
// set puts a value into the target, and reports whether llc could compile for it.
func (k *Kernel) try(option string, values []string, set func(t *target.Target, value string) bool) []alternative {
	setting, s := k.setting(option), k.scenario
	if setting.Origin != FromDefault {
		return nil
	}
	if s.outline == nil {
		shown, err := abi.Sketch(s.module, s.function, s.target)
		if err != nil {
			return nil
		}
		s.outline = &shown
	}
	var found []alternative
	var t target.Target
	for _, value := range values {
		t = s.target
		if value != setting.Value && set(&t, value) {
			found = appendEffect(found, value, s.effectOf(t, *s.outline))
		}
	}
	return found
}

// effectOf gives how another target changes the outline on show. One for which llc refuses the kernel is no alternative.
func (s *scenario) effectOf(t target.Target, shown abi.Outline) effect {
	function := s.written
	if t.Infer {
		function = s.analysisFor(t).Apply(function)
	}
	other, err := abi.Sketch(s.module, function, t)
	if err != nil {
		return effect{}
	}
	return outlineEffect(shown, other)
}

// unnamedGPU is for assembly that leaves its GPU to the command line. Only the registers after the user SGPRs depend on it.
func (k *Kernel) unnamedGPU() layout.Assumption {
	if k.setting("cpu").Origin != FromDefault || !k.HasRegisters {
		return layout.Assumption{}
	}
	others := []alternative{
		{"gfx942", effect{verb: "put workgroup ids", object: "from s" + strconv.Itoa(k.UserSGPRCount) + " on"}},
		{"gfx1201", effect{verb: "put workgroup ids", object: "in TTMP registers"}},
	}
	return assumption("cpu", "GPU", "", "", others)
}
