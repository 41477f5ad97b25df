package diff

import (
	"slices"
	"strconv"
	"strings"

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

	built bool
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
	t.HostStruct, t.built = s.Dialect == HostStruct, s.Dialect == Built
	return t
}

// TargetText words what is known of a side's target. It is empty for a host struct or a side that is not there.
func (t *Totals) TargetText() string {
	if t == nil || t.HostStruct {
		return ""
	}
	var parts []string
	if t.Target.CPU != "" {
		parts = append(parts, t.Target.CPU)
	}
	if t.Target.LLVM != 0 {
		parts = append(parts, "LLVM "+strconv.Itoa(t.Target.LLVM))
	}
	if t.Target.OS != "" && t.Target.OS != "amdhsa" {
		parts = append(parts, "OS "+t.Target.OS)
	} else if t.Target.CodeObject != 0 {
		parts = append(parts, "code object v"+strconv.Itoa(t.Target.CodeObject))
	}
	return strings.Join(parts, " · ")
}

// Column is one side of a comparison as a face heads it.
type Column struct {
	// Title is "Before" or "After", unless the side is a host struct, its kernel, or a prediction under test.
	Title string
	// Totals is nil where the side lacks the kernel. Before is what its deltas count from, or nil.
	Totals, Before *Totals
}

// kernelTitle heads the side that a host struct is held against.
const kernelTitle = "Kernel"

// Columns gives the old and the new side.
func (k *Kernel) Columns() [2]Column {
	columns := [2]Column{{Title: "Before", Totals: k.Old}, {Title: "After", Totals: k.New, Before: k.Old}}
	switch {
	case k.New != nil && k.New.built:
		columns[0].Title, columns[1].Title = "Predicted", "Compiled"
	case k.Old == nil || k.New == nil || k.Old.HostStruct == k.New.HostStruct:
	case k.Old.HostStruct:
		columns[0].Title, columns[1].Title = "Host struct", kernelTitle
	default:
		columns[0].Title, columns[1].Title = kernelTitle, "Host struct"
	}
	return columns
}

// Targets words what the two sides hold for: "Both sides: gfx942 · LLVM 22 · code object v6."
func (k *Kernel) Targets() string {
	if before := k.Old.TargetText(); before != "" && before == k.New.TargetText() {
		return "Both sides: " + before + "."
	}
	var sentences []string
	for _, column := range k.Columns() {
		if column.Totals != nil && column.Totals.HostStruct {
			sentences = append(sentences, column.Title+": "+column.Totals.Name+".")
		} else if text := column.Totals.TargetText(); text != "" {
			title := column.Title
			if title == kernelTitle {
				title = "Target"
			}
			sentences = append(sentences, title+": "+text+".")
		}
	}
	return strings.Join(sentences, " ")
}

// assumptions gives each side's line on its defaults. Where both assume the same options, the new side's line is enough.
func (k *Kernel) assumptions() []string {
	var texts []string
	columns := k.Columns()
	for _, column := range columns {
		if column.Totals != nil && column.Totals.Assumption != "" {
			texts = append(texts, column.Title+": "+column.Totals.Assumption)
		}
	}
	switch {
	case len(texts) < 2 || !slices.Equal(k.Old.Assumed, k.New.Assumed):
		return texts
	case k.Old.Assumption == k.New.Assumption:
		return []string{"Both sides: " + k.New.Assumption}
	}
	return texts[1:]
}

// Warnings lists what qualifies either side, once where both have it.
func (k *Kernel) Warnings() []string {
	texts := k.assumptions()
	type place struct{ side, at int }
	first := map[string]place{}
	for side, column := range k.Columns() {
		if column.Totals == nil {
			continue
		}
		for _, warning := range column.Totals.Warnings {
			if earlier, seen := first[warning.Message]; seen && earlier.side != side {
				texts[earlier.at] = "Both sides: " + warning.Message + "."
			} else if !seen {
				first[warning.Message] = place{side, len(texts)}
				texts = append(texts, column.Title+": "+warning.Message+".")
			}
		}
	}
	return texts
}

// Context is the line under the verdict: what to do, and for which targets.
func (k *Kernel) Context() string { return strings.TrimSpace(k.Advice + " " + k.Targets()) }
