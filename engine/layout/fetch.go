package layout

import (
	"strconv"

	"kernmap/engine/diag"
)

// Locate gives the SGPRs that hold a run of bytes at launch, and their spelling.
// Bytes outside the preloaded window are left out.
func (l *Layout) Locate(offset, size int) (sgprs []int, location string) {
	start, end := max(offset, l.Preload.Start()), min(offset+size, l.Preload.End())
	if start >= end {
		return nil, ""
	}
	for dword := start / 4; 4*dword < end; dword++ {
		sgprs = append(sgprs, l.Preload.FirstSGPR+dword-l.Preload.Offset)
	}
	return sgprs, SpellBytes(sgprs[0], start%4, end-start)
}

// SpellBytes names size bytes that begin at a byte of an SGPR: "s8[23:16]", "s[4:5]", "s4[31:8], s5".
func SpellBytes(sgpr, firstByte, size int) string {
	count, taken := 1, min(size, 4-firstByte)
	name := RegisterRange("s", sgpr, 1) + bitRange(8*firstByte, 8*(firstByte+taken))
	if taken == 4 {
		count, taken = size/4, size-size%4
		name = RegisterRange("s", sgpr, count)
	}
	if taken == size {
		return name
	}
	return name + ", " + SpellBytes(sgpr+count, 0, size-taken)
}

// Address spells the base register and offset from which a byte of the segment is loaded.
func (l *Layout) Address(offset int) string {
	base := "kernarg pointer"
	if register, ok := l.UserSGPR(KernargSegmentPtr); ok {
		base = register.String()
	}
	return base + " + 0x" + strconv.FormatInt(int64(offset), 16)
}

// complete adds all that follows from a field's place.
func (l *Layout) complete(f *Field) {
	if l.Segment.HiddenSize > 0 && f.Offset >= l.Segment.HiddenBase && f.Kind != Explicit {
		f.HiddenOffset = new(f.Offset - l.Segment.HiddenBase)
	}
	f.SGPRs, f.Location = l.Locate(f.Offset, f.Size)
	if !f.IsArgument() {
		return
	}
	if f.Preloading.Cause == "" {
		f.Preloading = l.preloadingByWindow(f)
	}
	if l.Brief {
		return
	}
	if f.Placement.Rule == "" {
		f.Placement = Placement{Rule: PlacedAsStated, Prose: diag.Prosef("The metadata puts it at offset %d.", f.Offset)}
	}
	l.describeFetch(f)
}

// preloadingByWindow is all that can be said where the compiler's reasons are not known.
func (l *Layout) preloadingByWindow(f *Field) Preloading {
	const window = "The descriptor preloads bytes %d to %d"
	start, end := l.Preload.Start(), l.Preload.End()
	switch {
	case !l.HasRegisters:
		return RegistersUnknown.Because("Only the kernel descriptor says what is preloaded, and the input has none.")
	case l.Preload.Length == 0:
		return NotAsked.Because("The descriptor asks for no preloading.")
	case len(f.SGPRs) == 0:
		return OutsideWindow.Because(window+", and it lies outside them.", start, end-1)
	case f.Offset >= start && f.End() <= end:
		return InsideWindow.Because(window+", which include it.", start, end-1)
	}
	return HalfPreloaded.Because(window+", which include only a part of it.", start, end-1)
}

func (l *Layout) describeFetch(f *Field) {
	fetch := &f.Fetch
	if fetch.From == "" {
		switch {
		case f.Preloaded():
			fetch.From = FromRegister
		case f.Preloading.Cause == HalfPreloaded:
			fetch.From = FromBoth
		default:
			fetch.From = FromMemory
		}
	}
	if fetch.From != FromMemory && fetch.Registers == "" {
		fetch.Registers = f.Location
	}
	if fetch.From != FromRegister && fetch.Address == "" {
		fetch.Address = l.Address(f.Offset)
	}
	if fetch.Text == "" {
		fetch.Prose = l.wordFetch(f)
	}
}

func (l *Layout) wordFetch(f *Field) diag.Prose {
	from, address := f.Fetch.From, f.Fetch.Address
	switch {
	case f.Size == 0:
		return diag.Prosef("It has no bytes, so there is nothing to fetch.")
	case from == FromRegister && l.Basis == Stated:
		return diag.Prosef("It is in `%s` before the wave starts, so the code needs no load.", f.Location)
	case from == FromRegister:
		return diag.Prosef("Preloaded into `%s` before the wave starts. No load.", f.Location)
	case from == FromBoth:
		return diag.Prosef("A part is preloaded into `%s`. The rest is loaded from memory, where the whole argument starts at `%s`.", f.Location, address)
	case f.Unread && f.Location != "", l.Basis == Stated && f.Location != "":
		return diag.Prosef("Its bytes are in `%s` at launch, but a read would still load it from `%s`.", f.Location, address)
	case f.Unread && l.HasRegisters, l.Basis == Stated && l.HasRegisters:
		return diag.Prosef("A read would load it from memory at `%s`.", address)
	case f.Location != "":
		return diag.Prosef("Its bytes are in `%s` at launch, but the code loads it from `%s`.", f.Location, address)
	case !l.HasRegisters:
		return diag.Prosef("It is at `%s`. Whether it is preloaded too is not known.", address)
	}
	return diag.Prosef("Loaded from memory at `%s`.", address)
}
