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
	own := r.Files[1].Named(name, outline.Kernel)
	takesAnyType := func(d *outline.Declaration) bool { return hasTypeParameter(d) && dependsOnTemplate(d) }
	if !k.IsUnread() || !slices.ContainsFunc(own, takesAnyType) {
		return
	}
	takesRecords := slices.ContainsFunc(own, func(d *outline.Declaration) bool { return takesAnyType(withoutNumbers(d)) })
	for _, changed := range passable() {
		if takesRecords || slices.ContainsFunc(r.Files[1].Named(changed, outline.Definition), canNameNumber) {
			k.adopt(undecided("its template arguments may rest on %s, whose declaration differs", changed))
			return
		}
	}
}

func hasTypeParameter(d *outline.Declaration) bool {
	return strings.Contains(d.Text, "typename") || strings.Contains(d.Text, "class")
}

func withoutNumbers(d *outline.Declaration) *outline.Declaration {
	rest := *d
	rest.Parameters = slices.DeleteFunc(slices.Clone(d.Parameters), func(p outline.Parameter) bool { return slices.Contains(d.Numbers, p.Type) })
	return &rest
}

// canNameNumber passes an alias, an enum, and a record that holds one.
func canNameNumber(d *outline.Declaration) bool {
	return slices.ContainsFunc(d.Uses, func(word string) bool { return word == "using" || word == "typedef" || word == "enum" })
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
