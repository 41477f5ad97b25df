package templates

import (
	"strings"

	"kernmap/engine/layout"
)

// registerFamily is the registers that hold one value's X, Y and Z.
type registerFamily struct {
	label     string
	registers []layout.Register
}

// splitAxis parts "workgroup_id_x" into "workgroup_id" and "x". Not every name has an axis.
func splitAxis(name string) (stem, axis string) {
	for _, axis := range [...]string{"x", "y", "z"} {
		if stem, ok := strings.CutSuffix(name, "_"+axis); ok {
			return stem, axis
		}
	}
	return name, ""
}

func axisOf(register layout.Register) string {
	_, axis := splitAxis(register.Name)
	return axis
}

func registerFamilies(registers []layout.Register) []registerFamily {
	var families []registerFamily
	for _, register := range registers {
		stem, _ := splitAxis(register.Name)
		label := strings.ReplaceAll(stem, "_", " ")
		if len(families) == 0 || families[len(families)-1].label != label {
			families = append(families, registerFamily{label: label})
		}
		last := &families[len(families)-1]
		last.registers = append(last.registers, register)
	}
	return families
}

// wrappingParts cuts a name after each underscore. An axis stays with the word before it, where there is another place to cut.
func wrappingParts(name string) []string {
	parts := strings.SplitAfter(name, "_")
	if _, axis := splitAxis(name); axis != "" && len(parts) > 2 {
		parts = parts[:len(parts)-1]
		parts[len(parts)-1] += axis
	}
	return parts
}
