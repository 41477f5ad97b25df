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
		var files, names [2]string
		for side, i := range k.Entries {
			if i >= 0 {
				_, files[side], _ = c.Documents[side].origin(i)
			}
		}
		k.File = cmp.Or(files[New], files[Old])
		r := byFile[k.File]
		if r != nil && files[Old] != files[New] && !slices.Contains(k.Entries[:], -1) {
			r = diff.NewReview(byFile[files[Old]].Files[Old], r.Files[New])
		}
		switch {
		case r != nil:
			for side, i := range k.Entries {
				if i >= 0 {
					names[side] = c.Documents[side].declaredName(i, r.Files[side])
				}
			}
			names = [2]string{cmp.Or(names[Old], names[New]), cmp.Or(names[New], names[Old])}
			r.Judge(k.Kernel, names)
			byFile[k.File].Note(names, k.Verdict)
		case k.IsUnread() && !c.sameTexts():
			k.Doubt("it cannot be laid out, and the two sides have no text in common to compare")
		}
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
		c.add(diff.Untouched(unnamed), "")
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
	if before == nil || after == nil {
		return false
	}
	return before.Text != "" && before.Text == after.Text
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

// reviews pairs the files of the two sides by name. Files in different languages have no text to compare.
func (c *Comparison) reviews() (reviews []*diff.Review, byFile map[string]*diff.Review) {
	if c.verifying || !c.needsReview() {
		return nil, nil
	}
	pairs, names := map[string]*[2]*file{}, []string(nil)
	for side, d := range c.Documents {
		for _, f := range d.files() {
			if pairs[f.Name] == nil {
				pairs[f.Name], names = &[2]*file{}, append(names, f.Name)
			}
			pairs[f.Name][side] = f
		}
	}
	byFile = map[string]*diff.Review{}
	for _, name := range names {
		pair := pairs[name]
		language := max(pair[Old].languageOr(outline.Other), pair[New].languageOr(outline.Other))
		outlines := [2]*outline.File{pair[Old].outline(name, language), pair[New].outline(name, language)}
		addSuspects(*pair, outlines)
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
	case c.sameTexts() && !c.namesTwoKernels():
		return false
	case before.Has(Source) || leavesLinesOut(before.Text):
		return true
	}
	return slices.ContainsFunc(c.Kernels, func(k *ComparedKernel) bool { return k.IsOpen() && (before.Has(IsIR) || k.Old == nil) })
}

func (c *Comparison) namesTwoKernels() bool {
	return c.sidesDiffer(func(o Options) string { return o.Kernel })
}

func (f *file) languageOr(fallback outline.Language) outline.Language {
	if f == nil {
		return fallback
	}
	return f.language
}

func (f *file) outline(name string, language outline.Language) *outline.File {
	text := Absent
	if f != nil {
		text = f.Text
	}
	if name == "" {
		text = paste.Clean(text)
	}
	outlined := outline.Read(withoutCount(name), text, language)
	outlined.Name = name
	return outlined
}

// declaredName gives the name that an outline has for an entry.
func (d *Document) declaredName(i int, f *outline.File) string {
	own, _, index := d.origin(i)
	entry := own.Entries[index]
	if !own.Has(Source) {
		return entry.Name
	}
	name := bareName(entry.Name)
	if own.Has(HostSide) || len(f.Named(name, outline.Kernel)) > 0 {
		return name
	}
	return cmp.Or(f.KernelAt(entry.Line), name)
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
		if oneSided := layouts != [2]*layout.Layout{}; !oneSided || k.Verdict != diff.Undecided && !isIR {
			return nil
		}
	}
	return faults[0]
}
