package templates

import (
	"slices"

	"kernmap/engine/diag"
	"kernmap/engine/layout"
	"kernmap/present"

	"github.com/a-h/templ"
)

// caveat is one thing that qualifies an answer.
type caveat struct {
	isWarning bool
	view      templ.Component
}

// caveatStyle says how much a page can do with the assumptions.
type caveatStyle int

const (
	withoutAssumptions caveatStyle = iota
	toldAssumptions
	// triedAssumptions makes each other GPU a button that chooses it.
	triedAssumptions
)

// caveats lists warnings first, then assumptions and doubts, then notes.
// The doubt on the scratch wave offset moves nothing, and is left to that register's inspector.
func (in *Input) caveats(style caveatStyle) []caveat {
	var list, notes []caveat
	for _, message := range in.Diagnostics() {
		if message.Severity == diag.Note {
			notes = append(notes, caveat{view: Message(message)})
		} else if message != in.Error {
			list = append(list, caveat{isWarning: true, view: Message(message)})
		}
	}
	k := in.heading()
	if k == nil {
		return append(list, notes...)
	}
	for _, a := range k.Assumptions {
		if !a.Minor && style != withoutAssumptions {
			list = append(list, caveat{view: assumptionNote(in, a, style == triedAssumptions)})
		}
	}
	if present.Escape(k.Layout) != "" {
		list = append(list, caveat{view: escapeNote(k)})
	}
	for _, doubt := range k.Doubts {
		if doubt.Topic != layout.TopicScratch {
			list = append(list, caveat{view: doubtNote(doubt)})
		}
	}
	return append(list, notes...)
}

// moreCaveats counts what the first line leaves out: "1 more warning, 2 notes".
func moreCaveats(list []caveat) string {
	rest := list[1:]
	warnings := len(slices.DeleteFunc(slices.Clone(rest), func(c caveat) bool { return !c.isWarning }))
	switch warnings {
	case len(rest):
		return present.More(warnings, "warning")
	case 0:
		return present.More(len(rest), "note")
	}
	return present.More(warnings, "warning") + ", " + diag.Count(len(rest)-warnings, "note")
}

func isOtherGPU(a layout.Assumption, word string) bool {
	return a.Option == "cpu" && slices.ContainsFunc(a.Alternatives, func(other layout.Alternative) bool { return other.Value == word })
}
