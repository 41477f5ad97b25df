package handlers

import (
	"strings"

	"kernmap/engine"
	"kernmap/templates"
)

const (
	// maxChoices is how many kernels the picker lists at once.
	maxChoices     = 50
	maxSearchWords = 16
)

// listEntries fills the picker with the entries whose names hold every word of its search, kernels first.
// The index of the one on show is -1 where there is none.
func listEntries(picker *templates.Picker, entries []engine.Entry, current int) {
	if picker.Total = len(entries); len(entries) < 2 {
		return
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
			if picker.Matches++; picker.Matches > maxChoices {
				return
			}
			picker.Choices = append(picker.Choices, templates.Choice{Entry: entry, Demangled: engine.Demangle(entry.Name), Current: i == current})
		}
	}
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
