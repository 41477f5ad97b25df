package source

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"kernmap/engine/layout"
	"kernmap/engine/read/alias"
	"kernmap/engine/read/lex"
	"kernmap/engine/read/source/ctype"
	"kernmap/engine/read/source/parse"
)

// typeWriter declares types anew, for layout-only text. A name that the layout does not show gets a neutral one.
type typeWriter struct {
	language ctype.Language
	names    *alias.Table
	// shown holds the spellings of types that the layout shows, and shownMembers the names of members.
	shown, shownMembers map[string]bool

	out, labels strings.Builder
	// words holds the names that have been declared, and taken counts the uses of each.
	words   map[meaning]string
	records map[*ctype.Tag]string
	taken   map[string]int
}

// meaning is what a declared word stands for.
type meaning struct {
	spelling, key string
	ctype.Size
	opaque bool
}

// view is how much of a type matters at one place.
type view struct {
	// shown says that its name does, and pointee that its bytes do not.
	shown, pointee bool
}

func newTypeWriter(options Options, l *layout.Layout, names *alias.Table) *typeWriter {
	w := &typeWriter{
		language: options.Language, names: names, shown: map[string]bool{}, shownMembers: map[string]bool{},
		words: map[meaning]string{}, records: map[*ctype.Tag]string{}, taken: map[string]int{},
	}
	for _, field := range l.OfKind(layout.Explicit) {
		w.shown[field.Type], w.shownMembers[field.Name] = true, true
		for _, member := range field.Members {
			w.shown[member.Type] = true
			for name := range strings.FieldsFuncSeq(member.Name, func(r rune) bool { return r == '.' || r == '[' }) {
				w.shownMembers[name] = true
			}
		}
	}
	return w
}

// newWord makes a name that nothing else has, from the letters and digits of a spelling.
func (w *typeWriter) newWord(spelling string) string {
	const longest = 60
	stem := strings.Join(strings.FieldsFunc(spelling, lex.EndsWord), "_")
	stem = cmp.Or(strings.TrimLeft(stem[:min(len(stem), longest)], "0123456789"), "unnamed")
	word := stem
	for w.taken[word] > 0 || parse.IsReserved(word, w.language) {
		w.taken[stem]++
		word = stem + "_" + strconv.Itoa(w.taken[stem])
	}
	w.taken[word]++
	return word
}

// wordFor makes a name from a stem, and has it read as a spelling. An empty spelling is not shown.
func (w *typeWriter) wordFor(stem, spelling string) string {
	word := w.newWord(stem)
	if spelling != "" && word != spelling {
		w.labels.WriteString(labelLine("name", word, spelling))
	}
	return word
}

// declare spells a parameter or a member.
func (w *typeWriter) declare(t *ctype.Type, name string) string {
	return w.around(t, name, view{shown: w.shown[t.String()]})
}

// around wraps a type around the part of a declarator that is built so far.
func (w *typeWriter) around(t *ctype.Type, inner string, v view) string {
	if word := w.word(t, v); word != "" {
		if inner != "" && !strings.ContainsAny(inner[:1], "*&") {
			inner = " " + inner
		}
		return w.qualifiers(t.Qualifiers) + word + inner
	}
	if t.Kind == ctype.Pointer || t.Kind == ctype.Reference {
		return w.pointer(t, inner, v)
	}
	if strings.HasPrefix(inner, "*") || strings.HasPrefix(inner, "&") {
		inner = "(" + inner + ")"
	}
	v.shown = v.shown || !v.pointee && w.shown[t.Elem.String()]
	switch {
	case t.Kind == ctype.Function:
		return w.around(t.Elem, inner+"()", v)
	case t.Len == ctype.Unbounded:
		return w.around(t.Elem, inner+"[]", v)
	}
	return w.around(t.Elem, inner+"["+strconv.Itoa(t.Len)+"]", v)
}

func (w *typeWriter) pointer(t *ctype.Type, inner string, v view) string {
	inner = w.qualifiers(t.Qualifiers) + inner
	if inner != "" && inner[0] != '*' {
		inner = " " + inner
	}
	// OpenCL's metadata names the pointee even behind a typedef.
	if !v.shown && (w.language != ctype.OpenCL || !w.shown[openCLName(t)]) {
		space, written := t.PointeeSpace()
		return w.qualifiers(ctype.Qualifiers{Space: space, HasSpace: written}) + "void*" + inner
	}
	mark := "*"
	if t.Kind == ctype.Reference {
		mark = strings.Repeat("&", 1+t.Len)
	}
	return w.around(t.Elem, mark+inner, view{shown: true, pointee: true})
}

