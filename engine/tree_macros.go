package engine

import (
	"maps"
	"slices"
	"strings"

	"kernmap/engine/read/lex"
	"kernmap/engine/read/outline"
)

// findChangedMacros notes the macros that the two sides' options or build files define differently, and the files that name one.
func (c *treeComparer) findChangedMacros() {
	c.noteMacros(strings.Fields(c.Sides[Old].Options.Define), strings.Fields(c.Sides[New].Options.Define), inOptions)
	for _, name := range slices.Sorted(maps.Keys(c.changed)) {
		// A file that comes or goes is a build of its own, or is named by one that changes.
		onBothSides := c.Sides[Old].Digests[name] != "" && c.Sides[New].Digests[name] != ""
		isScript := outline.LanguageOf(name) == outline.Other && !isBuildProduct(name)
		if onBothSides && isScript && c.covers(name) {
			c.noteMacros(c.indexes[Old].outline(name, outline.Other).Flags(), c.indexes[New].outline(name, outline.Other).Flags(), name)
		}
	}
	for macro := range c.macros {
		for _, name := range c.indexes[New].includable {
			if c.indexes[New].words(name)[macro] {
				c.touched[name] = true
			}
		}
	}
}

func (c *treeComparer) noteMacros(before, after []string, where string) {
	for _, flag := range slices.Concat(before, after) {
		if strings.HasPrefix(flag, "-f") || slices.Contains(before, flag) == slices.Contains(after, flag) {
			continue
		}
		macro, _, _ := strings.Cut(strings.TrimPrefix(strings.TrimPrefix(flag, "-D"), "-U"), "=")
		for word := range strings.FieldsFuncSeq(macro, lex.EndsWord) {
			c.macros[word] = where
		}
	}
}

// doubtMacros fails a kernel whose arguments rest on a changed macro, unless its two layouts were made under the two values.
func (p *filePair) doubtMacros(f *finding, name string) {
	whole := p.versions[New].whole
	if len(p.macros) == 0 || f.Presence != "" {
		return
	}
	for _, used := range whole.Basis(whole.Named(name, outline.Kernel)) {
		if where := p.macros[used]; where != "" && (f.IsUnread() || where != inOptions) {
			f.Doubt("it rests on the macro " + used + ", whose value differs in " + where)
			return
		}
	}
}

const inOptions = "the options"
