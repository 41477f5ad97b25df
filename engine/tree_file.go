package engine

import (
	"cmp"
	"slices"
	"sync"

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
	if names[Old] == names[New] && !c.mayDiffer(names[New]) {
		return nil
	}
	p := &filePair{treeComparer: c}
	for side, name := range names {
		p.versions[side] = c.Sides[side].open(name)
		defer p.versions[side].close()
	}
	if unreadable := p.unreadable(); unreadable != nil {
		return []*finding{unreadable}
	}
	if c.outline(p.versions) {
		p.review = diff.NewReview(p.versions[Old].whole, p.versions[New].whole)
		p.changedTypes = sync.OnceValue(p.review.ChangedTypes)
	}
	findings := p.compareEntries()
	if p.review != nil && !p.isListedWhole() {
		findings = append(findings, p.compareRest()...)
	}
	return findings
}

// isListedWhole reports whether the readers have seen every kernel. Only source has branches that they pass over.
func (p *filePair) isListedWhole() bool {
	return !slices.ContainsFunc(p.versions[:], func(v *version) bool { return v.exists && (v.document == nil || v.language == outline.Source) })
}

// mayDiffer spares source that has no kernel, and source whose headers have only a namesake that changed.
func (c *treeComparer) mayDiffer(name string) bool {
	if c.changed[name] || !isIncludable(name) {
		return true
	}
	differs, hasKernel := c.optionsDiffer, false
	for _, graph := range c.includes {
		for _, each := range append(graph.headers(name, nil), name) {
			s := graph.scan(each)
			differs = differs || c.touched[each] || graph.includesAnything(s)
			hasKernel = hasKernel || s.mentionsKernel || graph.includesAnything(s)
		}
	}
	return differs && hasKernel
}

// unreadable gives the verdict on a file that one side cannot read, or nil.
func (p *filePair) unreadable() *finding {
	for _, side := range []int{New, Old} {
		v := p.versions[side]
		if v.unreadable == nil {
			continue
		}
		f := fileFinding(v.Name, "On the "+SideName(side)+" side, "+causeOf(v.unreadable)+".")
		if p.versions[Old].exists {
			f.Doubt("it may hold kernels, and cannot be read")
		} else {
			f.Verdict, f.Headline, f.Summary = diff.KernelAdded, "File added", "it may hold kernels, and cannot be read"
		}
		return f
	}
	return nil
}

func causeOf(err error) string { return diag.From(diag.WithoutPath(err)).Message }

// fileFinding stands for a file whose kernels are not compared.
func fileFinding(name, cause string) *finding {
	k := diff.Unread(name, cause)
	k.IsFile, k.Gaps[0].What = true, "its kernels"
	return &finding{Kernel: k, at: [2]site{New: {opened: name, file: name}}}
}

// compareEntries compares the kernels that the readers list.
func (p *filePair) compareEntries() (findings []*finding) {
	c := &Comparison{Documents: [2]*Document{p.versions[Old].document, p.versions[New].document}}
	adoptOptions(c.Documents)
	forms := [2]instanceForms{p.versions[Old].instanceForms(), p.versions[New].instanceForms()}
	for _, entries := range c.matchKernels([2][]int{p.versions[Old].kernels(), p.versions[New].kernels()}, false) {
		// Assumptions take further readings of the source, and are shown only beside a change.
		c.skipsAssumptions = true
		k, _ := c.compare(entries) // the verdict has the cause
		if k.Verdict.Differs() && k.Presence() == "" {
			c.skipsAssumptions = false
			k, _ = c.compare(entries)
		}
		f := &finding{Kernel: k}
		var declared [2]string
		for side, i := range entries {
			if i >= 0 {
				f.at[side], declared[side] = p.locate(side, i)
			}
		}
		if isReformed(f, forms) {
			if entries[Old] < 0 {
				continue
			}
			f.asReformed()
		}
		isIncidental := p.isOnlyIncludedOrNot(f)
		p.judge(f, [2]string{cmp.Or(declared[Old], declared[New]), cmp.Or(declared[New], declared[Old])})
		if !isIncidental {
			findings = append(findings, f)
		}
	}
	return findings
}

// locate gives an entry's site, and its name in the outline.
func (p *filePair) locate(side, i int) (at site, declared string) {
	v := p.versions[side]
	entry := v.document.Entries[i]
	at = site{symbol: entry.Name, cpu: entry.CPU, opened: v.Name, file: cmp.Or(entry.Header, v.Name), line: entry.Line}
	at.variant = v.document.triton[i].comments()
	if p.review == nil {
		return at, entry.Name
	}
	declared = v.document.declaredName(i, v.whole)
	if entry.Header != "" {
		at.line = kernelLine(p.headerOutline(side, entry.Header, outline.Source), declared)
	}
	return at, declared
}

// kernelLine is 0 where an outline has no such kernel.
func kernelLine(f *outline.File, name string) int {
	if found := f.Named(name, outline.Kernel); len(found) > 0 {
		return found[0].Line
	}
	return 0
}

// isOnlyIncludedOrNot recognises a header's kernel that came or went with an #include. The header itself tells whether it exists.
func (p *filePair) isOnlyIncludedOrNot(f *finding) bool {
	at := f.latest()
	if f.Presence() == "" || at.file == at.opened {
		return false
	}
	lacking := slices.Index(f.at[:], site{})
	if d := p.versions[lacking].document; d != nil && d.kernels != nil && d.kernels.PassesOver(at.symbol) {
		return true
	}
	isIncluded := p.versions[lacking].mayInclude(at.file)
	declared := p.headerOutline(lacking, at.file, outline.Source).Named(bareName(at.symbol), outline.Kernel)
	// Where the header may still be included, the file's macros or launches may have decided.
	return slices.ContainsFunc(declared, func(d *outline.Declaration) bool { return !isIncluded || d.Condition == "" && !d.Template })
}
