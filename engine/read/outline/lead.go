package outline

import (
	"slices"
	"strings"
)

// headingWidth is about where git cuts the text of a hunk's header off.
const headingWidth = 78

// withoutCommentTail blanks the end of a comment whose start is left out.
func withoutCommentTail(text string) string {
	end := strings.Index(text, "*/")
	if end >= 0 && !strings.Contains(text[:end], "/*") {
		return strings.Repeat("\n", strings.Count(text[:end], "\n")) + text[end+2:]
	}
	for line := range strings.Lines(text) {
		if !strings.HasPrefix(strings.TrimSpace(line)+" ", "* ") {
			return text
		}
	}
	return ""
}

// readLead reads a hunk's lines up to the first that starts a declaration. They go on
// from something that is left out, and the hunk's heading is the only sign of what.
func (r *sourceReader) readLead() {
	heading := wordsOf(r.stretch.Heading)
	r.readMacroTail()
	all, start, end := r.tokens, r.at, r.leadEnd()
	open := parameterList(heading)
	nameIsBelow := r.isKernel(heading) && open < 0 && heading.last() != ";"
	if nameIsBelow {
		r.readHeadedKernel(heading)
	}
	if nameIsBelow && r.at > start {
		return
	}
	r.tokens = all[:end]
	record := withoutTemplateHead(heading)
	isRecord := record.has(recordKeywords...) || heading.has("public", "private", "protected")
	isCutOff := len(r.stretch.Heading) >= headingWidth && !heading.has("template")
	switch {
	case open >= 0 && !isMacroUse(heading):
		if heading.closing(min(open, len(heading)-1)) == len(heading) {
			r.readParameterTail(heading, open)
		} else { // git takes no indented line for a heading, so a kernel may have begun since
			r.readParameterTail(nil, -1)
		}
		r.readBodyTail(heading, open)
	case open < 0 && !isRecord && isCutOff:
		// The heading is cut off before the parameters.
		r.readParameterTail(heading, len(heading))
		r.readBodyTail(heading, len(heading))
	case heading.has("=") && heading.last() == "{": // a table
		r.readBodyTail(heading, open)
	case isRecord && heading.last() != ";":
		r.readMemberTail(record)
	default:
		if len(r.stretch.Heading) >= headingWidth || !heading.has("template") {
			r.readParameterTail(heading, -1)
		}
		r.readMemberTail(nil)
	}
	r.tokens = all
}

// leadEnd finds the first word in the first column that is neither a label nor in a directive.
func (r *sourceReader) leadEnd() int {
	for at := r.at; at < len(r.tokens); at++ {
		switch {
		case r.word(at) == "__global__" || r.word(at) == "__kernel":
			for at > r.at && !r.tokens[at].First {
				at--
			}
			return at
		case r.word(at) == "#" && r.tokens[at].First:
			at = r.lineEnd(at) - 1
		case !r.inFirstColumn(at):
		case r.word(at) == "}":
			return r.lineEnd(at)
		case isName(r.word(at)) && r.word(at+1) != ":":
			return r.directivesBefore(at)
		}
	}
	return len(r.tokens)
}

// directivesBefore steps back over the directives above a declaration, which belong to it.
func (r *sourceReader) directivesBefore(at int) int {
	for start := at - 1; start >= r.at; start-- {
		if r.tokens[start].First && r.word(start) != "#" {
			break
		}
		if r.tokens[start].First {
			at = start
		}
	}
	return at
}

