package engine

import "slices"

// Reopen hands over a Group's first kernel as a Comparison, with its two files read again for their maps.
// A verdict on a launcher or on a whole file has no maps.
func (t Trees) Reopen(g *Group, use func(*Comparison)) {
	k := &ComparedKernel{Kernel: g.Kernel, Entries: [2]int{-1, -1}}
	c := &Comparison{Outcome: g.Outcome, Kernels: []*ComparedKernel{k}}
	for side, at := range g.at {
		if at.symbol == "" || g.IsFile || g.Launcher != nil {
			continue
		}
		v := t.Sides[side].open(at.opened)
		defer v.close()
		c.Documents[side] = v.document
		if v.document != nil {
			k.Entries[side] = slices.IndexFunc(v.document.Entries, func(e Entry) bool { return e.Name == at.symbol && e.CPU == at.cpu })
		}
	}
	adoptOptions(c.Documents)
	use(c)
}
