package layout

import (
	"math/bits"
	"strconv"

	"kernmap/engine/target"
)

// Register is a value that is in consecutive registers at entry.
type Register struct {
	// Name is as the .amdhsa_ directives have it, without their prefix.
	Name string `json:"name"`
	// File is "s", "v" or "ttmp".
	File  string `json:"file"`
	First int    `json:"first"`
	Count int    `json:"count"`
	// Mask selects the value's bits where it shares a register, and is otherwise 0.
	Mask uint32 `json:"mask,omitempty"`
	// Maybe says that code generation decides whether it is there.
	Maybe bool `json:"maybe,omitempty"`
}

// Names of the registers that code refers to.
const (
	KernargSegmentPtr = "kernarg_segment_ptr"
	// UnusedSGPRs fills the user SGPRs up to the descriptor's count.
	UnusedSGPRs       = "unused"
	ScratchWaveOffset = "private_segment_wavefront_offset"
)

// String spells the registers as assembly does, with bits where they are shared.
func (r Register) String() string {
	name := RegisterRange(r.File, r.First, r.Count)
	if r.Mask == 0 {
		return name
	}
	return name + bitRange(bits.TrailingZeros32(r.Mask), bits.Len32(r.Mask))
}

// RegisterRange spells count registers from first: "s4", "s[4:5]".
func RegisterRange(file string, first, count int) string {
	if count == 1 {
		return file + strconv.Itoa(first)
	}
	return file + "[" + strconv.Itoa(first) + ":" + strconv.Itoa(first+count-1) + "]"
}

func bitRange(low, end int) string {
	return "[" + strconv.Itoa(end-1) + ":" + strconv.Itoa(low) + "]"
}

// UserInput is a value that the launch can put in the first SGPRs.
type UserInput struct {
	Name  string
	SGPRs int
	// Input is the attribute that switches it off, or 0.
	Input   target.Input
	Meaning string
}

// UserInputs lists them in hardware order, which is also the order of their
// bits in the descriptor's kernel_code_properties.
var UserInputs = [...]UserInput{
	{"private_segment_buffer", 4, 0, "Buffer descriptor of the scratch memory."},
	{"dispatch_ptr", 2, target.DispatchPtr, "Address of the AQL packet that launched the kernel."},
	{"queue_ptr", 2, target.QueuePtr, "Address of the queue that held that packet."},
	{KernargSegmentPtr, 2, 0, "Address of the kernarg segment."},
	{"dispatch_id", 2, target.DispatchID, "Number of the packet in its queue."},
	{"flat_scratch_init", 2, target.FlatScratchInit, "Base from which the kernel sets up flat scratch."},
	{"private_segment_size", 1, 0, "Scratch bytes of one work-item."},
}

// UserSet has bit i set where UserInputs[i] is enabled.
type UserSet uint8

// The bits of a UserSet.
const (
	UserSegmentBuffer UserSet = 1 << iota
	UserDispatchPtr
	UserQueuePtr
	UserKernargPtr
	UserDispatchID
	UserFlatScratchInit
	UserSegmentSize
)

// SGPRs counts the registers that the set takes.
func (s UserSet) SGPRs() int {
	total := 0
	for i := range UserInputs {
		if s&(1<<i) != 0 {
			total += UserInputs[i].SGPRs
		}
	}
	return total
}

// Descriptor is the part of a kernel descriptor that decides the registers at entry.
type Descriptor struct {
	User UserSet
	// UserSGPRCount is raised to the registers in use where it is lower.
	UserSGPRCount                int
	PreloadOffset, PreloadLength int
	WorkgroupID                  [3]bool
	WorkgroupInfo                bool
	// Scratch enables the wave offset; MaybeScratch leaves that to code generation.
	Scratch, MaybeScratch bool
	// WorkItemDims is 1, 2 or 3.
	WorkItemDims int
}

var axes = [3]string{"x", "y", "z"}

// SetRegisters numbers the registers that a descriptor enables, as the hardware does.
func (l *Layout) SetRegisters(d Descriptor, gpu target.GPU) {
	l.HasRegisters = true
	l.UserSGPRs = make([]Register, 0, len(UserInputs))
	next := 0
	take := func(list *[]Register, name string, count int) {
		*list = append(*list, Register{Name: name, File: "s", First: next, Count: count})
		next += count
	}
	for i, input := range &UserInputs {
		if d.User&(1<<i) != 0 {
			take(&l.UserSGPRs, input.Name, input.SGPRs)
		}
	}
	l.Preload.Offset, l.Preload.Length, l.Preload.FirstSGPR = d.PreloadOffset, d.PreloadLength, next
	next += d.PreloadLength
	if d.UserSGPRCount > next {
		take(&l.UserSGPRs, UnusedSGPRs, d.UserSGPRCount-next)
	}
	l.UserSGPRCount = next

	l.SystemSGPRs, l.TTMPs = make([]Register, 0, 4), nil
	for axis, on := range d.WorkgroupID {
		name := "workgroup_id_" + axes[axis]
		if on && gpu.Has(target.ArchitectedSGPRs) {
			l.TTMPs = append(l.TTMPs, WorkgroupTTMP(axis))
		} else if on {
			take(&l.SystemSGPRs, name, 1)
		}
	}
	if d.WorkgroupInfo {
		take(&l.SystemSGPRs, "workgroup_info", 1)
	}
	if (d.Scratch || d.MaybeScratch) && !gpu.Has(target.ArchitectedFlatScratch) {
		take(&l.SystemSGPRs, ScratchWaveOffset, 1)
		l.SystemSGPRs[len(l.SystemSGPRs)-1].Maybe = !d.Scratch
	}

	l.VGPRs = make([]Register, min(d.WorkItemDims, len(axes)))
	for axis := range l.VGPRs {
		l.VGPRs[axis] = Register{Name: "workitem_id_" + axes[axis], File: "v", First: axis, Count: 1}
		if gpu.Has(target.PackedWorkItemIDs) {
			l.VGPRs[axis] = PackedWorkItemID(0, axis)
		}
	}
}

// WorkgroupTTMP is where a GPU with architected SGPRs keeps a workgroup id.
func WorkgroupTTMP(axis int) Register {
	register := Register{Name: "workgroup_id_" + axes[axis], File: "ttmp", First: 9, Count: 1}
	if axis > 0 {
		register.First, register.Mask = 7, 0xffff<<(16*(axis-1))
	}
	return register
}

// PackedWorkItemID is a work-item id in its ten bits of a VGPR.
func PackedWorkItemID(vgpr, axis int) Register {
	return Register{Name: "workitem_id_" + axes[axis], File: "v", First: vgpr, Count: 1, Mask: 0x3ff << (10 * axis)}
}

// UserSGPR finds an enabled user input by name.
func (l *Layout) UserSGPR(name string) (Register, bool) {
	for _, register := range l.UserSGPRs {
		if register.Name == name {
			return register, true
		}
	}
	return Register{}, false
}
