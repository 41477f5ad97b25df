package templates

import (
	"cmp"
	"strings"

	"kernmap/engine/layout"
	"kernmap/present"
	"kernmap/templates/grid"
)

// longStrip is the most registers that stay legible on one line.
const longStrip = 20

func (in *Input) boxClass(box *grid.Box) string {
	first := &box.Registers[0]
	return classes("box", numbered("n", len(box.Registers)), cmp.Or(string(box.Kind), "abi"), useClass(box.Use), when(box.Maybe, "maybe"),
		when(in.fillsLater(first.Number), "later"), when(first.Axis != "", "axes"), when(in.anySelected(in.boxIDs(box)...), "on"))
}

// registerIDs lists what a press on a register selects. A function's registers are not selected.
func (in *Input) registerIDs(register *grid.Register) []string {
	if register.Value != "" && in.Kernel != nil {
		return []string{present.RegisterID(register.Value)}
	}
	var fields []*layout.Field
	for _, part := range register.Parts {
		if part.Field != nil {
			fields = append(fields, part.Field)
		}
	}
	return valueIDs(fields)
}

func (in *Input) boxIDs(box *grid.Box) []string {
	if box.Registers[0].Axis != "" {
		return nil // each register holds a field of its own
	}
	return in.registerIDs(&box.Registers[0])
}

// groupLabel is the caption in the form that fits above its registers.
func groupLabel(group *grid.Group) string {
	const charsPerRegister = 8
	if len(group.Label) <= charsPerRegister*group.Count() {
		return group.Label
	}
	return cmp.Or(group.Short, group.Label)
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

// stripStop is the register that Tab lands on: the first of the selection, else the first.
func (in *Input) stripStop(strip *grid.Strip) *grid.Register {
	var first *grid.Register
	for _, group := range strip.Groups {
		for _, box := range group.Boxes {
			for i := range box.Registers {
				ids := in.registerIDs(&box.Registers[i])
				if in.anySelected(ids...) {
					return &box.Registers[i]
				}
				if first == nil && ids != nil {
					first = &box.Registers[i]
				}
			}
		}
	}
	return first
}

func boxLabel(box *grid.Box, label string) string {
	if box.Kind != "" {
		return label
	}
	return present.ShortInput(label, len(box.Registers))
}

// sgprValue is cellValue for a preloaded register. It gives "" where nothing is known.
func (in *Input) sgprValue(number int) string {
	switch {
	case in.Dump != nil:
		return in.Dump.SGPR(number)
	case in.Kernel != nil:
		return in.Kernel.Launch.SGPR(number)
	}
	return ""
}

// wrappingParts cuts a name after each underscore. An axis stays with the word before it, where there is another place to cut.
func wrappingParts(name string) []string {
	parts := strings.SplitAfter(name, "_")
	if _, axis := present.SplitAxis(name); axis != "" && len(parts) > 2 {
		parts = parts[:len(parts)-1]
		parts[len(parts)-1] += axis
	}
	return parts
}
