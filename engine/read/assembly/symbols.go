package assembly

import (
	"cmp"
	"fmt"
	"strings"
)

// symbols holds what .set and = have assigned so far.
type symbols map[string]*symbol

type symbol struct {
	value
	// absent says that the user has ruled a definition out. Where neither it nor defined is set, .ifdef is undecided.
	defined, absent bool
	// final says that it was assigned once and for certain, so that lines before that may use it too.
	final bool
	// pending is a final symbol's expression, while that waits for later lines.
	pending string
}

// GPUSymbols gives as definitions the assembler's own symbols for a GPU such as gfx90a: 9, 0 and 10.
func GPUSymbols(targetID string) string {
	name, _, _ := strings.Cut(targetID, ":")
	digits, numbered := strings.CutPrefix(name, "gfx")
	minor := len(digits) - 2
	if !numbered || minor <= 0 || strings.Contains(digits, "-") {
		return ""
	}
	return fmt.Sprintf(".amdgcn.gfx_generation_number=%s .amdgcn.gfx_generation_minor=%c .amdgcn.gfx_generation_stepping=0x%c ",
		digits[:minor], digits[minor], digits[minor+1])
}

// define takes definitions as Read does.
func (s symbols) define(definitions string) {
	for definition := range strings.FieldsSeq(definitions) {
		name, expression, _ := strings.Cut(strings.TrimPrefix(definition, "-D"), "=")
		if unset, isUnset := strings.CutPrefix(name, "-U"); isUnset {
			s[unset] = &symbol{value: value{dependsOn: unset}, absent: true}
		} else {
			s.assign(name, cmp.Or(expression, "1"), "")
		}
	}
}

// assign sets a symbol. Where a condition is undecided, so is the symbol.
func (s symbols) assign(name, expression, condition string) {
	earlier := s[name]
	assigned := &symbol{value: value{dependsOn: condition}, defined: condition == "" || earlier != nil && earlier.defined}
	if condition == "" {
		assigned.value, assigned.final = s.evaluate(expression), earlier == nil || earlier.absent
	}
	if assigned.final && !assigned.known() {
		assigned.pending = expression
	}
	s[name] = assigned
}

// evaluate uses the values that symbols have now.
func (s symbols) evaluate(expression string) value {
	return evaluate(expression, func(name string) value {
		if found := s[name]; found != nil {
			return found.value
		}
		return value{dependsOn: name}
	})
}

// evaluateAtEnd resolves references to later lines, once the whole text is read.
func (s symbols) evaluateAtEnd(expression string, depth int) value {
	return evaluate(expression, func(name string) value {
		found := s[name]
		if found == nil || !found.final || depth > maxNesting {
			return value{dependsOn: name}
		}
		if pending := found.pending; pending != "" {
			found.pending = ""
			found.value = s.evaluateAtEnd(pending, depth+1)
		}
		return found.value
	})
}
