package paste

import (
	"strconv"
	"strings"
)

// unnumber blanks the line numbers of a listing, as from cat -n, grep -n or an editor's margin.
func unnumber(text string) string {
	next := -1
	for line := range strings.Lines(text) {
		if strings.TrimSpace(line) == "" {
			continue
		}
		number, width := lineNumber(line)
		if width == 0 || next >= 0 && number != next {
			return text
		}
		next = number + 1
	}
	// A dump of bytes can count up too, but has none of these.
	if !strings.ContainsAny(text, "(;_") {
		return text
	}
	return editLines(text, func(line string) string {
		_, width := lineNumber(line)
		return strings.Repeat(" ", width) + line[width:]
	})
}

// lineNumber gives the number that starts a line, and its width with any ":" or "|" after it. The width is 0 for none.
func lineNumber(line string) (number, width int) {
	digits := strings.TrimLeft(line, " \t")
	rest := strings.TrimLeft(digits, "0123456789")
	number, err := strconv.Atoi(digits[:len(digits)-len(rest)])
	if err != nil {
		return 0, 0
	}
	for _, mark := range []string{":", "|", " |"} {
		if after, marked := strings.CutPrefix(rest, mark); marked {
			return number, len(line) - len(after)
		}
	}
	if rest != "" && rest[0] > ' ' {
		return 0, 0
	}
	return number, len(line) - len(rest)
}
