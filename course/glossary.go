package course

import (
	"regexp"
	"slices"
	"sync"
)

// Term is an entry of the glossary.
type Term struct {
	// Anchor is its place in the reference, and Lesson the name of the lesson that explains it.
	Anchor, Name, Lesson string
	// Words is a regular expression for the ways in which prose says it. Case and a plural's s do not count.
	Words   string
	Meaning Prose
}

// FindTerm gives the index of the term with an anchor, or -1.
func FindTerm(anchor string) int {
	return slices.IndexFunc(Glossary, func(term Term) bool { return term.Anchor == anchor })
}

// termPatterns has the compiled Words of each term.
var termPatterns = sync.OnceValue(func() []*regexp.Regexp {
	patterns := make([]*regexp.Regexp, len(Glossary))
	for i, term := range Glossary {
		patterns[i] = regexp.MustCompile(`(?i)\b(?:` + term.Words + `)s?\b`)
	}
	return patterns
})

// Glossary lists the terms in the order in which the course explains them.
var Glossary = []Term{
	{"kernel", "Kernel", "kernel", "kernel",
		"A function that runs on the GPU, many times at once. It has nothing to do with an operating system’s kernel."},
	{"hip", "HIP", "kernel", "HIP",
		"AMD’s dialect of C++ for GPUs, much like CUDA. `__global__` marks a function as a kernel."},
	{"host", "Host", "kernel", "host",
		"The CPU, and the ordinary program on it that gives the GPU its work."},
	{"launch", "Launch", "kernel", "launch(?:es|ed|ing)?",
		"One call of a kernel, which also says how many times its body is to run. AMD’s manuals call it a dispatch."},
	{"work-item", "Work-item", "kernel", "work-item",
		"One run of the kernel’s body. HIP calls it a thread, and `threadIdx` gives its number within its workgroup."},
	{"workgroup", "Workgroup", "kernel", "workgroup",
		"Work-items that run close together and can share fast local memory. HIP calls it a block: `blockIdx` gives its number, and `blockDim` its size."},
	{"grid", "Grid", "kernel", "grid",
		"All the workgroups of one launch. It can have up to three dimensions, called X, Y and Z."},
	{"runtime", "Runtime", "segment", "runtime",
		"The library on the host that carries out a launch. It packs the arguments and tells the GPU to start."},
	{"kernarg-segment", "Kernarg segment", "segment", "(?:kernarg )?segment",
		"The block of memory that carries a kernel’s arguments from the host to the GPU. There is one for each launch, and the kernel only reads it."},
	{"offset", "Offset", "segment", "offset",
		"A distance in bytes from the start of something, here mostly of the kernarg segment. The first byte is at offset 0."},
	{"abi", "ABI", "segment", "ABI",
		"Application binary interface: the rules that let separately compiled code work together, such as where each argument goes."},
	{"llvm", "LLVM", "segment", "LLVM|clang|llc",
		"The compiler behind AMD’s GPU tools. Its program clang turns HIP into IR, and its program llc turns IR into the GPU’s instructions."},
	{"ir", "IR", "segment", "IR",
		"Intermediate representation: the simple language into which LLVM first translates a program. `i32` is a 32-bit integer, `ptr` is a pointer, and names begin with `%` or `@`."},
	{"alignment", "Alignment", "segment", "align(?:ment|ed)?",
		"The number that an offset must be a multiple of. A number or pointer of up to 8 bytes aligns to its size, a vector to its size rounded up to a power of two, and a struct like its strictest member."},
	{"padding", "Padding", "segment", "padding",
		"Bytes that are skipped to align what follows. Another order of the arguments can often remove them."},
	{"dword", "Dword", "segment", "dword",
		"Four bytes, the unit in which the GPU usually reads arguments. The name is short for double word."},
	{"byref", "byref", "structs", "byref",
		"Marks an IR pointer parameter that stands for a value stored in the segment. It is how clang passes a struct, and it cannot be preloaded."},
	{"explicit-argument", "Explicit argument", "hidden", "explicit argument",
		"An argument that you wrote in the kernel’s parameter list. These come first, in the order written."},
	{"hidden-argument", "Hidden argument", "hidden", "(?:hidden|implicit) (?:argument|block|field)",
		"A value that the runtime writes after the explicit arguments, also called an implicit argument. Offsets such as `+64`, in the map’s “impl.” column, count from the start of the [hidden block](hidden-fields)."},
	{"reserved", "Reserved", "hidden", "reserved",
		"Bytes of the hidden block that have no field, or whose field this kernel does not get."},
	{"little-endian", "Little-endian", "launch", "little-endian",
		"Stored with the least significant byte first. The 32-bit number 1 is the bytes `01 00 00 00`."},
	{"opencl", "OpenCL", "launch", "OpenCL",
		"Another language and runtime for GPU kernels. Its launch counts the grid in work-items, where HIP’s counts workgroups."},
	{"register", "Register", "registers", "register",
		"A small, fast store inside a processor. Instructions compute on registers, so a value in memory must be copied to one first."},
	{"wave", "Wave", "registers", "wave",
		"32 or 64 work-items of one workgroup, which the GPU runs in step: one instruction serves them all."},
	{"sgpr", "SGPR", "registers", "SGPR",
		"A scalar general-purpose register: one dword, shared by a whole wave. `s[4:5]` is the pair `s4` and `s5`, and `s8[15:8]` is bits 15 to 8 of `s8`."},
	{"vgpr", "VGPR", "registers", "VGPR",
		"A vector general-purpose register, such as `v0`. It holds a separate dword for each work-item of the wave."},
	{"kernarg-pointer", "Kernarg pointer", "registers", "kernarg pointer",
		"The address of the kernarg segment, which a kernel finds in a pair of SGPRs when it starts."},
	{"user-sgpr", "User SGPR", "registers", "user SGPR",
		"An SGPR that starts with the same value in every wave of a launch: one of the [enabled inputs](user-sgprs), or a preloaded dword."},
	{"system-sgpr", "System SGPR", "registers", "system SGPR",
		"An SGPR that the hardware sets for each wave, such as a workgroup id. They follow the last user SGPR."},
	{"ttmp", "ttmp register", "registers", `ttmp\d*`,
		"A trap temporary: one of a few scalar registers that are set aside for the system. The newest GPUs put the workgroup ids there, and not in system SGPRs."},
	{"dispatch-packet", "Dispatch packet", "registers", "dispatch packet",
		"The record that the runtime writes to ask the GPU for a launch. It holds the grid size, the group size and the address of the segment."},
	{"dispatch-pointer", "Dispatch pointer", "registers", "dispatch pointer",
		"The address of the launch’s dispatch packet. It takes two user SGPRs where a kernel has it."},
	{"queue-pointer", "Queue pointer", "registers", "queue pointer",
		"The address of the queue in which dispatch packets wait for the GPU. It takes two user SGPRs where a kernel has it."},
	{"dispatch-id", "Dispatch id", "registers", "dispatch id",
		"The launch’s serial number in its queue. It takes two user SGPRs where a kernel has it."},
	{"attribute", "Attribute", "registers", "attribute",
		"A note to the compiler that IR attaches to a function or a parameter. `#0` on a function refers to the list `attributes #0`."},
	{"attributor", "Inferred inputs", "registers", "infer(?:red)?",
		"A kernel gets every input unless an `amdgpu-no-…` attribute declines it. The pass `amdgpu-attributor` adds those for unused inputs. An optimising clang runs it and llc does not; “Infer unused” runs it here."},
	{"disassembly", "Disassembly", "loads", "(?:dis)?assembly",
		"A compiled kernel’s instructions as text, one to a line. `llvm-objdump -d` prints it from a binary, and a compiler’s `-S` writes much the same, as assembly."},
	{"scalar-load", "Scalar load", "loads", "scalar load",
		"An instruction that copies dwords from memory to SGPRs. `s_load_dword s2, s[0:1], 0x10` reads at the address in `s[0:1]` plus 16. Newer GPUs spell it `s_load_b32`."},
	{"gfx", "gfx name", "preloading", `gfx\w*`,
		"The name by which compilers know a design of AMD GPU. `gfx942` is the MI300 series, and `gfx90a` the MI200 series. The reference lists [every GPU](gpus)."},
	{"preloading", "Preloading", "preloading", "preload(?:ing|ed)?",
		"The hardware copies the start of the segment to user SGPRs, so that the kernel need not load it. `inreg` asks for it, and so does llc’s `-amdgpu-kernarg-preload-count`. Only [some GPUs](gpus) have it, and among gfx90a boards the MI210 does not."},
	{"budget", "Preload budget", "preloading", "budget",
		"The user SGPRs that the enabled inputs leave for preloading. Padding between preloaded arguments uses it up too."},
	{"scratch", "Scratch", "targets", "scratch",
		"Memory that each work-item has to itself, for its stack and for values that do not fit in registers. Older GPUs need user SGPRs to reach it."},
	{"code-object", "Code object", "targets", "code object",
		"The file that holds compiled kernels, with a descriptor for their registers and metadata for their arguments. Its version decides the hidden block."},
	{"launcher", "Launcher", "bug", "launcher",
		"Host code that packs a kernel’s arguments itself, often in a struct, and hands the bytes to the runtime. No compiler checks it against the kernel."},
}
