package triton

import (
	"slices"
	"strconv"
	"strings"
)

// dropped lists the parameters of the kernel's def that it has no argument for. The cache does not record them.
// The file may have changed since, so ok is false unless the def still has all the other parameters, in their order.
func (f *function) dropped(python string) (constexpr, specialised []string, ok bool) {
	items, found := f.definition(python)
	var kept []string
	for _, a := range f.arguments {
		kept = append(kept, a.parameter())
	}
	kept = slices.Compact(kept)
	for _, item := range items {
		declared, _, _ := strings.Cut(item, "=")
		name, annotation, _ := strings.Cut(declared, ":")
		name = asName(strings.Trim(name, "* \t\n"))
		switch {
		case name == "": // a lone * or /
		case len(kept) > 0 && kept[0] == name:
			kept = kept[1:]
		case strings.Contains(annotation, "constexpr"):
			constexpr = append(constexpr, name)
		default:
			specialised = append(specialised, name)
		}
	}
	if !found || len(kept) > 0 {
		return nil, nil, false
	}
	return constexpr, specialised, true
}

// definition gives the parameters of the only def with the kernel's name. A kernel can be given any name, so the def on its line is next.
func (f *function) definition(python string) (items []string, found bool) {
	lines := strings.Split(python, "\n")
	var named []int
	for i, line := range lines {
		lines[i], _, _ = strings.Cut(line, "#")
		if strings.HasPrefix(strings.TrimSpace(line), "def "+f.name+"(") {
			named = append(named, i)
		}
	}
	at := f.line - 1
	if len(named) == 1 {
		at = named[0]
	}
	if at < 0 || at >= len(lines) || !strings.HasPrefix(strings.TrimSpace(lines[at]), "def ") {
		return nil, false
	}
	_, list, _ := strings.Cut(strings.Join(lines[at:], "\n"), "(")
	return splitList(list, "([{", ")]}")
}

// maxIndex bounds the search for a tuple's missing elements.
const maxIndex = 64

// skippedElements lists the elements of tuples that later ones show to be missing, as shape.1 does shape.0.
func (f *function) skippedElements() (skipped []string) {
	seen := map[string]bool{}
	for _, a := range f.arguments {
		name, _, _ := strings.Cut(a.Name, "#")
		steps := strings.Split(name, ".")
		for depth := 1; depth < len(steps); depth++ {
			parent := strings.Join(steps[:depth], ".") + "."
			index, _ := strconv.Atoi(steps[depth]) // a named field counts as 0
			for earlier := range min(index, maxIndex) {
				if element := parent + strconv.Itoa(earlier); !seen[element] {
					seen[element], skipped = true, append(skipped, element)
				}
			}
			seen[parent+steps[depth]] = true
		}
	}
	return skipped
}
