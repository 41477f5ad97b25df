package builtin

import (
	"slices"
	"strings"
)

// effect is a set of the things that a built-in reads or calls, once it is optimised.
type effect uint32

const (
	localID effect = 1 << iota
	groupID
	groupSize
	groupCount
	globalOffset
	gridDims
	packetGridSize
	dispatchPointer
	queuePointer
	hiddenPointer
	dynamicLDS
	traps
	indirectCall
	// opaque is a call into the device library that inference cannot see through, and that so keeps every input.
	opaque
)

// axisSyntax is how the text names a dimension.
type axisSyntax int

const (
	noAxis   axisSyntax = iota
	allAxes             // it uses all three
	member              // threadIdx.x
	argument            // get_local_id(0)
	suffix              // hipThreadIdx_x
)

type builtin struct {
	name   string
	axis   axisSyntax
	effect effect
}

// builtins follows ROCm's device libraries, for work-groups of uniform size.
var builtins = []builtin{
	{"threadIdx", member, localID},
	{"blockIdx", member, groupID},
	{"blockDim", member, groupSize},
	{"gridDim", member, groupCount},
	{"hipThreadIdx", suffix, localID},
	{"hipBlockIdx", suffix, groupID},
	{"hipBlockDim", suffix, groupSize},
	{"hipGridDim", suffix, groupCount},
	{"get_local_id", argument, localID},
	{"get_group_id", argument, groupID},
	{"get_local_size", argument, groupSize},
	{"get_enqueued_local_size", argument, groupSize},
	{"get_num_groups", argument, groupCount},
	{"get_global_size", argument, groupCount | groupSize},
	{"get_global_offset", argument, globalOffset},
	{"get_global_id", argument, localID | groupID | groupSize | globalOffset},
	{"get_work_dim", noAxis, gridDims},
	{"get_local_linear_id", allAxes, localID | groupSize},
	{"get_global_linear_id", allAxes, localID | groupID | groupSize | groupCount | gridDims},
	{"this_thread_block", allAxes, localID | groupSize},
	{"__builtin_amdgcn_workitem_id", suffix, localID},
	{"__builtin_amdgcn_workgroup_id", suffix, groupID},
	{"__builtin_amdgcn_workgroup_size", suffix, groupSize},
	{"__builtin_amdgcn_grid_size", suffix, packetGridSize},
	{"__builtin_amdgcn_dispatch_ptr", noAxis, dispatchPointer},
	{"__builtin_amdgcn_queue_ptr", noAxis, queuePointer},
	{"__builtin_amdgcn_implicitarg_ptr", noAxis, hiddenPointer},
	{"__builtin_trap", noAxis, traps},
	{dynamicShared, noAxis, dynamicLDS},
	{throughPointer, noAxis, indirectCall},
	{Printf, noAxis, opaque},
	{"assert", noAxis, opaque},
	{"malloc", noAxis, opaque},
	{"free", noAxis, opaque},
	{"this_grid", noAxis, opaque},
	{"this_multi_grid", noAxis, opaque},
	{"enqueue_kernel", noAxis, opaque},
}

// Printf is the built-in that, in OpenCL, gives every kernel of its module a buffer.
const Printf = "printf"

// dynamicShared also stands for "extern __shared__".
const dynamicShared = "HIP_DYNAMIC_SHARED"

// throughPointer stands for any indirect call, and is one when it is written out.
const throughPointer = "(*function)"

const axisNames = "xyz"

// find gives the row of the built-in that a word names, or -1.
func find(word string) int {
	word = strings.TrimPrefix(word, "__ockl_")
	stem, hasSuffix := word, false
	if end := len(word) - len("_x"); end > 0 && word[end] == '_' && strings.Contains(axisNames, word[end+1:]) {
		stem, hasSuffix = word[:end], true
	}
	return slices.IndexFunc(builtins, func(b builtin) bool { return b.name == stem && hasSuffix == (b.axis == suffix) })
}
