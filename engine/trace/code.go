package trace

import (
	"kernmap/engine/layout"
	"kernmap/engine/read/isa"
)

// report turns events into plain data.
type report struct {
	*Flow
	code *layout.Code
	// dwords has each origin's entry in the code, and loadedAt the index of its load.
	dwords   []*layout.Dword
	loadedAt []int32
	// listed has, for each entry of the listing, its instruction's index.
	listed []int32
}

// Code says what was found. Layout.SetCode then holds it against the fields.
func (f *Flow) Code() *layout.Code {
	r := report{
		Flow: f, code: &layout.Code{Complete: true, Loads: []layout.Load{}},
		dwords: make([]*layout.Dword, f.originCount+1), loadedAt: make([]int32, f.originCount+1),
	}
	r.list()
	r.addPreloaded()
	entry := -1
	for e := range f.finalEvents {
		if e.kind.isListed() && (entry < 0 || r.listed[entry] != e.inst) {
			entry++
		}
		switch e.kind {
		case loads:
			r.addLoad(e, r.code.Listing[entry])
		case copies:
			to := f.program.Insts[e.inst].Writes()[0]
			r.code.Copies = append(r.code.Copies,
				layout.Copy{Line: r.code.Listing[entry].Line, Registers: to.String(), Offset: int(e.n), Packet: e.space == packet})
		case escapes:
			r.code.AddEscape(r.code.Listing[entry], e.cause)
		}
	}
	r.addUses()
	return r.code
}

// finalEvents yields the events of each block's last visit, in the order of the instructions.
func (f *Flow) finalEvents(yield func(*event) bool) {
	for _, b := range f.blocks {
		for i := b.firstEvent; i < b.endEvent; i++ {
			if !yield(&f.events[i]) {
				return
			}
		}
	}
}

// list lists every instruction that has an event to show.
func (r *report) list() {
	for e := range r.finalEvents {
		if n := len(r.listed); e.kind.isListed() && (n == 0 || r.listed[n-1] != e.inst) {
			r.listed = append(r.listed, e.inst)
		}
	}
	r.code.Listing = make([]layout.Instruction, len(r.listed))
	for i, inst := range r.listed {
		in := &r.program.Insts[inst]
		r.code.Listing[i].Line = int(in.Line)
		if r.program.Binary || r.program.Base != 0 {
			r.code.Listing[i].Address = r.program.Base + uint64(in.Address)
		}
	}
	if !r.entry.Brief {
		r.spell()
	}
}

// spell gives the listing its texts, which share one string.
func (r *report) spell() {
	const usualLength = 48
	text, ends := make([]byte, 0, usualLength*len(r.listed)), make([]int, len(r.listed))
	for i, inst := range r.listed {
		text = r.program.AppendText(text, int(inst))
		ends[i] = len(text)
	}
	all, start := string(text), 0
	for i, end := range ends {
		r.code.Listing[i].Text, start = all[start:end], end
	}
}

func (r *report) addPreloaded() {
	preload := r.entry.Preload
	if preload.Length == 0 || r.originCount == 0 {
		return
	}
	r.code.Preloaded = r.addDwords(preloaded, isa.Register(preload.FirstSGPR), preload.Start(), 4*preload.Length, preload.Length)
}

func (r *report) addLoad(e *event, at layout.Instruction) {
	in := &r.program.Insts[e.inst]
	to := in.Writes()[0]
	load := layout.Load{Instruction: at, Offset: int(e.n), Size: int(in.Bytes), Registers: to.String()}
	load.Dwords = r.addDwords(e.inst, to.First, load.Offset, load.Size, int(to.Count))
	if in.Op == isa.ScalarLoad {
		load.SGPRs = make([]int, to.Count)
		for i := range load.SGPRs {
			load.SGPRs[i] = int(to.First) + i
		}
	}
	if e.space == packet {
		r.code.PacketLoads = append(r.code.PacketLoads, load)
	} else {
		r.code.Loads = append(r.code.Loads, load)
	}
}

func (r *report) addDwords(inst int32, first isa.Register, offset, size, count int) []layout.Dword {
	dwords := make([]layout.Dword, count)
	for i := range dwords {
		register, origin := first+isa.Register(i), r.firstOrigin[inst]+originSet(i)
		dwords[i] = layout.Dword{
			Register: register.Name(), Offset: offset + 4*i, Size: min(size, 4),
			// Instructions read special registers without naming them, and overwrite vector ones in part.
			Unused: register.IsSGPR() && r.work >= 0,
		}
		r.dwords[origin], r.loadedAt[origin] = &dwords[i], inst
	}
	return dwords
}

func (r *report) addUses() {
	var one [1]originSet
	// A use above its load, in a loop, is the first only until one below it is seen.
	usedBelow := make([]bool, len(r.dwords))
	for e := range r.finalEvents {
		if e.kind != uses && e.kind != loses {
			continue
		}
		line := int(r.program.Insts[e.inst].Line)
		for _, origin := range r.members(e.origins, &one) {
			d := r.dwords[origin]
			if d == nil {
				continue // what looked like a load on the first visit has turned out to be an escape
			}
			d.Unused = false
			if e.kind == loses {
				continue
			}
			isBelow := e.inst > r.loadedAt[origin]
			if len(d.Uses) == 0 || isBelow && !usedBelow[origin] {
				d.FirstUse, usedBelow[origin] = line, isBelow
			}
			if n := len(d.Uses); n == 0 || d.Uses[n-1] != line {
				d.Uses = append(d.Uses, line)
			}
			if e.firm && d.ComputedOn == 0 {
				d.ComputedOn = line
			}
		}
	}
}
