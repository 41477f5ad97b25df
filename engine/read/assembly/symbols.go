package assembly

// symbols holds what .set and = have assigned so far.
type symbols map[string]*symbol

type symbol struct {
	value
	defined bool
	// final says that it was assigned once and for certain, so that lines before that may use it too.
	final bool
	// pending is a final symbol's expression, while that waits for later lines.
	pending string
}

// assign sets a symbol. Where a condition is undecided, so is the symbol.
func (s symbols) assign(name, expression, condition string) {
	earlier := s[name]
	assigned := &symbol{value: value{dependsOn: condition}, defined: condition == "" || earlier != nil && earlier.defined}
	if condition == "" {
		assigned.value, assigned.final = s.evaluate(expression), earlier == nil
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
