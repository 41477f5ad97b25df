package engine

import (
	"cmp"
	"iter"
	"slices"
	"strings"
	"sync"
	"unicode"

	"kernmap/engine/answer/diff"
	"kernmap/engine/read/outline"
)

// judge completes a verdict from the texts.
func (p *filePair) judge(f *finding, names [2]string) {
	for side, v := range p.versions {
		if f.Presence() != "" && v.textFault != nil {
			f.Kernel = diff.Unread(f.Name, "On the "+SideName(side)+" side, "+causeOf(v.textFault)+".")
			f.Doubt("one side of its file cannot be read")
		}
	}
	if p.review == nil {
		if f.IsUnread() {
			f.Doubt("it cannot be laid out, and its file has changed")
		}
		return
	}
	p.review.Judge(f.Kernel, names)
	if !f.Verdict.AtLeast(diff.Undecided) {
		p.review.JudgeBranches(f.Kernel, names)
		p.review.JudgeInstances(f.Kernel, names[New], func() []string { return p.typesAround(names[New]) })
	}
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
		if own := p.wordsOf(name); own[kernel] {
			for word := range own {
				words = append(words, word)
			}
		}
	}
	reached := v.whole.Basis([]*outline.Declaration{{Uses: words}})
	return slices.DeleteFunc(slices.Clone(p.changedTypes()), func(name string) bool { return !slices.Contains(reached, name) })
}

func (c *treeComparer) wordsOf(name string) map[string]bool {
	once, _ := c.words.LoadOrStore(name, sync.OnceValue(func() map[string]bool {
		text, _ := c.Sides[New].text(name) // headerOutline answers for what cannot be read
		words := map[string]bool{}
		for word := range identifiers(text) {
			words[word] = true
		}
		return words
	}))
	return once.(func() map[string]bool)()
}

func identifiers(text string) iter.Seq[string] {
	return strings.FieldsFuncSeq(text, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// compareRest gives the verdicts on what only the file's own outline has.
func (p *filePair) compareRest() (findings []*finding) {
	pattern := cmp.Or(p.Sides[New].Options.Kernel, "*")
	for _, k := range p.review.Kernels() {
		f := &finding{Kernel: k}
		for side, v := range p.versions {
			if own := v.own.Named(k.Name, outline.Kernel); len(own) > 0 {
				f.at[side] = site{symbol: k.Name, opened: v.Name, file: v.Name, line: own[0].Line}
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
	k := p.review.Declarations()
	if k == nil {
		return nil
	}
	if after.whole.Language == outline.Other {
		return p.compareScript()
	}
	f := fileFinding(after.Name, "No kernel of it can be laid out. Compare what the build makes.")
	f.Doubt(k.Summary)
	return f
}

// compareScript gives the verdict on a file of the build, or one with Triton's kernels. doubtMacros answers for its -D flags.
func (p *filePair) compareScript() *finding {
	name := p.versions[New].Name
	var packing [2][]string
	for side, tree := range p.Sides {
		packing[side] = slices.DeleteFunc(tree.flagsIn(name), func(flag string) bool { return !strings.HasPrefix(flag, "-f") })
	}
	f := fileFinding(name, "Compare what the build makes.")
	switch {
	case !slices.Equal(packing[Old], packing[New]):
		f.Doubt("a flag of the compiler that changes sizes differs")
	case len(p.versions[New].own.Names(outline.Switch)) == 0:
		return nil
	default:
		f.Summary = "a Triton function has another signature, which only its callers in Python must follow"
	}
	return f
}
