package present

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"kernmap/engine/diag"
	"kernmap/engine/layout"
)

// Relative spells a distance from the implicit-argument pointer.
func Relative(offset int) string { return "+" + strconv.Itoa(offset) }

func relativeIfHidden(offset *int) string {
	if offset == nil {
		return ""
	}
	return Relative(*offset)
}

// maxName bounds, in bytes, a name or type that a map may repeat in thousands of cells.
const maxName = 160

// Brief cuts a name that no cell could show whole.
func Brief(name string) string {
	if len(name) <= maxName {
		return name
	}
	return strings.ToValidUTF8(name[:maxName], "") + "…"
}

// TypeOf gives a field's type, or what the metadata says of it where the input has no types.
func TypeOf(f *layout.Field) string {
	switch {
	case f.Type != "" && f.ByRef:
		return "byref " + f.Type
	case f.Type != "":
		return f.Type
	case f.TypeName != "":
		return f.TypeName
	}
	return f.ValueKind
}

// MemberPath names a member from its argument, briefly.
func MemberPath(f *layout.Field, member string) string {
	return layout.MemberPath(Brief(f.Label), Brief(member))
}

// Hex spells an offset as an instruction does.
func Hex(offset int) string { return "0x" + strconv.FormatInt(int64(offset), 16) }

// Registers spells a field's SGPRs without their bit range.
func Registers(f *layout.Field) string {
	if len(f.SGPRs) == 0 {
		return ""
	}
	return layout.RegisterRange("s", f.SGPRs[0], len(f.SGPRs))
}

// Position says which field of its kind a field is.
func Position(l *layout.Layout, f *layout.Field) string {
	if f.IsPadding {
		return "an entry that is named as padding and never read"
	}
	switch f.Kind {
	case layout.Explicit:
		arguments := l.Arguments()
		earlier := slices.DeleteFunc(slices.Clone(arguments), func(other *layout.Field) bool { return other.Index >= f.Index })
		return "explicit argument " + strconv.Itoa(len(earlier)+1) + " of " + strconv.Itoa(len(arguments))
	case layout.Hidden:
		return "hidden argument"
	}
	return diag.Count(f.Size, "byte")
}

// Facts follows a field's Position. The line, unless 0, is that of its first read, and completes the words.
func Facts(l *layout.Layout, f *layout.Field) (words string, line int) {
	facts := []string{"", Bytes(f) + " (" + Hex(f.Offset) + ")"}
	if f.HiddenOffset != nil {
		facts = append(facts, "implicit "+Relative(*f.HiddenOffset))
	}
	if f.Align > 0 {
		facts = append(facts, "align "+strconv.Itoa(f.Align))
	}
	switch {
	case len(f.ReadOn) > 0 && l.Code != nil:
		facts, line = append(facts, "used on "), f.ReadOn[0]
	case len(f.ReadOn) > 0:
		facts, line = append(facts, "read on "), f.ReadOn[0]
	case f.Unread && !f.IsPadding:
		facts = append(facts, cmp.Or(Tag(f), notRead))
	}
	return strings.Join(facts, Separator), line
}

// Predecessors gives the argument whose end a field's place follows from, and the padding between them. Either may be nil.
func Predecessors(l *layout.Layout, f *layout.Field) (previous, padding *layout.Field) {
	if f.Kind != layout.Explicit || f.Placement.After == "" {
		return nil, nil
	}
	for i := 1; i < len(l.Fields); i++ {
		if &l.Fields[i] == f && l.Fields[i-1].Kind == layout.Padding {
			padding = &l.Fields[i-1]
		}
	}
	return l.Field(f.Placement.After), padding
}

// AlignedFrom spells the sum that gives an argument's offset after some padding, or is empty.
func AlignedFrom(l *layout.Layout, f *layout.Field) string {
	_, padding := Predecessors(l, f)
	if padding == nil || l.Segment.ExplicitBase != 0 || f.Align == 0 {
		return ""
	}
	return "= alignTo(" + strconv.Itoa(padding.Offset) + ", " + strconv.Itoa(f.Align) + ")"
}

// IsReadElsewhere reports whether the kernel reads a field, but not from the registers that hold it.
func IsReadElsewhere(f *layout.Field) bool {
	return !f.Unread && f.Location != "" && f.Location != ReadFrom(f).Text
}

// GapFetch says how bytes that are no argument are fetched.
func GapFetch(l *layout.Layout, f *layout.Field) diag.Prose {
	var prose diag.Prose
	switch {
	case len(f.LoadedBy) > 0:
		prose = diag.Prosef("Line %d loads bytes of it into `%s`.", f.LoadedBy[0].Line, f.LoadedBy[0].Registers)
	case f.Kind == layout.Conflict || l.Code == nil && !IsGap(f):
		prose = diag.Prosef("The input does not say.")
	case l.Code != nil && l.Code.Complete:
		prose = diag.Prosef("No instruction loads these bytes.")
	case l.Basis == layout.Stated:
		prose = diag.Prosef("No argument is in these bytes, and no load of them was seen.")
	default:
		prose = diag.Prosef("Nothing reads these bytes.")
	}
	if f.Location != "" {
		return prose.Thenf(" Preloading has no holes, so they take up room in `%s`.", Registers(f))
	}
	return prose
}

// Bytes words a field's place: "bytes 16 to 23", "byte 8".
func Bytes(f *layout.Field) string {
	switch f.Size {
	case 0:
		return "no bytes, at " + strconv.Itoa(f.Offset)
	case 1:
		return "byte " + strconv.Itoa(f.Offset)
	}
	return "bytes " + strconv.Itoa(f.Offset) + " to " + strconv.Itoa(f.End()-1)
}

// Spoken names a field for a screen reader: "in, pointer, bytes 16 to 23, preloaded in s6 and s7".
func Spoken(f *layout.Field) string {
	words := make([]string, 1, 6)
	words[0] = Brief(f.Label)
	switch {
	case f.Kind == layout.Hidden:
		words = append(words, "hidden")
	case f.IsPadding:
		words = append(words, string(layout.Padding))
	case f.Class == layout.Pointer:
		words = append(words, "pointer")
	case f.Kind == layout.Explicit && TypeOf(f) != "":
		words = append(words, Brief(TypeOf(f)))
	case f.Kind == layout.Reserved && f.Name != "":
		words = append(words, "slot of "+f.Name)
	}
	words = append(words, Bytes(f))
	switch {
	case len(f.SGPRs) > 0 && f.Preloaded():
		words = append(words, "preloaded in "+spokenSGPRs(f.SGPRs))
	case len(f.SGPRs) > 0 && f.Preloading.Cause == layout.HalfPreloaded:
		words = append(words, "partly preloaded in "+spokenSGPRs(f.SGPRs))
	case len(f.SGPRs) > 0:
		words = append(words, "rides along in "+spokenSGPRs(f.SGPRs))
	}
	if len(f.LoadedBy) > 0 {
		words = append(words, "loaded into "+f.LoadedBy[0].Registers+" by line "+strconv.Itoa(f.LoadedBy[0].Line))
	}
	if f.Reading == layout.LoadedUnused {
		words = append(words, "never used")
	} else if f.Unread {
		words = append(words, notRead)
	}
	return strings.Join(words, ", ")
}

func spokenSGPRs(sgprs []int) string {
	first, last := layout.RegisterRange("s", sgprs[0], 1), layout.RegisterRange("s", sgprs[len(sgprs)-1], 1)
	switch len(sgprs) {
	case 1:
		return first
	case 2:
		return first + " and " + last
	}
	return first + " to " + last
}
