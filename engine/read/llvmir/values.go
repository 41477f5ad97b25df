package llvmir

import (
	"strconv"

	"kernmap/engine/diag"
)

// operand reads a type and a value of one token, and the comma after them.
func (r *reader) operand() token {
	r.skipToType()
	r.parseType()
	value := r.next()
	r.accept(",")
	return value
}

// definitionOf finds the instruction that defines a local value, and leaves the scanner after its opcode.
func (r *reader) definitionOf(b *bodyIndex, value token) (instruction, bool) {
	if value.kind == local {
		if found := r.mentionsOf(b, key(value.text[1:]), true); len(found) > 0 {
			return r.instructionAt(b, found[0]), true
		}
	}
	return instruction{}, false
}

// sourcesOf lists the values that a select, phi, zext or load from a stack slot passes on, or nil.
func (r *reader) sourcesOf(b *bodyIndex, value token) (sources []token, viaStack bool) {
	in, ok := r.definitionOf(b, value)
	if !ok {
		return nil, false
	}
	fault := diag.Catch(func() {
		switch in.opcode {
		case "select":
			r.operand()
			sources = []token{r.operand(), r.operand()}
		case "zext", "sext":
			sources = []token{r.operand()}
		case "phi":
			for r.parseType(); r.accept("["); r.accept(",") {
				sources = append(sources, r.next())
				r.expect(",")
				r.next()
				r.expect("]")
			}
		case "load":
			r.parseType()
			r.expect(",")
			sources, viaStack = r.stackSlot(b, r.operand()).stored, true
		}
	})
	if fault != nil {
		return nil, false
	}
	return sources, viaStack
}

// slot is the traffic of an alloca that is only stored to and loaded from, whole.
type slot struct {
	isPlain bool
	stored  []token
	// loaded names the results of its loads.
	loaded []string
}

// stackSlot looks at the alloca behind an address, which may be cast.
func (r *reader) stackSlot(b *bodyIndex, address token) slot {
	const maxAccesses = 64
	in, _ := r.definitionOf(b, address)
	if in.opcode == "addrspacecast" {
		in, _ = r.definitionOf(b, r.operand())
	}
	if in.opcode != "alloca" {
		return slot{}
	}
	s := slot{isPlain: true}
	for names := []string{in.result}; len(names) > 0; names = names[1:] {
		for _, at := range r.usesOf(b, names[0]) {
			switch user := r.instructionAt(b, at); user.opcode {
			case "addrspacecast":
				names = append(names, user.result)
				s.isPlain = len(names) < maxAccesses && names[0] == in.result
			case "load":
				s.loaded = append(s.loaded, user.result)
			case "store":
				s.stored = append(s.stored, r.operand())
				s.isPlain = s.stored[len(s.stored)-1].start != at
			default:
				s.isPlain = false
			}
			if !s.isPlain || len(s.loaded)+len(s.stored) > maxAccesses {
				return slot{}
			}
		}
	}
	return s
}

// possibleValues gives a constant, or the constants among which the code chooses. nil is any value.
func (r *reader) possibleValues(b *bodyIndex, value token) []int {
	var values []int
	pending := []token{value}
	for i := 0; i < len(pending); i++ {
		if n, err := strconv.ParseInt(pending[i].text, 10, 31); err == nil {
			values = append(values, int(n))
			continue
		}
		sources, viaStack := r.sourcesOf(b, pending[i])
		pending = append(pending, sources...)
		if sources == nil || viaStack || len(pending) > 2*maxChoices {
			return nil
		}
	}
	return values
}
