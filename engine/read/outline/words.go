package outline

import (
	"slices"
	"strings"
	"unicode"

	"kernmap/engine/read/source/token"
)

// words are the tokens of a declaration.
type words []string

func (w words) String() string { return strings.Join(w, " ") }

// has reports whether any of the wanted words is among them.
func (w words) has(wanted ...string) bool { return w.index(wanted...) >= 0 }

func (w words) index(wanted ...string) int {
	return slices.IndexFunc(w, func(word string) bool { return slices.Contains(wanted, word) })
}

// at gives "" past either end.
func (w words) at(i int) string {
	if i < 0 || i >= len(w) {
		return ""
	}
	return w[i]
}

func (w words) last() string { return w.at(len(w) - 1) }

func (w words) before(wanted ...string) words {
	if at := w.index(wanted...); at >= 0 {
		return w[:at]
	}
	return w
}

func (w words) without(wanted ...string) words {
	return slices.DeleteFunc(slices.Clone(w), func(word string) bool { return slices.Contains(wanted, word) })
}

func (w words) names() words {
	return slices.DeleteFunc(slices.Clone(w), func(word string) bool { return !isName(word) })
}

func isName(word string) bool {
	return word != "" && (strings.ContainsAny(word[:1], "_%") || unicode.IsLetter(rune(word[0])))
}

// isKeyword recognises the words that only a macro can give another meaning, though they stand where a name could.
func isKeyword(word string) bool {
	switch word {
	case "const", "constexpr", "static", "inline", "volatile", "true", "false", "void", "auto", "typename", "template", "sizeof",
		"struct", "class", "union", "enum", "using", "typedef", "operator", "return",
		"bool", "char", "short", "int", "long", "signed", "unsigned", "float", "double", "_Float16", "__fp16", "__bf16", "_BitInt", "__int128":
		return true
	}
	return false
}

func isMacroName(word string) bool {
	return len(word) > 2 && isName(word) && word == strings.ToUpper(word)
}

// nesting is what a word adds to the depth of brackets.
func nesting(word string) int {
	switch word {
	case "(", "[", "{", "<":
		return 1
	case ")", "]", "}", ">":
		return -1
	}
	return 0
}

// closing finds the partner of the bracket at open, or gives the length.
func (w words) closing(open int) int {
	closer, depth := map[string]string{"(": ")", "<": ">", "{": "}", "[": "]"}[w[open]], 0
	for i := open; i < len(w); i++ {
		switch w[i] {
		case w[open]:
			depth++
		case closer:
			depth--
		}
		if depth == 0 {
			return i
		}
	}
	return len(w)
}

// outer leaves out what is in brackets, and keeps the brackets that open.
func (w words) outer() (outer words) {
	depth := 0
	for _, word := range w {
		if depth == 0 {
			outer = append(outer, word)
		}
		depth = max(0, depth+nesting(word))
	}
	return outer
}

// list splits at the commas outside brackets, and stops at a parenthesis that closes the list.
func (w words) list() (items []words) {
	depth, start := 0, 0
	for i, word := range append(slices.Clip(w), ")") {
		ends := depth == 0 && word == ")" || i == len(w)
		if ends || depth == 0 && word == "," {
			if i > start {
				items = append(items, w[start:i])
			}
			start = i + 1
		}
		if ends {
			break
		}
		depth = max(0, depth+nesting(word))
	}
	return items
}

// CountArguments counts those of a template, as in "float, pair<int, int>".
func CountArguments(list string) int { return len(wordsOf(list).list()) }

func wordsOf(source string) (w words) {
	for _, t := range token.Scan(source) {
		w = append(w, t.Text)
	}
	return w
}
