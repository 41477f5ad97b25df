package isa

import (
	"cmp"
	"slices"
)

// Program is one kernel's instructions.
type Program struct {
	Insts []Inst
	// Entry is the index of the first to run.
	Entry int
	// Base is the address from which those of the instructions count.
	Base uint64
	// Binary says that it was decoded, and so has addresses and no lines.
	Binary bool
	// texts has each instruction as it was written.
	texts      []string
	generation int
}

// PrologueSize is the code that only firmware without preloading runs. The rest enters after it.
const PrologueSize = 256

// MaxInsts bounds one Program. What follows is out of reach.
const MaxInsts = 1 << 20

// Decode reads a kernel from its entry, as far as its branches reach. It reuses the Program's memory.
func (p *Program) Decode(m Machine, code []byte, base uint64) {
	// Growing the list step by step would cost more than decoding. Instructions have 4 or 8 bytes, mostly.
	const usualSize = 6
	insts, d := slices.Grow(p.Insts[:0], min(len(code)/usualSize, MaxInsts/16)), decoder{Machine: m}
	// farthest is the highest address that a branch has named.
	farthest := int64(0)
	for at := 0; at < len(code) && len(insts) < MaxInsts; {
		var size int
		insts, size = d.decode(code[at:], uint32(at), insts)
		at += size
		last := &insts[len(insts)-1]
		if last.Op != Unknown && last.Op < BranchIf {
			continue
		}
		if address, known := targetAddress(insts, int64(at)); known && address < int64(len(code)) {
			last.becomeBranch()
			last.Target, farthest = int32(max(address, NoTarget)), max(farthest, address)
		} else {
			last.Target = NoTarget
		}
		if !last.Op.Continues() && farthest < int64(at) {
			break
		}
	}
	for i := range insts {
		if in := &insts[i]; in.Op.HasTarget() && in.Target != NoTarget {
			in.Target = indexAt(insts, uint32(in.Target))
		}
	}
	*p = Program{Insts: insts, Base: base, Binary: true, generation: m.generation}
}

func indexAt(insts []Inst, address uint32) int32 {
	i, found := slices.BinarySearchFunc(insts, address, func(in Inst, address uint32) int { return cmp.Compare(in.Address, address) })
	if !found {
		return NoTarget
	}
	return int32(i)
}

// targetAddress gives where the last instruction goes, if numbers decide that. next is the address after it.
func targetAddress(insts []Inst, next int64) (int64, bool) {
	last := &insts[len(insts)-1]
	if last.Op.HasTarget() && last.count == 1 {
		dwords, known := last.Constant(last.operands[0])
		return next + 4*int64(int16(dwords)), known
	}
	sum, from := longBranch(insts)
	if sum < 0 {
		return 0, false
	}
	if from < len(insts) {
		next = int64(insts[from].Address)
	}
	distance, known := insts[sum].Constant(insts[sum].operands[insts[sum].count-1])
	return next + int64(distance), known
}

// longBranch recognises what LLVM's SIInstrInfo::insertIndirectBranch emits, at the end of the instructions.
// It gives the index of the one whose last operand is the distance, and of the one from which that counts; or -1.
func longBranch(insts []Inst) (sum, from int) {
	last := len(insts) - 1
	jump := &insts[last]
	if jump.Op != Jump || jump.count != 1 {
		return -1, -1
	}
	if jump.Name() == "s_add_pc_i64" {
		return last, last + 1
	}
	return sumWithPC(insts[:last], jump.operands[0].First)
}

// FixedAddress lists the instructions that point the last one's load at a fixed place in the code object, such as
// its GOT. It gives nil for any other instruction.
func FixedAddress(insts []Inst) []int {
	last := len(insts) - 1
	load := &insts[last]
	if load.Op != ScalarLoad || slices.ContainsFunc(load.Reads()[1:], Operand.isRegister) {
		return nil
	}
	sum, from := sumWithPC(insts[:last], load.Reads()[0].First)
	if sum < 0 || insts[sum].operands[insts[sum].count-1].isRegister() {
		return nil
	}
	return []int{from - 1, sum}
}

// sumWithPC looks back for the two instructions that leave the program counter, plus a distance, in a register.
func sumWithPC(insts []Inst, low Register) (sum, from int) {
	const farthest = 256
	holdsLow := func(o Operand) bool { return o.First <= low && low < o.End() }
	sum = -1
	for i := len(insts) - 1; i >= max(0, len(insts)-farthest); i-- {
		in := &insts[i]
		isSum := (in.Op == Add || in.Op == Add64) && in.operands[1].First == low
		switch {
		case !in.Op.Continues(), in.Op == Call, in.Op == IndexScalars:
			return -1, -1
		case !slices.ContainsFunc(in.Writes(), holdsLow):
		case in.Op == getPC && sum >= 0:
			return sum, i + 1
		case isSum && sum < 0:
			sum = i
		default:
			return -1, -1
		}
	}
	return -1, -1
}

// becomeBranch turns a Jump whose target is known into the branch that it stands for.
func (in *Inst) becomeBranch() {
	if in.Op == Jump {
		name, _ := findName("s_branch")
		in.setName(name)
		in.operands[0] = Operand{First: other}
	}
}
