package handlers

import (
	"slices"
	"strings"

	"kernmap/engine"
	"kernmap/templates"
)

const (
	// maxChoices is how many kernels the picker lists at once.
	maxChoices     = 50
	maxSearchWords = 16
)

// listing gives the picker for the text's entries, unless it lists those of a binary.
func (e editor) listing(entries []engine.Entry, current int) templates.Picker {
	if e.picker.File != "" || e.picker.Held {
		return e.picker
	}
	return listed(e.picker, entries, current)
}

// listed gives the picker with the entries whose names hold every word of its search, kernels first.
// The index of the one on show is -1 where there is none.
func listed(picker templates.Picker, entries []engine.Entry, current int) templates.Picker {
	picker.Total = len(entries)
	if len(entries) < 2 {
		return picker
	}
	if current >= 0 {
		picker.Current = engine.Demangle(entries[current].Name)
	}
	words := firstWords(strings.ToLower(picker.Find), maxSearchWords)
	for _, callable := range []bool{false, true} {
		for i, entry := range entries {
			if entry.Callable != callable || !holdsAll(entry.Name, words) {
				continue
			}
			picker.Matches++
			if picker.Matches > maxChoices {
				return picker
			}
			picker.Choices = append(picker.Choices, templates.Choice{Entry: entry, Demangled: engine.Demangle(entry.Name), Current: i == current})
		}
	}
	return picker
}

// withAllKernels adds the choice of the whole module to the picker, which is what a comparison takes by default.
func (a answered) withAllKernels() templates.Picker {
	picker := a.picker
	if picker.Total < 2 || a.Document == nil || len(a.Document.Entries) < 2 {
		return picker
	}
	all := templates.Choice{Demangled: "All kernels", Current: a.Options.Kernel == ""}
	if all.Current {
		picker.Current = all.Demangled
		for i := range picker.Choices {
			picker.Choices[i].Current = false
		}
	}
	if picker.Find == "" {
		picker.Choices = slices.Insert(picker.Choices, 0, all)
	}
	return picker
}

// holdsAll demangles only where the symbol itself does not do.
func holdsAll(symbol string, words []string) bool {
	name, demangled := strings.ToLower(symbol), false
	for _, word := range words {
		if !strings.Contains(name, word) && !demangled {
			name, demangled = name+" "+strings.ToLower(engine.Demangle(symbol)), true
		}
		if !strings.Contains(name, word) {
			return false
		}
	}
	return true
}
