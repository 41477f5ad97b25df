// Package hidden is the table of hidden arguments, after "Code Object V4/V5
// Metadata" in LLVM's AMDGPUUsage.
package hidden

import "kernmap/engine/target"

// Prefix starts the value_kind of every hidden argument.
const Prefix = "hidden_"

// PreloadableBytes is how much of the block's start LLVM can preload.
const PreloadableBytes = 24

// Condition is what a slot needs, beside its attribute, to be listed.
type Condition int

// The conditions.
const (
	Always          Condition = iota
	WithPrintf                // the module has !llvm.printf.fmts
	WithoutPrintf             // v4 gives printf and hostcall one slot
	WithDynamicLDS            // an LDS pointer parameter, or a use of an external LDS array
	WithoutAperture           // gfx6 to gfx8
)

// Slot is one hidden argument.
type Slot struct {
	// Name is the value_kind without Prefix.
	Name string
	// Offset counts from the implicit-argument pointer.
	Offset, Size int
	Type         string
	// Input, where not 0, is the input whose attribute switches the slot off.
	Input     target.Input
	Condition Condition
	Meaning   string
}

const (
	hostcall   = "Buffer through which the kernel calls the host."
	printf     = "Buffer for OpenCL-style printf output."
	queue      = "Default device queue, for kernels that enqueue kernels."
	completion = "Links an enqueued kernel to its parent."
	multigrid  = "Synchronisation state of a cooperative launch."
)

var v4 = []Slot{
	{"global_offset_x", 0, 8, "i64", 0, Always, "Added to the global id in X."},
	{"global_offset_y", 8, 8, "i64", 0, Always, "Added to the global id in Y."},
	{"global_offset_z", 16, 8, "i64", 0, Always, "Added to the global id in Z."},
	{"printf_buffer", 24, 8, "ptr", 0, WithPrintf, printf},
	{"hostcall_buffer", 24, 8, "ptr", target.HostcallPtr, WithoutPrintf, hostcall},
	{"default_queue", 32, 8, "ptr", target.DefaultQueue, Always, queue},
	{"completion_action", 40, 8, "ptr", target.CompletionAction, Always, completion},
	{"multigrid_sync_arg", 48, 8, "ptr", target.MultigridSyncArg, Always, multigrid},
}

var v5 = []Slot{
	{"block_count_x", 0, 4, "i32", 0, Always, "Whole workgroups in X; a partial last group is not counted."},
	{"block_count_y", 4, 4, "i32", 0, Always, "Whole workgroups in Y; a partial last group is not counted."},
	{"block_count_z", 8, 4, "i32", 0, Always, "Whole workgroups in Z; a partial last group is not counted."},
	{"group_size_x", 12, 2, "i16", 0, Always, "Work-items of a workgroup in X."},
	{"group_size_y", 14, 2, "i16", 0, Always, "Work-items of a workgroup in Y."},
	{"group_size_z", 16, 2, "i16", 0, Always, "Work-items of a workgroup in Z."},
	{"remainder_x", 18, 2, "i16", 0, Always, "Work-items of the partial last group in X, or 0."},
	{"remainder_y", 20, 2, "i16", 0, Always, "Work-items of the partial last group in Y, or 0."},
	{"remainder_z", 22, 2, "i16", 0, Always, "Work-items of the partial last group in Z, or 0."},
	{"global_offset_x", 40, 8, "i64", 0, Always, "Added to the global id in X."},
	{"global_offset_y", 48, 8, "i64", 0, Always, "Added to the global id in Y."},
	{"global_offset_z", 56, 8, "i64", 0, Always, "Added to the global id in Z."},
	{"grid_dims", 64, 2, "i16", 0, Always, "Dimensions of the launch: 1, 2 or 3."},
	{"printf_buffer", 72, 8, "ptr", 0, WithPrintf, printf},
	{"hostcall_buffer", 80, 8, "ptr", target.HostcallPtr, Always, hostcall},
	{"multigrid_sync_arg", 88, 8, "ptr", target.MultigridSyncArg, Always, multigrid},
	{"heap_v1", 96, 8, "ptr", target.HeapPtr, Always, "Heap behind malloc on the device."},
	{"default_queue", 104, 8, "ptr", target.DefaultQueue, Always, queue},
	{"completion_action", 112, 8, "ptr", target.CompletionAction, Always, completion},
	{"dynamic_lds_size", 120, 4, "i32", 0, WithDynamicLDS, "Bytes of LDS that the launch adds."},
	{"private_base", 192, 4, "i32", 0, WithoutAperture, "High half of the flat address of scratch."},
	{"shared_base", 196, 4, "i32", 0, WithoutAperture, "High half of the flat address of LDS."},
	{"queue_ptr", 200, 8, "ptr", target.QueuePtr, Always, "The queue that the kernel was launched on."},
}

// Slots lists the hidden arguments of a code object version in offset order.
func Slots(codeObject int) []Slot {
	if codeObject < 5 {
		return v4
	}
	return v5
}

// BlockSize is the hidden block's size unless an attribute sets another.
func BlockSize(codeObject int) int {
	if codeObject < 5 {
		return 56
	}
	return 256
}

// Find looks a slot up by its name without Prefix.
func Find(codeObject int, name string) (Slot, bool) {
	for _, slot := range Slots(codeObject) {
		if slot.Name == name {
			return slot, true
		}
	}
	return Slot{}, false
}

// Preloadable lists the slots that LLVM can turn into preloaded parameters.
// It takes them for v5's whatever the code object version is.
func Preloadable() []Slot { return v5[:9] }

// End is the offset just past the slot.
func (s Slot) End() int { return s.Offset + s.Size }

// ListedWhen words the slot's condition, to follow "It is listed".
func (s Slot) ListedWhen() string {
	switch {
	case s.Condition == WithPrintf:
		return "when the module has !llvm.printf.fmts"
	case s.Condition == WithoutPrintf:
		return `unless the module uses printf or the kernel has "` + s.Input.Attribute() + `"`
	case s.Condition == WithDynamicLDS:
		return "when the kernel takes an LDS pointer or uses an external LDS array"
	case s.Condition == WithoutAperture:
		return "on gfx6 to gfx8, which have no aperture registers"
	case s.Input != 0:
		return `unless the kernel has "` + s.Input.Attribute() + `"`
	}
	return "whenever there is a hidden block"
}
