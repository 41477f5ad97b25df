package engine

import (
	"cmp"
	"path"
	"slices"

	"kernmap/engine/answer/diff"
	"kernmap/engine/diag"
	"kernmap/engine/layout"
	"kernmap/engine/read/outline"
	"kernmap/engine/read/paste"
)

// review completes the verdicts from the two texts, and adds those on what has no layout.
func (c *Comparison) review() {
	reviews, byFile := c.reviews()
	for _, k := range c.Kernels {
		var files [2]string
		for side, i := range k.Entries {
			if i >= 0 {
				_, files[side], _ = c.Documents[side].origin(i)
			}
		}
		home := byFile[cmp.Or(files[New], files[Old])]
		switch {
		case home != nil:
			// The kernel may have moved from another file of the diff.
			r := home
			if from := byFile[cmp.Or(files[Old], files[New])]; from != home {
				r = diff.NewReview(from.Files[Old], home.Files[New])
			}
			names := c.declaredNames(k.Entries, r)
			r.Judge(k.Kernel, names)
			home.Note(names, k.Verdict)
		case k.IsUnread() && !c.sameTexts():
			k.Doubt("it cannot be laid out, and the two sides have no text in common to compare")
		}
		k.File = cmp.Or(files[New], files[Old])
		if c.namesHideChange(k) {
			k.Doubt("the two names differ, and do not place all of the arguments")
		}
		if k.IsUnread() && c.sidesDiffer(func(o Options) string { return o.Define + "\x00" + o.Template }) {
			k.Doubt("it cannot be laid out, and the two sides have other macros or template arguments")
		}
	}
	for _, r := range reviews {
		c.addUnlaid(r)
	}
	if len(c.Kernels) == 0 && c.isPatch() {
		c.add(diff.Untouched(unnamed, c.unseen[New]), "")
	}
}

// namesHideChange reports whether a kernel's signature may have changed past the arguments that a tool's output places.
func (c *Comparison) namesHideChange(k *ComparedKernel) bool {
	hasPartial := c.Documents[Old].Has(Partial) || c.Documents[New].Has(Partial)
	if !hasPartial || slices.Contains(k.Entries[:], -1) {
		return false
	}
	var names [2]string
	incomplete := false
	for side, d := range c.Documents {
		names[side] = Demangle(d.Entries[k.Entries[side]].Name)
		if d.Has(Partial) {
			own, err := d.layOut(k.Entries[side])
			incomplete = incomplete || err != nil || own.incomplete != nil
		}
	}
	return incomplete && names[Old] != names[New]
}

func (c *Comparison) isPatch() bool {
	return c.Documents[Old].hasFiles() || c.Documents[New].hasFiles()
}

func (c *Comparison) sidesDiffer(value func(Options) string) bool {
	before, after := c.Documents[Old], c.Documents[New]
	return before != nil && after != nil && value(before.Options) != value(after.Options)
}

func (c *Comparison) sameTexts() bool {
	before, after := c.Documents[Old], c.Documents[New]
	areBothThere := before != nil && after != nil
	return areBothThere && before.Text != "" && before.Text == after.Text
}

func (c *Comparison) add(k *diff.Kernel, file string) {
	k.File = file
	c.Kernels = append(c.Kernels, &ComparedKernel{Kernel: k, Entries: [2]int{-1, -1}})
}

func (c *Comparison) addUnlaid(r *diff.Review) {
	pattern := ""
	for _, d := range c.Documents {
		if d != nil {
			pattern = cmp.Or(pattern, d.Options.Kernel)
		}
	}
	if pattern != "" && !c.isPatch() {
		return
	}
	for _, k := range r.Kernels() {
		if chosen, _ := path.Match(cmp.Or(ShortName(pattern), "*"), ShortName(k.Name)); chosen || pattern == "" {
			k.Name = FunctionName(k.Name)
			c.add(k, r.Files[Old].Name)
		}
	}
	if k := r.Declarations(); k != nil {
		c.add(k, "")
	}
}

