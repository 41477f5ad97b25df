package diff

import (
	"cmp"
	"strings"

	"kernmap/engine/diag"
	"kernmap/engine/layout"
)

// The topics of a Gap, beside those of a layout's doubts.
const (
	GapNames  layout.Topic = "names"
	GapTypes  layout.Topic = "types"
	GapBytes  layout.Topic = "undescribed_bytes"
	GapLines  layout.Topic = "omitted_lines"
	GapKernel layout.Topic = "kernel"
	GapReads  layout.Topic = "reads"
)

// Gap is something that could not be compared.
type Gap struct {
	Topic layout.Topic `json:"topic"`
	// What fits in a list after "Not compared:".
	What  string `json:"what"`
	Cause string `json:"cause"`
}

func topicWords(topic layout.Topic) string {
	switch topic {
	case GapNames:
		return "the order of nameless arguments"
	case GapTypes:
		return "argument types"
	case GapReads:
		return "what the code reads"
	case GapKernel:
		return "everything"
	case GapLines:
		return "what the diff leaves out"
	}
	return topic.Name()
}

// certain reports whether both sides are sure of a topic, and otherwise records the gap.
func (c *comparer) certain(topic layout.Topic) bool {
	before, oldCause := c.old.doubtOn(topic)
	after, newCause := c.new.doubtOn(topic)
	var state string
	switch {
	case before == "" && after == "":
		return true
	case before == after:
		state = before + " on both sides"
	case after == "":
		state = before + " on the old side"
	case before == "":
		state = after + " on the new side"
	default:
		state = before + " on the old side, " + after + " on the new side"
	}
	if newCause == oldCause {
		newCause = ""
	}
	c.gaps = append(c.gaps, Gap{Topic: topic, What: topicWords(topic) + " (" + state + ")", Cause: strings.TrimSpace(oldCause + " " + newCause)})
	return false
}

// doubtOn gives "estimated", "undetermined" or "missing" with its cause, or nothing.
func (s Side) doubtOn(topic layout.Topic) (state, cause string) {
	doubt, _ := s.Doubt(topic)
	if topic == layout.TopicRegisters && !s.HasRegisters {
		return "missing", cmp.Or(doubt.Cause, "Only a kernel descriptor states the registers, and the input has none.")
	}
	return string(doubt.Certainty), doubt.Cause
}

func hidesArguments(gap Gap) bool {
	return gap.Topic == layout.TopicArguments || gap.Topic == GapKernel
}

func skipsSomething(gap Gap) bool { return gap.Topic == GapKernel || gap.Topic == GapLines }

// allGaps adds what the arguments left open to the doubts of the two sides.
func (c *comparer) allGaps(nameless, matched string) []Gap {
	if c.new.Dialect == Built {
		return c.gaps
	}
	var gaps []Gap
	if c.nameless > 0 {
		gaps = append(gaps, Gap{Topic: GapNames, What: "the order of " + diag.Count(c.nameless, nameless),
			Cause: "They are " + matched + ", so a swap of two that have one type cannot be seen."})
	}
	if c.typeless > 0 {
		gaps = append(gaps, Gap{Topic: GapTypes, What: "the type of " + diag.Count(c.typeless, "argument"),
			Cause: "A side gives only their size, or describes their bytes in a way that the other cannot."})
	}
	if c.old.Unseen != "" && c.new.Unseen != "" {
		gaps = append(gaps, Gap{Topic: GapLines, What: topicWords(GapLines), Cause: c.new.Unseen})
	}
	return append(gaps, c.gaps...)
}
