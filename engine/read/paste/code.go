package paste

import (
	"strings"

	"kernmap/engine/read/lex"
)

// PlainCode blanks what C or C++ can quote another language in: comments, strings, directives and conditional branches.
// What is never closed stays, since a text of another language can hold a "/*" too.
func PlainCode(text string) string {
	out := []byte(text)
	blank := func(start, stop int) {
		for i := start; i < stop; i++ {
			if out[i] != '\n' {
				out[i] = ' '
			}
		}
	}
	conditionals, conditionalAt := 0, 0
	for at := 0; at < len(text); {
		length := quotedLength(text, at)
		if length < 0 {
			break
		}
		if text[at] == '#' && (at == 0 || text[at-1] == '\n') {
			switch name := strings.TrimLeft(text[at+1:], " \t"); {
			case strings.HasPrefix(name, "if"):
				conditionals++
				if conditionals == 1 {
					conditionalAt = at
				}
			case strings.HasPrefix(name, "endif") && conditionals > 0:
				conditionals--
				if conditionals == 0 {
					blank(conditionalAt, at)
				}
			case strings.HasPrefix(name, "define"):
				length = splicedLine(text[at:])
			}
		}
		blank(at, at+length)
		at += max(length, 1)
	}
	return string(out)
}

// quotedLength measures the comment or string that starts at a place. It gives 0 for none, and -1 for one without an end.
func quotedLength(text string, at int) int {
	through := func(skip int, closer string) int {
		n := strings.Index(text[at+skip:], closer)
		if n < 0 {
			return -1
		}
		return skip + n + len(closer)
	}
	switch rest := text[at:]; {
	case strings.HasPrefix(rest, "//"):
		return splicedLine(rest)
	case strings.HasPrefix(rest, "/*") && (at == 0 || strings.IndexByte(" \t\n;{}(),", text[at-1]) >= 0):
		// After a word it is more likely a path, as in src/*.hip.
		return through(2, "*/")
	case strings.HasPrefix(rest, `R"`):
		const longestOpener = len(`R"(`) + 16
		if open := strings.IndexByte(rest[:min(len(rest), longestOpener)], '('); open >= 2 && !strings.ContainsAny(rest[2:open], " \n\"") {
			return through(open, ")"+rest[2:open]+`"`)
		}
	case rest[0] == '"':
		for n := 1; n < len(rest); n++ {
			switch rest[n] {
			case '\\':
				n++
			case '"', '\n':
				return n + 1
			}
		}
		return -1
	}
	return 0
}

func splicedLine(text string) (length int) {
	for line := range strings.Lines(text) {
		length += len(line)
		if !strings.HasSuffix(line, "\\\n") {
			break
		}
	}
	return length
}

// onlyQuotes reports whether a text is C or C++ that has a mark only in its comments, strings or conditional branches.
func onlyQuotes(text, mark string) bool {
	before, _, found := strings.Cut(text, mark)
	isPatch := lex.StartsWithAny(text, "diff ", "commit ", "From ")
	if !found || !MayQuote(before) || isPatch {
		return false
	}
	return !strings.Contains(PlainCode(text), mark)
}

// MayQuote is a quick test that PlainCode could blank the line after a text.
func MayQuote(before string) bool {
	return lex.HasAny(before, "/*", `R"`, "#if", "# if", "#  if", "\\\n")
}
