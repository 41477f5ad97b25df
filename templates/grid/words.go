package grid

import (
	"strconv"
	"strings"

	"kernmap/engine/diag"
	"kernmap/engine/layout"
)

// Separator joins the parts of a label.
const Separator = " · "

// Relative spells a distance from the implicit-argument pointer.
func Relative(offset int) string { return "+" + strconv.Itoa(offset) }

// maxName bounds, in bytes, a name or type that a map may repeat in thousands of cells.
const maxName = 160

// Brief cuts a name that no cell could show whole.
func Brief(name string) string {
	if len(name) <= maxName {
		return name
	}
	return strings.ToValidUTF8(name[:maxName], "") + "…"
}

func stopLabel(at int) string { return "Preload stops at byte " + strconv.Itoa(at) }

func (c *Cell) name(p piece) {
	f, size := c.Field, p.end-p.start
	switch {
	case c.Kind == layout.Padding:
		c.Label, c.Short = diag.Count(size, "byte")+" padding", "pad "+strconv.Itoa(size)
	case c.Kind == layout.Reserved && f.Name != "":
		c.Label, c.Short = f.Name+" slot, unused", "unused"
	case c.Kind == layout.Conflict && !c.Continued:
		c.Label, c.Short, c.Detail = overlapNames(f), f.Label, "overlap"
	case !f.IsArgument():
		c.Label, c.Short = f.Label+Separator+diag.Count(size, "byte"), f.Label
	case c.Member != nil:
		c.Short, c.Detail = memberNames(p.members)
		c.Label = MemberPath(f, c.Short)
	default:
		c.Label, c.Short, c.Detail = f.Label, f.Label, TypeOf(f)
		if f.HiddenOffset != nil {
			c.Detail = strings.TrimSpace(Relative(*f.HiddenOffset) + " " + f.Type)
		}
	}
	c.Label, c.Short, c.Detail = Brief(c.Label), Brief(c.Short), Brief(c.Detail)
	switch {
	case c.Continued && c.Kind == layout.Explicit, c.Continued && c.Kind == layout.Hidden:
		c.Detail = "continued"
	case c.Continued:
		c.Label, c.Short = string(c.Kind)+", continued", string(c.Kind)
	}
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

// MemberPath names a member from its argument: "p.rows", "p[2].1".
func MemberPath(f *layout.Field, member string) string {
	owner, member := Brief(f.Label), Brief(member)
	switch {
	case member == "" || member[0] == '[' || member[0] == '.':
		return owner + member
	case member[0] == '(':
		return owner + " " + member
	}
	return owner + "." + member
}

func memberNames(members []layout.Member) (names, detail string) {
	if len(members) == 1 {
		return members[0].Name, members[0].Type
	}
	detail = "bit-fields"
	var list []string
	for i := range members {
		if members[i].Padding {
			continue
		}
		list = append(list, Brief(members[i].Name))
		if members[i].Bits == 0 {
			detail = "union"
		}
	}
	return strings.Join(list, " | "), detail
}

func overlapNames(f *layout.Field) string {
	labels := make([]string, len(f.Overlapping))
	for i := range f.Overlapping {
		labels[i] = f.Overlapping[i].Label
	}
	return strings.Join(labels, " | ")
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
	if f.Unread {
		words = append(words, "not read")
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
