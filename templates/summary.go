package templates

import (
	"strconv"
	"strings"

	"kernmap/engine/diag"
	"kernmap/engine/layout"
	"kernmap/engine/read/stated"
	"kernmap/templates/grid"
)

// Describe sums a layout up in a sentence, for the preview of a link.
func Describe(l *layout.Layout) string {
	s := l.Summary()
	parts := []string{
		diag.Count(s.Arguments, "argument"), diag.Count(l.Segment.Size, "byte"), diag.Count(s.PaddingBytes, "byte") + " of padding",
	}
	if l.HasRegisters {
		parts = append(parts, strconv.Itoa(l.UserSGPRCount)+" of "+strconv.Itoa(l.MaxUserSGPRs)+" user SGPRs",
			strconv.Itoa(s.PreloadedArguments)+" preloaded")
	}
	text := strings.Join(parts, ", ") + "."
	if len(l.Doubts) > 0 {
		text += " Parts of this are " + string(l.Doubts[0].Certainty) + "."
	}
	return text
}

func plural(n int, one, many string) string {
	if n == 1 {
		return one
	}
	return many
}

func severityName(severity diag.Severity) string {
	switch severity {
	case diag.Error:
		return "Error"
	case diag.Warning:
		return "Warning"
	}
	return "Note"
}

func topicName(topic layout.Topic) string {
	switch topic {
	case layout.TopicArguments:
		return "Arguments"
	case layout.TopicHidden:
		return "Hidden fields"
	case stated.TopicSystem:
		return "System registers"
	case layout.TopicRules:
		return "Rules"
	case layout.TopicScratch:
		return "Scratch wave offset"
	}
	return "Registers"
}

func position(l *layout.Layout, f *layout.Field) string {
	switch f.Kind {
	case layout.Explicit:
		return "explicit argument " + strconv.Itoa(f.Index+1) + " of " + strconv.Itoa(l.Summary().Arguments)
	case layout.Hidden:
		return "hidden argument"
	}
	return diag.Count(f.Size, "byte")
}

func hex(offset int) string { return "0x" + strconv.FormatInt(int64(offset), 16) }

// sketchWidth draws a field to scale as far as one row of the map, and cuts a longer one off.
func sketchWidth(f *layout.Field) string {
	if f.Size > grid.Wide {
		return "cut n" + strconv.Itoa(grid.Wide)
	}
	return "n" + strconv.Itoa(max(f.Size, 1))
}

// before gives the field whose end a field's place follows from, and the padding between them.
func before(l *layout.Layout, f *layout.Field) (previous, padding *layout.Field) {
	if f.Kind != layout.Explicit || f.Placement.After == "" {
		return nil, nil
	}
	for i := 1; i < len(l.Fields); i++ {
		if &l.Fields[i] == f && l.Fields[i-1].Kind == layout.Padding {
			padding = &l.Fields[i-1]
		}
	}
	return l.Field(f.Placement.After), padding
}
