package diff

import (
	"slices"
	"strconv"
	"strings"

	"kernmap/engine/diag"
	"kernmap/engine/layout"
	"kernmap/engine/target"
)

// retargeting finds the rules of two targets that make their layouts differ.
// It names only rules that hold whatever the kernel's text says, so the texts may differ too.
type retargeting struct{ old, new *layout.Layout }

// inputs tells which user SGPRs came or went, and where that puts the kernarg pointer.
func (t retargeting) inputs() story {
	var subject string
	var gifts, on, off []string
	for _, input := range &layout.UserInputs {
		_, had := t.old.UserSGPR(input.Name)
		_, has := t.new.UserSGPR(input.Name)
		switch giver, gift := t.inputRule(input); {
		case had == has:
		case giver != "" && giver == subject:
			gifts = append(gifts, gift)
		case giver != "":
			subject, gifts = giver, append(gifts, giver+" gives "+gift)
		case has:
			on = append(on, inputTitle(input.Name))
		default:
			off = append(off, inputTitle(input.Name))
		}
	}
	all := strings.Join(slices.Concat(gifts, areAll(on, "on"), areAll(off, "off")), " and ")
	switch {
	case gifts != nil:
		return story{all, t.inputsEffect()}
	case all != "":
		return story{effect: story{all, t.inputsEffect()}.String()}
	}
	return story{}
}

// areAll gives the one clause "a and b are off", or none.
func areAll(inputs []string, state string) []string {
	switch len(inputs) {
	case 0:
		return nil
	case 1:
		return []string{inputs[0] + " is " + state}
	}
	return []string{diag.List(inputs, "and") + " are " + state}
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

// inputRule says which part of the new target gives an input its SGPRs, or none, where only one side has it. The giver may be "".
func (t retargeting) inputRule(input layout.UserInput) (giver, gift string) {
	with, without, amount := t.old.Target, t.new.Target, "no"
	if _, has := t.new.UserSGPR(input.Name); has {
		with, without, amount = without, with, strconv.Itoa(input.SGPRs)
	}
	// allocateHSAUserSGPRs
	lostQueue := input.Input == target.QueuePtr && releaseHas(without, target.QueuePtrOnlyInV4) && without.CodeObject >= 5
	gpu, _ := target.FindGPU(without.CPU)
	isScratch := input.Input == target.FlatScratchInit || input.Name == layout.UserInputs[0].Name
	switch {
	case lostQueue && with.LLVM == without.LLVM:
		giver = releaseName(t.new.Target) + " with code object v" + strconv.Itoa(t.new.Target.CodeObject)
	case lostQueue && with.LLVM != 0:
		giver = releaseName(t.new.Target)
	case isScratch && gpu.Has(target.ArchitectedFlatScratch) && with.CPU != "":
		giver = t.new.Target.CPU
	}
	return giver, inputTitle(input.Name) + " " + amount + " SGPRs"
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
		if giver, gift := t.inputRule(layout.UserInputs[at]); giver != "" {
			return giver + " gives " + gift
		}
		return ""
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
