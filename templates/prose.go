package templates

import "strings"

// Sentence gives a message a capital and a full stop. A first word that is code stays as it is.
func Sentence(message string) string {
	word, rest, _ := strings.Cut(message, " ")
	// In "a is read from..." the first word is a name.
	next, _, _ := strings.Cut(rest, " ")
	if isCommonOpening(word) && (word != "a" || !strings.HasSuffix(next, "s")) {
		message = strings.ToUpper(message[:1]) + message[1:]
	}
	if message != "" && !strings.ContainsAny(message[len(message)-1:], ".?!") {
		message += "."
	}
	return message
}

// isCommonOpening lists words rather than testing for letters, since a message may open with an argument's name.
func isCommonOpening(word string) bool {
	switch word {
	case "the", "this", "that", "these", "there", "a", "an", "no", "not", "nothing", "neither", "it", "its", "one", "only",
		"with", "without", "from", "expected", "cannot", "too", "another", "several", "macro", "macros", "lines", "hidden":
		return true
	}
	return false
}
