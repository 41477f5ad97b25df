package present

import (
	"fmt"
	"slices"
	"strings"

	"kernmap/engine"
	"kernmap/engine/layout"
	"kernmap/engine/target"
)

// EntryRegisters lists the registers that the launch fills with anything but arguments.
func EntryRegisters(l *layout.Layout) []layout.Register {
	return slices.Concat(l.UserSGPRs, l.SystemSGPRs, l.TTMPs, l.VGPRs)
}

// RegisterID stands for one of the EntryRegisters in a selection.
func RegisterID(name string) string { return "reg-" + name }

// RegisterIDsAt lists the IDs of the EntryRegisters that take up a register such as "s3" or "s[0:1]".
func RegisterIDsAt(l *layout.Layout, name string) []string {
	var ids []string
	for _, r := range EntryRegisters(l) {
		names := []string{layout.RegisterRange(r.File, r.First, r.Count)}
		for n := range r.Count {
			names = append(names, layout.RegisterRange(r.File, r.First+n, 1))
		}
		if slices.Contains(names, name) {
			ids = append(ids, RegisterID(r.Name))
		}
	}
	return ids
}

// RegisterClass says which sort of register it is.
func RegisterClass(l *layout.Layout, r layout.Register) string {
	switch {
	case r.File == "v":
		return "VGPR, with a value for each work-item"
	case r.File == "ttmp":
		return "trap temporary register"
	case r.First < l.UserSGPRCount:
		return "user SGPR, filled at the launch"
	}
	return "system SGPR, filled for each wave"
}

// RegisterMeaning says what a register holds.
func RegisterMeaning(r layout.Register) string {
	for _, input := range &layout.UserInputs {
		if input.Name == r.Name {
			return input.Meaning
		}
	}
	axis := strings.ToUpper(r.Name[len(r.Name)-1:])
	switch {
	case r.Name == layout.UnusedSGPRs:
		return "Nothing."
	case r.Name == layout.ScratchWaveOffset:
		return "Where this wave’s scratch memory starts."
	case strings.HasPrefix(r.Name, "workgroup_id"):
		return "Which workgroup this is along " + axis + ": blockIdx in HIP."
	case strings.HasPrefix(r.Name, "workitem_id"):
		return "Which work-item of its group this is along " + axis + ": threadIdx in HIP."
	}
	return "How many waves the group has, and whether this is the first."
}

// RegisterReason says why the kernel gets a register.
func RegisterReason(k *engine.Kernel, r layout.Register) string {
	if at := slices.IndexFunc(k.Inputs, func(input engine.Input) bool { return input.Name == r.Name }); at >= 0 {
		return k.Inputs[at].KeptBy
	}
	doubt, inDoubt := k.Doubt(layout.TopicScratch)
	switch {
	case r.Name == layout.UnusedSGPRs:
		return whyUnused(k.Layout)
	case r.Name == layout.ScratchWaveOffset && inDoubt:
		return doubt.Cause
	case r.Maybe:
		return "It is there only if the kernel needs scratch. It comes last, so it moves nothing."
	case k.Basis == layout.Stated:
		return "The kernel descriptor enables it."
	case strings.HasSuffix(r.Name, "_id_x"):
		return "LLVM gives every kernel the id along X."
	case r.File == "v":
		return "The kernel does not rule out the ids along this axis and the later ones."
	}
	return "Nothing says that the kernel can do without it."
}

// whyUnused follows allocateSystemSGPRs.
func whyUnused(l *layout.Layout) string {
	const initialised = 16
	gpu, _ := target.FindGPU(l.Target.CPU)
	system := len(slices.DeleteFunc(slices.Clone(l.SystemSGPRs), func(r layout.Register) bool { return r.Maybe }))
	if gpu.Has(target.PadsUserSGPRs) && l.UserSGPRCount+system == initialised {
		return fmt.Sprintf("A hardware fault makes %s need %d SGPRs set up in wave32, so LLVM pads the user SGPRs to %d.", gpu.Name, initialised, l.UserSGPRCount)
	}
	return fmt.Sprintf("The kernel descriptor asks for %d user SGPRs, which is more than its inputs fill.", l.UserSGPRCount)
}

// RegisterPlace says why a register has its number.
func RegisterPlace(l *layout.Layout, r layout.Register) string {
	switch {
	case r.File != "s":
		return "The GPU fixes its place."
	case r.Name == layout.UnusedSGPRs:
		return "They lie between the last input and the system SGPRs."
	case r.First < l.UserSGPRCount:
		return "The inputs that are on are packed from s0, in a fixed order."
	}
	return fmt.Sprintf("The system SGPRs follow the user SGPRs, from s%d.", l.UserSGPRCount)
}
