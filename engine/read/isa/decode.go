package isa

import (
	"encoding/binary"
	"strings"
)

// Codes of a source operand that announce further dwords.
const (
	dpp8Code, dpp8FetchCode = 233, 234
	sdwaCode, dppCode       = 249, 250
	literal64Code           = 254
)

// decoder holds one instruction's bytes while they are read.
type decoder struct {
	Machine
	words
	// literals is how many dwords follow the fixed ones.
	literals int
}

// decode appends the instruction that the code starts with, and gives its size.
// What is no instruction is Unknown, and takes four bytes.
func (d *decoder) decode(code []byte, address uint32, out []Inst) ([]Inst, int) {
	const longest = 20
	head := code
	if len(head) < longest {
		head = make([]byte, longest)
		copy(head, code)
	}
	// Here and below, a value is built in its place: copying one that was just written in parts stalls the processor.
	d.words[0], d.words[1], d.words[2] = binary.LittleEndian.Uint32(head), binary.LittleEndian.Uint32(head[4:]), binary.LittleEndian.Uint32(head[8:])
	d.literals = 0
	first := len(out)
	f := &d.family.formats[d.family.formatOf[d.words[0]>>23]]
	known := true
	for half := f; half != nil && known; half = half.second {
		out = append(out, Inst{})
		in := &out[len(out)-1]
		in.Address = address
		known = d.fill(in, half, head[4*f.words:])
	}
	size := 4 * (f.words + d.literals + int(d.get(f.extra)))
	if !known || size > len(code) {
		return append(out[:first], Inst{Address: address, literal: int32(d.words[0])}), 4
	}
	if f.second != nil {
		orderHalves(&out[first], &out[first+1])
	}
	return out, size
}

// fill reads the operands. The tail is what follows the fixed dwords.
func (d *decoder) fill(in *Inst, f *format, tail []byte) bool {
	index := f.form(&d.words)
	if index == 0 {
		return false
	}
	form := forms[index]
	in.setName(form.name)
	shape := shapes[form.shape]
	for i := range shape {
		s := &shape[i]
		code := Register(d.get(s.bits))
		// Most operands are plain VGPRs.
		isVGPR := s.kind == vectorSlot || s.kind == sourceSlot && code >= FirstVGPR
		if isVGPR && s.count != 0 {
			in.operands[i] = registers(FirstVGPR|code, s.count)
		} else {
			in.operands[i] = d.operand(in, s, code, tail)
		}
	}
	in.count = uint8(len(shape))
	switch f.special {
	case shortVector, shortCompare:
		d.extend(in, f, shape, bits{0, 9})
	case longVector:
		if d.generation >= 11 {
			d.extend(in, f, shape, bits{32, 9})
		}
	case scalarMemory:
		d.scalarOffset(in, f)
	default:
		if f.offset.width > 0 {
			in.Offset = d.signed(f.offset)
		}
	}
	in.finish()
	if in.isLoad() && d.get(f.scaled) != 0 {
		in.Flags |= Scaled
	}
	return true
}

func (d *decoder) operand(in *Inst, s *slot, code Register, tail []byte) Operand {
	count := s.count
	if count == 0 {
		count = d.maskSize
	}
	switch s.kind {
	case vectorSlot:
		return registers(FirstVGPR+code, count)
	case accSlot:
		return registers(FirstAGPR+code, count)
	case halfSlot:
		return halfOf(code)
	case dualSlot:
		return registers(FirstVGPR+(code<<1|Register(^d.get(bits{56, 1})&1)), count)
	case pairSlot:
		return d.scalar(code<<1, count)
	case quadSlot:
		return d.scalar(code<<2, count)
	case vccSlot:
		return Operand{First: VCC, Count: count}
	case offSlot:
		return Operand{First: off}
	case immediateSlot:
		in.literal = d.signed(s.bits)
		return Operand{First: literal}
	case literalSlot:
		code = literal
	case literal64Slot:
		code = literal64Code
	case otherSlot:
		return Operand{First: other}
	}
	switch {
	case code >= FirstVGPR && s.kind == accSourceSlot:
		return registers(code-FirstVGPR+FirstAGPR, count)
	case code >= FirstVGPR && s.kind == halfSourceSlot:
		return halfOf(code - FirstVGPR)
	case code >= FirstVGPR:
		return registers(code, count)
	case code == literal:
		d.literals, in.literal = max(d.literals, 1), int32(binary.LittleEndian.Uint32(tail))
	case code == literal64Code && d.family == &gfx125:
		d.literals = 2
		return in.constant(int64(binary.LittleEndian.Uint64(tail)))
	}
	return d.scalar(code, count)
}

