package trace

import "kernmap/engine/read/isa"

// settleStrays decides whether a dispatch pointer that went out of sight has escaped. The packet leads to the
// segment only through loads, so it has not if every load is accounted for. Their order is no help: one wave can
// load what an earlier wave stored.
func (f *Flow) settleStrays() {
	var strayed []*event
	for e := range f.finalEvents {
		if e.kind == strays {
			strayed = append(strayed, e)
		}
	}
	if len(strayed) == 0 || !f.readsOutOfSight() {
		return
	}
	for _, e := range strayed {
		e.kind = escapes
	}
}

// readsOutOfSight reports whether memory may be read at an unknown address. It keeps the instructions that decide that.
func (f *Flow) readsOutOfSight() bool {
	followed := map[int32]bool{}
	for e := range f.finalEvents {
		switch e.kind {
		case leaves:
			return true
		case loads:
			followed[e.inst] = true
		}
	}
	insts := f.program.Insts
	for _, b := range f.blocks {
		for i := b.start; b.reached && i <= b.last; i++ {
			if !insts[i].ReadsGlobalMemory() || followed[i] {
				continue
			}
			makers := isa.FixedAddress(insts[b.start : i+1])
			if makers == nil {
				f.kept[i] = true
				return true
			}
			for _, maker := range makers {
				f.kept[int(b.start)+maker] = true
			}
		}
	}
	return false
}
