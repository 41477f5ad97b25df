// Package isa is a small model of AMDGPU instructions, gfx8 to gfx12.5: which registers each reads
// and writes, where it branches, and what it loads. Decode makes it from bytes, and a Builder from
// text. It is no full disassembler: of the modifiers, it keeps only an address's offset.
package isa

import "kernmap/engine/read/lex"

//go:generate go run kernmap/internal/cmd/isatables

// Register numbers a register of any file, or codes a constant, as the hardware's source operands do.
type Register uint16

// The numbers. SGPRs count from 0.
const (
	VCC       Register = 106
	FirstTTMP Register = 108
	M0        Register = 124
	Null      Register = 125
	Exec      Register = 126
	// The codes from zero stand for 0 to 64, and then for -1 to -16.
	zero       Register = 128
	minusOne   Register = 193
	lastInline Register = 208
	literal    Register = 255
	FirstVGPR  Register = 256
	FirstAGPR  Register = 512
	// Registers is one more than the highest number.
	Registers Register = 768
	// off is an address that is switched off, and other is any operand that is neither a register nor a known number.
	off   Register = 1022
	other Register = 1023
)

// IsSGPR tells the numbered SGPRs from the special registers, which instructions may use without naming them.
func (r Register) IsSGPR() bool { return r < VCC }

// IsVector reports whether it is a VGPR or an AGPR.
func (r Register) IsVector() bool { return r >= FirstVGPR }

// Operand is a run of registers. Where Count is 0, it is a constant or something else.
type Operand struct {
	First Register
	Count uint8
	// half is 'l' or 'h' for 16 bits of a VGPR.
	half byte
}

// End is the register after the last.
func (o Operand) End() Register { return o.First + Register(o.Count) }

func (o Operand) isRegister() bool { return o.Count > 0 }

// Op is what an instruction does, as far as that matters to where a pointer goes.
type Op uint8

// The operations. The sources of the arithmetic ones are their Reads, in order.
const (
	Unknown Op = iota
	// Plain computes its results from its sources in some other way.
	Plain
	// Prefetch names an address, but reads nothing from it.
	Prefetch
	Move
	Add
	AddCarry
	Add64
	ShiftAdd64
	Subtract
	Multiply
	ShiftLeft
	And
	ReadLane
	WriteLane
	// ScalarLoad has a destination, a base and perhaps an offset.
	ScalarLoad
	// VectorLoad has a destination, an address, and perhaps a scalar base to which that is an offset.
	VectorLoad
	// IndexScalars reaches an SGPR through M0.
	IndexScalars
	// IndexVectors switches a mode in which vector operands do not mean what they say.
	IndexVectors
	getPC
	Call
	// Branch always goes to its Target, and BranchIf may.
	BranchIf
	Branch
	// Jump goes to a computed address.
	Jump
	End
)

// Continues reports whether the next instruction can follow.
func (op Op) Continues() bool { return op != Unknown && op < Branch }

// HasTarget reports whether it is a branch.
func (op Op) HasTarget() bool { return op == Branch || op == BranchIf }

// Flags are further facts of an instruction.
type Flags uint16

// The flags.
const (
	// Updates says that it may read its destinations too.
	Updates Flags = 1 << iota
	// WritesExec is set whether or not an operand names EXEC.
	WritesExec
	// AnyVector says that it may read and write vector registers other than those listed.
	AnyVector
	// UsesWhole says that every register of a wide source bears on the result.
	// Compilers give other instructions pairs of which one half is garbage.
	UsesWhole
	// Scaled multiplies a load's offset register by its size.
	Scaled
	// Maybe says that the text does not decide whether it is assembled.
	Maybe
	// Undefined marks an Unknown instruction whose operands need a symbol that the text lacks.
	Undefined
	// Boundary marks an Unknown instruction that stands for the end of a function.
	Boundary
	// The number of operands decides the destinations of these.
	mayCarry
	compares
	loadsBuffer
	loadsGlobal
	// These are the extensions of vector instructions.
	dpp
	sdwa
)

// NoTarget is the Target of a branch that leaves the known code.
const NoTarget = -1

const maxOperands = 7

// Inst is one instruction. A dual instruction is two.
type Inst struct {
	operands      [maxOperands]Operand
	count, writes uint8
	Op            Op
	// Bytes is how much a load reads.
	Bytes uint8
	Flags Flags
	name  uint16
	// literal is the value of the operand that has that code.
	literal int32
	// Offset is the immediate part of a load's address.
	Offset int32
	// Target is the index of the instruction that a branch goes to.
	Target int32
	// Address counts from the Program's Base.
	Address uint32
	// Line is its line in the text, or in the Excerpt of a binary.
	Line int32
}

// Name is the mnemonic, without a suffix for its encoding.
func (in *Inst) Name() string {
	if in.Op == Unknown {
		return ""
	}
	return names[in.name]
}

// Operands lists all of them, as assembly does.
func (in *Inst) Operands() []Operand { return in.operands[:in.count] }

// Writes lists the destinations.
func (in *Inst) Writes() []Operand { return in.operands[:in.writes] }

// Reads lists the sources.
func (in *Inst) Reads() []Operand {
	if in.Flags&Updates != 0 {
		return in.Operands()
	}
	return in.operands[in.writes:in.count]
}

// Constant gives the value of one of the instruction's operands, if that is an integer.
func (in *Inst) Constant(o Operand) (int32, bool) {
	switch code := o.First; {
	case code == literal:
		return in.literal, true
	case code == Null || code == off:
		return 0, true
	case code >= zero && code < minusOne:
		return int32(code - zero), true
	case code >= minusOne && code <= lastInline:
		return -1 - int32(code-minusOne), true
	}
	return 0, false
}

// ReadsGlobalMemory reports whether it may read more than LDS and scratch.
func (in *Inst) ReadsGlobalMemory() bool {
	name := in.Name()
	return lex.HasAny(name, "_load_", "_atomic_", "image_") && !lex.StartsWithAny(name, "ds_", "scratch_")
}

func (in *Inst) isLoad() bool { return in.Op == ScalarLoad || in.Op == VectorLoad }

func (in *Inst) add(o Operand) {
	in.operands[in.count] = o
	in.count++
}

// finish settles what the name alone does not.
func (in *Inst) finish() {
	switch {
	case in.Flags&mayCarry != 0 && in.count > 3:
		in.writes = 2
	case in.Flags&compares != 0 && in.count < 3:
		in.writes = 0
	case in.Flags&loadsBuffer != 0 && in.count < 4, in.Flags&loadsGlobal != 0 && in.count < 3:
		in.Op, in.writes = Plain, 0 // the data goes to LDS
	}
	in.writes = min(in.writes, in.count)
	for _, o := range in.Writes() {
		if o.First&^1 == Exec {
			in.Flags |= WritesExec
		}
	}
	if in.Flags&(dpp|sdwa) != 0 && in.Op != Unknown {
		in.Op = Plain
	}
}

// EndsIndexing reports whether an IndexVectors instruction switches its mode off.
func (in *Inst) EndsIndexing() bool {
	if in.count == 0 {
		return true
	}
	mode, known := in.Constant(in.operands[0])
	if in.Name() == "s_set_vgpr_msb" {
		mode &= 0xff // the rest repeats the mode before
	}
	return known && mode == 0
}
