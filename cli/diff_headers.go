package cli

import (
	"path/filepath"

	"kernmap/engine"
	"kernmap/permalink"
)

// openHeaders opens two versions of a source file of which one has no kernel and no struct, as the sides of a diff.
// It reports false if the operands or their fault are of another sort.
func (c *call) openHeaders(operands []string, fault error, layers [2][]choices) (inputs [2]*input, ok bool) {
	name, texts := "", [2]string{engine.Absent, engine.Absent}
	for side, operand := range operands {
		if isAbsent(operand) {
			continue
		}
		if name != "" && filepath.Ext(name) != filepath.Ext(operand) {
			return inputs, false
		}
		name = filepath.Base(operand)
		if !engine.OnlyDeclares(name, fault) {
			return inputs, false
		}
		content, err := c.content(operand)
		if err == nil {
			texts[side], err = textOf(content)
		}
		if err != nil {
			return inputs, false
		}
	}
	for side, text := range texts {
		var err error
		inputs[side], err = openSide(operands[side], permalink.Side{Text: engine.AsFile(name, text)}, layers[side]...)
		if err != nil {
			return inputs, false
		}
	}
	return inputs, true
}
