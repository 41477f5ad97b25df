package templates

import (
	"strings"

	"github.com/a-h/templ"

	"kernmap/engine/layout"
	"kernmap/templates/grid"
)

// longStrip is the most registers that stay legible on one line.
const longStrip = 20

func stripGroups(in *Input, strip *grid.Strip) templ.Component {
	return drawn(func(m *markup) {
		v := stripView{in: in, strip: strip, tabStop: in.stripStop(strip)}
		for g := range strip.Groups {
			group := &strip.Groups[g]
			m.raw(`<div class="group n`).number(group.Count()).raw(`">`)
			for b := range group.Boxes {
				v.box(m, &group.Boxes[b])
			}
			m.raw(`<span class="brace"><span>`).text(groupLabel(group)).raw("</span></span></div>")
		}
	})
}

type stripView struct {
	in      *Input
	strip   *grid.Strip
	tabStop *grid.Register
}

func (v *stripView) box(m *markup, box *grid.Box) {
	ids := boxIDs(box)
	m.raw(`<div class="box n`).number(len(box.Registers)).raw(" ").text(string(box.Kind)).when(box.Kind == "", "abi").use(box.Use).
		when(box.Maybe, " maybe").when(v.in.fillsLater(box.Registers[0].Number), " later").when(box.Registers[0].Axis != "", " axes").when(v.in.anySelected(ids), " on").raw(`"`).attribute("data-f", strings.Join(ids, " ")).
		raw(`><b aria-hidden="true">`)
	for _, label := range box.Labels {
		m.raw("<span>").breakable(boxLabel(box, label)).raw("</span>")
	}
	m.raw("</b>")
	for i := range box.Registers {
		register := &box.Registers[i]
		contents := spokenContents(box, register)
		if ids := registerIDs(register); ids != nil {
			m.raw(`<button class="register`).when(v.in.anySelected(ids), " on").raw(`"`).picks(v.in, ids[0]).
				attribute("data-f", strings.Join(ids, " ")).when(register != v.tabStop, ` tabindex="-1"`).raw(">")
			v.face(m, register).raw(`<span class="spoken">`).text(contents).raw("</span></button>")
		} else {
			m.raw(`<span class="register" role="img"`).attribute("title", register.Name+contents).raw(">")
			v.face(m, register).raw("</span>")
		}
	}
	m.raw("</div>")
}

func (v *stripView) face(m *markup, register *grid.Register) *markup {
	m.raw("<code>").text(register.Name).raw("</code>")
	if register.Axis != "" {
		m.raw(`<small aria-hidden="true">`).text(register.Axis).raw("</small>")
	}
	m.raw(`<span class="foot">`)
	if k := v.in.Kernel; k != nil && k.Launch.SGPR(register.Number) != "" {
		m.raw("<samp>").text(strings.TrimPrefix(k.Launch.SGPR(register.Number), "0x")).raw("</samp>")
	}
	m.raw(`<span class="bar">`)
	for _, part := range register.Parts {
		m.raw(`<i class="w`).number(part.Size).when(part.Hollow, " hollow").when(part.Faint && !part.Hollow, " faint").raw(`"></i>`)
	}
	m.raw("</span></span>")
	if register.Number == v.strip.Limit-1 {
		m.raw(`<span class="limit" aria-hidden="true"><span>user SGPR </span>limit: `).number(v.strip.Limit).raw("</span>")
	}
	return m
}

func registerIDs(register *grid.Register) []string {
	var fields []*layout.Field
	for _, part := range register.Parts {
		if part.Field != nil {
			fields = append(fields, part.Field)
		}
	}
	return valueIDs(fields)
}

func boxIDs(box *grid.Box) []string {
	if box.Registers[0].Axis != "" {
		return nil // each register holds a field of its own
	}
	return registerIDs(&box.Registers[0])
}

// boxLabel shortens the ABI's longest names to what fits their registers.
func boxLabel(box *grid.Box, label string) string {
	if box.Kind != "" {
		return label
	}
	switch {
	case label == layout.KernargSegmentPtr:
		return "kernarg ptr"
	case label == layout.ScratchWaveOffset:
		return "wave_offset"
	case len(box.Registers) == 1 && !strings.HasPrefix(label, "workitem"):
		return strings.Replace(strings.TrimPrefix(label, "work"), "private_segment_", "scratch_", 1)
	}
	return label
}

// groupLabel keeps only the telling word of a caption that is wider than its registers.
func groupLabel(group *grid.Group) string {
	const charsPerRegister = 8
	if len(group.Label) <= charsPerRegister*group.Count() {
		return group.Label
	}
	words := strings.Fields(group.Label)
	return words[max(0, len(words)-2)]
}

// spokenContents follows the name of a register.
func spokenContents(box *grid.Box, register *grid.Register) string {
	what := register.Value
	if what == "" {
		what = strings.Join(box.Labels, ", ")
		if register.Axis != "" {
			what += "_" + register.Axis
		}
	}
	if box.Maybe {
		what += ", if the kernel uses scratch"
	}
	return ": " + what
}

// stripStop is the register that Tab lands on: the first of the selection, else the first with a field.
func (in *Input) stripStop(strip *grid.Strip) *grid.Register {
	var first *grid.Register
	for _, group := range strip.Groups {
		for _, box := range group.Boxes {
			for i := range box.Registers {
				for _, part := range box.Registers[i].Parts {
					if in.IsSelected(part.Field) {
						return &box.Registers[i]
					}
					if first == nil && part.Field != nil {
						first = &box.Registers[i]
					}
				}
			}
		}
	}
	return first
}
