package terminal

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"kernmap/engine"
	"kernmap/engine/layout"
	"kernmap/templates/grid"
	"kernmap/templates/plain"
)

// maxName and maxType keep a row within a line. The why section and the JSON have both whole.
const maxName, maxType = 40, 22

const typeColumn, typedWidth = 4, 100

func (p *Printer) fields(k *engine.Kernel, _ bool) {
	if len(k.Fields) == 0 {
		return
	}
	rows := make([][]Text, 0, len(k.Fields))
	for i := range k.Fields {
		f := &k.Fields[i]
		rows = appendField(rows, k.Layout, f, "")
		for j := range f.Overlapping {
			rows = appendField(rows, k.Layout, &f.Overlapping[j], "  ")
		}
	}
	// The map has the types too, so they give way in a narrow window.
	if p.width < typedWidth {
		for _, row := range rows {
			row[typeColumn] = Text{}
		}
	}
	source := "read from"
	if k.Basis == layout.Stated {
		source = "address"
	}
	p.Heading("Fields" + caveats(k.Layout))
	p.Table([]Column{
		{"offset", true}, {"", true}, {"size", true}, {"field", false}, {"type", false},
		{"is in", false}, {source, false}, {"preload", false},
	}, rows)
}

func appendField(rows [][]Text, l *layout.Layout, f *layout.Field, inset string) [][]Text {
	relative := ""
	if f.HiddenOffset != nil {
		relative = grid.Relative(*f.HiddenOffset)
	}
	row := append(make([]Text, 0, 8),
		Plain.Of(strconv.Itoa(f.Offset)), Hidden.Of(relative), Plain.Of(strconv.Itoa(f.Size)),
		kindStyle(f.Kind).Of(inset+plain.Clip(f.Label, maxName)), Plain.Of(plain.Clip(grid.TypeOf(f), maxType)))
	switch {
	case f.IsArgument():
		row = append(row, Register.Of(f.Location), readFrom(l, f), Faint.Of(shortCause(l, f)))
	case f.Name != "":
		row[typeColumn] = Faint.Of("(" + f.Name + ")")
	}
	rows = append(rows, row)
	for i := range f.Members {
		member := &f.Members[i]
		name := Explicit.Of(inset + "  " + plain.Clip(member.Name, maxName))
		if member.Padding {
			name = Padding.Of(inset + "  padding")
		}
		if member.Bits > 0 {
			name.Text += fmt.Sprintf(" [%d:%d]", member.BitOffset+member.Bits-1, member.BitOffset)
		}
		_, location := l.Locate(f.Offset+member.Offset, member.Size)
		rows = append(rows, []Text{
			Faint.Of(strconv.Itoa(f.Offset + member.Offset)), {}, Faint.Of(strconv.Itoa(member.Size)),
			name, Faint.Of(plain.Clip(member.Type, maxType)), Faint.Of(location),
		})
	}
	return rows
}

func readFrom(l *layout.Layout, f *layout.Field) Text {
	fetch := f.Fetch
	address := strings.ReplaceAll(fetch.Address, " + ", "+")
	switch {
	case f.Size == 0:
		return Text{}
	case l.Basis == layout.Stated: // a compiled file does not say where its code reads a field
		return Plain.Of(strings.ReplaceAll(l.Address(f.Offset), " + ", "+"))
	case f.Unread && f.Kind == layout.Hidden:
		return Faint.Of("not read")
	case fetch.Wrong:
		return Bad.Of(cmp.Or(fetch.Registers, address) + " (wrong)")
	case fetch.From == layout.FromMemory:
		return Plain.Of(address)
	case fetch.From == layout.FromBoth:
		return Plain.Of(fetch.Registers + ", " + address)
	}
	return Register.Of(fetch.Registers)
}

// shortCause says in a word or two why a field is preloaded or not, unless the summary says it for all.
func shortCause(l *layout.Layout, f *layout.Field) string {
	switch cause := f.Preloading.Cause; {
	case cause == layout.NoHardware, cause == layout.RegistersUnknown, cause == layout.NotPreloadable, l.Basis == layout.Stated,
		l.Preload.Length == 0 && (cause == layout.NotAsked || f.Kind == layout.Hidden):
		return ""
	case cause == layout.WithinCount:
		return "yes: count"
	case cause == layout.HiddenRead:
		return "yes: read"
	case cause == layout.HiddenBefore:
		return "yes: on the way"
	case cause == layout.HalfPreloaded:
		return "in part"
	case cause.Preloads():
		return "yes: " + string(cause)
	default:
		return "no: " + strings.ReplaceAll(string(cause), "_", " ")
	}
}

// reasons is the page's inspector, for every field at once.
func (p *Printer) reasons(k *engine.Kernel, _ bool) {
	p.Heading("Why")
	if len(k.Fields) == 0 {
		p.Paragraph(Plain.Of("The segment is empty."))
	}
	for i := range k.Fields {
		p.Reasons(&k.Fields[i])
		for j := range k.Fields[i].Overlapping {
			p.Reasons(&k.Fields[i].Overlapping[j])
		}
	}
}

// Reasons says why a field is where it is, why it is preloaded or not, and how it is fetched.
func (p *Printer) Reasons(f *layout.Field) {
	facts := grid.Bytes(f)
	if kind := grid.TypeOf(f); kind != "" {
		facts = kind + ", " + facts
	}
	p.space(indent)
	p.Line(kindStyle(f.Kind).Of(f.Label), Faint.Of("  "+facts))
	for _, sentence := range [...]string{f.Placement.Text, f.Preloading.Text, f.Fetch.Text} {
		if sentence != "" {
			p.hanging(2*indent, Text{}, Plain.Of(sentence))
		}
	}
}
