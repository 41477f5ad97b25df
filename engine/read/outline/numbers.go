package outline

import "slices"

var (
	arithmetic = words{"+", "-", "*", "/", "%", "<", ">", "<=", ">=", "==", "!=", "<<", ">>", "+=", "-=", "*=", "/="}
	// access follows the name of a record, a functor or an iterator.
	access = words{".", "->", "(", "["}
)

// numberTypes lists the types of a template's parameters that its body treats as numbers, and never as anything else.
func numberTypes(parameters []Parameter, body words) (types []string) {
	computed, accessed := map[string]bool{}, map[string]bool{}
	for i, word := range body {
		before, after := body.at(i-1), body.at(i+1)
		at := slices.IndexFunc(parameters, func(p Parameter) bool { return p.Name == word })
		lead := body.at(i-2) + before
		switch {
		case lead == "for(", lead == "static_cast<" && after == ">":
			computed[word] = true
		case at < 0 || before == "." || before == "->":
		case access.has(after):
			accessed[parameters[at].Type] = true
		case arithmetic.has(before, after), initialisesNumber(body, i):
			computed[parameters[at].Type] = true
		}
	}
	for _, p := range parameters {
		if computed[p.Type] && !accessed[p.Type] {
			types = append(types, p.Type)
		}
	}
	return types
}

// initialisesNumber recognises the x of "int n = x;" and of "int n = c ? x : y;".
func initialisesNumber(body words, at int) bool {
	const longest = 32
	if !(words{"=", "?", ":"}).has(body.at(at-1)) || !(words{";", ":"}).has(body.at(at+1)) {
		return false
	}
	for i := at - 1; i >= max(0, at-longest) && !(words{";", "(", ")", "{", "}", ","}).has(body[i]); i-- {
		if body[i] == "=" {
			return isBasicType(body.at(i - 2))
		}
	}
	return false
}
