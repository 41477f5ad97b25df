package isa

import (
	"slices"
	"strconv"
	"strings"

	"kernmap/engine/read/lex"
)

// Builder collects the instructions of a text, in order, and cuts Programs out of them. Its zero value reads plain numbers.
type Builder struct {
	// Evaluate resolves expressions with the values that their symbols have at the instruction being added.
	Evaluate Evaluate
	// Aliases says that a symbol without a value may stand for a register, as under the C preprocessor.
	Aliases bool

	insts []Inst
	texts []string
	// labels has every place of each label, since numbered ones and those of joined files recur.
	labels map[string][]int32
	// symbols has the operand without a value, for the instructions that may branch by one.
	symbols map[int32]string
	// address is the next instruction's, and addressed says that every one so far had one.
	base, address uint64
	hasAddress    bool
	addressed     int
	linked        bool
}

// Len is the number of instructions so far, and so the index of the next.
func (b *Builder) Len() int { return len(b.insts) }

// Label names the next instruction.
func (b *Builder) Label(name string) {
	if b.labels == nil {
		b.labels = map[string][]int32{}
	}
	b.labels[name] = append(b.labels[name], int32(len(b.insts)))
}

// At gives the next instruction's address. Where all have one, in rising order, branches may go by distance, as disassemblers print them.
func (b *Builder) At(address uint64) {
	if len(b.insts) == 0 {
		b.base = address
	}
	b.address, b.hasAddress = address, true
}

// Add reads an instruction that has no label or comment. Any other text becomes an Unknown one.
// It gives what it has added, which is two for a dual instruction.
func (b *Builder) Add(text string, line int) []Inst {
	evaluate, first := b.Evaluate, len(b.insts)
	if evaluate == nil {
		evaluate = plainNumber
	}
	text = strings.TrimSpace(text)
	x, y, isDual := strings.Cut(text, "::")
	b.addHalf(x, text, line, evaluate)
	if isDual {
		b.addHalf(strings.TrimSpace(y), text, line, evaluate)
		orderHalves(&b.insts[first], &b.insts[first+1])
	}
	b.hasAddress, b.linked = false, false
	return b.insts[first:]
}

// EndFunction keeps code that has no end of its own, such as a trap, from running on into the next function.
func (b *Builder) EndFunction(text string, line int) {
	b.insts, b.texts = append(b.insts, Inst{Flags: Boundary, Line: int32(line), Target: NoTarget}), append(b.texts, text)
}

func plainNumber(text string) (int64, bool) {
	n, err := strconv.ParseInt(strings.TrimSpace(text), 0, 64)
	return n, err == nil
}

func (b *Builder) addHalf(half, text string, line int, evaluate Evaluate) {
	in, symbol := parse(half, evaluate)
	switch {
	case symbol == "":
	case b.Aliases && !in.Op.HasTarget() && !strings.ContainsAny(symbol, "@(."):
		in.Op, in.Flags = Unknown, Undefined
	case in.Op.HasTarget() || slices.Contains([]Op{Add, Add64, Jump}, in.Op):
		if b.symbols == nil {
			b.symbols = map[int32]string{}
		}
		b.symbols[int32(len(b.insts))] = symbol
	}
	in.Line, in.Target = int32(line), NoTarget
	if b.hasAddress {
		in.Address = uint32(b.address - b.base)
		b.addressed++
	}
	b.insts, b.texts = append(b.insts, in), append(b.texts, text)
}

// Inst gives the instruction at an index.
func (b *Builder) Inst(i int) *Inst { return &b.insts[i] }

// link finds the target of every branch.
func (b *Builder) link() {
	for i := range b.insts {
		in := &b.insts[i]
		if !in.Op.HasTarget() && in.Op != Jump {
			continue
		}
		if label := b.labelOf(i); label != "" {
			in.Target = b.find(label, int32(i))
		} else if b.addressed == len(b.insts) {
			const branchSize = 4
			next := int64(in.Address) + branchSize
			if i+1 < len(b.insts) {
				next = int64(b.insts[i+1].Address)
			}
			if address, known := targetAddress(b.insts[:i+1], next); known && address == int64(uint32(address)) {
				in.Target = indexAt(b.insts, uint32(address))
			}
		}
		if in.Target != NoTarget {
			flags := in.Flags
			in.becomeBranch()
			in.Flags = flags
		}
	}
	b.linked = true
}

// labelOf gives the label that a branch names. A long one has it as "(label-here)&4294967295".
func (b *Builder) labelOf(i int) string {
	if b.insts[i].Op != Jump {
		return b.symbols[int32(i)]
	}
	sum, from := longBranch(b.insts[:i+1])
	label, rest, _ := strings.Cut(strings.TrimPrefix(b.symbols[int32(sum)], "("), "-")
	here, _, _ := strings.Cut(rest, ")")
	if sum < 0 || b.find(here, int32(i)) != int32(from) {
		return ""
	}
	return label
}

// find resolves a label for the instruction at an index. "1f" and "1b" are the next and the last label 1.
func (b *Builder) find(label string, from int32) int32 {
	direction := byte(0)
	if n := len(label); n > 1 && lex.IsDigit(label[0]) {
		label, direction = label[:n-1], label[n-1]
	}
	places := b.labels[label]
	next, _ := slices.BinarySearch(places, from+1)
	switch {
	case direction == 'f' && next < len(places):
		return places[next]
	case direction == 'b' && next > 0:
		return places[next-1]
	case direction == 0 && len(places) == 1:
		return places[0]
	}
	return NoTarget
}

// Program gives the instructions that can be reached from the one at an index, and those between them.
func (b *Builder) Program(entry int, p *Program) {
	if !b.linked {
		b.link()
	}
	// Every instruction from low to high is looked at once, and may push either bound out.
	low, high := entry, min(entry+1, len(b.insts))
	for down, up := entry, entry; (down > low || up < high) && high-low < MaxInsts; {
		i := up
		if up < high {
			up++
		} else {
			down--
			i = down
		}
		in := &b.insts[i]
		if in.Op.Continues() || in.Flags&Maybe != 0 {
			high = min(max(high, i+2), len(b.insts))
		}
		if in.Op.HasTarget() && in.Target != NoTarget {
			low, high = min(low, int(in.Target)), min(max(high, int(in.Target)+1), len(b.insts))
		}
	}
	*p = Program{Insts: append(p.Insts[:0], b.insts[low:high]...), Entry: entry - low, Base: b.base, texts: b.texts[low:high]}
	for i := range p.Insts {
		if in := &p.Insts[i]; int(in.Target) >= low && int(in.Target) < high {
			in.Target -= int32(low)
		} else {
			in.Target = NoTarget
		}
	}
}

// ScalarSize is the bytes that a scalar instruction takes, or 0 for any other.
func (in *Inst) ScalarSize() int {
	name := in.Name()
	switch {
	case !strings.HasPrefix(name, "s_"):
		return 0
	case lex.HasAny(name, "load", "store", "atomic", "dcache", "memtime", "memrealtime", "prefetch_data", "imm32"):
		return 8
	case in.count > 1 && in.literal != 0 && !lex.HasAny(name, "k_", "reg_"):
		return 8
	}
	return 4
}
