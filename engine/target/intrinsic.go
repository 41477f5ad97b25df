package target

import (
	_ "embed"
	"sort"
	"strconv"
	"strings"
)

//go:embed intrinsics.txt
var intrinsicTable string

// KnowsIntrinsic reports whether the release expands a call in place. To llc, an
// "llvm." name that it does not know is an external function like any other.
func (r Release) KnowsIntrinsic(name string) bool {
	name, ok := strings.CutPrefix(name, "llvm.")
	if !ok {
		return false
	}
	releases, found := findIntrinsic(name)
	for !found && name != "" {
		releases, found = findIntrinsic(name + "*")
		name = name[:max(0, strings.LastIndexByte(name, '.'))]
	}
	return found && (releases == "" || strings.Contains(releases, strconv.Itoa(r.Version)))
}

// findIntrinsic searches the table's text in place. Its rows are sorted, and its heading sorts first.
func findIntrinsic(name string) (releases string, found bool) {
	rowAt := func(at int) string {
		row, _, _ := strings.Cut(intrinsicTable[strings.LastIndexByte(intrinsicTable[:at], '\n')+1:], "\n")
		return row
	}
	at := sort.Search(len(intrinsicTable), func(at int) bool { return rowAt(at) >= name })
	first, releases, _ := strings.Cut(rowAt(at), " ")
	return releases, first == name && name != ""
}
