package present

import (
	"strings"

	"kernmap/engine/diag"
	"kernmap/engine/layout"
	"kernmap/engine/predict/callable"
)

// The captions of the registers that hold no argument.
const (
	ABIGroup    = "ABI"
	SystemGroup = "system SGPRs"
)

// PreloadedGroup is the caption of the registers that hold arguments of one kind.
func PreloadedGroup(count int, kind layout.Kind) string {
	if count == 0 {
		return "preloaded"
	}
	return diag.Count(count, string(kind)+" argument")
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

// RoleLabel is the caption of a callable function's registers.
func RoleLabel(role callable.Role) string {
	switch role {
	case callable.SpecialInput:
		return "special inputs"
	case callable.InRegValue:
		return "inreg"
	}
	return string(role)
}
