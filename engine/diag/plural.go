package diag

import (
	"strconv"
	"strings"
)

// Noun gives the form of a noun that goes with a number: "byte" or "bytes".
func Noun(n int, noun string) string {
	if n == 1 {
		return noun
	}
	return noun + "s"
}

// Count words a number of things: "1 byte", "8 bytes".
func Count(n int, noun string) string { return strconv.Itoa(n) + " " + Noun(n, noun) }

// List joins words as a sentence does, with "and" or "or" before the last: "a, b and c".
func List(words []string, conjunction string) string {
	last := len(words) - 1
	if last < 1 {
		return strings.Join(words, "")
	}
	return strings.Join(words[:last], ", ") + " " + conjunction + " " + words[last]
}
