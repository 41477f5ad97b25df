package diff

import (
	"slices"
	"strconv"
	"strings"

	"kernmap/engine/layout"
	"kernmap/engine/target"
)

// retargeting finds the rules of two targets that make their layouts differ.
// It names only rules that hold whatever the kernel's text says, so the texts may differ too.
type retargeting struct{ old, new *layout.Layout }

// inputs tells which user SGPRs came or went, and where that puts the kernarg pointer.
func (t retargeting) inputs() story {
	var rules, others []string
	for _, input := range &layout.UserInputs {
		_, had := t.old.UserSGPR(input.Name)
		_, has := t.new.UserSGPR(input.Name)
		rule := t.inputRule(input)
		switch {
		case had == has:
		case rule != "":
			rules = append(rules, rule)
		case has:
			others = append(others, inputTitle(input.Name)+" is on")
		default:
			others = append(others, inputTitle(input.Name)+" is off")
		}
	}
	switch {
	case rules != nil:
		return story{joinRules(append(rules, others...)), t.inputsEffect()}
	case others != nil:
		return story{effect: story{joinStates(others), t.inputsEffect()}.String()}
	}
	return story{}
}

// joinRules names a subject once: "gfx90a gives this 4 SGPRs and that 2 SGPRs".
func joinRules(rules []string) string {
	subject, _, _ := strings.Cut(rules[0], " gives ")
	for i := 1; i < len(rules); i++ {
		rules[i] = strings.TrimPrefix(rules[i], subject+" gives ")
	}
	return strings.Join(rules, " and ")
}

// joinStates makes "a and b are off" of "a is off" and "b is off".
func joinStates(states []string) string {
	last := len(states) - 1
	_, state, _ := strings.Cut(states[last], " is ")
	if last == 0 || slices.ContainsFunc(states, func(s string) bool { return !strings.HasSuffix(s, state) }) {
		return strings.Join(states, " and ")
	}
	for i := range states {
		states[i], _, _ = strings.Cut(states[i], " is ")
	}
	return strings.Join(states[:last], ", ") + " and " + states[last] + " are " + state
}

func (t retargeting) inputsEffect() string {
	was, _ := t.old.UserSGPR(layout.KernargSegmentPtr)
	is, has := t.new.UserSGPR(layout.KernargSegmentPtr)
	switch {
	case has && was != is:
		return "the kernarg pointer moved to " + is.String()
	case t.new.Preload.Length > 0 && t.old.Preload.FirstSGPR != t.new.Preload.FirstSGPR:
		return "preloading starts at s" + strconv.Itoa(t.new.Preload.FirstSGPR)
	case len(t.new.SystemSGPRs) > 0 && t.old.UserSGPRCount != t.new.UserSGPRCount:
		return "the system SGPRs start at s" + strconv.Itoa(t.new.UserSGPRCount)
	}
	return ""
}

// inputRule says which part of the new target gives an input its SGPRs, or none, where only one side has it. It may be "".
func (t retargeting) inputRule(input layout.UserInput) string {
	with, without, amount := t.old.Target, t.new.Target, "no"
	if _, has := t.new.UserSGPR(input.Name); has {
		with, without, amount = without, with, strconv.Itoa(input.SGPRs)
	}
	lostQueue := input.Input == target.QueuePtr && dropsQueue(without)
	isScratch := input.Input == target.FlatScratchInit || input.Name == layout.UserInputs[0].Name
	var subject string
	switch {
	case lostQueue && with.LLVM == without.LLVM:
		subject = releaseName(t.new.Target) + " with code object v" + strconv.Itoa(t.new.Target.CodeObject)
	case lostQueue && with.LLVM != 0:
		subject = releaseName(t.new.Target)
	case isScratch && gpuHas(without, target.ArchitectedFlatScratch) && with.CPU != "":
		subject = t.new.Target.CPU
	default:
		return ""
	}
	return subject + " gives " + inputTitle(input.Name) + " " + amount + " SGPRs"
}

// dropsQueue follows allocateHSAUserSGPRs.
func dropsQueue(t layout.Target) bool {
	return releaseHas(t, target.QueuePtrOnlyInV4) && t.CodeObject >= 5
}

// preloadingRule says which part of the new target preloads more or less than the old. It may be "".
func (t retargeting) preloadingRule() string {
	was, is := t.old.Target, t.new.Target
	if was.CanPreload && !is.CanPreload {
		return is.CPU + " cannot preload"
	}
	if !was.CanPreload && is.CanPreload {
		return is.CPU + " can preload"
	}
	could, can := releaseHas(was, target.HiddenPreload), releaseHas(is, target.HiddenPreload)
	before, after := t.old.Summary(), t.new.Summary()
	switch {
	case was.LLVM == 0 || is.LLVM == 0 || before.PreloadedArguments != after.PreloadedArguments:
		return ""
	case !can && before.PreloadedHidden > 0:
		return releaseName(is) + " preloads no hidden argument"
	case !could && after.PreloadedHidden > 0:
		return releaseName(is) + " preloads hidden arguments too"
	}
	return ""
}

// inputNote is the note on a user SGPR that came, went or moved.
func (t retargeting) inputNote(name string) string {
	_, had := t.old.UserSGPR(name)
	_, has := t.new.UserSGPR(name)
	at := slices.IndexFunc(layout.UserInputs[:], func(input layout.UserInput) bool { return input.Name == name })
	switch {
	case at < 0:
		return ""
	case had != has:
		return t.inputRule(layout.UserInputs[at])
	case name == layout.KernargSegmentPtr:
		return t.inputs().String()
	}
	return "it follows the inputs before it"
}

func inputTitle(name string) string {
	switch name {
	case "private_segment_buffer":
		return "the scratch descriptor"
	case "flat_scratch_init":
		return "flat scratch init"
	case layout.KernargSegmentPtr:
		return "the kernarg pointer"
	}
	return "the " + strings.NewReplacer("_ptr", " pointer", "_", " ").Replace(name)
}

func releaseName(t layout.Target) string { return "LLVM " + strconv.Itoa(t.LLVM) }

func releaseHas(t layout.Target, rule target.Rule) bool {
	release, _ := target.FindRelease(t.LLVM)
	return release.Has(rule)
}

func gpuHas(t layout.Target, feature target.Feature) bool {
	gpu, _ := target.FindGPU(t.CPU)
	return gpu.Has(feature)
}
