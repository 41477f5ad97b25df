package outline

import (
	"slices"
	"strings"

	"kernmap/engine/read/lex"
)

// These name what has no name of its own.
const (
	Imports    = "an #include or using directive"
	unplaced   = "a declaration whose start is left out"
	nameless   = "(name left out)"
	conditions = "an #if around lines that are left out"
	namespaces = "a namespace around lines that are left out"
)

// condition is an open #if, with the branches that have been passed.
type condition struct {
	words
	inBody bool
}

// directive reads the directive that comes next, if one does. It gives the words that count within a declaration, never nil.
func (r *sourceReader) directive() words {
	if r.word(r.at) != "#" || !r.tokens[r.at].First {
		return nil
	}
	start := r.at
	r.at = r.lineEnd(start)
	w := r.words(start, r.at)
	switch w.at(1) {
	case "if", "ifdef", "ifndef":
		r.open(w)
	case "elif", "else", "elifdef", "elifndef":
		if len(r.conditions) == 0 {
			r.conditions = append(r.conditions, condition{})
		}
		last := &r.conditions[len(r.conditions)-1]
		last.words = append(last.words, w[1:]...)
	case "endif":
		if len(r.conditions) == 0 {
			r.strayEnds++
		}
		r.conditions = r.conditions[:max(0, len(r.conditions)-1)]
	case "define", "undef":
		r.define(w)
		return words{}
	case "include":
		if !isStandardHeader(strings.Join(w[2:], "")) {
			r.addUnderConditions(Declaration{Role: Import, Name: Imports, Text: w.String()})
		}
	default:
		if w.at(1) == "pragma" && (words{"pack", "ms_struct", "options", "align", "pop_macro"}).has(w.at(2)) {
			r.packing = " " + w.String()
			r.addUnderConditions(Declaration{Role: Setting, Name: "#pragma " + w[2], Text: w.String(), Uses: w.names(), Cut: r.stretch.AfterGap})
		}
		return words{}
	}
	return w
}

// bodyDirective is directive within a function, where a conditional guards only statements.
func (r *sourceReader) bodyDirective() bool {
	open, strayEnds := len(r.conditions), r.strayEnds
	found := r.directive() != nil
	r.strayEnds = strayEnds
	if len(r.conditions) > open {
		r.conditions[open].inBody = true
	}
	return found
}

func (r *sourceReader) lineEnd(at int) int {
	for at++; at < len(r.tokens) && !r.tokens[at].First; {
		at++
	}
	return at
}

func (r *sourceReader) open(w words) {
	isGuard := w[1] == "ifndef" && r.word(r.at+1) == "define" && r.word(r.at+2) == w.at(2)
	if isGuard && r.lineEnd(r.at) == r.at+3 {
		r.at, w = r.at+3, w[:1]
	}
	r.conditions = append(r.conditions, condition{words: slices.Clone(w[1:])})
}

// endStretch records the conditionals and namespaces that reach past a stretch, since what they hold is not seen.
func (r *sourceReader) endStretch() {
	add := func(name, text string) {
		if text != "" {
			r.file.add(Declaration{Role: Setting, Name: name, Text: text, Cut: r.file.Partial})
		}
	}
	for _, c := range r.conditions {
		if !c.inBody {
			add(conditions, c.String())
		}
	}
	if r.file.Partial {
		add(conditions, strings.Repeat("endif ", r.strayEnds))
		add(namespaces, strings.Repeat("} ", r.strayBraces())+r.scopes.String())
	}
	r.conditions, r.strayEnds = nil, 0
}

// strayBraces counts those in the first column that close what began before the stretch.
func (r *sourceReader) strayBraces() (count int) {
	depth := 0
	for at, t := range r.tokens {
		switch {
		case t.Text == "{":
			depth++
		case t.Text == "}" && depth > 0:
			depth--
		case t.Text == "}" && r.inFirstColumn(at):
			count++
		}
	}
	return count
}

func (r *sourceReader) addUnderConditions(d Declaration) {
	for _, c := range r.conditions[:min(len(r.conditions), maxNesting)] {
		if c.String() == "if 0" {
			return
		}
		d.Condition += c.String()
		d.Uses = append(d.Uses, c.names()...)
	}
	d.within = r.entered
	r.file.add(d)
}

func (r *sourceReader) define(w words) {
	name, value := w.at(2), w[min(3, len(w)):]
	d := Declaration{Role: Switch, Name: name}
	switch {
	case r.isKernel(value):
		r.markers[name] = true
		d.Role, value = Definition, withoutBodies(value)
	case words{"__host__", "__device__", "__forceinline__", "__noinline__"}.has(name): // they only qualify functions and variables
		return
	case isCode(value):
		d.Unlikely = true
	}
	d.Text, d.Uses = w[1]+" "+value.String(), value.names()
	r.addUnderConditions(d)
}

func withoutBodies(w words) (kept words) {
	for i := 0; i < len(w); i++ {
		if w[i] == "{" && w.at(i-1) == ")" {
			i = w.closing(i)
		} else {
			kept = append(kept, w[i])
		}
	}
	return kept
}

// isStandardHeader recognises the headers of the language, of ROCm's libraries and of PyTorch, whose types are the same whichever brings them.
func isStandardHeader(spelling string) bool {
	name := strings.Trim(spelling, `<>"`)
	if lex.StartsWithAny(name, "hip/", "hipcub/", "hiprand/", "rocprim/", "rocrand/", "cub/", "thrust/", "ATen/", "c10/") {
		return true
	}
	known := lex.StartsWithAny(name, "std", "cuda", "torch/", "math.h", "string.h", "assert.h", "limits.h", "float.h")
	return strings.HasPrefix(spelling, "<") && (known || !strings.Contains(name, "."))
}
