package diff

import (
	"kernmap/engine/diag"
	"kernmap/engine/layout"
)

// Totals sums one side of a kernel up.
type Totals struct {
	Name         string        `json:"name"`
	Target       layout.Target `json:"target"`
	Size         int           `json:"size"`
	PaddingBytes int           `json:"padding_bytes"`
	// UserSGPRs is nil where the side says nothing of registers.
	UserSGPRs    *int `json:"user_sgpr_count,omitempty"`
	MaxUserSGPRs int  `json:"max_user_sgprs,omitempty"`
	// SizeDoubt and SGPRDoubt are set where those figures are estimated or undetermined.
	SizeDoubt  layout.Certainty `json:"size_is,omitempty"`
	SGPRDoubt  layout.Certainty `json:"user_sgpr_count_is,omitempty"`
	HostStruct bool             `json:"host_struct,omitempty"`
	// Warnings qualify the side's layout.
	Warnings []*diag.Diagnostic `json:"warnings,omitempty"`

	// Assumed lists the options that the side only assumes, and Assumption is the line on them.
	Assumed    []string `json:"assumed,omitempty"`
	Assumption string   `json:"assumption,omitempty"`

	// Built says that the side is a compiler's output, which a prediction is held against.
	Built bool `json:"-"`
}

// TotalsOf sums a layout up.
func TotalsOf(l *layout.Layout) *Totals {
	t := &Totals{Name: l.Name, Target: l.Target, Size: l.Segment.Size, PaddingBytes: l.Summary().PaddingBytes}
	t.Assumed, t.Assumption = l.Assumed, l.AssumedLine()
	if doubt, ok := l.Doubt(layout.TopicHidden); ok && !statesSize(l) {
		t.SizeDoubt = doubt.Certainty
	}
	if l.HasRegisters {
		doubt, _ := l.Doubt(layout.TopicRegisters)
		t.UserSGPRs, t.MaxUserSGPRs, t.SGPRDoubt = new(l.UserSGPRCount), l.MaxUserSGPRs, doubt.Certainty
	}
	for _, note := range l.Notes {
		if note.Severity != diag.Note {
			t.Warnings = append(t.Warnings, note)
		}
	}
	return t
}

func (s Side) totals() *Totals {
	if s.Layout == nil {
		return nil
	}
	t := TotalsOf(s.Layout)
	t.HostStruct, t.Built = s.Dialect == HostStruct, s.Dialect == Built
	return t
}
