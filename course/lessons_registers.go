package course

import (
	"strings"

	"kernmap/engine"
	"kernmap/engine/layout"
	"kernmap/engine/target"
)

const markAttributes = `
attributes #0 = { "amdgpu-no-dispatch-ptr" "amdgpu-no-queue-ptr"
  "amdgpu-no-dispatch-id" "amdgpu-no-implicitarg-ptr" }`

const mark = `define amdgpu_kernel void @mark(
    ptr %out,
    i32 %value) #0 {
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %at = getelementptr i32, ptr %out, i32 %group
  store i32 %value, ptr %at
  ret void
}` + markAttributes

func registersLesson() *Lesson {
	scene := Scene{Text: mark}
	withPacket := Scene{Text: strings.Replace(mark, `"amdgpu-no-dispatch-ptr" `, "", 1)}
	return &Lesson{
		Name: "registers", Title: "User and system SGPRs", Summary: "How a kernel finds its segment, and what else it starts with.", Registers: true, Options: true,
		Parts: []Part{{
			Heading: "A pointer to the segment",
			Text: "Work-items run together in waves, and each wave has scalar registers of one dword, the [SGPRs](sgpr). The hardware fills some before the first instruction. " +
				"Here `${register kernarg_segment_ptr}` holds the segment’s address, so the kernel loads `value` from `${address value}`.",
			Button: "Show the load", Scene: scene.selecting("arg1"),
		}, {
			Heading: "First user, then system",
			Text: "That pointer is in [user SGPRs](user-sgpr), which are the same for the whole launch. There can be ${limit} of them. " +
				"[System SGPRs](system-sgpr) differ from wave to wave, and come right after the last user SGPR: the workgroup’s id in X is in `${register workgroup_id_x}`.",
			Button: "Show the registers", Scene: scene,
		}, {
			Heading: "Every input moves the rest",
			Text: "User SGPRs are packed in a [fixed order](user-sgprs): dispatch pointer, queue pointer, kernarg pointer, dispatch id. Each of these takes ${count dispatch_ptr} registers, unless an attribute says that the kernel does without. " +
				"Delete `amdgpu-no-dispatch-ptr`, and the kernarg pointer moves to `${register kernarg_segment_ptr}` and the workgroup id to `${register workgroup_id_x}`. " +
				"An optimising clang [infers](attributor) these attributes for you.",
			Button: "Delete the attribute", Scene: withPacket,
		}},
		Question: Question{
			Change: Change{Drop: target.QueuePtr.Attribute()},
			Ask:    "Which register holds the workgroup’s id in X?", Hint: "A register, such as s3.",
			Fact: "register workgroup_id_x", Topic: layout.TopicRegisters,
			Why: "The kernel then has ${user-sgprs} user SGPRs. System SGPRs follow them directly, except on GPUs that keep the ids in `ttmp` registers.",
		},
	}
}

const blend = `define amdgpu_kernel void @blend(
    ptr inreg %out,
    i8 inreg %mode,
    i8 inreg %shift,
    ptr inreg %in,
    i64 inreg %index) {
  %at = getelementptr i8, ptr %in, i64 %index
  %old = load i8, ptr %at
  %bits = shl i8 %mode, %shift
  %new = or i8 %old, %bits
  store i8 %new, ptr %out
  ret void
}`

