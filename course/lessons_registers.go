package course

import (
	"strings"

	"kernmap/engine"
	"kernmap/engine/layout"
	"kernmap/engine/target"
)

const mark = `attributes #0 = {
  "amdgpu-no-dispatch-ptr"
  "amdgpu-no-queue-ptr"
  "amdgpu-no-dispatch-id"
  "amdgpu-no-implicitarg-ptr" }
define amdgpu_kernel void @mark(
    ptr %out,
    i32 %value) #0 {
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %at = getelementptr i32, ptr %out, i32 %group
  store i32 %value, ptr %at
  ret void
}`

const markSource = `__global__ void mark(
    int *out,
    int value) {
  out[blockIdx.x] = value;
}`

func registersLesson() *Lesson {
	scene := Scene{Text: mark, Source: markSource}
	withID := Scene{Text: strings.Replace(mark, `"amdgpu-no-dispatch-id"`+"\n  ", "", 1), Source: markSource}
	withPacket := Scene{Text: strings.Replace(mark, `"amdgpu-no-dispatch-ptr"`+"\n  ", "", 1), Source: markSource}
	return &Lesson{
		Name: "registers", Title: "User and system SGPRs", Summary: "How a kernel finds its segment, and what else it starts with.", Registers: true, Options: true,
		Parts: []Part{{
			Heading: "Two kinds of register",
			Text: "A processor computes in [registers](register), which are small, fast stores of its own. The GPU runs a few dozen work-items in step, and such a bunch is a [wave](wave). " +
				"An [SGPR](sgpr), or scalar register, holds one dword for the whole wave, which suits an argument. A [VGPR](vgpr), or vector register, holds one for each work-item, which suits `threadIdx.x`. " +
				"Some are filled before the kernel starts, and the strip above the map shows those.",
			Button: "Show the registers", Scene: scene,
		}, {
			Heading: "A pointer to the segment",
			Text: "The kernel must know where its segment is. So it starts with that address, the [kernarg pointer](kernarg-pointer), in a pair of SGPRs, written `${register kernarg_segment_ptr}`. " +
				"`value` is at offset ${offset value}, so the kernel reads it from `${address value}`.",
			Button: "Show where value is read from", Scene: scene.selecting("arg1"),
		}, {
			Heading: "First user, then system",
			Text: "That pointer is in [user SGPRs](user-sgpr), which start out the same in every wave. There can be ${limit} of them. " +
				"[System SGPRs](system-sgpr) differ from wave to wave, and come right after the last user SGPR. So `blockIdx.x`, the workgroup’s id, is in `${register workgroup_id_x}`. " +
				"Only the newest GPUs keep that id elsewhere, in [ttmp](ttmp) registers, which are set aside for the system.",
			Button: "Show the workgroup id", Scene: Scene{Text: mark, Source: markSource, Spot: WorkgroupID},
		}, {
			Heading: "A kernel can have more inputs",
			Text: "To ask for a launch, the runtime writes a small record, the [dispatch packet](dispatch-packet), and puts it in a queue for the GPU. " +
				"A kernel can have the packet’s address, the [dispatch pointer](dispatch-pointer), and the queue’s address, the [queue pointer](queue-pointer). Both go before the kernarg pointer. " +
				"After it can come the launch’s serial number, the [dispatch id](dispatch-id). Each of these takes ${count dispatch_id} user SGPRs. The strip labels such inputs ABI, since that agreement fixes their order.",
			Button: "Give it the dispatch id", Scene: withID,
		}, {
			Heading: "Every input moves the rest",
			Text: "A kernel gets each input unless an [attribute](attribute) says that it does without. Attributes are notes to the compiler, and the first lines of the IR list them. " +
				"Delete only `amdgpu-no-dispatch-ptr`, and the kernarg pointer moves to `${register kernarg_segment_ptr}` and the workgroup id to `${register workgroup_id_x}`. " +
				"You seldom write these attributes yourself: an optimising clang [infers](attributor) them from what the kernel uses.",
			Button: "Delete that attribute", Scene: withPacket,
		}},
		Question: Question{
			Change: dropping(target.QueuePtr.Attribute()),
			Ask:    "Which register then holds the workgroup’s id in X?", Form: "Name a register, such as s3.",
			Fact: "register workgroup_id_x", Topic: layout.TopicRegisters, AsksForRegister: true, Spot: WorkgroupID,
			Hint: "The kernel gains the queue pointer, which takes a pair of user SGPRs. The workgroup id comes right after the last user SGPR.",
			Why:  "Count the user SGPRs: ${user-sgpr-sum}. They are numbered from zero and the system SGPRs follow, so the id is in SGPR ${user-sgprs}, unless the GPU keeps it in a `ttmp` register.",
		},
	}
}

