package course

import (
	"kernmap/engine/answer/launch"
	"kernmap/engine/layout"
)

const shape = `define amdgpu_kernel void @shape(
    ptr %out,
    i32 %n) {
  %hidden = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %p = getelementptr i8, ptr addrspace(4) %hidden, i64 12
  %width = load i16, ptr addrspace(4) %p
  %q = getelementptr i8, ptr addrspace(4) %hidden, i64 64
  %dims = load i16, ptr addrspace(4) %q
  %sum = add i16 %width, %dims
  %at = getelementptr i16, ptr %out, i32 %n
  store i16 %sum, ptr %at
  ret void
}`

const plainShape = `define amdgpu_kernel void @shape(
    ptr %out,
    i32 %n) {
  store i32 %n, ptr %out
  ret void
}`

const launchFields = "block_count_x block_count_y block_count_z group_size_x group_size_y group_size_z remainder_x remainder_y remainder_z"

func hiddenLesson() *Lesson {
	scene := inferred(shape)
	return &Lesson{
		Name: "hidden", Title: "The hidden block", Summary: "The arguments that the runtime adds after yours.",
		Parts: []Part{{
			Heading: "The runtime adds a block",
			Text: "A kernel can ask about its launch, as HIP’s `blockDim` does. So after your arguments the runtime writes ${hidden-size} bytes of [hidden arguments](hidden-argument). " +
				"The block is aligned like a pointer: the explicit arguments end at ${explicit-end}, so it starts at ${hidden-base}. " +
				"Code reaches it through `implicitarg.ptr`, and the map’s “impl.” column counts from there.",
			Button: "Show the hidden block", Scene: scene.selecting("group_size_x"),
		}, {
			Heading: "Only where it is used",
			Text:    "An optimising compiler drops the block from a kernel that never asks. What is left are the [explicit arguments](explicit-argument), here ${size} bytes.",
			Button:  "Remove the reads", Scene: inferred(plainShape),
		}, {
			Heading: "The launch comes first",
			Text: "From `${relative block_count_x}` to `${relative remainder_z}` come the number of [workgroups](workgroup), their size and the size of a partial last one, each in X, Y and Z. " +
				"`group_size_x` is always at `${relative group_size_x}`, which in this kernel is byte ${offset group_size_x}.",
			Button: "Show these fields", Scene: scene.selecting(launchFields),
		}, {
			Heading: "Further on, grid_dims",
			Text: "[grid_dims](grid_dims), at `${relative grid_dims}`, says how many dimensions the launch has. Here that is byte ${offset grid_dims}. " +
				"The dashed gaps are [reserved](reserved): unlike padding, no order of arguments removes them.",
			Button: "Show grid_dims", Scene: scene.selecting("grid_dims"),
		}},
		Question: Question{
			Change: Change{Add: []string{"i32 %rows", "i32 %cols"}},
			Ask:    "At which byte of the segment is `grid_dims` then?", Hint: "A number of bytes, or “none” if the kernel has no such field.",
			Fact: "offset grid_dims", Topic: layout.TopicHidden, Select: "grid_dims",
			Why:     "The arguments end at ${explicit-end}, so the hidden block starts at ${hidden-base}, and `grid_dims` is `${relative grid_dims}` from there.",
			WhyNone: "This kernel has no `grid_dims`. It takes a hidden block of code object v5 or later, and a kernel that never asks about its launch needs no block.",
		},
	}
}

const edge = `define amdgpu_kernel void @edge(
    ptr %out,
    i32 %n) {
  %hidden = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %whole = load i32, ptr addrspace(4) %hidden
  %p = getelementptr i8, ptr addrspace(4) %hidden, i64 12
  %width = load i16, ptr addrspace(4) %p
  %q = getelementptr i8, ptr addrspace(4) %hidden, i64 18
  %rest = load i16, ptr addrspace(4) %q
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %inside = icmp ult i32 %group, %whole
  %mine = select i1 %inside, i16 %width, i16 %rest
  %at = getelementptr i16, ptr %out, i32 %n
  store i16 %mine, ptr %at
  ret void
}`

const launchGroup = "256"

func launchLesson() *Lesson {
	scene := inferred(edge)
	scene.Options.Grid, scene.Options.Group, scene.Options.Values = "1000", launchGroup, "n=1000"
	scene.Options.GridUnit = string(launch.OpenCL)
	blocks := scene
	blocks.Options.Grid, blocks.Options.GridUnit = "4", string(launch.HIPBlocks)
	return &Lesson{
		Name: "launch", Title: "What a launch writes", Summary: "Real bytes, and the last group of an uneven grid.", Launch: true,
		Parts: []Part{{
			Heading: "The lowest byte comes first",
			Text:    "Given a launch, the map shows the bytes that the runtime writes. They are little-endian: `n` is ${value n}, and is stored as `${bytes n}`.",
			Button:  "Show the bytes of n", Scene: scene.selecting("arg1"),
		}, {
			Heading: "The last group can be partial",
			Text: "A launch runs the kernel once for each [work-item](work-item) of a grid, in [workgroups](workgroup) of one size. " +
				"OpenCL and HSA count the grid in work-items, and ${value n} of them do not divide into groups of ${value group_size_x}. " +
				"`block_count_x` counts only the ${value block_count_x} whole groups. One more runs, and `remainder_x` gives its size: ${value remainder_x}.",
			Button: "Show the remainder", Scene: scene.selecting("remainder_x"),
		}, {
			Heading: "HIP counts blocks",
			Text: "HIP’s usual launch counts whole groups, which it calls blocks. With ${value block_count_x} blocks the remainder is ${value remainder_x}, and the kernel has to compare its id with `n` itself. " +
				"`hipExtModuleLaunchKernel` counts work-items instead, and shrinks a group that is larger than the grid. " +
				"Both set `grid_dims` to ${value grid_dims}, however many dimensions you use. Try another grid or group size.",
			Button: "Launch as HIP does", Scene: blocks.selecting("grid_dims"),
		}},
		Question: Question{
			Change: Change{Items: "700"},
			Ask:    "With groups of ${value group_size_x}, what does the runtime write to `block_count_x`?", Hint: "A number.",
			Fact: "value block_count_x", Topic: layout.TopicHidden, Select: "block_count_x",
			Why: "It counts whole groups only. The ${value remainder_x} work-items that are left over go to `remainder_x`.",
		},
	}
}
