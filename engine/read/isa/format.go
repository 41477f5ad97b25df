package isa

import (
	"strings"

	"kernmap/engine/target"
)

// Machine is what decoding needs to know of the GPU and the kernel.
type Machine struct {
	family     *family
	generation int
	// maskSize is the SGPRs in a lane mask.
	maskSize uint8
}

// OldestGeneration is the first whose instructions are known.
const OldestGeneration = 8

// MachineFor reports false for a GPU whose code cannot be decoded.
func MachineFor(gpu target.GPU, wave32 bool) (Machine, bool) {
	m := Machine{generation: gpu.Generation, maskSize: 2}
	if wave32 && gpu.Has(target.Wave32) {
		m.maskSize = 1
	}
	switch digits := strings.ReplaceAll(gpu.Name, "-", ""); {
	case gpu.Generation == OldestGeneration:
		m.family = &gfx8
	case gpu.Generation == 9 && gpu.Has(target.ArchitectedFlatScratch):
		m.family = &gfx94
	case gpu.Generation == 9 && gpu.Has(target.PackedWorkItemIDs):
		m.family = &gfx90a
	case gpu.Generation == 9:
		m.family = &gfx9
	case strings.HasPrefix(digits, "gfx101"):
		m.family = &gfx101
	case gpu.Generation == 10:
		m.family = &gfx103
	case gpu.Generation == 11:
		m.family = &gfx11
	case strings.HasPrefix(digits, "gfx125"):
		m.family = &gfx125
	case gpu.Generation == 12:
		m.family = &gfx12
	}
	return m, m.family != nil
}

// The types of the generated tables follow. Their generator says more of each field.

type family struct {
	// formatOf indexes formats by an instruction's first nine bits.
	formatOf [512]uint8
	formats  []format
}

type format struct {
	words   int
	special special
	// key is the opcode and the bits that change the operands. One more bit says that off holds offValue.
	key                   []bits
	off                   bits
	offValue              uint32
	offset, scaled, extra bits
	second                *format
	// index holds the page of each pageSize keys, and the page the form of each key.
	index []uint16
}

const pageSize = 16

type special uint8

const (
	regular special = iota
	// In vector instructions, some codes of the first source announce a further dword.
	shortVector
	shortCompare
	longVector
	scalarMemory
	secondHalf
)

// form indexes names and shapes.
type form struct{ name, shape uint16 }

// slot says where an operand is encoded. A count of 0 registers stands for a lane mask.
type slot struct {
	kind slotKind
	bits
	count uint8
}

type slotKind uint8

const (
	otherSlot slotKind = iota
	offSlot
	vccSlot
	literalSlot
	literal64Slot
	immediateSlot
	// A source is a scalar register or a constant, and with nine bits may be a VGPR.
	sourceSlot
	accSourceSlot
	halfSourceSlot
	// These leave out the low one or two bits of an SGPR's number.
	pairSlot
	quadSlot
	vectorSlot
	accSlot
	halfSlot
	// dualSlot leaves out the low bit, which is the opposite of the first half's.
	dualSlot
)

// bits is a run of bits within one dword of an instruction.
type bits struct{ low, width uint8 }

// words is an instruction's first dwords.
type words [4]uint32

func (w *words) get(b bits) uint32 { return w[b.low>>5&3] >> (b.low & 31) & (1<<(b.width&31) - 1) }

func (w *words) signed(b bits) int32 { return int32(w.get(b)<<(32-b.width)) >> (32 - b.width) }

func (f *format) form(w *words) uint16 {
	key, shift := uint32(0), uint8(0)
	for _, b := range f.key {
		key |= w.get(b) << (shift & 31)
		shift += b.width
	}
	// On gfx10, scratch has a second code for off, with every bit set.
	if address := w.get(f.off); f.off.width > 0 && (address == f.offValue || address == 0x7f) {
		key |= 1 << shift
	}
	if page := int(key / pageSize); page < len(f.index) {
		return pages[f.index[page]][key%pageSize]
	}
	return 0
}
