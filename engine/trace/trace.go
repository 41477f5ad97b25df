// Package trace follows the kernarg pointer through a kernel's instructions, to find what is
// loaded through it and where that is used. It is sound: whatever it cannot follow is an escape,
// after which nothing is called unread.
package trace

import (
	"slices"
	"sync"

	"kernmap/engine/layout"
	"kernmap/engine/read/isa"
)

// Absent is a pointer that no register holds.
const Absent = -1

// Entry is what the SGPRs hold when the code starts.
type Entry struct {
	// Kernarg and Dispatch are the first of the two SGPRs with each pointer, or Absent.
	Kernarg, Dispatch int
	Preload           layout.Preload
	// Brief leaves the instructions' texts out of the Code.
	Brief bool
}

// EntryOf takes the registers from a layout that has them.
func EntryOf(l *layout.Layout) Entry {
	first := func(name string) int {
		if register, enabled := l.UserSGPR(name); enabled {
			return register.First
		}
		return Absent
	}
	return Entry{Kernarg: first(layout.KernargSegmentPtr), Dispatch: first("dispatch_ptr"), Preload: l.Preload, Brief: l.Brief}
}

// Flow is a followed Program. It is valid as long as that is.
type Flow struct {
	program *isa.Program
	entry   Entry
	state
	origins
	blocks []block
	// blockAt has, for each instruction that starts a block, one more than the block's index.
	blockAt []int32
	// kept marks the instructions without which the answer would be another.
	kept   []bool
	events []event
	// at is the instruction being followed.
	at int32

	// Constants are followed only in the registers that have turned out to hold an offset or a lane's number.
	wanted               registerSet
	wantsAny, wantedMore bool
	// lacksConstant says that one of those was not known.
	lacksConstant bool
	// switches lists the instructions that change the mode, which matters only if usesVectors.
	switches    []int32
	usesVectors bool
	// work is what is left of the limit on time and memory.
	work int
}

// block is the instructions from the entry or a branch's target to the next. Branches may leave it on the way.
type block struct {
	start, last    int32
	reached, dirty bool
	// before joins the states of all paths to it.
	before snapshot
	// events are those of its last visit, which had the final state.
	firstEvent, endEvent int
}

const (
	// maxRounds bounds the chain of instructions that computes a constant offset.
	maxRounds = 4
	// maxWork counts instructions visited and registers stored. Real kernels take a hundredth of it.
	maxWork = 1 << 24
)

// flows saves a library's kernels from each growing their own lists.
var flows = sync.Pool{New: func() any { return new(Flow) }}

// Release ends a Flow, so that the next can have its memory. Its Code and Excerpt stay valid.
func (f *Flow) Release() {
	clear(f.firstOrigin)
	*f = Flow{
		state: state{stored: f.stored[:0]}, origins: origins{firstOrigin: f.firstOrigin},
		blocks: f.blocks[:0], blockAt: f.blockAt, kept: f.kept, events: f.events[:0],
	}
	flows.Put(f)
}

// zeroed gives n zero values, in the memory of an old list if that has room.
func zeroed[T any](old []T, n int) []T {
	list := slices.Grow(old[:0], n)[:n]
	clear(list)
	return list
}

// Follow traces a Program from its entry.
func Follow(p *isa.Program, entry Entry) *Flow {
	f := flows.Get().(*Flow)
	f.program, f.entry, f.kept, f.work = p, entry, zeroed(f.kept, len(p.Insts)), maxWork
	if p.Entry >= len(p.Insts) {
		return f
	}
	f.findBlocks()
	for range maxRounds {
		f.wantedMore, f.lacksConstant = false, false
		f.solve()
		if !f.wantedMore || !f.lacksConstant {
			break
		}
	}
	if f.work < 0 {
		f.giveUp()
	}
	f.settleStrays()
	return f
}

func (f *Flow) findBlocks() {
	insts := f.program.Insts
	starts := []int32{int32(f.program.Entry)}
	for i := range insts {
		if in := &insts[i]; in.Op.HasTarget() && in.Target != isa.NoTarget {
			starts = append(starts, in.Target)
		}
	}
	slices.Sort(starts)
	starts = slices.Compact(starts)
	f.blocks, f.blockAt = zeroed(f.blocks, len(starts)), zeroed(f.blockAt, len(insts))
	for i, start := range starts {
		f.blocks[i].start, f.blockAt[start] = start, int32(i+1)
	}
}

// solve visits blocks until no state changes.
func (f *Flow) solve() {
	for i := range f.blocks {
		f.blocks[i] = block{start: f.blocks[i].start}
	}
	f.events, f.stored = f.events[:0], f.stored[:0]
	f.enter()
	f.flowTo(int32(f.program.Entry))
	for again := true; again && f.work >= 0; {
		again = false
		f.work -= len(f.blocks)
		for i := range f.blocks {
			if b := &f.blocks[i]; b.dirty && f.work >= 0 {
				b.dirty, again = false, true
				f.visit(b)
			}
		}
	}
}

func (f *Flow) enter() {
	f.restore(snapshot{})
	for to, first := range [...]int{kernarg: f.entry.Kernarg, packet: f.entry.Dispatch} {
		if first >= 0 && isa.Register(first+1).IsSGPR() {
			f.put(isa.Register(first), value{kind: low, space: space(to)})
			f.put(isa.Register(first+1), value{kind: high, space: space(to)})
		}
	}
	first := f.originsOf(preloaded, f.entry.Preload.Length)
	for i := range min(f.entry.Preload.Length, int(isa.VCC)-f.entry.Preload.FirstSGPR) {
		f.put(isa.Register(f.entry.Preload.FirstSGPR+i), value{origins: first + originSet(i)})
	}
}

func (f *Flow) visit(b *block) {
	f.restore(b.before)
	b.firstEvent = len(f.events)
	insts := f.program.Insts
	for f.at = b.start; f.step(&insts[f.at]); f.at++ {
		if next := f.at + 1; int(next) == len(insts) {
			f.leave(layout.EscapeEnd)
			break
		} else if f.blockAt[next] != 0 {
			f.flowTo(next)
			break
		}
	}
	b.last, b.endEvent = f.at, len(f.events)
	f.work -= int(f.at-b.start) + 4*(b.endEvent-b.firstEvent)
}

// flowTo joins the state into that of the block which starts at an instruction.
func (f *Flow) flowTo(start int32) {
	b := &f.blocks[f.blockAt[start]-1]
	switch {
	case f.work < 0:
	case !b.reached:
		b.before, b.reached, b.dirty = f.save(), true, true
		f.work -= 4 * len(b.before.held)
	default:
		b.dirty = f.joinInto(&b.before) || b.dirty
		f.work -= len(b.before.held)
	}
}

// giveUp drops what was found, since only the final states are true.
func (f *Flow) giveUp() {
	clear(f.kept)
	f.switches = nil
	f.at, f.events = int32(f.program.Entry), nil
	f.record(event{kind: escapes, cause: layout.EscapeLimit})
	f.blocks = []block{{endEvent: 1}}
}

// Excerpt picks the instructions that give the same answer, and numbers their lines. A binary needs that before Code.
func (f *Flow) Excerpt(firstLine int) isa.Excerpt {
	for _, i := range f.switches {
		f.kept[i] = f.kept[i] || f.usesVectors
	}
	var kept []int32
	for i, keep := range f.kept {
		if keep {
			kept = append(kept, int32(i))
		}
	}
	return f.program.Excerpt(kept, firstLine)
}
