package course

// Term is an entry of the glossary.
type Term struct {
	// Anchor is its place in the reference, and Lesson the name of the lesson that teaches it.
	Anchor, Name, Lesson string
	Meaning              Prose
}

// Glossary lists the terms, each after those that it builds on.
var Glossary = []Term{
	{"kernarg-segment", "Kernarg segment", "segment", "The block of memory that carries a kernel’s arguments from the host to the GPU. There is one for each launch, and the kernel only reads it."},
	{"explicit-argument", "Explicit argument", "segment", "An argument in the kernel’s signature. These come first, in the order written."},
	{"alignment", "Alignment", "segment", "The number that an offset must be a multiple of. A scalar or pointer of up to 8 bytes aligns to its size, a vector to its size rounded up to a power of two, and a struct like its strictest member."},
	{"padding", "Padding", "segment", "Bytes that are skipped to align what follows. Another order of the arguments can often remove them."},
	{"dword", "Dword", "segment", "Four bytes, the width of one SGPR."},
	{"byref", "byref", "structs", "Marks an IR pointer parameter whose pointee is stored in the segment. It is how clang passes a struct, and it cannot be preloaded."},
	{"hidden-argument", "Hidden argument", "hidden", "A value that the runtime writes after the explicit arguments, also called an implicit argument. Offsets such as `+64` count from the start of the [hidden block](hidden-fields)."},
	{"reserved", "Reserved", "hidden", "Bytes of the hidden block that have no field, or whose field this kernel does not get."},
	{"work-item", "Work-item", "launch", "One run of the kernel’s body, which HIP calls a thread. Work-items run in waves of 32 or 64, and each finds its id in a VGPR, a register with a value for every work-item."},
	{"workgroup", "Workgroup", "launch", "Work-items that share local memory (LDS). They run on one compute unit or, from gfx10 on, may span the two of a workgroup processor (WGP). HIP calls it a block. All the workgroups of a launch make up the grid."},
	{"dispatch-packet", "Dispatch packet", "registers", "The AQL record that the host queues to launch a kernel. It holds the grid size, the group size and the address of the segment."},
	{"sgpr", "SGPR", "registers", "A scalar register: one dword, shared by a whole wave. `s[4:5]` is a pair, and `s8[15:8]` is some bits of one."},
	{"user-sgpr", "User SGPR", "registers", "An SGPR that starts with the same value in every wave of a launch: one of the [enabled inputs](user-sgprs), or a preloaded dword."},
	{"system-sgpr", "System SGPR", "registers", "An SGPR that the hardware sets for each wave, such as a workgroup id. They follow the last user SGPR."},
	{"attributor", "Inferred inputs", "registers", "A kernel gets every input unless an `amdgpu-no-…` attribute declines it. The pass `amdgpu-attributor` adds those for unused inputs. An optimising clang runs it and llc does not; “Infer unused” runs it here."},
	{"preloading", "Preloading", "preloading", "The hardware copies the start of the segment to user SGPRs, so that the kernel need not load it. `inreg` asks for it, and so does llc’s `-amdgpu-kernarg-preload-count`. Only [some GPUs](gpus) have it, and among gfx90a boards the MI210 does not."},
	{"budget", "Preload budget", "stops", "The user SGPRs that the enabled inputs leave for preloading. Padding inside the run uses it up too."},
	{"code-object", "Code object", "targets", "The ELF file that holds compiled kernels, with a descriptor for their registers and metadata for their arguments. Its version decides the hidden block."},
}
