package outline

import (
	"slices"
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
	scopes     words
	// entered has the names of all namespaces so far, since a misread brace can end one too early.
	entered words
	packing string
}

func readSource(f *File, stretches []paste.Stretch) {
	r := &sourceReader{file: f, markers: map[string]bool{"__global__": true, "__kernel": true}}
	for hunk, stretch := range stretches {
		f.hunk = hunk
		r.begin(stretch)
		if stretch.AfterGap {
			r.readLead()
		}
		for r.more() {
			r.declare(r.item(0))
		}
		r.endConditions()
	}
	if f.Partial || len(r.scopes) > 0 { // the braces do not pair, so the namespaces are not known
		for i := range f.Declarations {
			f.Declarations[i].namespace = ""
		}
	}
}

func (r *sourceReader) begin(stretch paste.Stretch) {
	if stretch.AfterGap {
		stretch.Text = withoutCommentTail(stretch.Text)
	}
	r.stretch, r.tokens, r.at, r.scopes, r.lineStarts = stretch, nil, 0, nil, lex.IndexLines(stretch.Text)
	scanner := token.NewScanner(stretch.Text)
	for t := scanner.Next(); t.Kind != token.End; t = scanner.Next() {
		r.tokens = append(r.tokens, t)
	}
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

// place gives a token's line in the file, from 1, and its indentation.
func (r *sourceReader) place(at int) (line, column int) {
	start := int(r.tokens[min(at, len(r.tokens)-1)].Start)
	line = r.lineStarts.Line(start)
	return r.stretch.Line + line, start - r.lineStarts.Start(line)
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
	nextLine := !r.more() || r.tokens[r.at].First && r.word(r.at) != "{"
	return nextLine && isMacroUse(w)
}

func isMacroUse(w words) bool {
	return isMacroName(w.at(0)) && w.at(1) == "(" && w.closing(1) == len(w)-1
}

// braces reads on from an opening brace, and reports whether that ends the item.
func (r *sourceReader) braces(it *item, nested int) (ended bool) {
	switch {
	case it.has("namespace"), it.at(0) == "extern" && len(it.words) == 2:
		r.enter(it.names())
		r.scopes, it.words = append(r.scopes, it.String()), nil
		return true
	case parameterList(it.words) >= 0 || nested > maxNesting || len(it.words) == 0:
		start := r.at
		r.skipBody(r.inFirstColumn(it.first))
		if it.has("constexpr", "consteval") {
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
	isMethod := parameterList(it.words) >= 0 && !isMacroUse(it.words)
	switch {
	case isMethod && r.isKernel(it.words):
		r.declare(it)
		return nil
	case it.has("virtual"):
		return words{"virtual", ";"}
	case len(it.words) == 0, it.has("static_assert", "friend"), isMethod && !it.has("constexpr"):
		return nil
	case it.ended && !it.has("static", "using", "{", "#"):
		return append(withoutDefaults(it.words), ";")
	}
	return append(it.words, ";")
}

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

// declare records an item at file scope, if it can bear on an argument.
func (r *sourceReader) declare(it item) {
	w := it.words
	if len(w) == 0 {
		return
	}
	r.file.Partial = r.file.Partial || !it.ended && !r.more()
	d := Declaration{Role: Definition, Text: slices.Concat(r.scopes, w).String(), Uses: w.names(), namespace: namespaceOf(r.scopes.last())}
	d.Line, _ = r.place(it.first)
	d.LastLine, _ = r.place(it.last)
	open, outer := parameterList(w), withoutTemplateHead(w).outer()
	if open >= 0 && r.isKernel(w[:open]) {
		d = r.kernel(d, w, open)
		if d.Template && it.last < r.at {
			d.Numbers = numberTypes(d.Parameters, r.words(it.last, r.at))
		}
		r.addUnderConditions(d)
		return
	}
	if open >= 0 {
		r.noteSuspect(d, w, open)
	}
	switch {
	case isMacroUse(w) && w.has("hipStream_t", "cudaStream_t"): // it makes a function of the host
		return
	case isMacroUse(w):
		d.Name, d.Also = w[0]+"("+w.at(2)+")", slices.DeleteFunc(w[2:].names(), isBasicType)
	case w.has("static_assert"), open >= 0 && !w.has("constexpr", "consteval"):
		return
	case open >= 0:
		d.Name = w.at(open - 1)
	case outer.has("namespace") && outer[0] == "using":
		d.Role, d.Name = Import, Imports
	case outer.has(recordKeywords...) && outer.has("{") && !outer.has("="):
		d.Name, d.Also = recordNames(outer, w)
		d.Text += r.packing
		if keepsToHost(w) {
			return
		}
	case outer.has("typedef") && strings.Contains(w.String(), "( *"): // a pointer to a function stays a pointer
		d.Name, d.Text, d.Uses = w.at(w.index("(")+2), "pointer", nil
	case outer.has("typedef", "using", "namespace"), outer.has("const", "constexpr", "__constant", "constant") && outer.has("=", "{"):
		d.Also = declaredNames(outer)
		d.Name = words(d.Also).at(0)
		if cannotBeSize(w) && !outer.has("typedef", "using") {
			return
		}
	case r.stretch.AfterGap && looksLikeParameters(w), !it.ended && w[0] == "template" && w.has("="):
		d.Role, d.Name = Setting, unplaced
	default:
		return
	}
	r.addUnderConditions(d)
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

// cannotBeSize recognises a value that is a string or a fraction.
func cannotBeSize(w words) bool {
	return !w.has("sizeof", "alignof", "?") && slices.ContainsFunc(w, func(word string) bool {
		isNumber := word[0] >= '0' && word[0] <= '9'
		return word[0] == '"' || isNumber && strings.Contains(word, ".")
	})
}
