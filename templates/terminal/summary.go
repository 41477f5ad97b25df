package terminal

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"kernmap/engine"
	"kernmap/engine/diag"
	"kernmap/engine/layout"
)

// title names a kernel, with what its answer holds for and how far it can be trusted.
func (p *Printer) title(k *engine.Kernel) {
	p.Line(Bold.Of(k.Name))
	if k.Demangled != "" {
		p.Paragraph(Plain.Of(k.Demangled))
	}
	p.Settings(k.Settings)
	if k.AssumedLine() != "" || len(k.Doubts)+len(k.Notes) > 0 {
		p.newline()
	}
	for _, assumption := range k.Assumptions {
		if opening, rest, _ := strings.Cut(assumption.Text, ": "); !assumption.Minor {
			p.Item(Caution.Of(opening+":"), Plain.Of(rest))
		}
	}
	for _, doubt := range k.Doubts {
		cause := diag.Diagnostic{Message: doubt.Cause, Span: diag.Span{Line: doubt.Line}}
		p.Item(Caution.Sprintf("%s %s:", topicName(doubt.Topic), doubt.Certainty), Plain.Of(cause.Error()))
	}
	p.Notes(k.Notes)
}

func topicName(topic layout.Topic) string {
	if topic == layout.TopicHidden {
		return "hidden arguments"
	}
	return strings.ReplaceAll(string(topic), "_", " ")
}

// Settings writes the values in force, spelled as flags and grouped by who chose them.
func (p *Printer) Settings(settings []engine.Setting) {
	var rows [][]Text
	for _, origin := range [...]struct {
		engine.Origin
		words string
	}{
		{engine.Fixed, "fixed"}, {engine.FromUser, "your choice"}, {engine.FromModule, "from the input"},
		{engine.FromRunLine, "from the RUN line"}, {engine.FromOtherSide, "from the other side"}, {engine.FromDefault, "by default"},
	} {
		var values []string
		for _, setting := range settings {
			if setting.Origin == origin.Origin && setting.Value != "" {
				values = append(values, setting.Name+" "+setting.Value)
			}
		}
		if len(values) > 0 {
			rows = append(rows, []Text{Faint.Of(origin.words), Plain.Of(strings.Join(values, ", "))})
		}
	}
	p.Table(make([]Column, 2), rows)
}

func (p *Printer) summary(k *engine.Kernel, _ bool) {
	counts, segment := k.Summary(), k.Segment
	var rows [][]Text
	row := func(label, text string) { rows = append(rows, []Text{Faint.Of(label), Plain.Of(text)}) }

	size := diag.Count(segment.Size, "byte")
	if segment.Align > 0 {
		size += fmt.Sprintf(", aligned to %d", segment.Align)
	}
	if counts.PaddingBytes > 0 {
		size += ", with " + diag.Count(counts.PaddingBytes, "byte") + " of padding"
	}
	row("segment", size+cmp.Or(qualified(k.Layout, layout.TopicArguments), qualified(k.Layout, layout.TopicHidden)))
	part := func(label string, topic layout.Topic, present bool, text string) {
		switch {
		case present:
			row(label, text+qualified(k.Layout, topic))
		case slices.Contains(k.Undetermined, topic), slices.Contains(k.Undetermined, layout.TopicArguments):
			row(label, string(layout.Undetermined))
		default:
			row(label, "none"+qualified(k.Layout, topic))
		}
	}
	part("explicit", layout.TopicArguments, counts.Arguments > 0,
		diag.Count(counts.Arguments, "argument")+" in "+diag.Count(segment.ExplicitEnd-segment.ExplicitBase, "byte"))
	part("hidden", layout.TopicHidden, segment.HiddenSize > 0,
		fmt.Sprintf("%s from offset %d", diag.Count(segment.HiddenSize, "byte"), segment.HiddenBase))
	if k.HasRegisters {
		row("user SGPRs", userSGPRs(k.Layout, counts)+qualified(k.Layout, layout.TopicRegisters))
		row("preloaded", preloaded(k.Layout, counts)+qualified(k.Layout, layout.TopicRegisters))
	}
	if k.Preload.Stop.Text != "" {
		row("", k.Preload.Stop.Text)
	}
	if k.Preload.Stop.Cause == layout.NotAsked && k.Target.CanPreload && k.Basis != layout.Stated && counts.Arguments > 0 {
		row("", fmt.Sprintf("Add --preload %d to ask for every argument.", counts.Arguments))
	}
	p.Heading("Summary")
	p.Table(make([]Column, 2), rows)
}

// qualified marks a figure that is in doubt.
func qualified(l *layout.Layout, topic layout.Topic) string {
	if doubt, ok := l.Doubt(topic); ok {
		return " (" + string(doubt.Certainty) + ")"
	}
	return ""
}

// caveats names, for a heading, every doubt about where the fields and their SGPRs are.
func caveats(l *layout.Layout) string {
	var words []string
	for _, topic := range [...]layout.Topic{layout.TopicArguments, layout.TopicHidden, layout.TopicRegisters} {
		if doubt, ok := l.Doubt(topic); ok {
			words = append(words, topicName(topic)+" "+string(doubt.Certainty))
		}
	}
	if words == nil {
		return ""
	}
	return " (" + strings.Join(words, ", ") + ")"
}

func userSGPRs(l *layout.Layout, counts layout.Summary) string {
	text := fmt.Sprint(l.UserSGPRCount)
	if l.MaxUserSGPRs > 0 {
		text += fmt.Sprintf(" of %d", l.MaxUserSGPRs)
	}
	if counts.WastedSGPRs > 0 {
		text += fmt.Sprintf(", with %d spent on padding", counts.WastedSGPRs)
	}
	return text
}

func preloaded(l *layout.Layout, counts layout.Summary) string {
	if l.Preload.Length == 0 {
		return "nothing"
	}
	text := fmt.Sprintf("%d of %s", counts.PreloadedArguments, diag.Count(counts.Arguments, "argument"))
	if counts.Arguments == 0 {
		text = diag.Count(l.Preload.Length, "dword")
	}
	if counts.PreloadedHidden > 0 {
		text += fmt.Sprintf(" and %d hidden", counts.PreloadedHidden)
	}
	return text + ", in " + layout.RegisterRange("s", l.Preload.FirstSGPR, l.Preload.Length)
}