func (w *typeWriter) qualifiers(q ctype.Qualifiers) string {
	text := ""
	if q.HasSpace && w.language != ctype.OpenCL {
		text, q.HasSpace = fmt.Sprintf("__attribute__((address_space(%d))) ", q.Space), false
	}
	if q.Restrict {
		text += "__restrict__ "
	}
	return text + q.String()
}

// word names a type without its qualifiers, and declares that name if need be. It gives "" where a declarator must spell the type.
func (w *typeWriter) word(t *ctype.Type, v view) string {
	spelling := ""
	if v.shown {
		spelling = t.OwnName()
	}
	switch isRenamed := v.shown && spelling != t.Header; {
	case t.Header != "" && t.Aligned == 0 && !isRenamed:
		return t.Header
	case spelling != "" || t.Aligned > 0:
		return w.declaredWord(t, spelling, v.pointee)
	}
	switch t.Kind {
	case ctype.Scalar, ctype.Void:
		return t.Name
	case ctype.Enum:
		return t.Underlying().Name
	case ctype.Record:
		return w.record(t.Tag, "")
	case ctype.Vector:
		return fmt.Sprintf("%s __attribute__((ext_vector_type(%d)))", w.around(t.Elem, "", v), t.Len)
	case ctype.Handle:
		if t.Elem != nil {
			return t.Name + " " + w.around(t.Elem, "", view{shown: true, pointee: true})
		}
		return t.Name
	case ctype.Unknown:
		return "void"
	}
	return ""
}

func (w *typeWriter) declaredWord(t *ctype.Type, spelling string, pointee bool) string {
	if isDefined := !pointee || w.records[t.Tag] != ""; t.Alias == "" && t.Kind == ctype.Record && isDefined {
		return w.record(t.Tag, spelling)
	}
	means := meaning{spelling: spelling, key: t.Aliased().Canonical().Key()}
	if tag := t.Innermost(ctype.Array, ctype.Array).Tag; tag == nil || tag.Defined {
		means.Size, _ = t.Measure()
	}
	if word := w.words[means]; word != "" {
		return word
	}
	means.opaque = pointee
	if w.words[means] == "" {
		w.words[means] = w.declareWord(t, means)
	}
	return w.words[means]
}

func (w *typeWriter) declareWord(t *ctype.Type, means meaning) string {
	word, aliased := w.wordFor(w.names.Type(means.spelling), means.spelling), t.Aliased()
	switch {
	case means.opaque:
		return w.declareOpaque(t, word, means.Align)
	case t.Alias == "" && t.Kind == ctype.Enum:
		fmt.Fprintf(&w.out, "enum %s : %s {};\n", word, w.around(t.Underlying(), "", view{}))
		return w.mention("enum", word)
	}
	aliased.Aligned = 0
	declaration := w.around(aliased, word, view{})
	fmt.Fprintf(&w.out, "typedef %s%s;\n", declaration, attributes(false, t.Aligned))
	return word
}

// declareOpaque declares a pointee. Only in OpenCL does the layout show its alignment.
func (w *typeWriter) declareOpaque(t *ctype.Type, word string, align int) string {
	implied, body := t.Aliased().Qualifiers, ""
	if element := t.Innermost(ctype.Array, ctype.Array); element != t {
		implied.Space, implied.HasSpace = element.Space, element.HasSpace
	}
	if w.language == ctype.OpenCL && align > 0 {
		body = " { char bytes" + attributes(false, align) + "; }"
	}
	switch {
	case w.language == ctype.OpenCL && t.Alias == "" && t.Kind == ctype.Enum:
		fmt.Fprintf(&w.out, "enum %s : %s {};\n", word, t.Underlying().Name)
		return "enum " + word
	case w.language == ctype.OpenCL && t.Alias == "" && t.Tag != nil:
		fmt.Fprintf(&w.out, "%s %s%s;\n", t.Tag.Keyword, word, body)
		return t.Tag.Keyword + " " + word
	case w.language != ctype.OpenCL && implied == ctype.Qualifiers{}:
		fmt.Fprintf(&w.out, "struct %s;\n", word)
	default:
		fmt.Fprintf(&w.out, "typedef %sstruct %s%s %s;\n", w.qualifiers(implied), w.newWord(""), body, word)
	}
	return word
}

// mention spells a tag where it is used, which in C takes its keyword.
func (w *typeWriter) mention(keyword, word string) string {
	if w.language == ctype.OpenCL {
		return keyword + " " + word
	}
	return word
}
