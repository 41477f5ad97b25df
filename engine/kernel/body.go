package kernel

import "github.com/llir/llvm/ir/types"

// Body records what a function's instructions use. A line is 0 where there is no such use.
type Body struct {
	// Cut says that the text holds only a part of the body, or none of it.
	Cut bool
	// Calls has one entry for each function that is called by name, intrinsics included.
	Calls []Call
	// IndirectCall is the line of a call through a pointer.
	IndirectCall int
	// Loads go through the implicit-argument or dispatch pointer, in the order of the text.
	Loads []Load
	// Escape is the line at which the implicit-argument pointer goes where its loads cannot be followed.
	Escape int
	// Allocas are the function's stack objects.
	Allocas []Alloca
	// PrivateCast and LocalCast are lines that cast a scratch or an LDS pointer to another space.
	PrivateCast, LocalCast int
	// LDS is a line that names an LDS global, and DynamicLDS one that names an external array there.
	LDS, DynamicLDS int
}

// Call is the first call of one function.
type Call struct {
	Name string
	// Callee is nil where the text neither defines nor declares it.
	Callee *Function
	Line   int
}

// Alloca is one stack object.
type Alloca struct {
	Line int
}

// Base is a pointer that the launch provides.
type Base int

// The bases.
const (
	ImplicitArgs Base = iota
	DispatchPacket
)

// Load reads through a Base.
type Load struct {
	Line int
	Base Base
	// Offset is from the base. Variable says that it is not a constant.
	Offset   int
	Variable bool
	Type     types.Type
	// Simple is false for a volatile or atomic load.
	Simple bool
	// Range is the load's own !range, or nil.
	Range *Range
	// Steps counts the getelementptrs and casts between the base and the load.
	Steps int
	// SoleUser says that nothing else uses the load's address, where Steps is not 0.
	// LastUser says that no later instruction does.
	SoleUser, LastUser bool
	// Uses counts the uses of the loaded value.
	Uses int
}
