package diff

import (
	"slices"

	"kernmap/engine/read/lex"
	"kernmap/engine/read/outline"
)

// ChangedTypes names the types that both sides declare, in different ways.
func (r *Review) ChangedTypes() []string {
	return slices.DeleteFunc(r.Files[1].Names(outline.Definition), func(name string) bool {
		return !slices.ContainsFunc(r.Files[1].Named(name, outline.Definition), (*outline.Declaration).IsType) || r.isUnlikely(name) || !r.isRedefined(name)
	})
}

// JudgeInstances doubts a template that takes a parameter's type by value. passable gives the changed types that its users can name.
func (r *Review) JudgeInstances(k *Kernel, name string, passable func() []string) {
	takesAnyType, takesRecords := false, false
	for _, d := range r.Files[1].Named(name, outline.Kernel) {
		if lex.HasAny(d.Text, "typename", "class") && dependsOnTemplate(d) {
			rest := *d
			rest.Parameters = slices.DeleteFunc(slices.Clone(d.Parameters), func(p outline.Parameter) bool { return slices.Contains(d.Numbers, p.Type) })
			takesAnyType, takesRecords = true, takesRecords || dependsOnTemplate(&rest)
		}
	}
	if !k.IsUnread() || !takesAnyType || k.Verdict.AtLeast(Undecided) {
		return
	}
	for _, changed := range passable() {
		if takesRecords || slices.ContainsFunc(r.Files[1].Named(changed, outline.Definition), canNameNumber) {
			k.adopt(undecided("its template arguments may rest on %s, whose declaration differs", changed))
			return
		}
	}
}

// compareInstances passes instances that only come.
func (r *Review) compareInstances(name string) finding {
	if gone, come := goneAndCome(r.spellings(name, outline.Instance)); len(gone) > 0 {
		return undecided("the template arguments of %s differ%s", name, firstDifference(gone, come))
	}
	return finding{}
}

// compareUnseenInstances looks at the templates whose signature the text does not have whole.
func (r *Review) compareUnseenInstances() (found finding) {
	for _, name := range r.names(outline.Instance) {
		declared := r.Files[1].Named(name, outline.Kernel)
		if !slices.ContainsFunc(declared, func(d *outline.Declaration) bool { return d.HasBody }) {
			found = found.or(r.compareInstances(name))
		}
	}
	return found
}

// canNameNumber passes an alias, an enum, and a record that holds one.
func canNameNumber(d *outline.Declaration) bool {
	return slices.ContainsFunc(d.Uses, func(word string) bool { return word == "using" || word == "typedef" || word == "enum" })
}
