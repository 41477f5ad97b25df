package kernel

import (
	"slices"

	"github.com/llir/llvm/ir/types"
)

// Fate is what llc's clean-up passes do with a piece of code.
type Fate uint8

// The fates.
const (
	Stays Fate = iota
	MayGo
	Goes
)

// Body records what a function's instructions use. A line is 0 where there is no such use.
type Body struct {
	// Cut says that the text holds only a part of the body, or none of it.
	Cut bool
	// Calls has one entry for each function that is called by name, intrinsics included.
	Calls []Call
	// IndirectCall is the line of a call through a pointer.
	IndirectCall int
	IndirectFate Fate
	// IndirectTargets lists all that such calls can reach, where the body alone tells.
	// TargetsViaStack says that it tells only through a stack slot.
	IndirectTargets []Call
	TargetsViaStack bool
	// NamesFunction says that the body takes the address of a function.
	NamesFunction bool
	// Branches says that the body has more than one block.
	Branches bool
	// Loads go through the implicit-argument or dispatch pointer, in the order of the text.
	Loads []Load
	// Escape is the line at which the implicit-argument pointer goes where its loads cannot be followed.
	Escape int
	// Handover is a line that puts that pointer where LLVM may follow it further than kernmap does.
	Handover int
	// Allocas are the stack objects of a kernel, or of a function that is inlined.
	Allocas []Alloca
	// PrivateCast and LocalCast are lines that cast a scratch or an LDS pointer to another space.
	PrivateCast, LocalCast int
	// LDS is a line that names an LDS global, and DynamicLDS one that names an array of no size there.
	LDS, DynamicLDS int
	DynamicLDSFate  Fate
	// CalleeDynamicLDS says that a function which this one can reach names such an array.
	CalleeDynamicLDS bool
	// SanitizedLDS says that it reaches LDS in a module whose LDS the address sanitizer checks.
	SanitizedLDS bool
}

// Call is the first call of one function.
type Call struct {
	Name string
	// Callee is nil where the text neither defines nor declares it.
	Callee *Function
	Line   int
	// Inlined says that llc itself inlines the callee here.
	Inlined bool
	// Fate is that of the call of this function that is likeliest to stay.
	Fate Fate
	// NoFormat says that it is a printf without a format string, which llc deletes.
	NoFormat bool
}

// Alloca is one stack object.
type Alloca struct {
	Line int
	// Bytes is the size of one element, or 0 where that is not known.
	Bytes int
	// Stays says that it cannot be promoted to registers or LDS: it is volatile, escapes, or has no fixed size.
	Stays bool
}

// Base is a pointer that the launch provides.
type Base int

// The bases.
const (
	ImplicitArgs Base = iota
	DispatchPacket
)

// The intrinsics that give the bases.
const (
	ImplicitArgsIntrinsic = "llvm.amdgcn.implicitarg.ptr"
	DispatchIntrinsic     = "llvm.amdgcn.dispatch.ptr"
)

// Load reads through a Base.
type Load struct {
	Line int
	Base Base
	// Offset is from the base. Variable says that it is not a constant.
	Offset   int
	Variable bool
	// Choices lists the offsets of a Variable load that picks among constants.
	Choices []int
	Type    types.Type
	// Simple is false for a volatile or atomic load.
	Simple bool
	// Range is the load's own !range, or nil.
	Range *Range
	// Steps counts the getelementptrs and casts between the base and the load.
	Steps int
	// Moves counts the getelementptrs among them that change the address.
	Moves int
	// Rerouted says that the address passes through anything but getelementptrs and bitcasts.
	Rerouted bool
	// InCallee says that the load is in a function that was handed the pointer.
	InCallee bool
	// SoleUser says that nothing else uses the load's address, where Steps is not 0.
	// LastUser says that no later instruction does.
	SoleUser, LastUser bool
	// Uses counts the uses of the loaded value. Dead says that nothing with an effect depends on it.
	Uses int
	Dead bool
}

// Touches reports whether a load of size bytes is known to read any of the bytes from start to end.
func (l *Load) Touches(start, end, size int) bool {
	overlaps := func(offset int) bool { return offset < end && offset+size > start }
	if l.Variable {
		return slices.ContainsFunc(l.Choices, overlaps)
	}
	return overlaps(l.Offset)
}
