// Package callable gives the registers on entry to a function that is not a kernel,
// after "Non-Kernel Functions" in LLVM's AMDGPUUsage, and lists the preloaded values of both kinds.
package callable

import (
	"slices"

	"kernmap/engine/diag"
	"kernmap/engine/kernel"
	"kernmap/engine/layout"
	rules "kernmap/engine/predict/abi"
	"kernmap/engine/target"
)

// ABI is where a callable function finds its inputs and leaves its result.
type ABI struct {
	// Values lists every slot of the fixed ABI, including those that are switched off.
	Values    []Value    `json:"preloaded_values"`
	Arguments []Argument `json:"arguments"`
	// Result is nil for a function that returns nothing.
	Result *Argument `json:"result,omitempty"`
	// SGPRs tile s0 up to the last input or argument, for drawing.
	SGPRs []Run `json:"sgprs"`
	// Remarks are what holds beside the tables.
	Remarks []string `json:"remarks,omitempty"`
}

// Run is neighbouring SGPRs that hold one thing.
type Run struct {
	layout.Register
	Role Role `json:"role"`
}

// Role is what a Run is for.
type Role string

// The roles.
const (
	SpecialInput Role = "input"
	InRegValue   Role = "argument"
	Reserved     Role = "reserved" // a workgroup id's slot, where the id itself is in a TTMP
	Free         Role = "free"
)

const (
	// fixedSGPRs is how many SGPRs the special inputs can take.
	fixedSGPRs = 16
	// workItemVGPR holds the work-item ids, and is never an argument's.
	workItemVGPR = 31
)

// slot is one special input of fixedABILayout. The slots never move, whichever are in use.
type slot struct {
	name         string
	first, count int
	input        target.Input
}

var slots = [...]slot{
	{"private_segment_buffer", 0, 4, 0},
	{"dispatch_ptr", 4, 2, target.DispatchPtr},
	{"queue_ptr", 6, 2, target.QueuePtr},
	{"implicitarg_ptr", 8, 2, target.ImplicitArgPtr},
	{"dispatch_id", 10, 2, target.DispatchID},
	{"workgroup_id_x", 12, 1, target.WorkgroupIDX},
	{"workgroup_id_y", 13, 1, target.WorkgroupIDY},
	{"workgroup_id_z", 14, 1, target.WorkgroupIDZ},
	{"lds_kernel_id", 15, 1, target.LDSKernelID},
}

// Describe places a function's special inputs and arguments.
func Describe(module *kernel.Module, f *kernel.Function, t target.Target) (*ABI, error) {
	if f.Fault != nil {
		return nil, f.Fault
	}
	if f.Convention != kernel.Callable {
		return nil, diag.Errorf(diag.UnmodelledConvention, "`%s` is neither a kernel nor a function of the default calling convention", f.Name).
			At(f.Span).Try("Shaders, `amdgpu_gfx` and chain functions have conventions of their own, which are not modelled.")
	}
	abi, p := &ABI{}, placer{pairs: t.GPU.Has16BitInstructions() || t.Release.Has(target.AlwaysPacks16BitVectors)}
	p.sizer = rules.SizerFor(t)
	for _, s := range &slots {
		register := layout.Register{Name: s.name, File: "s", First: s.first, Count: s.count}
		value := newValue(register)
		value.Off = s.whyOff(f, t)
		if value.Off == "" {
			run := Run{register, SpecialInput}
			if axis := s.workgroupAxis(); axis >= 0 && t.GPU.Has(target.ArchitectedSGPRs) {
				value = newValue(layout.WorkgroupTTMP(axis))
				value.Note = register.String() + " stays reserved for it."
				run.Name, run.Role = layout.UnusedSGPRs, Reserved
			}
			p.give(run)
		}
		abi.Values = append(abi.Values, value)
	}
	for axis := range 3 {
		value := newValue(layout.PackedWorkItemID(workItemVGPR, axis))
		if input := target.WorkItemIDX << axis; f.Without.Has(input) {
			value.Off = attributeOff(input)
		}
		abi.Values = append(abi.Values, value)
	}
	if err := p.placeAll(abi, f); err != nil {
		return nil, err
	}
	abi.SGPRs = p.strip()
	abi.Remarks = append(abi.Remarks, "The return address is in s[30:31], the stack pointer in s32 and the frame pointer in s33.")
	argumentIsAtRisk := p.owners[fixedSGPRs-1].Role == InRegValue && functionsUseLDS(module)
	if f.Without.Has(target.LDSKernelID) && (usesLDS(f) || argumentIsAtRisk) {
		abi.Remarks = append(abi.Remarks, "Undetermined: where functions use LDS, llc may drop \""+target.LDSKernelID.Attribute()+
			"\". s15 then holds the kernel's id, and arguments from s15 on move up by one.")
	}
	return abi, nil
}

func usesLDS(f *kernel.Function) bool { return f.Body != nil && f.Body.LDS > 0 }

func functionsUseLDS(module *kernel.Module) bool {
	return slices.ContainsFunc(module.Functions, func(f *kernel.Function) bool { return !f.IsKernel() && usesLDS(f) })
}

// ArgumentsAndResult lists the arguments, followed by the result if there is one.
func (a *ABI) ArgumentsAndResult() []Argument {
	if a.Result == nil {
		return a.Arguments
	}
	return append(slices.Clip(a.Arguments), *a.Result)
}

// Present lists the registers of the special inputs that the function gets.
func (a *ABI) Present() []layout.Register {
	var registers []layout.Register
	for _, value := range a.Values {
		if value.Off == "" {
			registers = append(registers, value.Register)
		}
	}
	return registers
}

func (s slot) workgroupAxis() int {
	return slices.Index([]target.Input{target.WorkgroupIDX, target.WorkgroupIDY, target.WorkgroupIDZ}, s.input)
}

// whyOff gives "" for a slot that holds its input. Any other is free for inreg arguments.
func (s slot) whyOff(f *kernel.Function, t target.Target) string {
	axis := s.workgroupAxis()
	switch {
	case s.input == 0 && t.GPU.UsesFlatScratch():
		return "Flat scratch needs no buffer descriptor."
	case s.input == 0, axis >= 0 && t.Release.Has(target.ClusterIDs) && !f.Without.Has(target.ClusterIDX<<axis):
		return ""
	case f.Without.Has(s.input):
		return attributeOff(s.input)
	case s.input == target.QueuePtr && t.Release.Has(target.QueuePtrOnlyInV4) && t.CodeObject > 4:
		return "This release passes it only under code object v4."
	}
	return ""
}

func attributeOff(input target.Input) string { return `The function has "` + input.Attribute() + `".` }
