package outline

import (
	"slices"
	"strings"
)

// With gives the outline of a file and its headers together. An #include of a name that isFound no longer counts, since the header's
// own declarations now stand for it. Of the other imports, each counts once.
//
// The lent headers are those that only the file's other version includes. What merely comes or goes with them
// redefines nothing, so it is added too: all but the packing, and the macros that this version knows of.
func (f *File) With(headers, lent []*File, isFound func(name string) bool) *File {
	f = new(*f)
	f.Declarations = slices.Clone(f.Declarations)
	headers = append(slices.Clone(headers), f.harmlessPart(headers, lent)...)
	slices.SortFunc(headers, func(a, b *File) int { return strings.Compare(a.Name, b.Name) })
	for _, header := range headers {
		for _, d := range header.Declarations {
			d.Line, d.LastLine = 0, -1 // no line of this file
			f.add(d)
		}
	}
	f.index()
	f.opened = f.openedNamespaces()
	f.resolveUsings()
	seen := map[string]bool{}
	f.Declarations = slices.DeleteFunc(f.Declarations, func(d Declaration) bool {
		if d.Role != Import {
			return false
		}
		name, isInclude := strings.CutPrefix(strings.ReplaceAll(d.Text, " ", ""), "#include")
		repeated := seen[d.Condition+d.Text]
		seen[d.Condition+d.Text] = true
		return repeated || isInclude && isFound(strings.Trim(name, `"<>`))
	})
	f.index()
	return f
}

// resolveUsings lets a using directive stand for the names of its namespace, where those are seen. It then counts only where one is used.
func (f *File) resolveUsings() {
	for i := range f.Declarations {
		using := &f.Declarations[i]
		if using.Role != Import || !slices.Contains(using.Uses, "namespace") {
			continue
		}
		namespace := words(strings.Fields(using.Text)).last()
		for _, d := range f.Declarations {
			if d.Role != Import && d.Name != Imports && slices.Contains(d.within, namespace) {
				using.Role, using.Also = Definition, append(append(using.Also, d.Name), d.Also...)
			}
		}
	}
}

func (f *File) harmlessPart(headers, lent []*File) (parts []*File) {
	if len(lent) == 0 {
		return nil
	}
	known := map[string]bool{}
	for _, file := range append(slices.Clone(headers), f) {
		for _, d := range file.Declarations {
			known[d.Name] = true
			for _, name := range d.Uses {
				known[name] = true
			}
		}
	}
	for _, header := range lent {
		harmless := slices.DeleteFunc(slices.Clone(header.Declarations), func(d Declaration) bool {
			isKnownMacro := d.isMacro() && known[d.Name]
			return d.Role == Kernel || d.Role == Setting || isKnownMacro
		})
		parts = append(parts, &File{Name: header.Name, Declarations: harmless})
	}
	return parts
}
