package present

import (
	"slices"
	"strings"

	"kernmap/engine"
	"kernmap/engine/answer/diff"
	"kernmap/engine/diag"
	"kernmap/engine/layout"
)

// DoubtName heads a doubt: "hidden arguments estimated".
func DoubtName(doubt layout.Doubt) string { return doubt.Topic.Name() + " " + string(doubt.Certainty) }

// Qualifier follows a figure or a heading, with the first doubt on any of the topics: " (estimated)", or "".
func Qualifier(l *layout.Layout, topics ...layout.Topic) string {
	for _, topic := range topics {
		if doubt, ok := l.Doubt(topic); ok {
			return bracketed(string(doubt.Certainty))
		}
	}
	return ""
}

// FieldsQualifier follows a heading, with every doubt about where the fields and their SGPRs are.
func FieldsQualifier(l *layout.Layout) string {
	var names []string
	for _, topic := range [...]layout.Topic{layout.TopicArguments, layout.TopicHidden, layout.TopicRegisters} {
		if doubt, ok := l.Doubt(topic); ok {
			names = append(names, DoubtName(doubt))
		}
	}
	return bracketed(strings.Join(names, ", "))
}

// IsCause reports whether a doubt repeats a warning as its cause.
func IsCause(warning *diag.Diagnostic, doubt layout.Doubt) bool {
	return warning.Prose().Sentence().Text == doubt.Cause
}

// Assumed cuts "GPU assumed (gfx942): gfx90a would ..." after its title.
func Assumed(a layout.Assumption) Line {
	title, rest, _ := strings.Cut(a.Text, ": ")
	return Line{title + ":", rest}
}

// Caveats words what is assumed or in doubt about one layout, and its warnings.
func Caveats(l *layout.Layout) []string {
	var texts []string
	if line := l.AssumedLine(); line != "" {
		texts = append(texts, line)
	}
	for _, doubt := range l.Doubts {
		texts = append(texts, Capital(string(doubt.Certainty))+": "+doubt.Topic.Name()+". "+doubt.Cause)
	}
	for _, warning := range diff.TotalsOf(l).Warnings {
		if !slices.ContainsFunc(l.Doubts, func(doubt layout.Doubt) bool { return IsCause(warning, doubt) }) {
			texts = append(texts, "Warning: "+warning.Message+".")
		}
	}
	if escape := Escape(l); escape != "" {
		texts = append(texts, EscapeName+". "+escape)
	}
	return texts
}

// Settings spells the values in force as flags, in one line for each that chose some.
func Settings(settings []engine.Setting) []Line {
	var lines []Line
	for _, origin := range origins {
		var values []string
		for _, setting := range settings {
			if setting.Origin == origin.Origin && setting.Value != "" {
				values = append(values, setting.Name+" "+setting.Value)
			}
		}
		if len(values) > 0 {
			lines = append(lines, Line{origin.long, strings.Join(values, ", ")})
		}
	}
	return lines
}

var origins = [...]struct {
	engine.Origin
	short, long string
}{
	{engine.Fixed, "fixed", "fixed"},
	{engine.FromUser, "your choice", "your choice"},
	{engine.FromBuild, "build", "from the build"},
	{engine.FromModule, "module", "from the input"},
	{engine.FromRunLine, "RUN line", "from the RUN line"},
	{engine.FromOtherSide, "other side", "from the other side"},
	{engine.FromDefault, "default", "by default"},
}

// OriginName says in a word or two who chose an option's value.
func OriginName(origin engine.Origin) string {
	for _, known := range origins {
		if known.Origin == origin {
			return known.short
		}
	}
	return ""
}
