package engine

import (
	"context"
	"maps"
	"slices"
	"strings"

	"kernmap/engine/read/outline"
)

// findChangedMacros notes the macros that the two sides' options or build files define differently.
func (c *treeComparer) findChangedMacros() {
	c.noteMacros(strings.Fields(c.Sides[Old].Options.Define), strings.Fields(c.Sides[New].Options.Define), inOptions)
	for _, name := range slices.Sorted(maps.Keys(c.changed)) {
		// A file that comes or goes is a build of its own, or is named by one that changes.
		onBothSides := c.Sides[Old].Digests[name] != "" && c.Sides[New].Digests[name] != ""
		if onBothSides && c.covers(name) && outline.LanguageOf(name) == outline.Other {
			c.noteMacros(c.Sides[Old].flagsIn(name), c.Sides[New].flagsIn(name), name)
		}
	}
}

// flagsIn lists the compiler's flags in a file of the build that can bear on a layout.
func (t Tree) flagsIn(name string) (flags []string) {
	if isBuildProduct(name) {
		return nil
	}
	text, _ := t.text(name) // what is no text has none
	for _, d := range outline.Read(name, text, outline.Other).Declarations {
		if d.Role == outline.Setting {
			flags = append(flags, strings.Fields(d.Text)...)
		}
	}
	return flags
}

func (c *treeComparer) noteMacros(before, after []string, where string) {
	for _, flag := range slices.Concat(before, after) {
		if strings.HasPrefix(flag, "-f") || slices.Contains(before, flag) == slices.Contains(after, flag) {
			continue
		}
		macro, _, _ := strings.Cut(strings.TrimPrefix(strings.TrimPrefix(flag, "-D"), "-U"), "=")
		for word := range identifiers(macro) {
			c.macros[word] = where
		}
	}
}

// macroUsers lists the source files that name a changed macro.
func (c *treeComparer) macroUsers() (users []string) {
	if len(c.macros) == 0 {
		return nil
	}
	files := c.Sides[New].includable()
	for i, words := range onEveryCore(context.Background(), files, c.wordsOf) {
		for macro := range c.macros {
			if words[macro] {
				users = append(users, files[i])
			}
		}
	}
	return users
}

// doubtMacros fails a kernel whose arguments rest on a changed macro, unless its two layouts were made under the two values.
func (p *filePair) doubtMacros(f *finding, name string) {
	whole := p.versions[New].whole
	if len(p.macros) == 0 || f.Presence() != "" {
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
