package terminal

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"kernmap/engine/diag"
	"kernmap/templates/plain"
)

// Fault writes a message as a compiler does: place, cause, the line of text with a caret, and what to try.
// The name and the text of the input may be empty.
func (p *Printer) Fault(name, text string, d *diag.Diagnostic) {
	if d.Header != nil {
		p.Line(Faint.Sprintf("Included from %s:%d:", cmp.Or(name, "the input"), d.Line))
		inner := *d
		inner.Span = d.Header.Span
		name, text, d = d.Header.File, strings.Repeat("\n", inner.Line-1)+d.Header.Text, &inner
	}
	place := name
	switch {
	case name == "":
		place = "kernmap"
	case d.Column > 0:
		place += fmt.Sprintf(":%d:%d", d.Line, d.Column)
	case d.Line > 0:
		place += fmt.Sprintf(":%d", d.Line)
	case d.Offset != nil:
		place += fmt.Sprintf(": byte %d", *d.Offset)
	}
	message := d.Message
	if name == "" {
		message = d.Error()
	}
	p.Line(Bold.Of(place+": "), severityStyle(d.Severity).Of(string(d.Severity)+": "), Plain.Of(message))
	if line, ok := lineOf(text, d.Line); ok {
		p.excerpt(line, d.Span)
	}
	if d.Hint != "" {
		p.Paragraph(Plain.Of(d.Hint))
	}
}

// Notes writes the messages that go with an answer.
func (p *Printer) Notes(notes []*diag.Diagnostic) {
	for _, note := range notes {
		p.Item(severityStyle(note.Severity).Of(string(note.Severity)+":"), Plain.Of(withHint(note)))
	}
}

func withHint(note *diag.Diagnostic) string {
	if note.Hint == "" {
		return note.Error()
	}
	return strings.TrimSuffix(note.Error(), ".") + ". " + note.Hint
}

func severityStyle(severity diag.Severity) Style {
	switch severity {
	case diag.Error:
		return Bad
	case diag.Warning:
		return Caution
	default:
		return Bold
	}
}

func lineOf(text string, number int) (string, bool) {
	for line := range strings.Lines(text) {
		number--
		if number == 0 {
			return strings.TrimRight(line, "\n"), true
		}
	}
	return "", false
}

// excerpt shows the part of a line around a span, since a signature can be thousands of characters long.
func (p *Printer) excerpt(line string, span diag.Span) {
	gutter := strconv.Itoa(span.Line)
	room := p.width - indent - len(gutter) - len(" | ")
	characters := []rune(strings.ReplaceAll(line, "\t", " "))
	start := min(max(span.Column-1, 0), len(characters))
	end := min(start+max(span.Length, 0), len(characters))
	before := string(characters[:start])
	if plain.Columns(string(characters[:end])) >= room {
		from := start
		for from > 0 && start-from < room && plain.Columns(string(characters[from-1:start])) < room/2 {
			from--
		}
		if from > 0 {
			before = plain.Ellipsis + string(characters[from:start])
		}
	}
	shown := plain.Clip(before+string(characters[start:min(start+room+1, len(characters))]), room)
	p.space(indent)
	p.Line(Faint.Of(gutter+" | "), Plain.Of(shown))
	if span.Column <= 0 {
		return
	}
	lead := plain.Columns(before)
	length := min(plain.Columns(string(characters[start:end])), room-lead)
	p.space(indent + len(gutter))
	p.Line(Faint.Of(" | "), Plain.Of(strings.Repeat(" ", lead)), Bad.Of("^"+strings.Repeat("~", max(length-1, 0))))
}
