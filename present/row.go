package present

import (
	"cmp"
	"fmt"
	"strings"

	"kernmap/engine/layout"
)

// Row is a field in a table.
type Row struct {
	// Relative is the distance from the implicit-argument pointer, in the hidden block.
	Relative string
	Type     string
	// HeldIn is the SGPRs that have it at entry. Partly is set where they are not all of it, or not meant for it.
	HeldIn, Partly string
	// Source is the row's entry in the SourceColumn.
	Source Phrase
	// Loaded is its entry in the LoadedColumn, where the code was read.
	Loaded Phrase
	// Preload says in a word or two why it is preloaded or not.
	Preload string
}

// RowOf words a field for a table.
func RowOf(l *layout.Layout, f *layout.Field) Row {
	row := Row{Type: TypeOf(f), Relative: relativeIfHidden(f.HiddenOffset)}
	if f.IsPadding {
		row.Type = ""
	}
	if !f.IsArgument() || f.IsPadding {
		row.HeldIn = Registers(f) // whole, since a gap's bits can straddle two
		return row
	}
	row.HeldIn, row.Source, row.Loaded, row.Preload = f.Location, source(l, f), loadedInto(f), shortCause(l, f)
	if f.Preloading.Cause == layout.HalfPreloaded {
		row.Partly = " (in part)"
	} else if f.Location != "" && !f.Preloaded() {
		row.Partly = " (rides along)"
	}
	return row
}

// SourceColumn makes no claim about a compiled kernel's code, which has a column of its own.
func SourceColumn(l *layout.Layout) Column {
	if l.Basis == layout.Stated {
		return Column{Title: "Address"}
	}
	return Column{Title: "Read from"}
}

func source(l *layout.Layout, f *layout.Field) Phrase {
	switch {
	case f.Size == 0:
		return Phrase{}
	case l.Basis == layout.Stated:
		return Normal.Of(l.Address(f.Offset))
	case f.Unread && f.Kind == layout.Hidden:
		return Quiet.Of(notRead)
	}
	return ReadFrom(f)
}

// ReadFrom is where compiled code would get a field.
func ReadFrom(f *layout.Field) Phrase {
	switch fetch := f.Fetch; {
	case fetch.Wrong:
		return Fault.Of(cmp.Or(fetch.Registers, fetch.Address) + " (wrong)")
	case fetch.From == layout.FromRegister:
		return InRegister.Of(fetch.Registers)
	case fetch.From == layout.FromBoth:
		return Normal.Of(fetch.Registers + " and " + fetch.Address)
	}
	return Normal.Of(f.Fetch.Address)
}

// shortCause is empty where the summary gives the cause for all fields.
func shortCause(l *layout.Layout, f *layout.Field) string {
	cause := f.Preloading.Cause
	nobodyAsked := l.Preload.Length == 0 && (cause == layout.NotAsked || f.Kind == layout.Hidden)
	if nobodyAsked || l.Basis == layout.Stated {
		return ""
	}
	switch cause {
	case layout.NoHardware, layout.RegistersUnknown, layout.NotPreloadable:
		return ""
	case layout.WithinCount:
		return "yes: count"
	case layout.HiddenRead:
		return "yes: read"
	case layout.HiddenBefore:
		return "yes: on the way"
	case layout.HalfPreloaded:
		return "in part"
	}
	if cause.Preloads() {
		return "yes: " + string(cause)
	}
	return "no: " + strings.ReplaceAll(string(cause), "_", " ")
}

// MemberRow is a member of an aggregate in a table. Its Offset is absolute.
type MemberRow struct {
	Offset       int
	Name, HeldIn string
	// Bits is a bit-field's range: " [7:3]".
	Bits string
}

// MemberRowOf words a member for a table.
func MemberRowOf(l *layout.Layout, f *layout.Field, member *layout.Member) MemberRow {
	row := MemberRow{Offset: f.Offset + member.Offset, Name: member.Name}
	_, row.HeldIn = l.Locate(row.Offset, member.Size)
	if member.Padding {
		row.Name = string(layout.Padding)
	}
	if member.Bits > 0 {
		row.Bits = fmt.Sprintf(" [%d:%d]", member.BitOffset+member.Bits-1, member.BitOffset)
	}
	return row
}