const blendSource = `__global__ void blend(
    char *out,
    char mode,
    char shift,
    char *src,
    long index) {
  *out = src[index] |
      mode << shift;
}`

const blend = `define amdgpu_kernel void @blend(
    ptr inreg %out,
    i8 inreg %mode,
    i8 inreg %shift,
    ptr inreg %src,
    i64 inreg %index) {
  %at = getelementptr i8, ptr %src, i64 %index
  %old = load i8, ptr %at
  %bits = shl i8 %mode, %shift
  %new = or i8 %old, %bits
  store i8 %new, ptr %out
  ret void
}`

func preloadingLesson() *Lesson {
	scene := inferred(blend, blendSource)
	return &Lesson{
		Name: "preloading", Title: "Preloading and its budget", Summary: "Arguments that are in registers before the kernel starts.", Registers: true, Options: true,
		Parts: []Part{{
			Heading: "A load takes time",
			Text:    "As the last lesson showed, a kernel begins by loading its arguments and waiting for them. This one cannot start its work until `src` has arrived from `${address src}`.",
			Button:  "Show where src is loaded from", Scene: inferred(strings.ReplaceAll(blend, " inreg", ""), blendSource).selecting("arg3"),
		}, {
			Heading: "The hardware can do it first",
			Text: "Each design of AMD GPU has a [gfx name](gfx), and this one is `${cpu}`. Like [a few others](gpus), it can [preload](preloading): before the kernel starts, it copies the start of the segment to the free user SGPRs, one dword to each. " +
				"In IR, the attribute `inreg` on an argument asks for that. HIP has no word for it, and a compiler option adds the marks. `out` now arrives in `${register-of out}`, and no offset has changed.",
			Button: "Mark the arguments inreg", Scene: scene.selecting("arg0"),
		}, {
			Heading: "It copies bytes, not arguments",
			Text: "Small neighbours share a register: `shift` is in `${register-of shift}`, which names some bits of one SGPR, and costs nothing more. But padding is copied too. " +
				"`src` costs ${cost src} SGPRs, and ${wasted src} of them holds only the gap before it.",
			Button: "Show the padding before src", Scene: scene.selecting("padding10"),
		}, {
			Heading: "The budget",
			Text: "Of the ${limit} user SGPRs, the kernarg pointer takes ${count kernarg_segment_ptr}, which leaves ${budget} for preloading. That is the [budget](budget). " +
				"Place the arguments one at a time and watch it drain to ${left index}.",
			Button: "Step through it", Scene: scene.steppingFrom("arg0"),
		}},
		Question: Question{
			Change: Change{Add: []string{"i16 inreg %flags", "ptr inreg %extra"}},
			Ask:    "In which SGPR does `${name -1}` begin?", Form: "Name a register, such as s3, or say “none” if it stays in memory.",
			Hint: "First find its offset, with any padding. The segment is copied dword by dword, so count the dwords before it. And check that every argument before it is marked `inreg`.",
			Fact: "register-of -1", Topic: layout.TopicRegisters, Select: "-1", AsksForRegister: true,
			Why:     "It is at offset ${offset -1}, which has ${offset -1} ÷ ${dword-size} = ${dword -1} dwords before it. The first of those goes to SGPR ${first-preloaded}, so it begins at SGPR ${first-preloaded} + ${dword -1} = ${first-sgpr -1}.",
			WhyNone: "${why-preloaded -1}",
		},
	}
}

