package diag

import "strconv"

// Noun gives the form of a noun that goes with a number: "byte" or "bytes".
func Noun(n int, noun string) string {
	if n == 1 {
		return noun
	}
	return noun + "s"
}

// Count words a number of things: "1 byte", "8 bytes".
func Count(n int, noun string) string { return strconv.Itoa(n) + " " + Noun(n, noun) }
