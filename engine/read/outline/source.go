package outline

import (
	"slices"
	"strconv"
	"strings"

	"kernmap/engine/read/lex"
	"kernmap/engine/read/paste"
	"kernmap/engine/read/source/token"
)

// maxNesting bounds the recursion into records.
const maxNesting = 64

// sourceReader cuts C, C++ and OpenCL into declarations. It expands no macro, and reads every branch of a conditional.
type sourceReader struct {
	file *File
	// markers are the words that make a function a kernel, with the macros that hold one.
	markers map[string]bool

	stretch    paste.Stretch
	tokens     []token.Token
	lineStarts lex.LineStarts
	at         int
	conditions []condition
	// strayEnds counts the #endif lines outside functions whose #if is left out.
	strayEnds int
	scopes    words
	// entered has the names of all namespaces so far, since a misread brace can end one too early.
	entered words
	packing string
}

func readSource(f *File, stretches []paste.Stretch) {
	r := &sourceReader{file: f, markers: map[string]bool{"__global__": true, "__kernel": true}}
	isScript := extension(f.Name) != "" && LanguageOf(f.Name) == Other
	for hunk, stretch := range stretches {
		f.hunk = hunk
		r.read(stretch)
		if isScript {
			continue
		}
		for _, quoted := range r.quotedKernels() {
			r.read(quoted)
		}
	}
	if isScript { // it quotes kernels, and has much else that would pass for a declaration
		f.Declarations = slices.DeleteFunc(f.Declarations, func(d Declaration) bool { return d.Unsure || d.Cut && d.Role != Kernel })
		for i, d := range f.Declarations {
			isPlainlyC := d.isMacro() || d.IsType() || words(d.Uses).has("const", "constexpr")
			f.Declarations[i].Unlikely = d.Unlikely || !isPlainlyC
		}
	}
	if f.Partial || len(r.scopes) > 0 { // the braces do not pair, so the namespaces are not known
		for i := range f.Declarations {
			f.Declarations[i].namespace = ""
		}
	}
}

func (r *sourceReader) read(stretch paste.Stretch) {
	if stretch.AfterGap {
		stretch.Text = withoutCommentTail(stretch.Text)
	}
	r.stretch, r.tokens, r.at, r.scopes, r.lineStarts = stretch, nil, 0, nil, lex.IndexLines(stretch.Text)
	scanner := token.NewScanner(stretch.Text)
	for t := scanner.Next(); t.Kind != token.End; t = scanner.Next() {
		r.tokens = append(r.tokens, t)
	}
	r.readInstances()
	if stretch.AfterGap {
		r.readLead()
	}
	for r.more() {
		r.declare(r.item(0))
	}
	r.endStretch()
}

// quotedKernels finds the source that a program keeps in adjoining strings, to compile it as it runs.
func (r *sourceReader) quotedKernels() (found []paste.Stretch) {
	for at := 0; at < len(r.tokens); at++ {
		first := at
		var text strings.Builder
		for ; at < len(r.tokens) && r.tokens[at].Kind == token.String; at++ {
			text.WriteString(contentOf(r.word(at)))
		}
		if at > first && lex.HasAny(text.String(), "__global__ void", "kernel void") {
			found = append(found, paste.Stretch{Text: text.String(), Line: r.line(first) - 1})
		}
	}
	return found
}

// contentOf takes a string literal, which may be raw.
func contentOf(literal string) string {
	if opener, raw, _ := strings.Cut(literal, "("); strings.HasPrefix(opener, `R"`) {
		return strings.TrimSuffix(raw, ")"+opener[2:]+`"`)
	}
	content, _ := strconv.Unquote(literal) // code needs none of the escapes that only C has
	return content
}

func (r *sourceReader) more() bool { return r.at < len(r.tokens) }

func (r *sourceReader) word(at int) string {
	if at < 0 || at >= len(r.tokens) {
		return ""
	}
	return r.tokens[at].Text
}

func (r *sourceReader) words(from, to int) (w words) {
	for _, t := range r.tokens[from:to] {
		w = append(w, t.Text)
	}
	return w
}

// line gives a token's line in the file, from 1.
func (r *sourceReader) line(at int) int {
	start := int(r.tokens[min(at, len(r.tokens)-1)].Start)
	return r.stretch.Line + r.lineStarts.Line(start)
}

func (r *sourceReader) inFirstColumn(at int) bool {
	start := r.tokens[at].Start
	return start == 0 || r.stretch.Text[start-1] == '\n'
}

func (r *sourceReader) marksKernel(word, next string) bool {
	switch {
	case word == "kernel":
		return next == "void" || next == "__attribute__"
	case word == "global":
		return next == ")"
	case next == "void" && isMacroName(word) && !r.markers[word]: // a header may define it
		return strings.Contains(word, "KERNEL") || strings.Contains(word, "GLOBAL")
	}
	return r.markers[word]
}

func (r *sourceReader) isKernel(w words) bool {
	for i, word := range w {
		if r.marksKernel(word, w.at(i+1)) {
			return true
		}
	}
	return false
}

// item is a declaration or a member. Of a function it has only the head, unless constants can come from its body.
type item struct {
	words
	first, last int
	// ended says that its semicolon or its body was reached.
	ended bool
}