func preloadingLesson() *Lesson {
	scene := inferred(blend)
	return &Lesson{
		Name: "preloading", Title: "Preloading and its budget", Summary: "Arguments that are in registers before the kernel starts.", Registers: true, Options: true,
		Parts: []Part{{
			Heading: "A load takes time",
			Text:    "As a rule, a kernel begins by loading its arguments and waiting for them. This one cannot start its work until `in` has arrived from `${address in}`.",
			Button:  "Show it without preloading", Scene: inferred(strings.ReplaceAll(blend, " inreg", "")).selecting("arg3"),
		}, {
			Heading: "The hardware can do it first",
			Text: "[Some GPUs](gpus), such as `${cpu}`, can [preload](preloading): they copy the start of the segment to the free user SGPRs, one dword to each. " +
				"`inreg` asks for that. `out` now arrives in `${register-of out}`, and no offset has changed.",
			Button: "Mark the arguments inreg", Scene: scene.selecting("arg0"),
		}, {
			Heading: "It copies bytes, not arguments",
			Text: "Small neighbours share a register: `shift` is in `${register-of shift}`, at no cost. But padding is copied too. " +
				"`in` costs ${cost in} SGPRs, and ${wasted in} of them holds only the gap before it.",
			Button: "Show the wasted register", Scene: scene.selecting("padding10"),
		}, {
			Heading: "The budget",
			Text: "Of the ${limit} user SGPRs, the kernarg pointer takes ${count kernarg_segment_ptr}, which leaves a budget of ${budget}. " +
				"Place the arguments one at a time and watch it drain to ${left index}.",
			Button: "Step through it", Scene: scene.steppingFrom("arg0"),
		}},
		Question: Question{
			Change: Change{Add: []string{"i16 inreg %flags", "ptr inreg %extra"}},
			Ask:    "In which SGPR does `${name -1}` begin?", Hint: "A register, such as s3, or “none” if it stays in memory.",
			Fact: "register-of -1", Topic: layout.TopicRegisters, Select: "-1",
			Why:     "It is at byte ${offset -1}, and the segment’s first dword goes to `${first-preloaded}`. ${why-preloaded -1}",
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
    ptr inreg %a, ptr inreg %b, ptr inreg %c,
    ptr inreg %d, ptr inreg %e, ptr inreg %f,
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

func stopsLesson() *Lesson {
	hiddenReads := strings.NewReplacer("ptr %out,\n", "ptr inreg %out,\n", "i32 %n)", "i32 inreg %n)").Replace(shape)
	return &Lesson{
		Name: "stops", Title: "Why preloading stopped", Summary: "The run has no holes, so one argument can end it.", Registers: true, Options: true,
		Parts: []Part{{
			Heading: "An argument is not marked",
			Text: "Preloading takes one unbroken run from the start of the segment. The solid line on the map shows where it ends, and why. " +
				"`rows` lacks `inreg`, so the run stops at byte ${stop}, and the mark on `cols` counts for nothing.",
			Button: "Show the unmarked argument", Scene: inferred(gather).selecting("arg2"),
		}, {
			Heading: "A struct is in the way",
			Text:    "An argument passed [byref](byref), as clang passes structs, cannot be preloaded. The run stops at byte ${stop} again. Move such an argument to the end.",
			Button:  "Put a struct second", Scene: inferred(gatherStruct).selecting("arg1"),
		}, {
			Heading: "Nothing more qualifies",
			Text: "When every explicit argument is in, the run goes on to the last hidden field that the kernel reads, but no further than `${relative remainder_z}`. " +
				"`group_size_x` arrives in `${register-of group_size_x}`. `grid_dims` is loaded from memory, although ${left group_size_x} SGPRs are free.",
			Button: "Read hidden fields", Scene: inferred(hiddenReads).selecting("grid_dims"),
		}, {
			Heading: "The budget is spent",
			Text: "With its padding, `out` needs ${cost out} SGPRs, and only ${left out} of the ${budget} is left. `cols` alone would fit, but the run cannot skip to it. " +
				"So put first the arguments that the kernel needs first.",
			Button: "Spend the budget", Scene: inferred(gatherMany).steppingFrom("arg7"),
		}},
		Question: Question{
			Change: Change{Add: []string{"i32 inreg %first"}, AtFront: true},
			Ask:    "At which byte does preloading stop?", Hint: "A number of bytes: 0 if nothing is preloaded.",
			Fact: "stop", Topic: layout.TopicRegisters,
			Why: "${preloaded} of the ${arguments} arguments get registers. ${stop-reason}",
		},
	}
}

const spread = `define amdgpu_kernel void @spread(
    ptr inreg %a, ptr inreg %b, ptr inreg %c, ptr inreg %d,
    ptr inreg %e, ptr inreg %f, ptr inreg %g, ptr inreg %h) #0 {
  store ptr %a, ptr %b
  store ptr %c, ptr %d
  store ptr %e, ptr %f
  store ptr %g, ptr %h
  ret void
}
attributes #0 = { "amdgpu-no-dispatch-ptr" "amdgpu-no-queue-ptr"
  "amdgpu-no-dispatch-id" "amdgpu-no-flat-scratch-init" }`

func targetsLesson() *Lesson {
	with := func(options engine.Options) Scene { return Scene{Text: spread, Options: options} }
	return &Lesson{
		Name: "targets", Title: "GPUs, code objects and LLVM releases", Summary: "What moves when the same kernel is built another way.", Registers: true, Options: true,
		Parts: []Part{{
			Heading: "Your offsets stay",
			Text: "Built for `${cpu}` by LLVM ${llvm}, this kernel has a budget of ${budget} SGPRs, so ${preloaded} of its ${arguments} pointers are preloaded. " +
				"Whatever changes below, `h` stays at byte ${offset h}, and the host packs the same bytes.",
			Button: "Build for gfx942", Scene: with(engine.Options{}),
		}, {
			Heading: "The GPU decides the registers",
			Text: "`${cpu}` needs ${count private_segment_buffer} user SGPRs to reach its scratch memory, so only ${preloaded} pointers fit. " +
				"One gfx90a board, the MI210, does not preload at all. " +
				"Choose `gfx1100` in the GPU menu and none does, since it cannot preload. On `gfx1250` they all do. The reference lists [every GPU](gpus).",
			Button: "Build for gfx90a", Scene: with(engine.Options{CPU: "gfx90a"}),
		}, {
			Heading: "The code object decides the hidden block",
			Text: "The [code object version](code-object) is the contract with the runtime. In v4 the hidden block has only ${hidden-size} bytes and begins with `global_offset_x`, " +
				"and the group size comes from the [dispatch packet](dispatch-packet). v5 and v6 share [one layout](hidden-fields).",
			Button: "Build as v4", Scene: with(engine.Options{CodeObject: 4}).selecting("global_offset_x"),
		}, {
			Heading: "The release decides the details",
			Text:    "LLVM ${llvm} holds one SGPR back, so on `${cpu}` the budget is ${budget}, and ${preloaded} pointers fit. Nor does it preload hidden arguments. See [what each release does](releases).",
			Button:  "Build with LLVM 19", Scene: with(engine.Options{LLVM: 19}),
		}},
		Question: Question{
			Change: Change{CPU: "gfx90a"},
			Ask:    "How many explicit arguments are preloaded?", Hint: "A number.",
			Fact: "preloaded", Topic: layout.TopicRegisters,
			Why: "There, LLVM ${llvm} has ${budget} SGPRs for preloading. ${stop-reason}",
		},
	}
}
