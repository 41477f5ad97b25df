package triton

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// function is the head of the kernel in a .ttir, .ttgir or .source.
type function struct {
	name      string
	arguments []Argument
	// file and line are where Python defines it. They are zero without line information.
	file string
	line int
}

// readFunction reads the one public tt.func, or gives nil.
func readFunction(text string) *function {
	before, head, found := strings.Cut(text, "tt.func public @")
	name, rest, _ := strings.Cut(head, "(")
	items, closed := splitList(rest, "(<{[", ")>}]")
	if !found || !closed {
		return nil
	}
	f := &function{name: strings.Trim(name, `"`)}
	uses := map[string]int{}
	for _, item := range items {
		a := readArgument(item)
		// Triton 3.5 and 3.6 give all the parts of a tuple one name, and a descriptor has its shape twice.
		uses[a.Name]++
		if n := uses[a.Name]; n > 1 && a.Name != "" {
			a.Name += "#" + strconv.Itoa(n)
		}
		f.arguments = append(f.arguments, a)
	}
	if _, place, located := strings.Cut(before, `#loc = loc("`); located {
		file, position, _ := strings.Cut(place, `":`)
		line, _, _ := strings.Cut(position, ":")
		f.file = file
		f.line, _ = strconv.Atoi(line)
	}
	return f
}

// readArgument reads `%x: !tt.ptr<f32> {tt.divisibility = 16 : i32} loc("x"(#loc))`.
// The name is that of the location, since the printer changes the one after % to keep it unique.
func readArgument(item string) Argument {
	_, rest, _ := strings.Cut(item, ": ")
	spelled, place, _ := strings.Cut(rest, " loc(")
	spelled, _, _ = strings.Cut(strings.TrimPrefix(spelled, "!tt."), " {")
	if start, _, more := strings.Cut(spelled, ","); more { // an address space or a layout
		spelled = start + strings.Repeat(">", strings.Count(start, "<"))
	}
	a := Argument{Type: asType(spelled)}
	if name, after, _ := strings.Cut(strings.TrimPrefix(place, `"`), `"`); !strings.HasPrefix(after, ":") {
		a.Name = asName(name)
	}
	return a
}

// splitList cuts a list at its own commas, up to its closing bracket, and reports whether it has one.
func splitList(text, opening, closing string) (items []string, closed bool) {
	depth, start, quote := 0, 0, rune(0)
	for at, r := range text {
		switch {
		case quote != 0:
			if r == quote {
				quote = 0
			}
		case r == '"' || r == '\'':
			quote = r
		case strings.ContainsRune(opening, r):
			depth++
		case depth > 0 && strings.ContainsRune(closing, r):
			depth--
		case depth == 0 && (r == ',' || r == ')'):
			items, start = append(items, strings.TrimSpace(text[start:at])), at+1
			if r == ')' {
				return slices.DeleteFunc(items, func(item string) bool { return item == "" }), true
			}
		}
	}
	return nil, false
}

// maxWord is far above the length of any name or type.
const maxWord = 200

// asName and asType give "" for a word that cannot be one.
func asName(word string) string { return madeOf(word, "_.#") }
func asType(word string) string { return madeOf(word, "_.<>!") }

func isNoName(word string) bool { return asName(word) == "" }

func madeOf(word, signs string) string {
	isOther := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune(signs, r)
	}
	if len(word) > maxWord || strings.ContainsFunc(word, isOther) {
		return ""
	}
	return word
}
