package trace

import (
	"slices"

	"kernmap/engine/layout"
	"kernmap/engine/read/isa"
)

// event is something that an instruction does to what is followed.
type event struct {
	inst int32
	kind eventKind
	// value is what is used or lost, the address that is loaded, or the pointer that is copied.
	value
	// firm says of a use that the register's bits bear on the result.
	firm  bool
	cause layout.EscapeCause
}

type eventKind uint8

const (
	uses eventKind = iota
	// loses says that loaded dwords may be used out of sight.
	loses
	loads
	copies
	escapes
	// strays says that the dispatch pointer goes out of sight. settleStrays decides whether that is an escape.
	strays
	// leaves says that code runs which is not followed.
	leaves
)

// isListed reports whether the answer shows the instruction for it.
func (k eventKind) isListed() bool { return k != loses && k <= escapes }

func (f *Flow) record(e event) {
	e.inst, f.kept[f.at] = f.at, true
	f.events = append(f.events, e)
}

// step follows one instruction, and reports whether the next can come after it.
func (f *Flow) step(in *isa.Inst) bool {
	isOrdinary := in.Op != isa.Unknown && in.Op < isa.IndexScalars && in.Flags&(isa.WritesExec|isa.AnyVector) == 0
	switch {
	case isOrdinary && !f.touches(in):
		return true
	case in.Flags&isa.Boundary != 0:
		f.leave(layout.EscapeEnd)
		return false
	case in.Flags&(isa.Maybe|isa.Undefined) != 0:
		f.leave(layout.EscapeUndecided)
		return false
	}
	f.noteUses(in)
	if !isOrdinary && !f.control(in) {
		return false
	}
	if !f.compute(in) {
		f.forget(in)
	}
	if in.Flags&isa.WritesExec != 0 {
		f.changeExec()
	}
	return true
}

func (f *Flow) touches(in *isa.Inst) bool {
	operands := in.Operands()
	for _, o := range operands {
		if f.live.overlaps(o) {
			return true
		}
	}
	mayMakeConstant := in.Op != isa.Plain && len(operands) > 0
	return f.wantsAny && mayMakeConstant && f.wanted.overlaps(operands[0])
}

func (f *Flow) noteUses(in *isa.Inst) {
	for _, o := range in.Reads() {
		if !f.live.overlaps(o) {
			continue
		}
		isWhole := o.Count == 1 || in.Flags&isa.UsesWhole != 0
		firm := isWhole && !o.First.IsVector() && !takesGarbage(in)
		for r := o.First; r < o.End(); r++ {
			if set := f.values[r].origins; set != 0 {
				f.record(event{kind: uses, value: value{origins: set}, firm: firm})
			}
		}
	}
}

// takesGarbage reports whether compilers give the instruction registers that hold nothing yet:
// a copy, or the merge of a lane mask with EXEC, as in LLVM's SILowerI1Copies.
func takesGarbage(in *isa.Inst) bool {
	isExec := func(o isa.Operand) bool { return o.First == isa.Exec }
	return in.Op == isa.Move || in.Op == isa.WriteLane || slices.ContainsFunc(in.Reads(), isExec)
}

// control follows what an instruction does beyond its operands, and reports whether the next can come after it.
func (f *Flow) control(in *isa.Inst) bool {
	switch in.Op {
	case isa.Unknown:
		f.leave(layout.EscapeUnknown)
	case isa.Jump:
		f.leave(layout.EscapeJump)
	case isa.End:
		f.kept[f.at] = true
	case isa.Branch, isa.BranchIf:
		f.kept[f.at] = true
		if in.Target == isa.NoTarget {
			f.leave(layout.EscapeJump)
		} else {
			f.flowTo(in.Target)
		}
	case isa.Call:
		f.call()
	case isa.IndexScalars:
		f.indexScalars(in)
	case isa.IndexVectors:
		f.indexVectors(in)
	}
	if in.Flags&isa.AnyVector != 0 {
		f.loseVectors()
	}
	return in.Op.Continues()
}

// lose says that the registers from first to end may be read out of sight.
func (f *Flow) lose(first, end isa.Register, cause layout.EscapeCause) {
	escaped := false
	for r := range f.live.all() {
		v := f.values[r]
		if r < first || r >= end {
			continue
		}
		if v.origins != 0 {
			f.record(event{kind: loses, value: value{origins: v.origins}})
		}
		escaped = escaped || v.mayBePointer() || v.marks&hidesPointer != 0
	}
	if escaped {
		f.record(event{kind: escapes, cause: cause})
	}
}

// leave hands every register to code that cannot be followed.
func (f *Flow) leave(cause layout.EscapeCause) {
	f.record(event{kind: leaves})
	f.lose(0, places, cause)
}

