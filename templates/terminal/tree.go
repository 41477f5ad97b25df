package terminal

import (
	"kernmap/engine"
	"kernmap/present"
)

// maxMembers is how many kernels of a group are named.
const maxMembers = 8

// TreeComparison writes the verdict on two folders or commits, and then each change once, with the kernels that have it.
func (p *Printer) TreeComparison(c *engine.TreeComparison) {
	groups, rest := present.TreeGroups(c)
	p.verdict(c.Outcome, c.Advice)
	if rest != "" {
		p.Paragraph(Plain.Of(rest))
	}
	for _, g := range groups {
		p.divide(1)
		p.Line(Bold.Of(present.GroupSubject(g)+". "), verdictStyle(g.Verdict).Of(g.Headline+": "), Bold.Of(g.Summary))
		for _, m := range g.Members[:min(g.Count, maxMembers)] {
			if m.Name == "" {
				p.Line(Plain.Of("  " + present.MemberPlace(m)))
			} else {
				p.Line(Plain.Of("  "+m.Name), Faint.Of(" in "+present.MemberPlace(m)))
			}
		}
		if g.Count > maxMembers {
			p.Line(Faint.Sprintf("  and %d more, which --json lists", g.Count-maxMembers))
		}
		for _, cause := range present.GroupCauses(g) {
			p.Item(Caution.Of("Not compared:"), Plain.Of(cause))
		}
		p.warningsAndChanges(g.Kernel, present.GroupChanges(g))
	}
}
