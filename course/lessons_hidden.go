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

const shapeSource = `// Reads grid_dims.
__device__ int dimensions();

__global__ void shape(
    short *out,
    int n) {
  out[n] = blockDim.x +
      dimensions();
}`

const plainShapeSource = `__global__ void shape(
    int *out,
    int n) {
  *out = n;
}`

const plainShape = `define amdgpu_kernel void @shape(
    ptr %out,
    i32 %n) {
  store i32 %n, ptr %out
  ret void
}`

const launchFields = "block_count_x block_count_y block_count_z group_size_x group_size_y group_size_z remainder_x remainder_y remainder_z"

func hiddenLesson() *Lesson {
	scene := inferred(shape, shapeSource)
	return &Lesson{
		Name: "hidden", Title: "The hidden block", Summary: "The arguments that the runtime adds after yours.",
		Parts: []Part{{
			Heading: "The runtime adds a block",
			Text: "The arguments that you write are the [explicit arguments](explicit-argument). But this kernel also uses `blockDim.x`, which nobody passed to it. " +
				"For such things the runtime writes ${hidden-size} more bytes into the segment, the [hidden arguments](hidden-argument). " +
				"Their block is aligned like a pointer: your arguments end at ${explicit-end}, so it starts at ${hidden-base}. " +
				"They are also called implicit arguments. That is why the IR gets their address from `implicitarg.ptr`, and why the map’s column “impl.” counts bytes from there.",
			Button: "Show where the block starts", Scene: scene.selecting("block_count_x"),
		}, {
			Heading: "Only where it is used",
			Text:    "An optimising compiler drops the block from a kernel that never asks about its launch. What is left are the explicit arguments, here ${size} bytes.",
			Button:  "Remove the reads", Scene: inferred(plainShape, plainShapeSource),
		}, {
			Heading: "The launch comes first",
			Text: "From `${relative block_count_x}` to `${relative remainder_z}` come the number of workgroups, their size, and the size of a smaller last one if there is any. Each is there three times, since a grid can have up to three dimensions, called X, Y and Z. " +
				"`blockDim.x` is `group_size_x`. It is always at `${relative group_size_x}`, which in this kernel is byte ${offset group_size_x}.",
			Button: "Show these fields", Scene: scene.selecting(launchFields),
		}, {
			Heading: "Further on, grid_dims",
			Text: "[grid_dims](grid_dims), at `${relative grid_dims}`, says how many dimensions the launch has. Here that is byte ${offset grid_dims}. " +
				"The dashed gaps are [reserved](reserved): they are kept for fields that this kernel does not get, or for later use. Unlike padding, they stay whatever you do: no order of arguments removes them.",
			Button: "Show grid_dims", Scene: scene.selecting("grid_dims"),
		}},
		Question: Question{
			Change: Change{Add: []string{"i32 %rows", "i32 %cols"}},
			Ask:    "At which byte of the segment is `grid_dims` then?", Form: "Give a number of bytes, or “none” if the kernel has no such field.",
			Hint: "Find where the arguments now end, and round that up as for a pointer. The hidden block starts there, and `grid_dims` keeps its place within the block.",
			Fact: "offset grid_dims", Topic: layout.TopicHidden, Select: "grid_dims",
			Why:     "The arguments end at ${explicit-end}, so the hidden block starts at ${hidden-base}, and `grid_dims` is at ${hidden-base} + ${distance grid_dims} = ${offset grid_dims}.",
			WhyNone: "This kernel has no `grid_dims`. A kernel that never asks about its launch gets no hidden block, however many arguments it has.",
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

const edgeSource = `__global__ void edge(
    short *out,
    int n) {
  // The size of this
  // workgroup, which may
  // be the last.
  out[n] = blockDim.x;
}`

const launchGroup = "256"

func launchLesson() *Lesson {
	scene := inferred(edge, edgeSource)
	scene.Options.Grid, scene.Options.Group, scene.Options.Values = "1000", launchGroup, "n=1000"
	scene.Options.GridUnit = string(launch.OpenCL)
	blocks := scene
	blocks.Options.Grid, blocks.Options.GridUnit = "4", string(launch.HIPBlocks)
	return &Lesson{
		Name: "launch", Title: "What a launch writes", Summary: "Real bytes, and the last group of an uneven grid.", Launch: true,
		Parts: []Part{{
			Heading: "The lowest byte comes first",
			Text:    "Given a launch, the map shows the bytes that the runtime writes. Each pair of hexadecimal digits is one byte. Numbers are [little-endian](little-endian), which means that the least significant byte comes first: `n` is ${value n}, and is stored as `${bytes n}`.",
			Button:  "Show the bytes of n", Scene: scene.selecting("arg1"),
		}, {
			Heading: "The last group can be partial",
			Text: "HIP is not the only way to launch a kernel. With [OpenCL](opencl), another language for GPUs, you give the size of the grid in work-items. " +
				"Here that is ${items}, which does not divide into workgroups of ${value group_size_x}. " +
				"`block_count_x` counts only the ${value block_count_x} whole groups. One more runs, and `remainder_x` gives its size: ${value remainder_x}.",
			Button: "Show remainder_x", Scene: scene.selecting("remainder_x"),
		}, {
			Heading: "HIP counts blocks",
			Text: "HIP’s launch counts whole workgroups, its blocks, as in the first lesson. With ${value block_count_x} blocks the remainder is ${value remainder_x}, and a kernel has to skip the extra work-items with an `if`. " +
				"HIP also sets `grid_dims` to ${value grid_dims}, however many dimensions you use. Try another grid or group size beside the editor.",
			Button: "Launch as HIP does", Scene: blocks.selecting("block_count_x"),
		}},
		Question: Question{
			Change: Change{Items: "700"},
			Ask:    "With groups of ${value group_size_x}, what does the runtime write to `block_count_x`?", Form: "Give a number.",
			Hint: "`block_count_x` counts only the workgroups that are full. A smaller last one is described by another field.",
			Fact: "value block_count_x", Topic: layout.TopicHidden, Select: "block_count_x",
			Why: "It counts whole groups only, and ${items} = ${value block_count_x} × ${value group_size_x} + ${value remainder_x}. The ${value remainder_x} work-items that are left over go to `remainder_x`.",
		},
	}
}
