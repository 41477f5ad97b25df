package trace

import (
	"slices"

	"kernmap/engine/layout"
	"kernmap/engine/read/isa"
)

// lastPointer is the highest SGPR at which the kernarg pointer arrives: after the segment buffer, the dispatch pointer and the queue pointer.
const lastPointer = 8

// WithoutDescriptor follows code whose registers at entry are not known. Unless first names the kernarg pointer's
// first SGPR, it takes the likeliest pair, and gives that or Absent. The Code is never Complete.
func WithoutDescriptor(p *isa.Program, first int) (int, *layout.Code) {
	follow := func(first int) *layout.Code { return Follow(p, Entry{Kernarg: first, Dispatch: Absent}).Code() }
	code := follow(first)
	if first == Absent {
		// The dispatch and queue pointers come before the kernarg pointer, and preloaded pointers after it.
		for pair := 0; pair <= lastPointer; pair += 2 {
			through := follow(pair)
			if len(through.Loads) == 0 {
				continue
			}
			first, code = pair, through
			if slices.ContainsFunc(through.Loads, fitsNoOtherPointer) {
				break
			}
		}
	}
	if code.Complete {
		code.AddEscape(layout.Instruction{Line: int(p.Insts[p.Entry].Line), Text: string(p.AppendText(nil, p.Entry))}, layout.EscapeEntry)
	}
	return first, code
}

// fitsNoOtherPointer is false for what compilers load from the dispatch packet, which is its sizes, and from the queue, which is its apertures.
func fitsNoOtherPointer(load layout.Load) bool {
	inPacket := load.Offset >= 4 && load.End() <= 32
	inQueue := load.Offset >= 64 && load.End() <= 72
	return !inPacket && !inQueue
}
