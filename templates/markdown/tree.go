package markdown

import (
	"kernmap/engine"
	"kernmap/present"
)

// maxMembers is how many kernels of a group are named.
const maxMembers = 8

// TreeComparison gives the verdict on two folders or commits, and then each change once, for as long as a comment has room.
func TreeComparison(comparison *engine.TreeComparison) string {
	var c comment
	groups, rest := present.TreeGroups(comparison)
	c.verdict(comparison.Outcome)
	c.paragraph(comparison.Advice, rest)
	for shown, g := range groups {
		if c.room() < sectionRoom {
			c.leftOut("the verdicts on " + present.More(len(groups)-shown, "group") + " of kernels, none of them graver than the last one above")
			break
		}
		c.group(g)
	}
	return c.String()
}

func (c *comment) group(g *engine.Group) {
	c.block("#### " + prose(present.GroupSubject(g)))
	c.block("**" + prose(g.Headline) + ":** " + prose(g.Summary) + ".")
	members := g.Members[:min(g.Count, maxMembers)]
	c.lines("", c.room()/2, len(members), "kernel", func(i int) string {
		place := code(present.MemberPlace(members[i]))
		if members[i].Name == "" {
			return "- In " + place
		}
		return "- Kernel " + code(members[i].Name) + " in " + place
	})
	if g.Count > maxMembers {
		c.leftOut("the names of " + present.More(g.Count-maxMembers, "kernel"))
	}
	c.changeTable(present.GroupChanges(g))
	c.list(append(present.GroupCauses(g), present.Warnings(g.Kernel)...))
}
