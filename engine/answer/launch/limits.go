package launch

import (
	"math"

	"kernmap/engine/diag"
	"kernmap/engine/kernel"
)

// Limits are what a kernel was compiled to assume of its launches. A zero field assumes nothing.
type Limits struct {
	// Required is reqd_work_group_size.
	Required []int
	// MinItems and MaxItems bound the work-items of one workgroup.
	MinItems, MaxItems int
	// MaxGroups bounds the workgroups in each dimension.
	MaxGroups []int
	// Uniform says that the code takes every workgroup to be whole.
	Uniform bool
}

// LimitsOf reads the limits from a function's attributes.
func LimitsOf(f *kernel.Function) Limits {
	limits := Limits{
		Required:  f.RequiredGroupSize,
		MaxGroups: f.Numbers("amdgpu-max-num-workgroups"),
		Uniform:   f.HasAttr("uniform-work-group-size") && f.Attrs["uniform-work-group-size"] != "false",
	}
	limits.MinItems, limits.MaxItems = f.GroupSizeBounds()
	return limits
}

// required is nil unless the kernel names a usable size. Old metadata writes zeros for none.
func (limits Limits) required() sizes {
	if len(limits.Required) != len(axisNames) {
		return nil
	}
	var required sizes
	for _, n := range limits.Required {
		if n <= 0 || n > math.MaxUint32 {
			return nil
		}
		required = append(required, uint64(n))
	}
	return required
}

// items counts a workgroup's work-items, once check has bounded each side.
func (s shape) items() uint64 { return s.group.at(0) * s.group.at(1) * s.group.at(2) }

// check refuses what the runtime or the hardware refuses.
func (s shape) check(limits Limits) error {
	if s.group == nil {
		return nil
	}
	if max(s.group.at(0), s.group.at(1), s.group.at(2)) > kernel.MaxGroupItems || s.items() > kernel.MaxGroupItems {
		return impossible("a workgroup of %v has more than %d work-items, the most that any AMD GPU runs", s.group, kernel.MaxGroupItems).
			Try("Use a smaller group. The grid may be as large as before.")
	}
	required := limits.required()
	for i := range len(axisNames) {
		if required != nil && required.at(i) != s.group.at(i) {
			return impossible("the kernel's `reqd_work_group_size` is %v, and the group is %v", required, s.group).
				Try("Give %v as the group size.", required)
		}
		if a := s.axis(i); a.Items > math.MaxUint32 {
			return impossible("%d blocks of %d make %d work-items in %s, and a dispatch packet has 32 bits for that", a.Groups, a.GroupSize, a.Items, a.Name).
				Try("Give at most %d blocks there.", math.MaxUint32/a.GroupSize)
		}
	}
	if limits.MaxItems > 0 && s.items() > uint64(limits.MaxItems) {
		return impossible("a workgroup of %v has %d work-items, and the kernel was compiled for at most %d", s.group, s.items(), limits.MaxItems).
			Try("Use a smaller group, or raise `amdgpu-flat-work-group-size` (in HIP, `__launch_bounds__`).")
	}
	return nil
}

// notes says what is missing, and where the launch breaks an assumption of the code.
func (s shape) notes(limits Limits) []*diag.Diagnostic {
	var notes []*diag.Diagnostic
	warn := func(format string, args ...any) {
		notes = append(notes, diag.Warnf(diag.LaunchAssumption, format, args...))
	}
	switch {
	case s.groupRequired:
		notes = append(notes, diag.Notef(diag.LaunchGroup, "The group size %v is the kernel's `reqd_work_group_size`.", s.group))
	case s.grid != nil && s.group == nil:
		notes = append(notes, diag.Notef(diag.LaunchPartial, "Give the group size too: the other fields depend on it."))
	case s.grid == nil && s.group != nil:
		notes = append(notes, diag.Notef(diag.LaunchPartial, "Give the grid size too: the other fields depend on it."))
	}
	if s.group != nil && s.items() < uint64(limits.MinItems) {
		warn("The kernel was compiled for at least %d work-items in a group, and this one has %d.", limits.MinItems, s.items())
	}
	for i, a := range s.axes() {
		if limits.Uniform && a.Remainder != 0 {
			warn("The kernel was compiled for whole groups only (uniform-work-group-size), and the last group in %s is partial. "+
				"HIP and OpenCL refuse such a launch where the metadata says so, and otherwise the code may take the remainder for 0.", a.Name)
		}
		if i < len(limits.MaxGroups) && limits.MaxGroups[i] > 0 && a.Groups > uint64(limits.MaxGroups[i]) {
			warn("The kernel was compiled for at most %d groups in %s (`amdgpu-max-num-workgroups`), and this launch has %d.",
				limits.MaxGroups[i], a.Name, a.Groups)
		}
	}
	return notes
}
