package outline

import (
	"slices"
	"strings"
)

// declare records an item at file scope, if it can bear on an argument.
func (r *sourceReader) declare(it item) {
	w := it.words
	if len(w) == 0 {
		return
	}
	d := Declaration{Role: Definition, Text: slices.Concat(r.scopes, w).String(), Uses: w.names(), namespace: namespaceOf(r.scopes.last())}
	d.Line, d.LastLine = r.line(it.first), r.line(it.last)
	open, outer := parameterList(w), withoutTemplateHead(w).outer()
	hasBody := r.word(it.last) == "{"
	r.noteInstantiation(w, open)
	if open >= 0 && r.isKernel(w[:open]) {
		d = r.kernel(d, w, open)
		d.HasBody, d.Scope = hasBody, wordsOf(r.scopes.String()).without("namespace", "extern").names().String()
		if d.Template && it.last < r.at {
			d.Numbers = numberTypes(d.Parameters, r.words(it.last, r.at))
		}
		r.addUnderConditions(d)
		return
	}
	if open >= 0 {
		r.noteSuspect(d, w, open)
	}
	isCutTemplate := !it.ended && w[0] == "template" && w.has("=")
	isConstant := outer.has("const", "constexpr", "__constant", "constant")
	switch {
	case w.has("_Pragma") && strings.Contains(d.Text, "pack"):
		d.Role, d.Name = Setting, "#pragma pack"
	case w.has("static_assert"), isCall(w) && w.has("hipStream_t", "cudaStream_t"): // that makes a function of the host
		return
	case isMacroUse(w), isCall(w) && !hasBody && it.ended:
		d.Role, d.Name, d.Also = Switch, w[0]+"("+w.at(2)+")", slices.DeleteFunc(w[2:].names(), isBasicType)
	case open >= 0 && bodyDecidesTypes(w.before("{")):
		d.Name = w.at(open - 1)
	case open >= 0 && isConstant && !hasBody && !looksLikeParameters(w[min(open+1, len(w)):]): // const int n(4);
		d.Name, d.Also = w.at(open-1), words{typeOf + w.at(open-1)}
	case open >= 0:
		// Other parameters can only choose another overload, and so count only where a signature is seen to rest on them.
		d.Name, d.Unlikely = typeOf+w.at(open-1), true
		r.addUnderConditions(Declaration{Role: Definition, Name: resultOf + w.at(open-1), Text: resultType(w, open).String()})
	case outer.has("namespace") && outer[0] == "using":
		d.Role, d.Name = Import, Imports
	case outer.has(recordKeywords...) && outer.has("{") && !outer.has("="):
		d.Name, d.Also = recordNames(outer, w)
		d.Text += r.packing
		d.Unlikely = keepsToHost(w)
	case outer.has("typedef") && strings.Contains(w.String(), "( *"): // a pointer to a function stays a pointer
		d.Name, d.Text, d.Uses = w.at(w.index("(")+2), "pointer", nil
	case outer.has("typedef", "using", "namespace"), isConstant && outer.has("=", "{"):
		d.Also = declaredNames(outer)
		d.Name = words(d.Also).at(0)
	case len(w) == 1 && isMacroName(w[0]): // such as PACK_BEGIN
		d.Role, d.Name = Switch, w[0]
	case r.stretch.AfterGap && looksLikeParameters(w), isCutTemplate:
		d.Role, d.Name, d.Cut = Setting, unplaced, true
	default:
		d.Name = typeOf + declaredNames(outer).at(0)
		if !w.has("auto", "[") {
			d.Text = slices.Concat(r.scopes, w.before("=")).String()
		}
	}
	r.addUnderConditions(d)
}

// resultType gives the type of a function's result, which decltype can ask for.
func resultType(w words, open int) words {
	head := withoutTemplateHead(w[:max(0, min(open, len(w))-1)])
	if head.has("void") && !head.has("*") {
		return words{"void"}
	}
	head = head.without("static", "inline", "extern", `"C"`, "__host__", "__device__", "__forceinline__", "__inline__")
	return append(head, w[len(w.before("->")):]...)
}

var recordKeywords = []string{"struct", "class", "union", "enum"}

// recordNames gives a record's name, and those of its enumerators and of what is declared after its braces.
func recordNames(outer, all words) (name string, also words) {
	head := outer.before("{", ":", "<").names()
	head = slices.DeleteFunc(head, func(word string) bool { return isAttribute(word) || word == "final" })
	also = declaredNames(outer[outer.index("{"):])
	if outer.has("enum") {
		for _, enumerator := range all[all.index("{")+1:].list() {
			also = append(also, enumerator[0])
		}
	}
	isUnnamed := words{head.last()}.has(recordKeywords...)
	if isUnnamed && len(also) > 0 {
		return also[0], also
	}
	return head.last(), also
}

// declaredNames gives the last name of each declarator.
func declaredNames(outer words) (names words) {
	for _, declarator := range outer.without("(", "[", "{", "<").list() {
		if name := slices.DeleteFunc(declarator.before("=").names(), isAttribute).last(); name != "" {
			names = append(names, name)
		}
	}
	return names
}

// keepsToHost recognises a record that owns memory of the host, which no kernel takes by value.
func keepsToHost(w words) bool {
	owners := words{"vector", "string", "map", "unordered_map", "unique_ptr", "shared_ptr", "mutex", "function"}
	for i, word := range w {
		if word == "std" && owners.has(w.at(i+2)) && (words{";", "{"}).has(w.at(i-1)) {
			return true
		}
	}
	return false
}
