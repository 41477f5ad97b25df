package outline

import (
	"strings"

	"kernmap/engine/read/lex"
)

// readTail reads the rest of a hunk's lead, which may be in a record, a namespace or a function.
// All of it counts, but for what is seen to be in a function that no type can come from.
func (r *sourceReader) readTail(heading words) {
	var members, types words
	start, codeEnd, inFunction := r.at, r.at, false
	belowKernel := r.isKernel(heading) && isOpen(heading)
	belowFunction, isRecord := belowKernel || headsFunction(heading), headsRecord(heading)
	isEnum := isRecord && heading.has("enum")
	for r.more() {
		it := r.item(1)
		isType := it.has("{") && it.before("{").has(recordKeywords...)
		isMethod := parameterList(it.words) > 1 && r.word(it.last) == "{"
		isCode := onlyInFunctions(it) || belowFunction && !isMethod && !mayBeInRecord(it)
		switch {
		case isType && it.ended && !isRecord:
			r.declare(it)
		case isType:
			types = append(types, r.member(it)...)
		case isCode && !isEnum, inFunction:
			// All before a statement is in its function too, and so is what follows up to a closing brace.
			members, codeEnd, inFunction, r.strayEnds = nil, r.at, true, 0
			for i := range r.conditions {
				r.conditions[i].inBody = true
			}
		case it.at(0) == "#" && !isRecord && members == nil:
		case it.outer().has(")") && !looksLikeParameters(it.words): // the end of a call
		default:
			members = append(members, r.member(it)...)
		}
		if r.word(r.at) == "}" {
			end := r.lineEnd(r.at)
			if closing := r.words(r.at, end); len(closing) > 2 && !isStatement(closing) && !belowFunction {
				types = append(types, closing...)
			}
			r.at, inFunction = end, false
		}
	}
	r.addMembers(heading, append(members, types...))
	code := r.words(start, codeEnd)
	isHarmless := belowKernel || isOrdinary(heading) || onlyRuns(code)
	if len(code) > 0 && !isHarmless {
		r.file.add(Declaration{Role: Setting, Name: "code that may be in a constexpr function", Text: code.String(), Cut: true})
	}
}

func (r *sourceReader) addMembers(heading, members words) {
	d := Declaration{Role: Setting, Name: unplaced, Cut: true, Text: members.String(), Uses: members.names()}
	if record := withoutTemplateHead(heading); headsRecord(heading) && record.has(recordKeywords...) {
		if name, _ := recordNames(append(record.outer().before("{"), "{"), words{"{"}); !isKeyword(name) {
			d.Role, d.Name = Definition, name
		}
	}
	if d.Role == Definition || len(members) > 0 {
		r.file.add(d)
	}
}

// isOpen is false for a heading whose declaration ends on its own line.
func isOpen(heading words) bool { return heading.last() != ";" && heading.last() != "}" }

func headsFunction(heading words) bool {
	return isOpen(heading) && parameterList(heading) >= 0 && !isMacroUse(heading)
}

func headsRecord(heading words) bool {
	isRecord := withoutTemplateHead(heading).has(recordKeywords...) || heading.has("public", "private", "protected")
	return isRecord && isOpen(heading) && !headsFunction(heading)
}

// isOrdinary recognises the heading of a function whose body can decide no type.
// Its result may be on the line above, and then only the parameters tell: constants do not come of pointers or long lists.
func isOrdinary(heading words) bool {
	if !headsFunction(heading) || bodyDecidesTypes(heading) {
		return false
	}
	open := min(parameterList(heading), len(heading)-1)
	return open > 1 || heading.has("*", "&") || heading.closing(open) == len(heading)
}

// bodyDecidesTypes recognises the head of a function that can give a constant, or whose result is deduced.
func bodyDecidesTypes(head words) bool {
	isDeduced := withoutTemplateHead(head).before("(").has("auto") && !head.has("->")
	return isDeduced || head.has("constexpr", "consteval")
}

// onlyInFunctions recognises a statement, an assignment, and a variable whose type is deduced.
func onlyInFunctions(it item) bool {
	head := it.before("=", "{", ":")
	if isStatement(it.before("{")) || !it.has("{", "static") && onlyRuns(it.words) {
		return true
	}
	if head.has("(", "#", "public", "private", "protected", "constexpr", "static") {
		return false
	}
	mayBeMember := looksLikeParameters(head) && !head.has("auto") || head.has("using")
	return it.ended && it.has("=") && !mayBeMember
}

// mayBeInRecord recognises what members mostly look like. Git takes no indented line for a heading,
// so a record may have begun below a function's.
func mayBeInRecord(it item) bool {
	head := it.before("=")
	switch {
	case len(it.words) == 0, it.at(0) == "#", head.has("static", "using", "typedef"):
		return true
	case head.has("constexpr", "const"), len(it.words[len(head):].names()) > 0:
		return false
	}
	return looksLikeParameters(head) && !head.outer().has(")") && it.ended
}

// onlyRuns recognises code that no compiler evaluates, and that no record has among its members.
func onlyRuns(code words) bool {
	for i, word := range code {
		before, after := code.at(i-1), code.at(i+1)
		isCall := after == "(" && !isName(before) && !(words{"*", "&", ">"}).has(before)
		isRuntime := strings.Contains(word, "CHECK") || lex.StartsWithAny(word, "hip", "cuda", "__builtin_amdgcn", "__sync", "__shfl", "atomic", "printf")
		if isCall && isRuntime || (words{"<< <", "pragma unroll", ":: cout", ":: cerr", ":: endl"}).has(word+" "+after) {
			return true
		}
	}
	return code.has("threadIdx", "blockIdx", "get_global_id", "__shared__", "asm", "reinterpret_cast")
}

// isCode recognises the value of a macro that can only stand for statements. FIELD(a); may as well stand for a member.
func isCode(value words) bool {
	if value.has("struct", "typedef", "union", "class", "__attribute__", "alignas", "_Pragma") {
		return false
	}
	for i, word := range value {
		callsMethod := (word == "." || word == "->") && value.at(i+2) == "("
		passesText := word == "::" && value.at(i+2) == "(" && strings.HasPrefix(value.at(i+3), `"`)
		if callsMethod || passesText {
			return !value.has("decltype", "sizeof")
		}
	}
	return isStatement(value) || onlyRuns(value)
}
