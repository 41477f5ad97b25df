package paste

import (
	"strings"

	"kernmap/engine/read/lex"
)

// isDiff recognises a unified diff by a hunk header, or by the marks in its first column.
func isDiff(text string) bool {
	if strings.HasPrefix(text, "@@ -") || strings.Contains(text, "\n@@ -") {
		return !onlyQuotes(text, "@@ -")
	}
	marked := false
	for line := range strings.Lines(text) {
		switch line[0] {
		case '+':
			marked = true
		case '-', ' ', '\n':
		default:
			return false
		}
	}
	return marked
}

// side keeps a diff's context and the lines with one mark.
func side(text string, mark byte) string {
	headerless := !strings.Contains(text, "@@ -")
	inHunk := headerless
	return editLines(text, func(line string) string {
		switch {
		case strings.HasPrefix(line, "@@ -"):
			inHunk = true
			if lex.StartsWithAny(line, "@@ -0,", "@@ -1,", "@@ -1 ") { // nothing is left out before the first line
				return ""
			}
			return Gap
		case line == "" || line[0] == '\\':
			return ""
		case strings.HasPrefix(line, "+++ ") || strings.HasPrefix(line, "--- ") || line == "-- ":
			inHunk = headerless
		case line[0] != '+' && line[0] != '-' && line[0] != ' ':
			inHunk = false
		case inHunk && (line[0] == mark || line[0] == ' '):
			return " " + line[1:]
		}
		return ""
	})
}
