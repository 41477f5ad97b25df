package isa

// IsMnemonic reports whether a word names an instruction.
func IsMnemonic(word string) bool {
	name, _ := cutEncoding(word)
	_, known := findName(name)
	return known || standIn(name) != ""
}
