// Package plain makes users' text harmless and measures it, for every face that is set in a monospaced font.
package plain

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"
)

// Ellipsis marks where text is cut.
const Ellipsis = "…"

// Safe spells out whatever could move the cursor, restyle or reorder a line, or hide in it:
// control, escape, bidirectional and other invisible characters, and invalid UTF-8.
func Safe(text string) string {
	if isPlain(text) {
		return text
	}
	var safe strings.Builder
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		if unicode.IsGraphic(r) && (r != utf8.RuneError || size > 1) {
			safe.WriteRune(r)
		} else {
			quoted := strconv.QuoteToASCII(text[:size])
			safe.WriteString(quoted[1 : len(quoted)-1])
		}
		text = text[size:]
	}
	return safe.String()
}

func isPlain(text string) bool {
	for i := range len(text) {
		if text[i] < ' ' || text[i] > '~' {
			return false
		}
	}
	return true
}

// Columns measures text as Safe spells it, in the cells of a monospaced font.
func Columns(text string) int {
	total := 0
	for _, r := range Safe(text) {
		total += runeColumns(r)
	}
	return total
}

func runeColumns(r rune) int {
	if r < utf8.RuneSelf {
		return 1
	}
	if unicode.In(r, unicode.Mn, unicode.Me) {
		return 0
	}
	if kind := width.LookupRune(r).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
		return 2
	}
	return 1
}

// Clip makes text safe, and cuts it to at most limit columns.
func Clip(text string, limit int) string {
	text = Safe(text)
	if Columns(text) <= limit {
		return text
	}
	return Prefix(text, limit-1) + Ellipsis
}

// Prefix gives as much of safe text as fits in limit columns.
func Prefix(text string, limit int) string {
	for i, r := range text {
		limit -= runeColumns(r)
		if limit < 0 {
			return text[:i]
		}
	}
	return text
}

// Fill extends safe text to the given columns.
func Fill(text string, width int, filler string) string {
	return text + strings.Repeat(filler, max(width-Columns(text), 0))
}

// Wrap makes text safe, and breaks it between words. A word longer than a line stays whole, so that it can be copied.
func Wrap(text string, limit int) []string {
	text = Safe(text)
	var lines []string
	start, position, used := 0, 0, 0
	for word := range strings.SplitSeq(text, " ") {
		size := Columns(word)
		if used > 0 && used+size > limit {
			lines = append(lines, text[start:position-1])
			start, used = position, 0
		}
		position += len(word) + 1
		used += size + 1
	}
	return append(lines, text[start:])
}
