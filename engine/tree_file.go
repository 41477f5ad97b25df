package engine

import (
	"cmp"
	"slices"

	"kernmap/engine/answer/diff"
	"kernmap/engine/diag"
	"kernmap/engine/read/outline"
)

// finding is the verdict on one kernel or file of a tree.
type finding struct {
	*diff.Kernel
	// at is zero for a side that lacks the kernel.
	at [2]site
	// launcher is set where the verdict is on a launcher's struct.
	launcher *LauncherPlace
}

// site is where one side has a kernel. opened is the file that was read, and file the one that defines the kernel.
type site struct {
	symbol, cpu, opened, file string
	line                      int
	// variant is the signature of a kernel of Triton's, which tells those of one name apart.
	variant string
}

// latest is the new site, unless the kernel is gone.
func (f *finding) latest() site { return cmp.Or(f.at[New], f.at[Old]) }

// filePair is the two versions of a file while they are compared.
type filePair struct {
	*treeComparer
	versions [2]*version
	// review is nil where there are no two texts.
	review       *diff.Review
	changedTypes func() []string
}

// compareFile takes the old and the new path.
func (c *treeComparer) compareFile(names [2]string) []*finding {
	p := &filePair{treeComparer: c}
	for side, name := range names {
		p.versions[side] = c.Sides[side].open(name)
		defer p.versions[side].close()
	}
	if unreadable := p.unreadable(); unreadable != nil {
		return []*finding{unreadable}
	}
	p.startReview()
	findings := p.compareEntries()
	// Only source has branches that its reader passes over.
	hasRest := slices.ContainsFunc(p.versions[:], func(v *version) bool { return v.exists && (v.document == nil || v.language == outline.Source) })
	if p.review != nil && hasRest {
		findings = append(findings, p.compareRest()...)
	}
	return findings
}

// unreadable gives the verdict on a file that one side cannot read, or nil.
func (p *filePair) unreadable() *finding {
	const summary = "it may hold kernels, and cannot be read"
	for side, v := range slices.Backward(p.versions[:]) {
		if v.unreadable == nil {
			continue
		}
		f := fileFinding(v.Name, summary, causeOf(side, v.unreadable))
		if !p.versions[Old].exists {
			f.Verdict, f.Headline = diff.KernelAdded, "File added"
		}
		return f
	}
	return nil
}

func causeOf(side int, err error) string {
	return onSide(side, diag.From(diag.WithoutPath(err)).Message)
}

// doubted stands for a kernel that has no layout, and may have changed.
func doubted(name, summary, cause string) *diff.Kernel {
	k := diff.Unread(name, cause)
	k.Doubt(summary)
	return k
}

// fileFinding doubts a file whose kernels are not compared.
func fileFinding(name, summary, cause string) *finding {
	k := doubted(name, summary, cause)
	k.IsFile, k.Gaps[0].What = true, "its kernels"
	return &finding{Kernel: k, at: [2]site{New: {opened: name, file: name}}}
}

// compareEntries compares the kernels that the readers list.
func (p *filePair) compareEntries() (findings []*finding) {
	c := &Comparison{Documents: [2]*Document{p.versions[Old].document, p.versions[New].document}}
	adoptOptions(c.Documents)
	reformed := reformedTemplates(c.Documents)
	for _, entries := range c.matchKernels([2][]int{p.versions[Old].kernels(), p.versions[New].kernels()}, false) {
		// Assumptions take further readings of the source, and are shown only beside a change.
		c.skipsAssumptions = true
		k, _ := c.compare(entries) // the verdict has the cause
		if k.Verdict.Differs() && k.Presence == "" {
			c.skipsAssumptions = false
			k, _ = c.compare(entries)
		}
		f := &finding{Kernel: k}
		for side, i := range entries {
			if i >= 0 {
				f.at[side] = p.versions[side].siteOf(i)
			}
		}
		if f.Presence != "" && reformed[bareName(f.latest().symbol)] {
			if entries[Old] < 0 {
				continue
			}
			f.Kernel = diff.Unread(f.Name, "Its template has other parameters now, so no instance is this one's successor.")
		}
		isIncidental := p.isOnlyIncludedOrNot(f)
		p.judge(f, c, entries)
		if !isIncidental {
			findings = append(findings, f)
		}
	}
	return findings
}

// isOnlyIncludedOrNot recognises a header's kernel that came or went with an #include. The header itself tells whether it exists.
func (p *filePair) isOnlyIncludedOrNot(f *finding) bool {
	at := f.latest()
	if f.Presence == "" || at.file == at.opened {
		return false
	}
	lacking := slices.Index(f.at[:], site{})
	d := p.versions[lacking].document
	if d != nil && d.kernels != nil && d.kernels.PassesOver(at.symbol) {
		return true
	}
	isIncluded := p.versions[lacking].mayInclude(at.file)
	declared := p.indexes[lacking].outline(at.file, outline.Source).Named(bareName(at.symbol), outline.Kernel)
	// Where the header may still be included, the file's macros or launches may have decided.
	return slices.ContainsFunc(declared, func(d *outline.Declaration) bool { return !isIncluded || d.Condition == "" && !d.Template })
}
