package present

import (
	"slices"
	"strconv"
	"strings"

	"kernmap/engine/answer/diff"
)

// TargetText words what is known of a side's target. It is empty for a host struct or a side that is not there.
func TargetText(t *diff.Totals) string {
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
	return strings.Join(parts, Separator)
}

// Column is one side of a comparison as a face heads it.
type Column struct {
	// Title is "Before" or "After", unless the side is a host struct, its kernel, or a prediction under test.
	Title string
	// Totals is nil where the side lacks the kernel. Before is what its deltas count from, or nil.
	Totals, Before *diff.Totals
}

// SideTitles head the old and the new side.
var SideTitles = [2]string{"Before", "After"}

// kernelTitle heads the side that a host struct is held against.
const kernelTitle = "Kernel"

// Columns gives the old and the new side.
func Columns(k *diff.Kernel) [2]Column {
	columns := [2]Column{{Title: SideTitles[0], Totals: k.Old}, {Title: SideTitles[1], Totals: k.New, Before: k.Old}}
	switch {
	case k.New != nil && k.New.Built:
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
func Targets(k *diff.Kernel) string {
	if before := TargetText(k.Old); before != "" && before == TargetText(k.New) {
		return "Both sides: " + before + "."
	}
	var sentences []string
	for _, column := range Columns(k) {
		if column.Totals != nil && column.Totals.HostStruct {
			sentences = append(sentences, column.Title+": "+column.Totals.Name+".")
		} else if text := TargetText(column.Totals); text != "" {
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
func assumptions(k *diff.Kernel) []string {
	var texts []string
	columns := Columns(k)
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
func Warnings(k *diff.Kernel) []string {
	texts := assumptions(k)
	type place struct{ side, at int }
	first := map[string]place{}
	for side, column := range Columns(k) {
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
func Context(k *diff.Kernel) string { return strings.TrimSpace(k.Advice + " " + Targets(k)) }