const gather = `define amdgpu_kernel void @gather(
    ptr inreg %out,
    i32 %rows,
    i32 inreg %cols) {
  %size = mul i32 %rows, %cols
  store i32 %size, ptr %out
  ret void
}`

const gatherStruct = `define amdgpu_kernel void @gather(
    ptr inreg %out,
    ptr addrspace(4) byref({ i32, i32 }) %shape,
    i32 inreg %cols) {
  %rows = load i32, ptr addrspace(4) %shape
  %size = mul i32 %rows, %cols
  store i32 %size, ptr %out
  ret void
}`

const gatherMany = `define amdgpu_kernel void @gather(
    ptr inreg %a, ptr inreg %b,
    ptr inreg %c, ptr inreg %d,
    ptr inreg %e, ptr inreg %f,
    i32 inreg %rows,
    ptr inreg %out,
    i32 inreg %cols) {
  store ptr %a, ptr %b
  store ptr %c, ptr %d
  store ptr %e, ptr %f
  %size = mul i32 %rows, %cols
  store i32 %size, ptr %out
  ret void
}`

const gatherSource = `__global__ void gather(
    int *out,
    int rows,
    int cols) {
  *out = rows * cols;
}`

const gatherStructSource = `struct Shape { int h, w; };

__global__ void gather(
    int *out,
    Shape shape,
    int cols) {
  *out = shape.h * cols;
}`

const gatherManySource = `__global__ void gather(
    void *a, void **b,
    void *c, void **d,
    void *e, void **f,
    int rows, int *out,
    int cols) {
  *b = a; *d = c; *f = e;
  *out = rows * cols;
}`

func stopsLesson() *Lesson {
	hiddenReads := strings.NewReplacer("ptr %out,\n", "ptr inreg %out,\n", "i32 %n)", "i32 inreg %n)").Replace(shape)
	return &Lesson{
		Name: "stops", Title: "Why preloading stopped", Summary: "The run has no holes, so one argument can end it.", Registers: true, Options: true,
		Parts: []Part{{
			Heading: "An argument is not marked",
			Text: "Preloading copies one unbroken run of bytes from the start of the segment. The solid line on the map shows where it ends, and why. " +
				"`rows` lacks `inreg`, so the run stops at byte ${stop}, and the mark on `cols` counts for nothing.",
			Button: "Show the unmarked argument", Scene: inferred(gather, gatherSource).selecting("arg1"),
		}, {
			Heading: "A struct is in the way",
			Text:    "An argument passed byref, as clang passes structs, cannot be preloaded. The run stops at byte ${stop} again. Move such an argument to the end.",
			Button:  "Put a struct second", Scene: inferred(gatherStruct, gatherStructSource).selecting("arg1"),
		}, {
			Heading: "Nothing more qualifies",
			Text: "When every explicit argument is in, the run goes on to the last hidden field that the kernel reads, but no further than `${relative remainder_z}`. " +
				"`group_size_x` arrives in `${register-of group_size_x}`. `grid_dims` is loaded from memory, although ${left group_size_x} SGPRs are free.",
			Button: "Show grid_dims left in memory", Scene: inferred(hiddenReads, shapeSource).selecting("grid_dims"),
		}, {
			Heading: "The budget is spent",
			Text: "With its padding, `out` needs ${cost out} SGPRs, and only ${left out} of the ${budget} is left. `cols` alone would fit, but the run cannot skip to it. " +
				"So put first the arguments that the kernel needs first.",
			Button: "Show that out does not fit", Scene: inferred(gatherMany, gatherManySource).steppingFrom("arg7"),
		}},
		Question: Question{
			Change: Change{Add: []string{"i32 inreg %first"}, AtFront: true},
			Ask:    "At which byte does preloading stop?", Form: "Give a number of bytes, or 0 if nothing is preloaded.",
			Hint: "The new argument moves the others along, and may add padding. Place them in turn, and stop at the first that is unmarked, is a struct, or does not fit the budget.",
			Fact: "stop", Topic: layout.TopicRegisters,
			Why: "${preloaded} of the ${arguments} arguments get registers. The run has ${preloaded-dwords} dwords, and ${preloaded-dwords} × ${dword-size} = ${stop}. ${stop-reason}",
		},
	}
}

