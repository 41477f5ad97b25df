package templates

import (
	"cmp"

	"github.com/a-h/templ"

	"kernmap/engine/layout"
	"kernmap/templates/grid"
)

// FieldButton is a field's name in its hue. It selects the field, and lights up with it.
func FieldButton(in *Input, f *layout.Field) templ.Component {
	return drawn(func(m *markup) { m.fieldButton(in, f, true) })
}

func (m *markup) fieldButton(in *Input, f *layout.Field, isTabStop bool) *markup {
	return m.raw(`<button class="name `).text(string(f.Kind)).when(in.IsSelected(f), " on").raw(`"`).
		picks(in, f.ID).attribute("data-f", f.ID).when(!isTabStop, ` tabindex="-1"`).raw(">").text(f.Label).raw("</button>")
}

func tableRows(in *Input) templ.Component {
	return drawn(func(m *markup) {
		selected := in.Selected()
		for i := range in.Kernel.Fields {
			// Without the script there are no arrow keys, and Tab must reach every field.
			f := &in.Kernel.Fields[i]
			m.tableRow(in, f, in.RowBytes == 0 || f == selected || selected == nil && i == 0)
		}
	})
}

func (m *markup) tableRow(in *Input, f *layout.Field, isTabStop bool) {
	m.raw("<tr><td>").number(f.Offset).raw("</td><td>").number(f.Size).raw("</td><td>").fieldButton(in, f, isTabStop).
		raw("</td><td>").text(heldIn(f)).raw("</td>")
	switch {
	case in.Kernel.Basis == layout.Stated && f.IsArgument() && f.Size > 0:
		m.raw("<td>").text(in.Kernel.Address(f.Offset)).raw("</td>")
	case f.Unread && f.Kind == layout.Hidden:
		m.raw(`<td class="muted">not read</td>`)
	case f.Unread:
		m.raw(`<td class="muted" title="The kernel does not read it">(`).text(readsFrom(f)).raw(`)<span class="spoken">, if it were read</span></td>`)
	default:
		m.raw("<td>").text(readsFrom(f)).raw("</td>")
	}
	m.raw("<td>")
	if f.HiddenOffset != nil {
		m.raw("+").number(*f.HiddenOffset).raw(" ")
	}
	m.text(grid.Brief(grid.TypeOf(f))).raw("</td></tr>")
}

// sourceHeading makes no claim about a compiled kernel's code, which its metadata and descriptor do not describe.
func sourceHeading(l *layout.Layout) string {
	if l.Basis == layout.Stated {
		return "Address"
	}
	return "Read from"
}

// heldIn spells a gap's registers whole, since its bits can straddle two.
func heldIn(f *layout.Field) string {
	if f.IsArgument() {
		return f.Location
	}
	return registers(f)
}

func readsFrom(f *layout.Field) string {
	if f.Fetch.Wrong {
		return cmp.Or(f.Fetch.Registers, f.Fetch.Address) + " (wrong)"
	}
	switch f.Fetch.From {
	case layout.FromRegister:
		return f.Fetch.Registers
	case layout.FromBoth:
		return f.Fetch.Registers + " and " + f.Fetch.Address
	}
	return f.Fetch.Address
}
