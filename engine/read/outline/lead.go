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
	isCutOff := len(r.stretch.Heading) >= headingWidth && !heading.has("template")
	if open < 0 && isCutOff && !headsRecord(heading) { // before the parameters
		heading, open = append(heading, "("), len(heading)
	}
	switch {
	case headsRecord(heading):
	case open < 0 || isMacroUse(heading):
		if len(r.stretch.Heading) >= headingWidth || !heading.has("template") {
			r.readParameterTail(heading, -1)
		}
	case heading.closing(min(open, len(heading)-1)) == len(heading):
		r.readParameterTail(heading, open)
	default: // git takes no indented line for a heading, so a kernel may have begun since
		r.readParameterTail(nil, -1)
	}
	if heading.has("=") && heading.last() == "{" && !heading.has("constexpr", "using") { // a table or a lambda
		r.skipTail()
	}
	r.readTail(heading)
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
	if r.isKernel(value) || declares || !isCode(r.words(0, r.at)) {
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

// skipTail passes all but the directives.
func (r *sourceReader) skipTail() {
	for r.more() {
		if !r.bodyDirective() {
			r.at++
		}
	}
}
