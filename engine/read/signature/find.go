package signature

import (
	"slices"
	"strings"

	"kernmap/engine/diag"
	"kernmap/engine/read/lex"
)

// Found is a name in a text.
type Found struct {
	Signature
	Span diag.Span
}

const (
	// maxLine bounds the lines that are searched for a demangled name, and maxLists the parentheses that are tried in one.
	maxLine  = 1 << maxDemangledBits
	maxLists = 32
	// maxSpelled bounds the demangled names of one text together.
	maxSpelled = 16 << 20
)

// Find lists, each once, the names with parameter types that a text has amid its prose, columns and quotes.
// It finds none in code, where a name is a call or a declaration.
func Find(text string) ([]Found, error) {
	var all []Found
	seen, number, spelled := map[string]bool{}, 0, 0
	for line := range strings.Lines(text) {
		number++
		if isCode(line) {
			return nil, nil
		}
		for _, name := range slices.Concat(mangledIn(line), demangledIn(line)) {
			if seen[name] {
				continue
			}
			s := Parse(name)
			spelled += s.length
			if spelled > maxSpelled {
				return nil, diag.Errorf(diag.TooLarge, "demangled, the names are larger than the limit of %d MiB", maxSpelled>>20).Try("Paste fewer of them.")
			}
			returnsNothing := s.returns == "" || s.returns == "void" // as a kernel must
			if s.HasTypes && returnsNothing && !seen[s.Name] {
				all = append(all, Found{s, diag.Span{Line: number, Column: strings.Index(line, name) + 1, Length: len(s.Name)}})
			}
			seen[name], seen[s.Name] = true, true
		}
	}
	return all, nil
}

// IsCut reports whether a text has the start of a kernel's name without its end, as tables shorten them.
func IsCut(text string) bool {
	for line := range strings.Lines(text) {
		line = strings.TrimLeft(line, " \t|\"'`")
		if isCode(line) {
			return false
		}
		if IsMangled(line) || strings.HasPrefix(line, "void ") && strings.Contains(line, "...") {
			return true
		}
	}
	return false
}

func isCode(line string) bool {
	line = strings.TrimSpace(line)
	return strings.HasSuffix(line, ");") || strings.HasSuffix(line, "{") || strings.Contains(line, ") {")
}

func mangledIn(line string) []string {
	if !strings.Contains(line, "_Z") {
		return nil
	}
	words := strings.FieldsFunc(line, func(r rune) bool { return lex.EndsWord(r) && !strings.ContainsRune("$@", r) })
	return slices.DeleteFunc(words, func(word string) bool { return !IsMangled(word) })
}

// demangledIn gives each name that is followed by a list of types.
func demangledIn(line string) []string {
	if len(line) > maxLine {
		return nil
	}
	var names []string
	end := len(line)
	for range maxLists {
		end = strings.LastIndexByte(line[:end], ')')
		open := openingOf(line, end)
		if open <= 0 {
			break
		}
		start := nameStart(line, open)
		if strings.HasSuffix(line[:start], "void ") {
			start -= len("void ")
		}
		// A name that is cut off may end in a template argument with a list of its own.
		isInner := strings.Count(line[:start], "<") > strings.Count(line[:start], ">") && strings.Contains(line[:start], "void ")
		if name := line[start : end+1]; start < open && !isInner && isDemangled(name) {
			names, end = append(names, name), start
		}
	}
	slices.Reverse(names)
	return names
}

// isDemangled tells a demangler's output from a call or a remark in parentheses. Its parameters are types without names,
// and something in it must be C++ beyond doubt.
func isDemangled(name string) bool {
	s := Parse(name)
	if !s.HasTypes || slices.ContainsFunc(s.Types, isNoType) {
		return false
	}
	return s.returns == "void" || slices.ContainsFunc(s.Types, func(spelled string) bool {
		return IsAddress(spelled) || isKeywords(spelled) || strings.Contains(spelled, "::")
	})
}

func isNoType(spelled string) bool {
	if spelled[0] <= '9' && spelled[0] != '(' || strings.ContainsAny(spelled, `"=;`) {
		return true
	}
	if IsAddress(spelled) || strings.ContainsAny(spelled, "<([") {
		return false
	}
	spelled = Unqualified(strings.TrimPrefix(spelled, "const "))
	return strings.ContainsAny(spelled, " *&.") && !isKeywords(spelled)
}

func isKeywords(spelled string) bool {
	keywords := []string{"bool", "char", "short", "int", "long", "signed", "unsigned", "float", "double", "__int128"}
	return !slices.ContainsFunc(strings.Fields(spelled), func(word string) bool { return !slices.Contains(keywords, word) })
}
