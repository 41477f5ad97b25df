package stated

import "kernmap/engine/layout"

// Directive is a field of the kernel descriptor that bears on the layout.
type Directive int

// The directives. Those from FirstUserInput follow layout.UserInputs.
const (
	KernargSize Directive = iota
	UserSGPRCount
	PreloadLength
	PreloadOffset
	WorkgroupIDX
	WorkgroupIDY
	WorkgroupIDZ
	WorkgroupInfo
	WorkItemID
	Scratch
	FirstUserInput
	directiveCount = FirstUserInput + Directive(len(layout.UserInputs))
)

// ArchitectedScratch is the name of Scratch on GPUs with architected flat scratch.
const ArchitectedScratch = ".amdhsa_enable_private_segment"

const userPrefix = ".amdhsa_user_sgpr_"

var directives = [FirstUserInput]struct {
	name string
	bits int
}{
	{".amdhsa_kernarg_size", 32},
	{userPrefix + "count", 6},
	{userPrefix + "kernarg_preload_length", 7},
	{userPrefix + "kernarg_preload_offset", 9},
	{".amdhsa_system_sgpr_workgroup_id_x", 1},
	{".amdhsa_system_sgpr_workgroup_id_y", 1},
	{".amdhsa_system_sgpr_workgroup_id_z", 1},
	{".amdhsa_system_sgpr_workgroup_info", 1},
	{".amdhsa_system_vgpr_workitem_id", 2},
	{".amdhsa_system_sgpr_private_segment_wavefront_offset", 1},
}

// Descriptor holds a value for each Directive.
type Descriptor [directiveCount]Value

// String spells the directive as assembly does.
func (d Directive) String() string {
	if d >= FirstUserInput {
		return userPrefix + layout.UserInputs[d-FirstUserInput].Name
	}
	return directives[d].name
}

// Max is the largest value that the directive's bits hold.
func (d Directive) Max() int {
	if d >= FirstUserInput {
		return 1
	}
	return 1<<directives[d].bits - 1
}

// Default is what the assembler takes where the directive is omitted.
// UserSGPRCount has none: it is then the number of registers in use.
func (d Directive) Default() Value {
	switch d {
	case UserSGPRCount:
		return Value{}
	case WorkgroupIDX:
		return Number(1)
	}
	return Number(0)
}

// FindDirective looks a directive up by name.
func FindDirective(name string) (Directive, bool) {
	for d := range directiveCount {
		if d.String() == name {
			return d, true
		}
	}
	return Scratch, name == ArchitectedScratch
}
