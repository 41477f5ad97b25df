package trace

import (
	"slices"

	"kernmap/engine/read/isa"
)

// writeLane follows a spill of an SGPR to one lane of a VGPR, which does not depend on EXEC.
func (f *Flow) writeLane(in *isa.Inst) bool {
	register, spilled := in.Writes()[0].First, f.read(in, in.Reads()[0])[0]
	if spilled.kind == constant {
		spilled = value{}
	}
	if !register.IsVector() || in.Writes()[0].Count != 1 {
		return false
	}
	// The other lanes keep what they had.
	rest := f.join(f.values[register], value{})
	if spilled == (value{}) && rest.marks&spills == 0 {
		f.set(register, rest)
		return true
	}
	f.kept[f.at], f.usesVectors = true, true
	number, known := f.need(in, in.Reads()[1])
	place := slices.Index(f.lanes, lane{register, number})
	isNew := place < 0 && spilled != value{}
	lacksRoom := isNew && len(f.lanes) == maxLanes
	if !known || !f.canFollow(register) || lacksRoom {
		f.loseVectors()
		return false
	}
	if isNew {
		place, f.lanes = len(f.lanes), append(f.lanes, lane{register, number})
	}
	if place >= 0 {
		f.set(firstLane+isa.Register(place), spilled)
	}
	rest.marks |= spills
	f.set(register, rest)
	return true
}

func (f *Flow) readLane(in *isa.Inst) bool {
	from := in.Reads()[0]
	if from.Count != 1 || f.values[from.First].marks&spills == 0 {
		return false
	}
	number, known := f.need(in, in.Reads()[1])
	if !known {
		return false
	}
	// A lane that no spill has written holds what the whole register did.
	result := f.values[from.First].content()
	if place := slices.Index(f.lanes, lane{from.First, number}); place >= 0 && f.values[firstLane+isa.Register(place)] != (value{}) {
		result = f.values[firstLane+isa.Register(place)]
	}
	return f.assign(in, pair{result})
}

// spillsPointer reports whether a lane of the register may hold a low half.
func (f *Flow) spillsPointer(r isa.Register) bool {
	if f.values[r].marks&spills == 0 {
		return false
	}
	for i, l := range f.lanes {
		if l.register == r && f.values[firstLane+isa.Register(i)].mayBePointer() {
			return true
		}
	}
	return false
}

func (f *Flow) clearLanes(r isa.Register) {
	if f.values[r].marks&spills == 0 {
		return
	}
	for i, l := range f.lanes {
		if l.register == r {
			f.set(firstLane+isa.Register(i), value{})
		}
	}
}
