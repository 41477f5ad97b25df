package diff

import (
	"slices"
	"strings"

	"kernmap/engine/read/outline"
)

// ChangedTypes names the types that both sides declare, in different ways.
func (r *Review) ChangedTypes() []string {
	return slices.DeleteFunc(r.Files[1].Names(outline.Definition), func(name string) bool {
		return !slices.ContainsFunc(r.Files[1].Named(name, outline.Definition), isType) || !r.isRedefined(name)
	})
}

// JudgeInstances doubts a template that takes a parameter's type by value. passable gives the changed types that its users can name.
func (r *Review) JudgeInstances(k *Kernel, name string, passable func() []string) {
	takesAnyType := func(d *outline.Declaration) bool { return d.Template && dependsOnTemplate(d) }
	if !k.IsUnread() || !slices.ContainsFunc(r.Files[1].Named(name, outline.Kernel), takesAnyType) {
		return
	}
	if types := passable(); len(types) > 0 {
		k.adopt(undecided("its template arguments may rest on %s, whose declaration differs", types[0]))
	}
}

// JudgeBranches doubts a kernel whose layouts agree, where one of several alternatives that it rests on has changed:
// the layouts show only the branch of the GPU and the macros at hand.
func (r *Review) JudgeBranches(k *Kernel, names [2]string) {
	if k.Old == nil || k.New == nil || r.Files[1].Language != outline.Source {
		return
	}
	for _, name := range r.Files[1].Basis(r.Files[1].Named(names[1], outline.Kernel)) {
		if slices.ContainsFunc(r.Files[1].Named(name, outline.Definition, outline.Switch), hasBranches) && r.isRedefined(name) {
			k.adopt(undecided("it rests on %s, whose declaration differs and depends on an #if", name))
			return
		}
	}
}

func hasBranches(d *outline.Declaration) bool {
	return strings.Contains(d.Text, "# if") || d.Condition != ""
}

func isType(d *outline.Declaration) bool {
	return slices.ContainsFunc(d.Uses, func(word string) bool { return slices.Contains(typeKeywords, word) })
}

// Presence is "added" or "removed" for a kernel that one side lacks, and otherwise empty.
func (k *Kernel) Presence() string { return k.presence }
