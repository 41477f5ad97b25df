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
		r.conditions = r.conditions[:max(0, len(r.conditions)-1)]
	case "define", "undef":
		r.define(w)
		return words{}
	case "include":
		if !isStandardHeader(strings.Join(w[2:], "")) {
			r.addUnderConditions(Declaration{Role: Import, Name: Imports, Text: w.String()})
		}
	default:
		if w.at(2) == "pack" || w.at(2) == "ms_struct" {
			r.packing = " " + w.String()
			r.addUnderConditions(Declaration{Role: Setting, Name: "#pragma " + w[2], Text: w.String(), Uses: w.names(), Cut: r.stretch.AfterGap})
		}
		return words{}
	}
	return w
}

// bodyDirective is directive within a function, where a conditional guards only statements.
func (r *sourceReader) bodyDirective() bool {
	open := len(r.conditions)
	found := r.directive() != nil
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

// endConditions records the conditionals that go on past a stretch, since what they guard is not seen.
func (r *sourceReader) endConditions() {
	for _, c := range r.conditions {
		if !c.inBody && len(c.words) > 0 {
			r.file.add(Declaration{Role: Setting, Name: conditions, Text: c.String()})
		}
	}
	r.conditions = nil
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
	d := Declaration{Role: Definition, Name: name}
	switch {
	case r.isKernel(value):
		r.markers[name] = true
		value = withoutBodies(value)
	case words{"__host__", "__device__", "__forceinline__", "__noinline__"}.has(name): // they only qualify functions and variables
		return
	case isCode(value), len(value) == 1 && cannotBeSize(value):
		d.Unlikely = true
	case len(value) == 0 || value.String() == "0" || value.String() == "1":
		d.Role = Switch
	}
	d.Text, d.Uses = w[1]+" "+value.String(), value.names()
	r.addUnderConditions(d)
}

// isCode recognises the value of a macro that stands for statements.
func isCode(value words) bool {
	if value.has("struct", "typedef", "union", "class", "__attribute__", "alignas", "_Pragma") {
		return false
	}
	text := value.String()
	calls := lex.HasAny(text, ") ;", "<< <", `( "`)
	return calls || isStatement(value) || value.has("hipLaunchKernelGGL", "reinterpret_cast")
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
