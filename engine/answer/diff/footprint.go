package diff

import (
	"cmp"
	"fmt"
	"slices"
	"sort"

	"kernmap/engine/layout"
	"kernmap/engine/read/lex"
)

// footprint is the bytes of the segment that a kernel's code reads. The zero footprint, of a side without code, proves nothing.
type footprint struct {
	// reads has, in order, what the code surely asks for. That leaves out what a wide load only takes along.
	reads []read
	// used has the bytes in registers that are used or may be, and fetched all that are loaded or preloaded.
	used, fetched spans
	// sure has the bytes of the reads.
	sure spans
	// complete says that the code reads nothing else.
	complete bool
}

// read is the bytes that one register receives.
type read struct {
	span
	register string
	// by is the instruction that loads it, or empty if it is preloaded.
	by string
	// unused says that it is proved that nothing uses the register.
	unused bool
}

func footprintOf(l *layout.Layout) footprint {
	if l.Code == nil {
		return footprint{}
	}
	p := footprint{complete: l.Code.Complete}
	isUsed := usedOnPurpose(l)
	add := func(d layout.Dword, by string, isRead bool) {
		bytes := span{d.Offset, d.Offset + d.Size}
		p.fetched = append(p.fetched, bytes)
		if !d.Unused {
			p.used = append(p.used, bytes)
		}
		if isRead {
			p.reads, p.sure = append(p.reads, read{bytes, d.Register, by, d.Unused}), append(p.sure, bytes)
		}
	}
	for _, d := range l.Code.Preloaded {
		add(d, "", isUsed(d))
	}
	for _, load := range l.Code.Loads {
		// A load is there for something. Where no use tells for what, it is for its arguments, or else for all of its bytes.
		isExplained, hasArgument := slices.ContainsFunc(load.Dwords, isUsed), holdsArgument(l, span{load.Offset, load.End()})
		isDead := !slices.ContainsFunc(load.Dwords, func(d layout.Dword) bool { return !d.Unused })
		for _, d := range load.Dwords {
			isTarget := !hasArgument || holdsArgument(l, span{d.Offset, d.Offset + d.Size})
			isWanted := isTarget && (isDead || !d.Unused)
			add(d, load.Text, isUsed(d) || !isExplained && isWanted)
		}
	}
	slices.SortStableFunc(p.reads, func(a, b read) int { return cmp.Compare(a.start, b.start) })
	p.used, p.fetched, p.sure = p.used.merged(), p.fetched.merged(), p.sure.merged()
	return p
}

// usedOnPurpose tells a use from what compilers do to idle registers too: they copy and spill
// whole tuples, and give a packed instruction a pair of which it takes one half.
func usedOnPurpose(l *layout.Layout) func(layout.Dword) bool {
	deliberate := map[int]bool{}
	for _, instruction := range l.Code.Listing {
		isIncidental := lex.StartsWithAny(instruction.Text, "s_mov_", "v_writelane_", "v_readlane_", "v_pk_")
		deliberate[instruction.Line] = deliberate[instruction.Line] || !isIncidental
	}
	return func(d layout.Dword) bool {
		if d.ComputedOn != 0 {
			return true
		}
		// A copy of a struct or a vector takes the padding along.
		f := fieldAt(l, d.Offset)
		return f != nil && f.IsArgument() && slices.ContainsFunc(d.Uses, func(line int) bool { return deliberate[line] })
	}
}

// neverUses reports whether it is proved that the code has no use for any of the bytes.
func (p *footprint) neverUses(bytes span) bool { return p.complete && !p.used.touch(bytes) }

// how words where a read comes from.
func (r read) how() string {
	switch {
	case r.by == "":
		return "preloaded into " + r.register
	case r.unused:
		return r.by + ", whose result is never used"
	}
	return r.by
}

// span is the bytes from start up to end.
type span struct{ start, end int }

func spanOf(f *layout.Field) span { return span{f.Offset, f.End()} }

func (s span) String() string {
	if s.end-s.start == 1 {
		return fmt.Sprintf("byte %d", s.start)
	}
	return fmt.Sprintf("bytes %d to %d", s.start, s.end-1)
}

// spans can be searched once they are merged.
type spans []span

func (s spans) merged() (merged spans) {
	slices.SortFunc(s, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	for _, next := range s {
		if last := len(merged) - 1; last >= 0 && next.start <= merged[last].end {
			merged[last].end = max(merged[last].end, next.end)
		} else {
			merged = append(merged, next)
		}
	}
	return merged
}

// from drops the spans that end at or before an offset.
func (s spans) from(offset int) spans {
	return s[sort.Search(len(s), func(i int) bool { return s[i].end > offset }):]
}

func (s spans) touch(bytes span) bool {
	rest := s.from(bytes.start)
	return len(rest) > 0 && rest[0].start < bytes.end
}

func (s spans) cover(bytes span) bool {
	rest := s.from(bytes.start)
	return len(rest) > 0 && rest[0].start <= bytes.start && bytes.end <= rest[0].end
}

// fieldAt gives nil outside the segment.
func fieldAt(l *layout.Layout, offset int) *layout.Field {
	if fields := l.FieldsIn(offset, offset+1); len(fields) > 0 {
		return &fields[0]
	}
	return nil
}

func isRealArgument(f layout.Field) bool {
	return f.Kind == layout.Conflict || f.IsArgument() && !f.NamedAsPadding()
}

func holdsArgument(l *layout.Layout, bytes span) bool {
	return slices.ContainsFunc(l.FieldsIn(bytes.start, bytes.end), isRealArgument)
}