// reviews pairs the files of the two sides by name.
func (c *Comparison) reviews() (reviews []*diff.Review, byFile map[string]*diff.Review) {
	if c.verifying || !c.needsReview() {
		return nil, nil
	}
	pairs, names := map[string]*[2]*file{}, []string(nil)
	for side, d := range c.Documents {
		for _, f := range d.files() {
			if pairs[f.Name] == nil {
				absent := &file{File: paste.File{Name: f.Name, Text: Absent}}
				pairs[f.Name], names = &[2]*file{absent, absent}, append(names, f.Name)
			}
			pairs[f.Name][side] = f
		}
	}
	byFile = map[string]*diff.Review{}
	for _, name := range names {
		outlines := outlinesOf(*pairs[name])
		byFile[name] = diff.NewReview(outlines[Old], outlines[New])
		reviews = append(reviews, byFile[name])
	}
	diff.Link(reviews)
	return reviews, byFile
}

// needsReview spares the outlines where the layouts say it all, or the texts cannot be compared.
func (c *Comparison) needsReview() bool {
	before, after := c.Documents[Old], c.Documents[New]
	switch {
	case before == nil || after == nil:
		return c.isPatch()
	case c.isPatch():
		return before.hasFiles() && after.hasFiles()
	case before.Has(Binary) || after.Has(Binary) || before.dialect() != after.dialect():
		return false
	case c.sameTexts() && before.Options.Kernel == after.Options.Kernel:
		return false
	case before.Has(Source) || leavesLinesOut(before.Text):
		return true
	}
	return slices.ContainsFunc(c.Kernels, func(k *ComparedKernel) bool { return k.IsOpen() && (before.Has(IsIR) || k.Old == nil) })
}

// declaredNames gives the names that the two outlines have for a kernel. A side that lacks it takes the other's.
func (c *Comparison) declaredNames(entries [2]int, r *diff.Review) (names [2]string) {
	for side, i := range entries {
		if i < 0 {
			continue
		}
		own, _, index := c.Documents[side].origin(i)
		entry := own.Entries[index]
		names[side] = entry.Name
		if own.Has(Source) {
			names[side] = bareName(entry.Name)
		}
		if own.Has(Source) && !own.Has(HostSide) {
			names[side] = r.Files[side].KernelName(names[side], entry.Line)
		}
	}
	return [2]string{cmp.Or(names[Old], names[New]), cmp.Or(names[New], names[Old])}
}

// failure gives the error of a comparison that has nothing to say but that one side cannot be read.
func (c *Comparison) failure(faults []error) error {
	if len(c.Kernels) == 0 {
		return diag.Errorf(diag.NoKernel, "neither side defines a kernel")
	}
	if len(faults) < len(c.Kernels) || c.isPatch() {
		return nil
	}
	for _, k := range c.Kernels {
		// Source often lacks a header, but IR that fails on one side alone has a mistake.
		layouts, isIR := c.Layouts(k), c.Documents[New].Has(IsIR)
		if layouts == [2]*layout.Layout{} || k.Verdict != diff.Undecided && !isIR {
			return nil
		}
	}
	return faults[0]
}

// outlinesOf reads the two versions of a file in one language.
// They also list the kernels that the source reader only warns about, so that their text is compared.
func outlinesOf(files [2]*file) (outlines [2]*outline.File) {
	var suspects [2][]int
	for side, f := range files {
		text := f.Text
		if f.Name == "" {
			text = paste.Clean(text)
		}
		outlines[side] = outline.Read(withoutCount(f.Name), text, max(files[Old].language, files[New].language))
		outlines[side].Name, suspects[side] = f.Name, f.suspectLines()
	}
	outline.Suspect(outlines, suspects)
	return outlines
}

func (f *file) suspectLines() (lines []int) {
	// Where a file has only suspects, the error points at the first.
	if f.fault != nil && diag.From(f.fault).Code == diag.NoKernel {
		return []int{diag.From(f.fault).Line}
	}
	for _, note := range cmp.Or(f.document, &Document{}).Notes {
		if note.Code == diag.KernelNotRead {
			lines = append(lines, note.Line)
		}
	}
	return lines
}
