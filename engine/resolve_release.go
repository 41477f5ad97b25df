package engine

import (
	"cmp"
	"fmt"
	"strconv"

	"kernmap/engine/layout"
	"kernmap/engine/predict/abi"
	"kernmap/engine/target"
)

// resolveRelease settles whose rules apply to code for a GPU.
func (s *scenario) resolveRelease(o Options, cpu Setting) (Setting, error) {
	version, origin := choose(o, "llvm", o.LLVM, s.module.Producer.Release, 0, o.Defaults.Resolved().LLVM)
	if origin == FromModule || origin != FromUser && cpu.Origin == FromOtherSide {
		version = nearestRelease(version, cpu.Value)
	}
	if written := s.module.Producer.Release; origin == FromModule && version != written {
		s.doubtRules(whyOtherRelease(written, cpu.Value) + fmt.Sprintf(" Shown by the rules of LLVM %d.", version))
	}
	release, known := target.FindRelease(version)
	if !known {
		return Setting{}, badOption("llvm", strconv.Itoa(version), "a release that this kernmap knows")
	}
	s.target.Release = release
	return Setting{"llvm", strconv.Itoa(version), origin}, nil
}

// nearestRelease gives the modelled release that is nearest to a version, among those that know the GPU if any does.
func nearestRelease(version int, cpu string) int {
	gpu, _ := target.FindGPU(cpu)
	oldest, newest := target.Releases[0].Version, cmp.Or(gpu.Until, target.Newest().Version)
	return min(max(version, oldest, gpu.Since), newest)
}

func whyOtherRelease(written int, cpu string) string {
	oldest, newest := target.Releases[0].Version, target.Newest().Version
	if written < oldest || written > newest {
		return fmt.Sprintf("LLVM %d wrote this IR, and kernmap knows the releases from %d to %d.", written, oldest, newest)
	}
	return fmt.Sprintf("LLVM %d wrote this IR, but upstream's release of that number does not know %s.", written, cpu)
}

func (s *scenario) doubtRules(cause string) {
	s.doubts = append(s.doubts, layout.Doubt{Topic: layout.TopicRules, Certainty: layout.Estimated, Cause: cause})
}

// doubtSnapshot is for a compiler that was cut from trunk between two releases, as ROCm's are.
// It may still follow the earlier one, which matters only where the two differ on this kernel.
func (k *Kernel) doubtSnapshot() {
	s := k.scenario
	written := s.module.Producer
	earlier, known := target.FindRelease(written.Release - 1)
	isInForce := k.setting("llvm").Origin == FromModule && written.Release == s.target.Release.Version
	if !written.Snapshot || !isInForce {
		return
	}
	cause := fmt.Sprintf("A snapshot from between LLVM %d and %d wrote this IR. Shown by the rules of %[2]d", written.Release-1, written.Release)
	if !known {
		s.doubtRules(cause + ", since kernmap does not know the earlier ones.")
		return
	}
	t := s.target
	t.Release = earlier
	shown, err := abi.Sketch(s.module, s.function, s.target)
	if err != nil || !t.GPU.KnownTo(earlier.Version) {
		return
	}
	if e := s.effectOf(t, shown); e != (effect{}) {
		s.doubtRules(fmt.Sprintf("%s; %d would %s %s.", cause, earlier.Version, e.verb, e.object))
	}
}
