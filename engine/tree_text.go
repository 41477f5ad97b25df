package engine

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"

	"kernmap/engine/answer/diff"
	"kernmap/engine/read/outline"
)

// startReview gives the two versions their outlines, unless one is a binary or they are in different languages.
func (p *filePair) startReview() {
	before, after := p.versions[Old], p.versions[New]
	language := max(before.language, after.language)
	if language == outline.Prose || min(before.language, after.language) != outline.Other && before.language != after.language {
		return
	}
	for side, own := range outlinesOf([2]*file{&before.file, &after.file}) {
		v := p.versions[side]
		v.own, v.headers = own, p.indexes[side].headers(v.Name, v.document.Headers())
	}
	only := [2][]string{p.sameHeadersOnlyOf(before, after), p.sameHeadersOnlyOf(after, before)}
	for side, v := range p.versions {
		outlines := func(names []string) (files []*outline.File) {
			for _, name := range names {
				files = append(files, p.indexes[side].outline(name, language))
			}
			return files
		}
		var lent []string
		if len(only[side]) == 0 && v.exists {
			lent = only[1-side]
		}
		isFound := func(name string) bool { return len(p.indexes[side].candidates(".", name)) > 0 }
		v.whole = v.own.With(outlines(v.headers), outlines(lent), isFound)
	}
	p.review = diff.NewReview(before.whole, after.whole)
	p.changedTypes = sync.OnceValue(p.review.ChangedTypes)
}

// sameHeadersOnlyOf lists the unchanged headers that one version includes and the other does not.
func (c *treeComparer) sameHeadersOnlyOf(v, other *version) []string {
	return slices.DeleteFunc(slices.Clone(v.headers), func(name string) bool { return c.changed[name] || slices.Contains(other.headers, name) })
}

// judge completes a verdict from the texts, which also have the lines of a header's kernels.
func (p *filePair) judge(f *finding, c *Comparison, entries [2]int) {
	for side, v := range p.versions {
		if f.Presence != "" && unlessKernelless(v.fault) != nil {
			f.Kernel = doubted(f.Name, "one side of its file cannot be read", causeOf(side, v.fault))
		}
	}
	if p.review == nil {
		if f.IsUnread() {
			f.Doubt("it cannot be laid out, and its file has changed")
		}
		return
	}
	names := c.declaredNames(entries, p.review)
	for side, at := range f.at {
		if at.file != at.opened {
			f.at[side].line = p.indexes[side].outline(at.file, outline.Source).KernelLine(names[side])
		}
	}
	p.review.Judge(f.Kernel, names)
	p.review.JudgeInstances(f.Kernel, names[New], func() []string { return p.typesAround(names[New]) })
	p.doubtMacros(f, names[New])
	p.review.Note(names, f.Verdict)
	if f.IsUnread() && p.Sides[Old].Options.Template != p.Sides[New].Options.Template {
		f.Doubt("it cannot be laid out, and the two sides have other template arguments")
	}
}

// typesAround gives the changed types that the files which mention a kernel can name, and so pass to it.
func (p *filePair) typesAround(kernel string) []string {
	if len(p.changedTypes()) == 0 {
		return nil
	}
	v := p.versions[New]
	var words []string
	for _, name := range append([]string{v.Name}, v.headers...) {
		if own := p.indexes[New].words(name); own[kernel] {
			words = slices.AppendSeq(words, maps.Keys(own))
		}
	}
	reached := v.whole.Basis([]*outline.Declaration{{Uses: words}})
	return slices.DeleteFunc(slices.Clone(p.changedTypes()), func(name string) bool { return !slices.Contains(reached, name) })
}

// compareRest gives the verdicts on what only the file's own outline has.
func (p *filePair) compareRest() (findings []*finding) {
	pattern := cmp.Or(p.Sides[New].Options.Kernel, "*")
	for _, k := range p.review.Kernels() {
		f := &finding{Kernel: k}
		for side, v := range p.versions {
			if len(v.own.Named(k.Name, outline.Kernel)) > 0 {
				f.at[side] = site{symbol: k.Name, opened: v.Name, file: v.Name, line: v.own.KernelLine(k.Name)}
			}
		}
		if f.at != [2]site{} && fits(newPattern(pattern), k.Name) {
			k.Name = FunctionName(k.Name)
			findings = append(findings, f)
		}
	}
	if f := p.compareDeclarations(); f != nil {
		findings = append(findings, f)
	}
	return findings
}

// compareDeclarations covers text that no kernel answers for. Source needs none of that, since its users are opened.
func (p *filePair) compareDeclarations() *finding {
	before, after := p.versions[Old], p.versions[New]
	isRead := before.document != nil || after.document != nil
	if isRead || after.whole.Language == outline.Source {
		return nil
	}
	// doubtMacros answers for the -D flags.
	sizeFlags := func(side int) []string {
		return slices.DeleteFunc(p.versions[side].own.Flags(), func(flag string) bool { return !strings.HasPrefix(flag, "-f") })
	}
	switch k := p.review.Declarations(); {
	case k == nil:
		return nil
	case after.whole.Language != outline.Other:
		return fileFinding(after.Name, k.Summary, "No kernel of it can be laid out. Compare what the build makes.")
	case !slices.Equal(sizeFlags(Old), sizeFlags(New)):
		return fileFinding(after.Name, "a flag of the compiler that changes sizes differs", "Compare what the build makes.")
	case len(after.own.Names(outline.Switch)) == 0:
		return nil
	}
	f := fileFinding(after.Name, "a Triton function has another signature, which only its callers in Python must follow", "Compare what the build makes.")
	f.Verdict, f.Headline = diff.NoKnownChange, "Not compared"
	return f
}
