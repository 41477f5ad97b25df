package engine

import (
	"strings"

	"kernmap/engine/answer/diff"
)

// instanceForms has, for each template of a source file, the numbers of arguments that its entries have. The template itself has none.
type instanceForms map[string]map[int]bool

func (v *version) instanceForms() instanceForms {
	forms := instanceForms{}
	if !v.document.Has(Source) {
		return forms
	}
	for _, entry := range v.document.Entries {
		name := bareName(entry.Name)
		if forms[name] == nil {
			forms[name] = map[int]bool{}
		}
		forms[name][countArguments(entry.Name)] = true
	}
	return forms
}

// countArguments counts the template arguments in a symbol.
func countArguments(symbol string) int {
	arguments, depth, count := templateArguments(symbol), 0, 1
	if arguments == "" {
		return 0
	}
	for _, r := range arguments {
		switch {
		case strings.ContainsRune("<(", r):
			depth++
		case strings.ContainsRune(">)", r):
			depth--
		case r == ',' && depth == 0:
			count++
		}
	}
	return count
}

// isReformed recognises an instance that one side lacks because its template has gained or lost a parameter.
func isReformed(f *finding, forms [2]instanceForms) bool {
	if f.Presence() == "" {
		return false
	}
	name := bareName(f.latest().symbol)
	for count := range forms[Old][name] {
		if forms[New][name][count] {
			return false
		}
	}
	return len(forms[Old][name]) > 0 && len(forms[New][name]) > 0
}

// asReformed leaves the verdict on an old instance to the template's text.
func (f *finding) asReformed() {
	f.Kernel = diff.Unread(f.Name, "Its template has other parameters now, so no instance is this one's successor.")
}
