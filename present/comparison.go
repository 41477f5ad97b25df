package present

import (
	"slices"
	"strconv"
	"strings"

	"kernmap/engine/answer/diff"
	"kernmap/engine/layout"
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

// Side is one side of a comparison as a face heads it.
type Side struct {
	// Title is "Before" or "After", unless the side is a host struct, its kernel, or a prediction under test.
	Title string
	// Totals is nil where the side lacks the kernel. Before is what its deltas count from, or nil.
	Totals, Before *diff.Totals
}

// SideTitles head the old and the new side.
var SideTitles = [2]string{"Before", "After"}

// kernelTitle heads the side that a host struct is held against.
const kernelTitle = "Kernel"

// Sides gives the old and the new side.
func Sides(k *diff.Kernel) [2]Side {
	sides := [2]Side{{Title: SideTitles[0], Totals: k.Old}, {Title: SideTitles[1], Totals: k.New, Before: k.Old}}
	switch {
	case k.New != nil && k.New.Built:
		sides[0].Title, sides[1].Title = "Predicted", "Compiled"
	case k.Old == nil || k.New == nil || k.Old.HostStruct == k.New.HostStruct:
	case k.Old.HostStruct:
		sides[0].Title, sides[1].Title = "Host struct", kernelTitle
	default:
		sides[0].Title, sides[1].Title = kernelTitle, "Host struct"
	}
	return sides
}

// Targets words what the two sides hold for: "Both sides: gfx942 · LLVM 22 · code object v6."
func Targets(k *diff.Kernel) string {
	if before := TargetText(k.Old); before != "" && before == TargetText(k.New) {
		return "Both sides: " + before + "."
	}
	var sentences []string
	for _, side := range Sides(k) {
		if side.Totals != nil && side.Totals.HostStruct {
			sentences = append(sentences, side.Title+": "+side.Totals.Name+".")
		} else if text := TargetText(side.Totals); text != "" {
			title := side.Title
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
	sides := Sides(k)
	for _, side := range sides {
		if side.Totals != nil && side.Totals.Assumption != "" {
			texts = append(texts, side.Title+": "+side.Totals.Assumption)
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
	for n, side := range Sides(k) {
		if side.Totals == nil {
			continue
		}
		for _, warning := range side.Totals.Warnings {
			if earlier, seen := first[warning.Message]; seen && earlier.side != n {
				texts[earlier.at] = "Both sides: " + warning.Message + "."
			} else if !seen {
				first[warning.Message] = place{n, len(texts)}
				texts = append(texts, side.Title+": "+warning.Message+".")
			}
		}
	}
	return texts
}

// Context is the line under the verdict: what to do, and for which targets.
func Context(k *diff.Kernel) string { return strings.TrimSpace(k.Advice + " " + Targets(k)) }

// ChangeColumns follow the number and the name of each change.
var ChangeColumns = []Column{FieldColumn, {Title: OffsetColumn.Title}, SGPRColumn, {Title: "Note"}}

// ChangeTable lists the changes.
func ChangeTable(changes []*diff.Change) Table {
	t := Table{Columns: append([]Column{{"No.", true}, {Title: "Change"}}, ChangeColumns...)}
	for _, c := range changes {
		t.add(number(c.Number), Normal.Of(c.Title()), Name(c.Label, SubjectKind(c), ""),
			Normal.Of(c.Offsets().String()), InRegister.Of(c.Registers().String()), Normal.Of(c.Note))
	}
	return t
}

// SubjectKind is the kind of the field that changed, or "" where no field did.
func SubjectKind(c *diff.Change) layout.Kind {
	if c.Subject == diff.Argument || c.Subject == diff.Hidden {
		return layout.Kind(c.Subject)
	}
	return ""
}

// VerdictColumns head a list of a module's kernels.
var VerdictColumns = []Column{KernelColumn, {Title: "Verdict"}}

// SideTotals gives the figures of each side that has the kernel, under its title.
func SideTotals(k *diff.Kernel) (lines []Line) {
	for _, side := range Sides(k) {
		if side.Totals != nil {
			lines = append(lines, Line{side.Title, Totals(side.Totals, side.Before)})
		}
	}
	return lines
}

// NoMap says why a side has no map, where the other has one.
func NoMap(hasKernel bool) string {
	if hasKernel {
		return "This kernel cannot be laid out."
	}
	return "This side has no such kernel."
}
