package handlers

import (
	"slices"
	"strings"

	"kernmap/engine"
	"kernmap/engine/diag"
)

// kernelAtCaret gives the index of the kernel that begins on the caret's line, among several, or -1.
func (e editor) kernelAtCaret(d *engine.Document) int {
	if e.caretLine <= 0 || len(d.Entries) < 2 {
		return -1
	}
	return slices.IndexFunc(d.Entries, func(entry engine.Entry) bool { return entry.Line == e.caretLine && !entry.Callable })
}

// follow gives the name of the chosen kernel as the text is now. A symbol spells the parameters' types, so
// most edits change it. A kernel that is gone gives "", unless it only has a typo, which is then the error.
func (e editor) follow(d *engine.Document) (string, error) {
	name, was := e.Options.Kernel, e.Position
	if name == "" && e.formerKernel != "" {
		return successor(d.Entries, e.formerKernel, 0), nil
	}
	if name == "" || was.Of == 0 || hasSymbol(d.Entries, name) {
		return name, nil
	}
	if was.Of == len(d.Entries) && was.Index < was.Of {
		return d.Entries[was.Index].Name, nil
	}
	if typo := typoIn(d, name); typo != nil && len(d.Entries) < was.Of {
		return name, typo
	}
	return successor(d.Entries, name, was.Index), nil
}

func hasSymbol(entries []engine.Entry, symbol string) bool {
	return slices.ContainsFunc(entries, func(entry engine.Entry) bool { return entry.Name == symbol })
}

// successor gives the symbol if it is still there, else its namesake that is nearest to an index, else "".
func successor(entries []engine.Entry, symbol string, index int) string {
	if hasSymbol(entries, symbol) {
		return symbol
	}
	if at := nearestNamesake(entries, symbol, index); at >= 0 {
		return entries[at].Name
	}
	return ""
}

// typoIn gives, as an error, the warning that a function of the symbol's name is not read as a kernel, or nil.
func typoIn(d *engine.Document, symbol string) *diag.Diagnostic {
	scopes := strings.Split(engine.ShortName(symbol), "::")
	for _, note := range d.Notes {
		if note.Code == diag.KernelNotRead && strings.Contains(note.Message, scopes[len(scopes)-1]) {
			typo := *note
			typo.Severity = diag.Error
			return &typo
		}
	}
	return nil
}

// nearestNamesake gives the index of the overload or instantiation of a symbol that is nearest to an index, or -1.
func nearestNamesake(entries []engine.Entry, symbol string, index int) int {
	distance := func(i int) int { return max(i-index, index-i) }
	name, nearest := engine.ShortName(symbol), -1
	for i, entry := range entries {
		if (nearest < 0 || distance(i) < distance(nearest)) && engine.ShortName(entry.Name) == name {
			nearest = i
		}
	}
	return nearest
}

// withoutChoicesInText drops the options that speak of one text, and mean nothing in another.
func withoutChoicesInText(o engine.Options) engine.Options {
	o.Kind, o.Kernel, o.Define, o.Template, o.Run = "", "", "", "", nil
	return o
}