// call keeps only what a function must preserve, after "Calling Conventions" in LLVM's AMDGPUUsage.
func (f *Flow) call() {
	const argumentSGPRs, argumentVGPRs = 30, 32
	f.leave(layout.EscapeCall)
	for r := range f.live.all() {
		isArgument := r < argumentSGPRs || r >= isa.FirstVGPR && r < isa.FirstVGPR+argumentVGPRs
		if isArgument && f.values[r].marks&spills == 0 || f.values[r].kind == constant {
			f.set(r, value{})
		}
	}
}

// indexScalars may read or write any SGPR from the lowest that the instruction names.
func (f *Flow) indexScalars(in *isa.Inst) {
	first := isa.VCC
	for _, o := range in.Operands() {
		first = min(first, o.First)
	}
	f.lose(first, isa.VCC, layout.EscapeIndex)
	for r := first; r < isa.VCC; r++ {
		f.set(r, value{origins: f.values[r].origins})
	}
}

func (f *Flow) indexVectors(in *isa.Inst) {
	f.loseVectors()
	if in.EndsIndexing() {
		f.setMode(f.mode &^ indexing)
	} else {
		f.setMode(f.mode | indexing)
	}
}

// setMode keeps the instruction only where the vector registers play a part, since some kernels switch on every line.
func (f *Flow) setMode(m mode) {
	if m != f.mode {
		f.mode, f.switches = m, append(f.switches, f.at)
	}
}

func (f *Flow) loseVectors() {
	f.lose(isa.FirstVGPR, places, layout.EscapeIndex)
	for r := range f.live.all() {
		if r.IsVector() {
			f.set(r, value{})
		}
	}
}

// changeExec may wake lanes that the last writes left out, and put to sleep ones that the next would reach.
func (f *Flow) changeExec() {
	f.setMode(f.mode | narrowed)
	if !f.usesVectors {
		return
	}
	for r := range f.live.all() {
		v := f.values[r]
		if !r.IsVector() || r >= firstLane {
			continue
		}
		if v.mayBePointer() {
			v.marks |= hidesPointer
		}
		if v.marks&partial != 0 {
			v = value{marks: v.marks &^ partial, origins: v.origins}
			if v.marks&hidesPointer != 0 {
				v.kind = perhapsLow
			}
		}
		f.set(r, v)
	}
}

// forget is what any instruction does that compute does not understand: a pointer that it reads escapes, and its results are unknown.
func (f *Flow) forget(in *isa.Inst) {
	if in.Op != isa.Prefetch {
		f.checkEscape(in)
	}
	for _, o := range in.Writes() {
		for r := o.First; r < o.End(); r++ {
			f.write(r, value{})
		}
	}
}

// checkEscape records the pointers that an instruction takes out of sight.
func (f *Flow) checkEscape(in *isa.Inst) {
	for _, o := range in.Reads() {
		for r := o.First; r < o.End(); r++ {
			switch v := f.values[r]; {
			case v.mayBeKernarg(), f.spillsPointer(r), v.mayBePointer() && makesAddress(in):
				f.record(event{kind: escapes, cause: escapeCause(in, v)})
				return
			case v.mayBePointer():
				f.record(event{kind: strays, cause: escapeCause(in, v)})
			}
		}
	}
}

func escapeCause(in *isa.Inst, v value) layout.EscapeCause {
	switch {
	case v.kind == perhapsLow:
		return layout.EscapePaths
	case makesAddress(in):
		return layout.EscapeOffset
	}
	return layout.EscapeOperand
}

func makesAddress(in *isa.Inst) bool {
	switch in.Op {
	case isa.ScalarLoad, isa.VectorLoad, isa.Add, isa.Add64, isa.ShiftAdd64, isa.Subtract:
		return true
	}
	return false
}

func (f *Flow) set(r isa.Register, v value) {
	if f.values[r] != v {
		f.kept[f.at] = true
		f.put(r, v)
	}
}

// write gives a register an instruction's result.
func (f *Flow) write(r isa.Register, v value) {
	if v.kind == constant && !f.wanted.overlaps(isa.Operand{First: r, Count: 1}) {
		v = value{}
	}
	if r.IsVector() {
		hides := f.values[r].marks&hidesPointer != 0 || f.spillsPointer(r)
		f.usesVectors = f.usesVectors || v.kind != anything
		if f.mode&narrowed != 0 && hides {
			v.marks |= hidesPointer
		}
		if f.mode&narrowed != 0 && (hides || v.kind != anything) {
			v.marks |= partial
		}
		f.clearLanes(r)
	}
	f.set(r, v)
}
