// Package kernel is what a reader of IR or source hands to the rules: signatures,
// attributes, and light records of what the bodies use.
package kernel

import (
	"github.com/llir/llvm/ir/types"

	"kernmap/engine/diag"
	"kernmap/engine/layout"
	"kernmap/engine/target"
)

// MaxParams bounds a signature, far above what any runtime accepts.
const MaxParams = 1 << 16

// Module is a set of functions that are compiled together.
type Module struct {
	// OS, CPU and CodeObject are what the triple and the module flag state, or zero.
	OS, CPU    string
	CodeObject int
	// Producer is the compiler that wrote the text, where that says so.
	Producer Producer
	// PointerBits is what the data layout gives the address spaces from 10 on. It is nil where the text has none.
	PointerBits map[int]int
	// RunLines are the commands for amdgcn in "; RUN:" comments, and RunLine the one that applies, if any.
	RunLines []*RunLine
	RunLine  *RunLine
	// Printf says that the module has !llvm.printf.fmts, or that llc will add it.
	Printf bool
	// OpenCLVersion is !opencl.ocl.version, major then minor, or nil.
	OpenCLVersion []int
	// Functions holds definitions and declarations in the order of the text.
	Functions []*Function
	Notes     []*diag.Diagnostic
}

// Producer is what !llvm.ident tells of a compiler.
type Producer struct {
	// Release is its LLVM's major version, or 0. Snapshot says that it was cut from trunk before that release.
	Release  int
	Snapshot bool
}

// RunLine is what a test's llc or opt command asks for.
type RunLine struct {
	Line                                   int
	OS, CPU, Features                      string
	CodeObject, PreloadCount               int
	Unoptimised, GlobalISel, NoPreloadPass bool
	// RunsLLC is false for opt alone. Infer says that opt runs the attributor, and InfersForNoGPU that only llc is told the GPU.
	RunsLLC, Infer, InfersForNoGPU bool
	// AttributorCount is the preload count of that opt command.
	AttributorCount int
	// NotApplied lists flags and passes that could change the answer and are not modelled.
	NotApplied []string
}

// Convention is a calling convention, as far as the rules tell them apart.
type Convention int

// The conventions.
const (
	Callable     Convention = iota // the default, fastcc and coldcc
	AMDGPUKernel                   // amdgpu_kernel
	SPIRKernel                     // spir_kernel: a kernel that the IR passes leave alone
	Graphics                       // shaders, amdgpu_gfx and chain functions
	Foreign                        // another target's
)

// Function is a kernel, a callable function, or the declaration of one.
type Function struct {
	// Name is the symbol, unquoted. Span is its place in the text.
	Name       string
	Span       diag.Span
	Convention Convention
	Return     types.Type
	Params     []Param
	Variadic   bool
	// Attrs maps each function attribute to its value. Those that bear on no rule may be left out.
	Attrs map[string]string
	// Without is the set of "amdgpu-no-" attributes.
	Without target.Input
	// RequiredGroupSize is !reqd_work_group_size, or nil.
	RequiredGroupSize []int
	// Body is nil for a declaration.
	Body *Body
	// Replaceable says that the linker may pick another definition.
	Replaceable bool
	// AddressTaken says that a call through a pointer could reach it.
	AddressTaken bool
	Missing      []Missing
	// Notes are what the reader has to say of this function.
	Notes []*diag.Diagnostic
	// Fault is why the function cannot be laid out. It does not hide the module's other functions.
	Fault *diag.Diagnostic
}

// WithInlined lists the function and those that llc inlines into it, but no more than limit in all.
// It follows the calls that stay, and those that may.
func (f *Function) WithInlined(limit int) []*Function { return f.withInlined(limit, MayGo) }

// WithSurelyInlined is WithInlined without the calls that may go.
func (f *Function) WithSurelyInlined(limit int) []*Function { return f.withInlined(limit, Stays) }

func (f *Function) withInlined(limit int, worst Fate) []*Function {
	found := []*Function{f}
	seen := map[*Function]bool{f: true}
	for i := 0; i < len(found); i++ {
		for _, call := range found[i].Body.Calls {
			isInlined := call.Inlined && call.Fate <= worst
			if isInlined && !seen[call.Callee] && len(found) < limit {
				seen[call.Callee], found = true, append(found, call.Callee)
			}
		}
	}
	return found
}

// Missing is a reference, such as "#0" or "!3", that could change the answer and is not in the text.
type Missing struct {
	Reference string
	// Holds is Attributes, or the name under which metadata is attached.
	Holds string
}

// What a missing reference can hold, beside the !kernel_arg_ lists.
const (
	Attributes        = "attributes"
	ModuleFlags       = "!llvm.module.flags"
	RequiredGroupSize = "!reqd_work_group_size"
)

// IsKernel reports whether the function has a kernarg segment.
func (f *Function) IsKernel() bool { return f.Convention == AMDGPUKernel || f.Convention == SPIRKernel }

// HasAttr reports whether the function has an attribute, whatever its value.
func (f *Function) HasAttr(name string) bool {
	_, ok := f.Attrs[name]
	return ok
}

// Flag is a set of the parameter attributes that have no value.
type Flag uint16

// The flags.
const (
	InReg Flag = 1 << iota
	Nest
	NoAlias
	NonNull
	NoUndef
	ReadOnly
	ReadNone
	WriteOnly
	ByVal
	HiddenArgument // "amdgpu-hidden-argument": appended by an earlier run of the preloading pass
)

// Param is one parameter.
type Param struct {
	// Name is unquoted and has no sigil. It is empty for a numbered or nameless parameter.
	Name string
	// Number is the N of %N, where Name is empty.
	Number int
	// Alias is the name that another file gives it, as Triton's do.
	Alias string
	Type  types.Type
	// ByRef is T of byref(T), and ByValType that of byval(T), or nil.
	ByRef, ByValType types.Type
	Flags            Flag
	// Align, Dereferenceable and DereferenceableOrNull are 0 where not written.
	Align, Dereferenceable, DereferenceableOrNull int
	// Range is range(iN low, high) as written, or nil.
	Range  *Range
	OpenCL OpenCLInfo
	// Declared, where not nil, describes the parameter in its source language.
	Declared *Declared

	// Span is the name's place. Start and End are the byte offsets of the whole parameter in the cleaned text.
	Span       diag.Span
	Start, End int
	// UsedOn lists the first lines that use the parameter.
	UsedOn []int
}

// Has reports whether the parameter has the flag.
func (p *Param) Has(flag Flag) bool { return p.Flags&flag != 0 }

// Stored is the type that sits in the segment.
func (p *Param) Stored() types.Type {
	if p.ByRef != nil {
		return p.ByRef
	}
	return p.Type
}

// Range is a half-open interval of integers, which may wrap.
type Range struct{ Low, High int64 }

// OpenCLInfo is one parameter's column of the !kernel_arg_ metadata.
type OpenCLInfo struct{ Name, Type, BaseType, Access, Qualifiers string }

// Declared is a parameter as HIP or OpenCL source has it.
type Declared struct {
	layout.Content
	Members []layout.Member
}