const spread = `define amdgpu_kernel void @spread(
    ptr inreg %a, ptr inreg %b,
    ptr inreg %c, ptr inreg %d,
    ptr inreg %e, ptr inreg %f,
    ptr inreg %g, ptr inreg %h) #0 {
  store ptr %a, ptr %b
  store ptr %c, ptr %d
  store ptr %e, ptr %f
  store ptr %g, ptr %h
  ret void
}
attributes #0 = { "amdgpu-no-dispatch-ptr" "amdgpu-no-queue-ptr"
  "amdgpu-no-dispatch-id" "amdgpu-no-flat-scratch-init" }`

const spreadSource = `__global__ void spread(
    void *a, void **b,
    void *c, void **d,
    void *e, void **f,
    void *g, void **h) {
  *b = a; *d = c;
  *f = e; *h = g;
}`

func targetsLesson() *Lesson {
	with := func(options engine.Options) Scene { return Scene{Text: spread, Source: spreadSource, Options: options} }
	return &Lesson{
		Name: "targets", Title: "GPUs, code objects and LLVM releases", Summary: "What moves when the same kernel is built another way.", Registers: true, Options: true,
		Parts: []Part{{
			Heading: "Your offsets stay",
			Text: "Built for `${cpu}` by LLVM ${llvm}, this kernel has a budget of ${budget} SGPRs, so ${preloaded} of its ${arguments} pointers are preloaded. " +
				"Whatever changes below, `h` stays at byte ${offset h}, and the host packs the same bytes.",
			Button: "Build for gfx942", Scene: with(engine.Options{}),
		}, {
			Heading: "The GPU decides the registers",
			Text: "Each work-item can have some memory to itself, its [scratch](scratch), for what does not fit in registers. The older `${cpu}` needs ${count private_segment_buffer} user SGPRs to reach it, so only ${preloaded} pointers fit. " +
				"One card of that design, the MI210, does not preload at all. " +
				"Now use the GPU menu: `gfx1100` cannot preload, and `gfx1250` has room for every pointer. The reference lists [every GPU](gpus).",
			Button: "Build for gfx90a", Scene: with(engine.Options{CPU: "gfx90a"}),
		}, {
			Heading: "The code object decides the hidden block",
			Text: "The compiler puts finished kernels in a file called a [code object](code-object). Its version says which layout the runtime must provide. In v4 the hidden block has only ${hidden-size} bytes and begins with `global_offset_x`, " +
				"and the group size comes from the dispatch packet. v5 and v6 share [one layout](hidden-fields).",
			Button: "Build as v4", Scene: with(engine.Options{CodeObject: 4}).selecting("global_offset_x"),
		}, {
			Heading: "The release decides the details",
			Text:    "The compiler’s rules change over time too. The older LLVM ${llvm} holds one SGPR back, so on `${cpu}` the budget is ${budget}, and ${preloaded} pointers fit. Nor does it preload hidden arguments. See [what each release does](releases).",
			Button:  "Build with LLVM 19", Scene: with(engine.Options{LLVM: 19}),
		}},
		Question: Question{
			Change: dropping(target.DispatchPtr.Attribute()),
			Ask:    "With the GPU and the release that are chosen now, how many arguments are then preloaded?", Form: "Give a number.",
			Hint: "The kernel gains the dispatch pointer, and its pair of user SGPRs comes out of the budget. A pointer is preloaded whole or not at all.",
			Fact: "preloaded", Topic: layout.TopicRegisters,
			Why: "On `${cpu}`, LLVM ${llvm} then has ${limit} − ${unavailable} = ${budget} SGPRs for preloading, and ${preloaded} arguments take ${preloaded-dwords} of them. ${stop-reason}",
		},
	}
}
