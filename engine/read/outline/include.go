package outline

import (
	"slices"
	"strings"
)

// Include adds what a file's headers declare. An #include of a name that isFound no longer counts, since the header's
// own declarations now stand for it. Of the other imports, each counts once.
func (f *File) Include(headers []*File, isFound func(name string) bool) {
	for _, header := range headers {
		for _, d := range header.Declarations {
			d.Line, d.LastLine = 0, -1 // no line of this file
			f.add(d)
		}
	}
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
}
