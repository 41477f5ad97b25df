package diff

import (
	"slices"

	"kernmap/engine/read/outline"
)

// JudgeInstances doubts a template that takes a parameter's type by value, where a type has changed that its users can pass.
// words gives the names in the files that use the template.
func (r *Review) JudgeInstances(k *Kernel, name string, words func() []string) {
	f := r.Files[1]
	takesAnyType := func(d *outline.Declaration) bool { return d.Template && dependsOnTemplate(d) }
	if k.isOneSided() || !slices.ContainsFunc(f.Named(name, outline.Kernel), takesAnyType) {
		return
	}
	for _, used := range f.Basis([]*outline.Declaration{{Uses: words()}}) {
		if slices.ContainsFunc(f.Named(used, outline.Definition), isType) && r.isRedefined(used) {
			k.adopt(undecided("its template arguments may rest on %s, whose declaration differs", used))
			return
		}
	}
}

func isType(d *outline.Declaration) bool {
	return slices.ContainsFunc(d.Uses, func(word string) bool { return slices.Contains(typeKeywords, word) })
}

// Presence is "added" or "removed" for a kernel that one side lacks, and otherwise empty.
func (k *Kernel) Presence() string { return k.presence }