// readMacroTail reads the lines of a macro whose #define is left out.
func (r *sourceReader) readMacroTail() {
	line, _, _ := strings.Cut(r.stretch.Text, "\n")
	if !strings.HasSuffix(strings.TrimSpace(line), `\`) || r.word(0) == "#" || !r.more() {
		return
	}
	r.at = r.lineEnd(0)
	value := withoutBodies(r.words(0, r.at))
	first := value.before(";", "{", "=")
	declares := looksLikeParameters(first) && (first.has(",") || !isCode(value))
	mayBeConstant := !isCode(value) && !value.has(",")
	if r.isKernel(value) || declares || mayBeConstant {
		r.file.add(Declaration{Role: Setting, Name: "a macro whose #define is left out", Text: value.String()})
	}
}

// readHeadedKernel reads a kernel whose marker is in the heading, on a line above its name.
func (r *sourceReader) readHeadedKernel(heading words) {
	start := r.at
	it := r.item(0)
	open := parameterList(it.words)
	if open < 0 || !looksLikeParameters(it.words[min(open+1, len(it.words)):]) {
		r.at = start
		return
	}
	it.words = slices.Concat(heading, it.words)
	r.declare(it)
}

// readParameterTail reads the rest of a signature, if that is what the hunk starts with.
func (r *sourceReader) readParameterTail(heading words, open int) {
	end := r.at
	for end < len(r.tokens) && !(words{";", "{", "}"}).has(r.word(end)) {
		end++
	}
	list, marked := r.words(r.at, end), r.isKernel(heading)
	fits := looksLikeParameters(list) || marked && isPlainList(list, r.word(end))
	endsInCode := r.word(end) == ";" && (list.last() != ")" || list.outer().has("=", "("))
	opensBlock := r.word(end) == "{" && !list.outer().has(")")
	startsFunction := open < 0 && parameterList(list) >= 0
	switch {
	case !fits, r.word(end) == "}", endsInCode, isStatement(list), opensBlock && heading == nil:
		return
	case !marked && (startsFunction || !mayBeKernel(heading, open, r.words(r.at, len(r.tokens)))):
		return
	}
	d := Declaration{Role: Kernel, Name: nameless, Cut: true, Unsure: !marked}
	if open >= 0 {
		d.Name = functionName(heading, open)
	}
	d.Indirect = !looksLikeParameters(list)
	d.setParameters(list)
	r.file.add(d)
	r.at = end
}

// isPlainList recognises parameters that have no names or come from macros, by what they lack.
func isPlainList(list words, end string) bool {
	return end != ";" && list.has(",", ")") && !list.has("=", "+", "-", ".", "&&", "||")
}

// mayBeKernel reports whether a function could have a kernel's marker on a line above its heading.
func mayBeKernel(heading words, open int, lead words) bool {
	if open >= 0 {
		result := heading[:min(open, len(heading))].outer().names().without("static", "inline", "extern")
		result = slices.DeleteFunc(result, func(word string) bool { return word == strings.ToUpper(word) || isAttribute(word) })
		if len(result) > 1 && result[:len(result)-1].String() != "void" {
			return false
		}
	}
	all := slices.Concat(heading, lead)
	launches := strings.Contains(all.String(), "<< <")
	return !launches && !all.has("cudaStream_t", "hipStream_t", "torch", "at") && !all.before("{").has("&")
}

// readBodyTail passes the rest of a body, but for its directives. Constants can come from that of a constexpr function.
func (r *sourceReader) readBodyTail(heading words, open int) {
	if heading.has("constexpr") && open >= 0 && r.more() {
		r.file.add(Declaration{Role: Definition, Name: functionName(heading, open), Text: r.words(r.at, len(r.tokens)).String()})
	}
	// Directives alone may as well stand after the function.
	end := r.at
	for r.word(end) == "#" {
		end = r.lineEnd(end)
	}
	for end == len(r.tokens) && r.directive() != nil {
		continue
	}
	for r.more() {
		if !r.bodyDirective() {
			r.at++
		}
	}
}

// readMemberTail reads what may be the members of a record. It counts all but what is seen to be within a function:
// a statement, all before it, and what follows up to a closing brace.
func (r *sourceReader) readMemberTail(heading words) {
	var members, types words
	inFunction := false
	for r.more() {
		it := r.item(1)
		isWholeType := it.ended && it.has("{") && it.has("struct", "union", "enum")
		switch {
		case heading == nil && isWholeType:
			r.declare(it)
		case it.has("struct", "union", "enum", "typedef"):
			types = append(types, r.member(it)...)
		case onlyInFunctions(it) && !heading.has("enum"):
			members, inFunction = nil, true
		case inFunction, heading == nil && it.at(0) == "#":
		case it.outer().has(")") && !looksLikeParameters(it.words): // the end of a call
		default:
			members = append(members, r.member(it)...)
		}
		if r.word(r.at) == "}" {
			end := r.lineEnd(r.at)
			if closing := r.words(r.at, end); len(closing) > 2 && !isStatement(closing) {
				types = append(types, closing...)
			}
			r.at, inFunction = end, false
		}
	}
	members = append(members, types...)
	d := Declaration{Role: Setting, Name: unplaced, Cut: true, Text: members.String(), Uses: members.names()}
	if name, _ := recordNames(append(heading.outer().before("{"), "{"), words{"{"}); heading.has(recordKeywords...) && !isKeyword(name) {
		d.Role, d.Name = Definition, name
	}
	if d.Role == Definition || len(members) > 0 {
		r.file.add(d)
	}
}

// onlyInFunctions recognises a statement, an assignment, and a variable whose type is deduced.
func onlyInFunctions(it item) bool {
	head := it.before("=", "{", ":")
	if isStatement(it.before("{")) {
		return true
	}
	if head.has("(", "#", "public", "private", "protected", "constexpr", "static") {
		return false
	}
	mayBeMember := looksLikeParameters(head) && !head.has("auto")
	return it.ended && it.has("=") && !mayBeMember
}
