package present

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"kernmap/engine/diag"
	"kernmap/engine/layout"
)

// What is said of a kernel's machine code. "Reads" is said only of what was seen in it, and "never" only where that is proved.

// The legend's words for the two kinds of bracket.
const (
	PreloadedLegend = "preloaded by hardware"
	LoadedLegend    = "loaded by an instruction"
	neverRead       = "never read"
)

// KindOf is the kind as which a field is shown.
func KindOf(f *layout.Field) layout.Kind {
	if f.IsPadding {
		return layout.Padding
	}
	return f.Kind
}

// IsRead reports whether the kernel was seen to use a field, or to load it for a use that may be out of sight.
func IsRead(f *layout.Field) bool {
	return len(f.ReadOn) > 0 || f.Reading == layout.Read && len(f.LoadedBy) > 0
}

// Faults lists the reads that are wrong.
func Faults(l *layout.Layout) []*layout.Finding {
	if l.Code == nil {
		return nil
	}
	var faults []*layout.Finding
	for i := range l.Code.Findings {
		if finding := &l.Code.Findings[i]; finding.Severity != diag.Note {
			faults = append(faults, finding)
		}
	}
	return faults
}

// FaultName heads a wrong read.
func FaultName(fault *layout.Finding) string {
	switch fault.Code {
	case layout.FindingPastSegment:
		return "Reads outside the segment"
	case layout.FindingPaddingUsed:
		return "Uses padding"
	case layout.FindingHiddenUndeclared:
		return "Reads an undeclared field"
	}
	return "Reads undescribed bytes"
}

// FaultText words a wrong read under its name.
func FaultText(fault *layout.Finding) string {
	return strings.TrimSpace(fault.Prose().Sentence().Text + " " + fault.Hint)
}

// FaultSentences words each wrong read, with its name.
func FaultSentences(l *layout.Layout) []string {
	var sentences []string
	for _, fault := range Faults(l) {
		sentences = append(sentences, FaultName(fault)+": "+FaultText(fault))
	}
	return sentences
}

// FaultCount sums the wrong reads up, of which there must be some.
func FaultCount(faults []*layout.Finding) string {
	if len(faults) == 1 {
		return FaultName(faults[0])
	}
	return diag.Count(len(faults), "suspect read")
}

// EscapeName heads the places from which the segment may be read out of sight.
const EscapeName = "Code followed in part"

// Escape says where the pointer is first lost, and what follows from that. It is empty where it never is.
func Escape(l *layout.Layout) string {
	if l.Code == nil || len(l.Code.Escapes) == 0 {
		return ""
	}
	first, others := l.Code.Escapes[0], ""
	if first.Cause == layout.EscapeEntry {
		return first.Reason
	}
	if n := len(l.Code.Escapes) - 1; n > 0 {
		others = " and at " + More(n, "place")
	}
	return fmt.Sprintf("The pointer escapes on line %d%s, so the kernel may read more than is shown. %s", first.Line, others, first.Reason)
}

// Waste says what a launch passes for nothing, to a kernel whose code was read.
func Waste(l *layout.Layout) []string {
	const mostNamed = 12
	var sentences, unread []string
	for _, finding := range l.Code.Findings {
		if finding.Severity == diag.Note && finding.Code != layout.FindingArgumentUnread {
			sentences = append(sentences, finding.Prose().Sentence().Text)
		}
	}
	for _, f := range l.Arguments() {
		if f.Reading == layout.NeverRead && f.Location == "" {
			unread = append(unread, Brief(f.Label))
		}
	}
	if len(unread) > mostNamed {
		unread = append(unread[:mostNamed], strconv.Itoa(len(unread)-mostNamed)+" more")
	}
	if unread != nil {
		sentences = slices.Insert(sentences, 0, "The code never reads "+diag.List(unread, "and")+".")
	}
	return sentences
}

// CodeRemarks is the Waste, and what preloading would cover.
func CodeRemarks(l *layout.Layout) []string {
	if l.Code == nil {
		return nil
	}
	remarks := Waste(l)
	if l.Code.IfPreloaded != nil {
		remarks = append(remarks, l.Code.IfPreloaded.Text)
	}
	return remarks
}

// readFigure counts the arguments that the code was seen to read.
func readFigure(l *layout.Layout) Figure {
	arguments := l.Arguments()
	figure := Figure{Unit: "of " + diag.Count(len(arguments), "argument") + " read"}
	for _, f := range arguments {
		if IsRead(f) {
			figure.Value++
		}
	}
	if loads := len(l.Code.Loads); loads > 0 && l.Preload.Length == 0 {
		figure.Unit += ", by " + diag.Count(loads, "load")
	}
	if !l.Code.Complete {
		figure.Unit += ", perhaps more"
	}
	return figure
}

// Tag is the shortest that can be said of how the code gets a field: "line 12", "never read", or "".
func Tag(f *layout.Field) string {
	switch {
	case f.IsPadding:
		return ""
	case f.Reading == layout.LoadedUnused:
		return "never used"
	case f.Reading == layout.NeverRead:
		return neverRead
	case len(f.LoadedBy) > 0:
		return "line " + strconv.Itoa(f.LoadedBy[0].Line)
	}
	return ""
}

// loadedInto is a field's entry in the LoadedColumn.
func loadedInto(f *layout.Field) Phrase {
	if len(f.LoadedBy) == 0 {
		return Quiet.Of(Tag(f))
	}
	first := f.LoadedBy[0]
	text := first.Registers + ", line " + strconv.Itoa(first.Line)
	if others := len(f.LoadedBy) - 1; others > 0 {
		text += " and " + strconv.Itoa(others) + " more"
	}
	if f.Unread {
		return Quiet.Of(text + ", never used")
	}
	return InRegister.Of(text)
}

// LoadedGroup is the caption of the registers that the loads of some lines fill.
func LoadedGroup(first, last int) string {
	if first == last {
		return "loaded by line " + strconv.Itoa(first)
	}
	return fmt.Sprintf("loaded by lines %d to %d", first, last)
}
