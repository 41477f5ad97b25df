package present

import (
	"strings"

	"kernmap/engine/diag"
	"kernmap/engine/layout"
	"kernmap/engine/predict/callable"
)

// Caption heads a run of registers. Short, if there is one, stands in where Label is wider than they are.
type Caption struct{ Label, Short string }

// The captions of the registers that hold no argument.
var (
	ABIGroup    = Caption{Label: "ABI"}
	UnusedGroup = Caption{Label: layout.UnusedSGPRs}
	SystemGroup = Caption{"system SGPRs", "system"}
	VGPRGroup   = Caption{Label: "VGPR"}
)

// PreloadedGroup is the caption of the registers that hold arguments of one kind.
func PreloadedGroup(count int, kind layout.Kind) Caption {
	if count == 0 {
		return Caption{Label: "preloaded"}
	}
	return Caption{diag.Count(count, string(kind)+" argument"), string(kind)}
}

// GapName labels a register that gets no argument. The gap is nil outside the segment.
func GapName(gap *layout.Field) string {
	switch {
	case gap == nil:
		return "outside"
	case KindOf(gap) == layout.Padding:
		return "pad"
	}
	return string(gap.Kind)
}

// ShortInput shortens the ABI's longest names to what fits their registers.
func ShortInput(name string, registers int) string {
	switch {
	case name == layout.KernargSegmentPtr:
		return "kernarg ptr"
	case name == layout.ScratchWaveOffset:
		return "wave_offset"
	case registers == 1 && !strings.HasPrefix(name, "workitem"):
		return strings.Replace(strings.TrimPrefix(name, "work"), "private_segment_", "scratch_", 1)
	}
	return name
}

// RoleGroup is the caption of a callable function's registers.
func RoleGroup(role callable.Role) Caption {
	switch role {
	case callable.SpecialInput:
		return Caption{"special inputs", "special"}
	case callable.InRegValue:
		return Caption{Label: "inreg"}
	}
	return Caption{Label: string(role)}
}

// SplitAxis parts "workgroup_id_x" into "workgroup_id" and "x". Not every name has an axis.
func SplitAxis(name string) (stem, axis string) {
	for _, suffix := range [...]string{"_x", "_y", "_z"} {
		if stem, ok := strings.CutSuffix(name, suffix); ok {
			return stem, suffix[1:]
		}
	}
	return name, ""
}

// Family is the registers that hold one value's X, Y and Z.
type Family struct {
	Label     string
	Registers []layout.Register
}

// Families groups neighbours whose names differ only in the axis.
func Families(registers []layout.Register) (families []Family) {
	for _, register := range registers {
		stem, _ := SplitAxis(register.Name)
		if label := strings.ReplaceAll(stem, "_", " "); families == nil || families[len(families)-1].Label != label {
			families = append(families, Family{Label: label})
		}
		last := &families[len(families)-1]
		last.Registers = append(last.Registers, register)
	}
	return families
}