// registers cuts a run off at the end of its file.
func registers(first Register, count uint8) Operand {
	const fileSize = 256
	return Operand{First: first, Count: uint8(min(int(count), fileSize-int(first%fileSize)))}
}

func halfOf(code Register) Operand {
	return Operand{First: FirstVGPR + code&127, Count: 1, half: "lh"[code>>7&1]}
}

func (d *decoder) scalar(code Register, count uint8) Operand {
	if d.generation >= 11 && code&^1 == M0 {
		code ^= M0 ^ Null // gfx11 swapped them
	}
	if d.generation == OldestGeneration && code >= FirstTTMP && code < M0 {
		code = FirstTTMP + (code-FirstTTMP+12)%16 // four other trap registers came first
	}
	if code >= zero || code == Null {
		return Operand{First: code}
	}
	// A run that leaves its kind of register is invalid, and is cut off there.
	end := (code | 1) + 1
	switch {
	case code.IsSGPR():
		end = VCC
	case code == M0:
		end = Null
	case code >= FirstTTMP && code < M0:
		end = M0
	}
	return Operand{First: code, Count: min(count, uint8(end-code))}
}

// extend reads the dword of DPP or SDWA, which holds the first source in place of the code that announces it.
func (d *decoder) extend(in *Inst, f *format, shape []slot, source bits) {
	switch d.get(source) {
	case dppCode, dpp8Code, dpp8FetchCode:
		in.Flags |= dpp
	case sdwaCode:
		in.Flags |= sdwa
	default:
		return
	}
	d.literals = 1
	extension := d.words[f.words]
	// From gfx9, SDWA takes scalar sources, and a comparison may name its destination.
	scalars := in.Flags&sdwa != 0 && d.generation >= 9
	for i, s := range shape {
		switch {
		case s.bits == source && scalars && extension>>23&1 != 0:
			in.operands[i] = d.scalar(Register(extension&255), 1)
		case s.bits == source && s.kind == halfSourceSlot:
			in.operands[i] = halfOf(Register(extension & 255))
		case s.bits == source:
			in.operands[i] = registers(FirstVGPR+Register(extension&255), s.count)
		case s.bits == bits{9, 8} && scalars && extension>>31 != 0:
			in.operands[i] = d.scalar(Register(d.get(s.bits)), 1)
		}
	}
	namesDestination := scalars && f.special == shortCompare && extension>>15&1 != 0
	if namesDestination && shape[0].kind == vccSlot {
		in.operands[0] = d.scalar(Register(extension>>8&127), in.operands[0].Count)
	}
}

// scalarOffset reads the last operand of a scalar memory instruction: a number, a register, or both.
func (d *decoder) scalarOffset(in *Inst, f *format) {
	// The tables know where a prefetch has its register.
	if in.count < 2 || strings.Contains(in.Name(), "prefetch") {
		return
	}
	register, immediate := d.scalar(Register(d.get(bits{57, 7})), 1), d.signed(f.offset)
	if d.generation == OldestGeneration {
		immediate &= 1<<20 - 1 // it has no sign yet
	}
	if d.generation < 10 {
		hasImmediate, hasRegister := d.get(bits{17, 1}) != 0, d.generation == 9 && d.get(bits{14, 1}) != 0
		switch {
		case !hasImmediate && !hasRegister:
			register, immediate = d.scalar(Register(d.get(bits{32, 7})), 1), 0
		case !hasImmediate:
			immediate = 0
		case !hasRegister:
			register = Operand{First: Null}
		}
	}
	last := &in.operands[min(in.count, 3)-1]
	if register.First == Null {
		*last, in.literal = Operand{First: literal}, immediate
	} else {
		*last, in.Offset = register, immediate
	}
}

// orderHalves puts first the half of a dual instruction that reads what the other writes, since both read the old value.
func orderHalves(x, y *Inst) {
	if !y.readsResultOf(x) {
		return
	}
	if x.readsResultOf(y) {
		x.Flags |= AnyVector
	} else {
		*x, *y = *y, *x
	}
}

func (in *Inst) readsResultOf(earlier *Inst) bool {
	for _, written := range earlier.Writes() {
		for _, read := range in.Reads() {
			if read.First < written.End() && written.First < read.End() {
				return true
			}
		}
	}
	return false
}
