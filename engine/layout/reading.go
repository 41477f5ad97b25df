package layout

import (
	"cmp"
	"iter"
	"slices"
	"sort"
	"strconv"
	"strings"

	"kernmap/engine/diag"
	"kernmap/engine/hidden"
)

// maxReadOn is how many of a field's uses its ReadOn has. Code.Uses gives all.
const maxReadOn = 8

// SetCode holds what the code does against the fields: it says which are read, and adds the findings.
func (l *Layout) SetCode(code *Code) {
	l.Code = code
	for f := range l.EachField(0, MaxSegment) {
		f.IsPadding = false
		if f.IsArgument() && f.Size > 0 {
			f.Reading = NeverRead
		}
	}
	for i := range code.Preloaded {
		if d := &code.Preloaded[i]; !d.Unused {
			l.markDword(d)
		}
	}
	for i := range code.Loads {
		l.markLoad(&code.Loads[i])
	}
	for i := range code.PacketLoads {
		load := &code.PacketLoads[i]
		load.FirstUse, load.Fields = firstUse(load.Dwords, load.Offset, load.End()), packetFields(load.Offset, load.End())
	}
	for f := range l.EachField(0, MaxSegment) {
		if f.Reading != "" {
			l.settleReading(f)
		}
	}
	l.findBadReads()
	l.findUnread()
	l.coverByPreloading()
}

// FieldsIn gives the run of fields that have bytes from start to end, with any empty ones between them.
func (l *Layout) FieldsIn(start, end int) []Field {
	fields := l.Fields[sort.Search(len(l.Fields), func(i int) bool { return l.Fields[i].End() > start }):]
	return fields[:sort.Search(len(fields), func(i int) bool { return fields[i].Offset >= end })]
}

// EachField yields the fields that have bytes from start to end, and for a conflict, the arguments in it that do.
func (l *Layout) EachField(start, end int) iter.Seq[*Field] {
	return func(yield func(*Field) bool) {
		fields := l.FieldsIn(start, end)
		for i := range fields {
			f := &fields[i]
			if f.Kind != Conflict && f.Size > 0 && !yield(f) {
				return
			}
			for j := range f.Overlapping {
				if inner := &f.Overlapping[j]; inner.Offset < end && inner.End() > start && !yield(inner) {
					return
				}
			}
		}
	}
}

func (l *Layout) markLoad(load *Load) {
	load.FirstUse = firstUse(load.Dwords, load.Offset, load.End())
	for f := range l.EachField(load.Offset, load.End()) {
		load.Fields = append(load.Fields, f.ID)
		f.LoadedBy = append(f.LoadedBy, Loaded{load.Line, load.registersOf(f), firstUse(load.Dwords, f.Offset, f.End())})
		if f.Reading == NeverRead {
			f.Reading = LoadedUnused
		}
	}
	for i := range load.Dwords {
		if d := &load.Dwords[i]; !d.Unused {
			l.markDword(d)
		}
	}
}

// markDword marks the fields in a register that is used, or may be.
func (l *Layout) markDword(d *Dword) {
	for f := range l.EachField(d.Offset, d.Offset+d.Size) {
		// Padding that shares a register with an argument only rides along.
		if !f.IsArgument() || f.NamedAsPadding() && !l.holdsNoArgument(d.Offset, d.Offset+d.Size) {
			continue
		}
		f.Reading = Read
		f.ReadOn = append(f.ReadOn, d.Uses[:min(len(d.Uses), maxReadOn)]...)
	}
}

func firstUse(dwords []Dword, start, end int) int {
	first := 0
	for i := range dwords {
		if d := &dwords[i]; d.overlaps(start, end) && d.FirstUse != 0 {
			first = min(cmp.Or(first, d.FirstUse), d.FirstUse)
		}
	}
	return first
}

// registersOf spells the registers that get a field's bytes.
func (l *Load) registersOf(f *Field) string {
	start, end := max(f.Offset, l.Offset)-l.Offset, min(f.End(), l.End())-l.Offset
	first := l.Dwords[min(start/4, len(l.Dwords)-1)].Register
	file := strings.TrimRight(first, "0123456789")
	number, err := strconv.Atoi(first[len(file):])
	switch {
	case end-start == l.Size || err != nil:
		return l.Registers
	case file == "s":
		return SpellBytes(number, start%4, end-start)
	}
	return RegisterRange(file, number, (end+3)/4-start/4)
}

// NamedAsPadding reports whether an argument has a name such as pad, padding_2 or _p0, as hand-written kernels give their filler.
func (f *Field) NamedAsPadding() bool {
	if f.Kind != Explicit {
		return false
	}
	word := strings.TrimRight(f.Name, "_0123456789")
	bare := strings.TrimLeft(word, "_")
	return strings.EqualFold(bare, "pad") || strings.EqualFold(bare, "padding") || word == "_p"
}

func (l *Layout) holdsNoArgument(start, end int) bool {
	for f := range l.EachField(start, end) {
		if f.IsArgument() && !f.NamedAsPadding() {
			return false
		}
	}
	return true
}

func (l *Layout) settleReading(f *Field) {
	slices.Sort(f.ReadOn)
	f.ReadOn = slices.Compact(f.ReadOn)
	f.ReadOn = f.ReadOn[:min(len(f.ReadOn), maxReadOn)]
	if f.Reading != Read && !l.Code.Complete {
		f.Reading = ReadingUnknown
	}
	f.Unread = f.Reading == NeverRead || f.Reading == LoadedUnused
	f.IsPadding = f.Unread && f.NamedAsPadding()
	if !l.Brief {
		f.Fetch.Prose = l.fetchByCode(f)
	}
}

// fetchByCode words how a field is fetched, now that the instructions are known.
func (l *Layout) fetchByCode(f *Field) diag.Prose {
	switch {
	case f.Location != "":
		preloaded := diag.Prosef("It is in `%s` before the wave starts%s", f.Location, useClause(l.Code.Preloaded, f))
		if len(f.LoadedBy) == 0 {
			return preloaded
		}
		return preloaded.Thenf(" ").Then(wordLoads(f))
	case len(f.LoadedBy) > 0:
		return wordLoads(f)
	case f.Reading == NeverRead:
		return diag.Prosef("No instruction loads it.")
	}
	return diag.Prosef("No load of it was found, but the pointer cannot be followed from line %d.", l.Code.Escapes[0].Line)
}

func wordLoads(f *Field) diag.Prose {
	first, others, use := f.LoadedBy[0], "", ""
	if n := len(f.LoadedBy) - 1; n > 0 {
		others = " and " + strconv.Itoa(n) + " more"
	}
	if first.FirstUse != 0 {
		use = ", first used on line " + strconv.Itoa(first.FirstUse)
	} else if f.Reading == LoadedUnused {
		use = ", and never used"
	}
	return diag.Prosef("Loaded into `%s` by line %d%s%s.", first.Registers, first.Line, others, use)
}

func useClause(preloaded []Dword, f *Field) string {
	if line := firstUse(preloaded, f.Offset, f.End()); line != 0 {
		return ", and first used on line " + strconv.Itoa(line) + "."
	}
	if allUnused(preloaded, f) {
		return ", and never used there."
	}
	return "."
}

func allUnused(dwords []Dword, f *Field) bool {
	return !slices.ContainsFunc(dwords, func(d Dword) bool { return d.overlaps(f.Offset, f.End()) && !d.Unused })
}

func packetFields(start, end int) []string {
	var names []string
	for _, field := range hidden.Packet {
		if field.Offset < end && start < field.End() {
			names = append(names, field.Name)
		}
	}
	return names
}
