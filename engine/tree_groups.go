package engine

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"kernmap/engine/answer/diff"
	"kernmap/engine/diag"
)

// Group is the kernels that have one and the same change. Its Kernel is the first of them.
type Group struct {
	*diff.Kernel
	Count   int      `json:"count"`
	Members []Member `json:"members"`
	// Launcher is set where the kernels are held against a launcher's struct, and not against their old selves.
	Launcher *LauncherPlace `json:"launcher,omitempty"`

	// at is where the first of them is.
	at [2]site
	// nameless holds the first of them where the names are left out.
	nameless *Comparison
}

// Member is one kernel of a Group. It has no name where the verdict is on a whole file.
type Member struct {
	Name string `json:"name,omitempty"`
	CPU  string `json:"cpu,omitempty"`
	File string `json:"file"`
	// Line is 0 in a binary, and for a kernel that the new side lacks.
	Line      int    `json:"line,omitempty"`
	MovedFrom string `json:"moved_from,omitempty"`
}

// change is the same for findings that a reader would want to see once. Symbols and targets are no part of it.
func (f *finding) change() string {
	var text strings.Builder
	fmt.Fprintln(&text, f.Verdict, f.Headline, f.Summary, f.launcher)
	for _, change := range f.Changes {
		if change.Subject != diff.Symbol {
			fmt.Fprintln(&text, change.Kinds, change.Label, change.Offsets(), change.Registers(), change.Note)
		}
	}
	if f.IsFile {
		fmt.Fprintln(&text, f.Gaps)
	}
	return text.String()
}

func (f *finding) member() Member {
	at := f.latest()
	m := Member{CPU: at.cpu, File: at.file, Line: f.at[New].line}
	if !f.IsFile {
		m.Name = f.Name
	}
	if before := f.at[Old].file; before != at.file {
		m.MovedFrom = before
	}
	return m
}

func summariseTree(findings []*finding, changedFiles int) *TreeComparison {
	slices.SortStableFunc(findings, func(a, b *finding) int {
		return cmp.Or(b.Verdict.Rank()-a.Verdict.Rank(), strings.Compare(a.latest().file, b.latest().file))
	})
	c := &TreeComparison{ChangedFiles: changedFiles, Groups: []*Group{}}
	byChange := map[string]*Group{}
	kernels := make([]*diff.Kernel, len(findings))
	for i, f := range findings {
		if !f.IsFile {
			f.File = f.latest().file
		}
		change := f.change()
		g := byChange[change]
		if g == nil {
			g = &Group{Kernel: f.Kernel, Launcher: f.launcher, at: f.at}
			c.Groups, byChange[change] = append(c.Groups, g), g
		}
		g.Count, g.Members = g.Count+1, append(g.Members, f.member())
		kernels[i] = f.Kernel
	}
	c.Outcome = diff.Summarise(kernels)
	if len(findings) == 0 {
		c.Summary = "no kernel rests on the " + diag.Count(changedFiles, "changed file")
	}
	if len(findings) == 0 && changedFiles == 0 {
		c.Summary = "no file has changed"
	}
	return c
}

// Reopen hands over a Group's first kernel as a Comparison, with its two files read again for their maps.
// A verdict on a launcher or on a whole file has no maps.
func (t Trees) Reopen(g *Group, use func(*Comparison)) {
	if g.nameless != nil {
		use(g.nameless)
		return
	}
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
