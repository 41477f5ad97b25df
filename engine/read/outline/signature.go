package outline

import (
	"slices"
	"strings"
)

func isAttribute(word string) bool {
	switch word {
	case "__attribute__", "__launch_bounds__", "alignas", "_Alignas", "__align__", "__declspec", "decltype", "sizeof", "__maxnreg__", "__cluster_dims__":
		return true
	}
	return false
}

func withoutTemplateHead(w words) words {
	if at := w.index("template"); at >= 0 && w.at(at+1) == "<" && !w[:at].has("{") {
		return w[min(len(w), w.closing(at+1)+1):]
	}
	return w
}

// parameterList finds the parenthesis that opens a function's parameters, or gives -1 for what is no function.
func parameterList(w words) int {
	found := -1
	for i := len(w) - len(withoutTemplateHead(w)); i < len(w); i++ {
		switch word, before := w[i], w.at(i-1); {
		case word == "operator":
			return i + 1
		case word == "=", word == "{", word == "typedef":
			return found
		case word == "<" || word == "[":
			i = w.closing(i)
		case word != "(":
		case w.at(i+1) == "*": // a pointer to a function
			return -1
		case isAttribute(before), before == "defined", isTypeOfData(w, i):
			i = w.closing(i)
		case isMacroName(before): // an attribute, unless no other list follows
			if !w[:i].has("struct", "class", "union") {
				found = i
			}
			i = w.closing(i)
		default:
			return i
		}
	}
	return found
}

// isTypeOfData recognises the parenthesis in "_BitInt(24) x" or "ALIGNED(16) float x[2]", which a last name follows.
func isTypeOfData(w words, open int) bool {
	const longest = 8 // a declarator's words, which also bounds the work for each parenthesis
	start := min(w.closing(open)+1, len(w))
	rest := w[start:min(start+longest, len(w))].before("[", "=", ":", ",", "{").without("*")
	isQualifier := isMacroName(rest.last()) || words{"const", "volatile", "noexcept", "override", "final", "try"}.has(rest.last())
	isAllNames := len(rest) > 0 && len(rest.names()) == len(rest)
	return isAllNames && !isQualifier && !w[max(0, open-longest):open].has("void")
}

// functionName gives the name before the parameters and any template arguments.
func functionName(w words, open int) string {
	return withoutTemplateHead(w[:min(open, len(w))]).outer().names().last()
}

// kernel completes a declaration whose parameters open at an index.
func (r *sourceReader) kernel(d Declaration, w words, open int) Declaration {
	open = min(open, len(w)-1)
	head, end := w[:open], w.closing(open)
	d.Role, d.Name, d.Cut, d.Template = Kernel, functionName(w, open), end == len(w), head.has("template")
	d.Uses = slices.DeleteFunc(head.names(), func(word string) bool { return !r.markers[word] || word == "__global__" })
	d.Text = ""
	if r.markers[d.Name] {
		d.Name, d.Indirect = d.Name+"("+w.at(open+1)+")", true
	}
	d.setParameters(w[min(open+1, end):end])
	d.setTemplate(head)
	return d
}

// setTemplate keeps an instance's arguments, or those of a template's parameters that an argument's type rests on.
func (d *Declaration) setTemplate(head words) {
	at := head.index("<")
	if at < 0 || !d.Template {
		return
	}
	var kept words
	for _, item := range slices.Backward(head[at+1 : head.closing(at)].list()) {
		if head.at(at-1) != "template" || slices.Contains(d.Uses, item.before("=").last()) {
			kept, d.Uses = append(kept, item...), append(d.Uses, item.names()...)
		}
	}
	d.Text = kept.String()
}

func (d *Declaration) setParameters(list words) {
	d.Indirect = d.Indirect || list.has("#", "...")
	for _, w := range list.list() {
		if w.String() == "void" {
			continue
		}
		p := parameterOf(w)
		d.Indirect = d.Indirect || p.Name == "" && isMacroName(w[0])
		d.Parameters = append(d.Parameters, p)
		if !p.Basic {
			d.Uses = append(d.Uses, words(strings.Fields(p.Type)).names()...)
		}
	}
}

func parameterOf(w words) (p Parameter) {
	if !w.has("#") {
		w = w.before("=")
	}
	w = w.without("const", "volatile", "restrict", "__restrict", "__restrict__", "__grid_constant__", "struct")
	outer := w.outer()
	if w.last() == "]" && outer.last() == "[" {
		w = append(slices.Clip(w.before("[")), "*")
		w[len(w)-1], w[max(0, len(w)-2)] = w[max(0, len(w)-2)], "*"
		outer = w.outer()
	}
	endsInName := len(w) > 1 && isName(w.last()) && w[len(w)-2] != "::"
	if endsInName && !isBasicType(w.last()) {
		p.Name, w = w.last(), w[:len(w)-1]
	}
	switch {
	case w.has("#"):
		p.Type = w.String()
	case outer.has("*") && outer.has("__local", "local"):
		p.Type, p.Basic = "local pointer", true
	case outer.has("*", "&"):
		p.Type, p.Basic = "pointer", true
	default:
		p.Type, p.Basic = basicType(w.without("std", "::").String())
		if !p.Basic {
			p.Type = w.String()
		}
	}
	return p
}

// basicType gives one spelling for each scalar whose size no header or host decides.
func basicType(spelling string) (string, bool) {
	switch spelling {
	case "int", "signed", "signed int", "int32_t":
		return "int", true
	case "unsigned", "unsigned int", "uint32_t", "uint":
		return "unsigned", true
	case "long", "long int", "long long", "long long int", "int64_t", "ptrdiff_t":
		return "int64_t", true
	case "unsigned long", "unsigned long long", "uint64_t", "size_t", "ulong":
		return "uint64_t", true
	case "short", "short int", "int16_t":
		return "short", true
	case "unsigned short", "uint16_t", "ushort":
		return "uint16_t", true
	case "char", "signed char", "int8_t":
		return "char", true
	case "unsigned char", "uint8_t", "uchar":
		return "uint8_t", true
	}
	return spelling, spelling == "float" || spelling == "double" || spelling == "bool"
}

func isBasicType(word string) bool {
	_, isBasic := basicType(word)
	return isBasic
}

// looksLikeParameters tells "int n, float* p)" from the operands of a call.
func looksLikeParameters(w words) bool {
	for _, item := range w.list() {
		outer := item.before("=").outer()
		stars := outer.without("*", "&", "::", "<", "[", "...")
		if len(stars) >= 2 && len(stars.names()) == len(stars) && !isStatement(item) {
			return true
		}
	}
	return false
}

// isStatement recognises words that only the body of a function has.
func isStatement(w words) bool {
	return w.has("return", "for", "while", "do", "switch", "case", "threadIdx", "blockIdx", "get_global_id", "__shared__") ||
		w.has("if", "else") && !w.has("#")
}
