package present

import (
	"fmt"

	"kernmap/engine"
	"kernmap/engine/answer/diff"
	"kernmap/engine/diag"
)

// TreeGroups gives the groups that a reader must see one by one, and a sentence on the others, which may be empty.
func TreeGroups(c *engine.TreeComparison) (shown []*engine.Group, rest string) {
	moved := 0
	for _, g := range c.Groups {
		if g.Verdict.Differs() || g.IsFile {
			shown = append(shown, g)
			continue
		}
		for _, m := range g.Members {
			if m.MovedFrom != "" {
				moved++
			}
		}
	}
	if moved > 0 {
		rest = "Only moved to another file: " + diag.Count(moved, "kernel") + "."
	}
	return shown, rest
}

// GroupSubject counts a group, and names the struct that it is held against: "3 kernels against Args in launch.h".
func GroupSubject(g *engine.Group) string {
	subject := diag.Count(g.Count, "kernel")
	if g.IsFile {
		subject = diag.Count(g.Count, "file")
	}
	if g.Launcher != nil {
		subject += " against " + g.Launcher.Struct + " in " + g.Launcher.File
	}
	return subject
}

// MemberPlace spells where a kernel is: "src/gemm.hip:12, moved from gemm.hip".
func MemberPlace(m engine.Member) string {
	place := m.File
	if m.Line > 0 {
		place += fmt.Sprintf(":%d", m.Line)
	}
	if m.CPU != "" {
		place += " (" + m.CPU + ")"
	}
	if m.MovedFrom != "" {
		place += ", moved from " + m.MovedFrom
	}
	return place
}

// GroupCauses says why a group's kernels have no layout, if they have none.
func GroupCauses(g *engine.Group) (causes []string) {
	for _, gap := range g.Gaps {
		if gap.Topic == diff.GapKernel {
			causes = append(causes, gap.Cause)
		}
	}
	return causes
}

// GroupChanges leaves the symbol's change out of a group of several, where each has its own.
func GroupChanges(g *engine.Group) (changes []*diff.Change) {
	for _, change := range g.Changes {
		if g.Count == 1 || change.Subject != diff.Symbol {
			changes = append(changes, change)
		}
	}
	return changes
}