// item reads up to a semicolon, the end of a function, or a brace that closes what is around it.
func (r *sourceReader) item(nested int) (it item) {
	depth := 0
	for it.first = r.at; r.more(); {
		if directive := r.directive(); directive != nil {
			if len(it.words) > 0 || nested > 0 {
				it.words = append(it.words, directive...)
			}
			// Among members, a directive is an item of its own.
			it.ended = nested > 0 && it.at(0) == "#"
			if it.ended {
				return it
			}
			continue
		}
		word := r.word(r.at)
		if len(it.words) == 0 {
			it.first = r.at
		}
		if word == "}" && nested > 0 && depth == 0 {
			return it
		}
		it.last = r.at
		r.at++
		switch {
		case word == "}" && depth == 0:
			r.scopes = r.scopes[:max(0, len(r.scopes)-1)]
			return it
		case word == ";":
			it.ended = true
			return it
		case word == "{" && depth == 0:
			it.ended = r.braces(&it, nested)
			if it.ended {
				return it
			}
			continue
		case word == "(" || word == "{":
			depth++
		case word == ")" || word == "}":
			depth = max(0, depth-1)
		}
		it.words = append(it.words, word)
		it.ended = word == ")" && depth == 0 && r.endsMacroUse(it.words)
		if it.ended {
			return it
		}
	}
	return it
}

// endsMacroUse recognises a line such as DEFINE_KERNEL(k, float), which needs no semicolon.
func (r *sourceReader) endsMacroUse(w words) bool {
	next := r.word(r.at)
	startsAnother := isName(next) && !(words{"const", "noexcept", "override", "try"}).has(next)
	mayEnd := isMacroName(w[0]) && next != "{" || startsAnother
	return isCall(w) && (!r.more() || r.tokens[r.at].First && mayEnd)
}

// isCall recognises name(...) with nothing around it. Outside a function, that is a macro's use or a constructor.
func isCall(w words) bool {
	isFunction := isName(w.at(0)) && !isAttribute(w[0]) && !isStatement(w[:1])
	return isFunction && w.at(1) == "(" && w.closing(1) == len(w)-1
}

func isMacroUse(w words) bool { return isCall(w) && isMacroName(w[0]) }

// braces reads on from an opening brace, and reports whether that ends the item.
func (r *sourceReader) braces(it *item, nested int) (ended bool) {
	switch {
	case it.has("namespace"), it.at(0) == "extern" && len(it.words) == 2:
		r.enter(it.names())
		r.scopes, it.words = append(r.scopes, it.String()), nil
		return true
	case parameterList(it.words) >= 0, it.outer().has(")"), nested > maxNesting, len(it.words) == 0:
		start := r.at
		r.skipBody(r.inFirstColumn(it.first))
		if bodyDecidesTypes(it.words) {
			it.words = slices.Concat(it.words, words{"{"}, r.words(start, r.at))
		}
		return true
	}
	it.words = append(it.words, "{")
	for r.more() && r.word(r.at) != "}" {
		it.words = append(it.words, r.member(r.item(nested+1))...)
	}
	it.words, r.at = append(it.words, "}"), min(r.at+1, len(r.tokens))
	return false
}

func (r *sourceReader) enter(names words) {
	for _, name := range names {
		if !r.entered.has(name) {
			r.entered = append(r.entered, name)
		}
	}
}

// member gives what a record's layout takes from one of its items.
func (r *sourceReader) member(it item) words {
	// Without a body, what a macro's name opens is more likely an attribute, a width or a member.
	open := parameterList(it.words)
	mayBeMacro := isMacroName(it.at(open-1)) || isCall(it.words)
	isMethod := open >= 0 && !isMacroUse(it.words) && (!mayBeMacro || r.word(it.last) == "{")
	switch {
	case isMethod && r.isKernel(it.words):
		r.declare(it)
		return nil
	case it.has("virtual"):
		return words{"virtual", ";"}
	case len(it.words) == 0, it.has("static_assert", "friend"), isMethod && (!bodyDecidesTypes(it.before("{")) || isSubscript(it.words)):
		return nil
	case it.ended && !it.has("static", "constexpr", "const", "using", "{", "#"):
		return append(withoutDefaults(it.words), ";")
	}
	return append(it.words, ";")
}

func isSubscript(w words) bool { return w.has("operator") && w.at(w.index("operator")+1) == "[" }

// withoutDefaults drops the initialisers from a list of members.
func withoutDefaults(w words) (kept words) {
	if !w.has("=") || w.has("<") {
		return w
	}
	for _, declarator := range w.list() {
		kept = append(append(kept, declarator.before("=")...), ",")
	}
	return kept[:max(0, len(kept)-1)]
}

// skipBody passes a function's body. Branches of conditionals can leave its braces unpaired,
// so it also stops at another kernel, and at a brace in the first column if the function started there.
func (r *sourceReader) skipBody(atMargin bool) {
	for depth := 1; r.more() && depth > 0; {
		if r.bodyDirective() {
			continue
		}
		switch word := r.word(r.at); {
		case word == "__global__" || word == "__kernel":
			return
		case word == "{":
			depth++
		case word == "}" && atMargin && r.inFirstColumn(r.at):
			depth = 0
		case word == "}":
			depth--
		}
		r.at++
	}
}
