package outline

import (
	"maps"
	"slices"
	"strings"

	"kernmap/engine/read/lex"
)

// Reach is what some declarations can rest on.
type Reach struct {
	// Names has the nearest first.
	Names []string
	// open has the namespaces that they are in or mention, at any depth. It is nil where every one counts.
	open map[string]bool
}

// Sees is false for a namesake in a namespace that nothing in the Reach leads to.
func (r Reach) Sees(d *Declaration) bool {
	return r.open == nil || d.namespace == "" || r.open[d.namespace]
}

// Basis lists the names that some declarations rest on, nearest first.
func (f *File) Basis(declarations []*Declaration) []string { return f.Reach(declarations).Names }

// Reach follows the names that some declarations use.
func (f *File) Reach(declarations []*Declaration) Reach {
	r, seen := Reach{open: maps.Clone(f.opened)}, map[string]bool{}
	// unseen holds declarations by their namespace, until something mentions that.
	unseen := map[string][]*Declaration{}
	for queue := slices.Clone(declarations); len(queue) > 0; queue = queue[1:] {
		if r.open != nil {
			for _, name := range slices.Concat(queue[0].within, queue[0].Uses) {
				r.open[name], queue = true, append(queue, unseen[name]...)
				delete(unseen, name)
			}
		}
		for _, name := range queue[0].restsOn() {
			if seen[name] {
				continue
			}
			r.Names, seen[name] = append(r.Names, name), true
			for _, d := range f.Named(name, Definition, Switch) {
				if r.Sees(d) {
					queue = append(queue, d)
				} else {
					unseen[d.namespace] = append(unseen[d.namespace], d)
				}
			}
		}
	}
	return r
}

// These start the names of a function or variable, which counts only where its type is asked for.
const typeOf, resultOf = "the type of ", "the result of "

// IsOfValue reports whether a declaration's name is that of a function or variable.
func IsOfValue(name string) bool { return lex.StartsWithAny(name, typeOf, resultOf) }

func (d *Declaration) restsOn() []string {
	names := slices.Clip(d.Uses)
	for i, word := range d.Uses[:max(0, len(d.Uses)-1)] {
		if word == "decltype" || word == "sizeof" || strings.Contains(word, "typeof") {
			names = append(names, typeOf+d.Uses[i+1])
		}
	}
	return names
}

// openedNamespaces needs the declarations of all headers, since any of them can hold a using directive.
func (f *File) openedNamespaces() map[string]bool {
	opened, imported := map[string]bool{}, []string(nil)
	for _, d := range f.Declarations {
		switch {
		case d.Unlikely:
		case d.isMacro() && slices.Contains(d.Uses, "namespace"), d.Name == WholeFile:
			return nil
		case d.isMacro():
			opened[d.Name] = true // it may stand for any namespace's name
		case d.Role == Import:
			imported = slices.Concat(imported, d.Uses, d.within)
		}
	}
	// A using directive can name an alias or a macro.
	for _, name := range f.Basis([]*Declaration{{Uses: imported}}) {
		opened[name] = true
	}
	return opened
}

// namespaceOf gives the innermost namespace that a scope opens. It is "" unless a name from outside must mention it.
func namespaceOf(scope string) string {
	w := words(strings.Fields(scope))
	isPlain := w.at(0) == "namespace" && len(w) > 1 && !w.has("inline", "(", "[", "#")
	if !isPlain || isMacroName(w.last()) {
		return ""
	}
	return w.last()
}
