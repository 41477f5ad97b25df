package terminal

import (
	"strconv"
	"strings"

	"kernmap/engine"
	"kernmap/engine/layout"
	"kernmap/present"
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
	p.Heading("Fields" + present.FieldsQualifier(k.Layout))
	p.Table([]Column{
		present.OffsetColumn, {IsNumber: true}, present.SizeColumn, present.FieldColumn, present.TypeColumn,
		present.HeldColumn, present.SourceColumn(k.Layout), present.LoadedColumn, {Title: "Preload"},
	}, rows)
}

func appendField(rows [][]Text, l *layout.Layout, f *layout.Field, inset string) [][]Text {
	words := present.RowOf(l, f)
	row := append(make([]Text, 0, 9),
		figure(f.Offset), Hidden.Of(words.Relative), figure(f.Size),
		kindStyle(present.KindOf(f)).Of(inset+plain.Clip(f.Label, maxName)), Plain.Of(plain.Clip(words.Type, maxType)))
	switch {
	case f.IsPadding:
	case f.IsArgument():
		words.Source.Text = strings.ReplaceAll(words.Source.Text, " + ", "+")
		row = append(row, Register.Of(words.HeldIn), styled(words.Source), styled(words.Loaded), Faint.Of(words.Preload))
	case f.Name != "":
		row[typeColumn] = Faint.Of("(" + f.Name + ")")
	}
	rows = append(rows, row)
	for i := range f.Members {
		member, style := &f.Members[i], Explicit
		if member.Padding {
			style = Padding
		}
		words := present.MemberRowOf(l, f, member)
		rows = append(rows, []Text{
			Faint.Of(strconv.Itoa(words.Offset)), {}, Faint.Of(strconv.Itoa(member.Size)),
			style.Of(inset + "  " + plain.Clip(words.Name, maxName) + words.Bits), Faint.Of(plain.Clip(member.Type, maxType)), Faint.Of(words.HeldIn),
		})
	}
	return rows
}

// reasons is the page's inspector, for every field at once.
func (p *Printer) reasons(k *engine.Kernel, _ bool) {
	p.Heading("Why")
	if len(k.Fields) == 0 {
		p.Paragraph(Plain.Of(present.EmptySegment(k.Layout)))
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
	facts := present.Bytes(f)
	if kind := present.TypeOf(f); kind != "" {
		facts = kind + ", " + facts
	}
	p.space(indent)
	p.Line(kindStyle(present.KindOf(f)).Of(f.Label), Faint.Of("  "+facts))
	for _, sentence := range [...]string{f.Placement.Text, f.Preloading.Text, f.Fetch.Text} {
		if sentence != "" {
			p.hanging(2*indent, Text{}, Plain.Of(sentence))
		}
	}
}
