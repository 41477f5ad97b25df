package trace

import (
	"encoding/binary"
	"iter"
	"math/bits"
	"slices"

	"kernmap/engine/read/isa"
)

// kind is what a register is known to hold.
type kind uint8

const (
	anything kind = iota
	constant
	// low is the low half of a pointer, plus n. Only that half can lead to the segment, so only it escapes.
	low
	high
	// perhapsLow is a low half on some paths or in some lanes, or with differing offsets.
	perhapsLow
)

// space is what a pointer points into.
type space uint8

const (
	kernarg space = iota
	packet
)

// marks are facts of a vector register's lanes.
type marks uint8

const (
	// partial says that only the lanes now active have the value.
	partial marks = 1 << iota
	// hidesPointer says that inactive lanes may hold a low half.
	hidesPointer
	// spills says that single lanes hold halves of pointers.
	spills
)

// value is what is known of a register. Its zero is nothing.
type value struct {
	kind  kind
	space space
	marks marks
	n     int32
	// origins are the loaded dwords that it may still hold.
	origins originSet
}

func (v value) mayBePointer() bool { return v.kind == low || v.kind == perhapsLow }

func (v value) mayBeKernarg() bool { return v.mayBePointer() && v.space == kernarg }

// content is the part of a value that a copy has too.
func (v value) content() value { return value{kind: v.kind, space: v.space, n: v.n} }

func (f *Flow) join(a, b value) value {
	joined := a.content()
	if joined != b.content() {
		switch {
		case a.mayBeKernarg() || b.mayBeKernarg():
			joined = value{kind: perhapsLow}
		case a.mayBePointer() || b.mayBePointer():
			joined = value{kind: perhapsLow, space: packet}
		default:
			joined = value{}
		}
	}
	joined.marks, joined.origins = a.marks|b.marks, f.union(a.origins, b.origins)
	return joined
}

// The lanes that pointers are spilled to are numbered after the registers.
const (
	firstLane = isa.Registers
	maxLanes  = 128
	places    = firstLane + maxLanes
)

// registerSet has room to read eight bytes from any register's.
type registerSet [places/8 + 8]byte

func (s *registerSet) add(r isa.Register)    { s[r/8] |= 1 << (r % 8) }
func (s *registerSet) remove(r isa.Register) { s[r/8] &^= 1 << (r % 8) }

func (s *registerSet) overlaps(o isa.Operand) bool {
	return o.Count != 0 && binary.LittleEndian.Uint64(s[o.First/8:])>>(o.First%8)&(1<<(o.Count&63)-1) != 0
}

// all yields the registers in order. They may be removed on the way.
func (s *registerSet) all() iter.Seq[isa.Register] {
	return func(yield func(isa.Register) bool) {
		for first := isa.Register(0); first < places; first += 64 {
			for rest := binary.LittleEndian.Uint64(s[first/8:]); rest != 0; rest &= rest - 1 {
				if !yield(first + isa.Register(bits.TrailingZeros64(rest))) {
					return
				}
			}
		}
	}
}

// mode is the state that is in no register.
type mode uint8

const (
	// narrowed says that EXEC may have changed since the entry, so that a vector write may leave lanes out.
	narrowed mode = 1 << iota
	// indexing says that vector operands may not mean what they say.
	indexing
)

// state is the registers at the instruction being followed.
type state struct {
	values [places]value
	// live has the registers whose value is not zero.
	live registerSet
	mode mode
	// lanes lists what each place from firstLane stands for.
	lanes []lane
	// stored is the memory of the snapshots. Those from before it grew keep the old.
	stored []held
}

type lane struct {
	register isa.Register
	number   int32
}

func (s *state) put(r isa.Register, v value) {
	s.values[r] = v
	if v == (value{}) {
		s.live.remove(r)
	} else {
		s.live.add(r)
	}
}

// snapshot is a stored state.
type snapshot struct {
	held []held
	mode mode
}

type held struct {
	register isa.Register
	value
}

func (s *state) save() snapshot {
	if cap(s.stored)-len(s.stored) < int(places) {
		s.stored = make([]held, 0, 2*(cap(s.stored)+int(places)))
	}
	start := len(s.stored)
	for r := range s.live.all() {
		s.stored = append(s.stored, held{r, s.values[r]})
	}
	return snapshot{slices.Clip(s.stored[start:]), s.mode}
}

func (s *state) restore(from snapshot) {
	for r := range s.live.all() {
		s.values[r] = value{}
	}
	s.live, s.mode = registerSet{}, from.mode
	for _, h := range from.held {
		s.put(h.register, h.value)
	}
}

// joinInto makes a snapshot true of the current state too, and reports whether that changed it.
func (f *Flow) joinInto(into *snapshot) bool {
	changed := f.mode&^into.mode != 0
	into.mode |= f.mode
	added := f.live
	for i := range into.held {
		h := &into.held[i]
		added.remove(h.register)
		if current := f.values[h.register]; current != h.value {
			joined := f.join(h.value, current)
			changed, h.value = changed || joined != h.value, joined
		}
	}
	for r := range added.all() {
		if joined := f.join(value{}, f.values[r]); joined != (value{}) {
			changed, into.held = true, append(into.held, held{r, joined})
		}
	}
	return changed
}
