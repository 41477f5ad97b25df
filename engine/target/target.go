// Package target holds the tables that every rule consults: GPUs, LLVM
// releases, operating systems and the inputs that a function can do without.
package target

// CodeObjects lists the code object versions that can be predicted.
var CodeObjects = []int{4, 5, 6}

// OS is the third part of the triple, which picks the runtime's convention.
type OS struct {
	Name string
	// ExplicitBase is where the first argument goes. It is added after aligning.
	ExplicitBase int
	HiddenAlign  int
	// FixedHiddenBytes, where not 0, is the hidden block's size whatever the attributes say.
	FixedHiddenBytes int
	// ScratchInUserSGPRs: the runtime passes the scratch descriptor and flat scratch init.
	ScratchInUserSGPRs bool
	// SetsUpFlatScratch: the kernel finds its scratch without the init pair.
	SetsUpFlatScratch bool
	// HasMetadata: llc writes a kernel descriptor and .args, and the hidden fields are defined.
	HasMetadata bool
}

// OSes lists the conventions. The last stands for every OS that has none of its own.
var OSes = []OS{
	{Name: "amdhsa", HiddenAlign: 8, ScratchInUserSGPRs: true, HasMetadata: true},
	{Name: "amdpal", HiddenAlign: 4, SetsUpFlatScratch: true},
	{Name: "mesa3d", HiddenAlign: 4, FixedHiddenBytes: 16, ScratchInUserSGPRs: true},
	{Name: "unknown", ExplicitBase: 36, HiddenAlign: 4},
}

// FindOS looks a convention up by name. For any other name it gives "unknown" and false.
func FindOS(name string) (OS, bool) {
	for _, os := range OSes {
		if os.Name == name {
			return os, true
		}
	}
	return OSes[len(OSes)-1], false
}

// Target is everything outside the function that decides its layout.
type Target struct {
	// GPU has the function's target-features applied.
	GPU        GPU
	Release    Release
	OS         OS
	CodeObject int
	// BareTriple says that the module's triple names no GPU, as amdgcn-amd-amdhsa does not.
	BareTriple bool
	// PointerBits, where not nil, replaces the release's widths of pointers into the address spaces from 10 on.
	PointerBits map[int]int
	// PreloadCount is llc's -amdgpu-kernarg-preload-count.
	PreloadCount int
	// Infer says that amdgpu-attributor ran before llc.
	Infer bool
	// Unoptimised is -O0, GlobalISel is -global-isel, and NoPreloadPass is -amdgpu-kernarg-preload=0.
	Unoptimised, GlobalISel, NoPreloadPass bool
}

// MaxUserSGPRs is how many SGPRs the launch can fill before the system's own.
func (t Target) MaxUserSGPRs() int {
	if t.GPU.Has(WideUserSGPRs) && t.Release.Has(KnowsWideUserSGPRs) {
		return 32
	}
	return 16
}

// NeedsPreloadPrologue reports whether llc adds an entry block for firmware that does not preload.
func (t Target) NeedsPreloadPrologue() bool { return t.MaxUserSGPRs() == 16 }

// StridedPointerBytes is how much of an addrspace(9) pointer instruction selection takes.
func (t Target) StridedPointerBytes() int {
	if t.Release.Has(StridedPointerIs192Bits) {
		return 24
	}
	return 32
}
