package outline

// readInstances lists the template arguments that a stretch launches kernels with, in bodies and macros too.
func (r *sourceReader) readInstances() {
	w := r.words(0, len(r.tokens))
	for at, word := range w {
		switch {
		case word == "<<" && w.at(at+1) == "<":
			r.addInstance(w[:at])
		case word == "hipLaunchKernelGGL" && w.at(at+1) == "(":
			for _, kernel := range w[at+2 : min(len(w), at+longestInstance)].list() {
				r.addInstance(kernel)
				break
			}
		}
	}
}

// longestInstance bounds the words that are read for each launch.
const longestInstance = 256

// addInstance takes words that end in one. Its name may be above the hunk.
func (r *sourceReader) addInstance(w words) {
	w = w[max(0, len(w)-longestInstance):].without("(", ")")
	if w.last() != ">" {
		return
	}
	open := len(w) - 1
	for depth := 1; depth > 0 && open > 0; {
		open--
		depth -= nesting(w[open])
	}
	name := nameless
	if w[open] == "<" && open > 0 {
		name = w[open-1]
	}
	r.file.add(Declaration{Role: Instance, Name: name, Text: w[open:].String()})
}

// noteInstantiation takes a declaration whose parameters open at an index, or -1. A host function or a record can instantiate kernels too.
func (r *sourceReader) noteInstantiation(w words, open int) {
	if w[0] != "template" || w.at(1) == "<" {
		return
	}
	if open >= 0 && w.at(open-1) != ">" { // the parameters' types stand for the arguments
		r.file.add(Declaration{Role: Instance, Name: w.at(open - 1), Text: w[min(open, len(w)):].String()})
		return
	}
	if open >= 0 {
		w = w[:open]
	}
	r.addInstance(w)
}
