package target

import (
	_ "embed"
	"slices"
	"strconv"
	"strings"
	"sync"
)

//go:embed intrinsics.txt
var intrinsicTable string

// intrinsicRows is the table without its heading. It is sorted.
var intrinsicRows = sync.OnceValue(func() []string {
	heading := strings.LastIndex(intrinsicTable, "\n#")
	return strings.Split(strings.TrimSpace(intrinsicTable[heading:]), "\n")[1:]
})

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

func findIntrinsic(name string) (releases string, found bool) {
	rows := intrinsicRows()
	i, _ := slices.BinarySearch(rows, name)
	if i == len(rows) {
		return "", false
	}
	first, releases, _ := strings.Cut(rows[i], " ")
	return releases, first == name
}
