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
func (r Release) KnowsIntrinsic(name string) bool { return r.lists("", name) }

// MayCallBack reports whether the release's attributor takes an intrinsic for a call of unknown code, since it lacks nocallback.
func (r Release) MayCallBack(intrinsic string) bool { return r.lists("callback:", intrinsic) }

// lists looks for an intrinsic among the rows that start with a mark, with or without its type suffixes.
func (r Release) lists(mark, intrinsic string) bool {
	name, ok := strings.CutPrefix(intrinsic, "llvm.")
	if !ok {
		return false
	}
	if r.hasRow(mark + name) {
		return true
	}
	for ; name != ""; name = name[:max(0, strings.LastIndexByte(name, '.'))] {
		if r.hasRow(mark + name + "*") {
			return true
		}
	}
	return false
}

// hasRow reports whether the table lists the name for this release.
func (r Release) hasRow(name string) bool {
	ranges, found := findIntrinsic(name)
	if !found || ranges == "" {
		return found
	}
	for span := range strings.FieldsSeq(ranges) {
		from, to, _ := strings.Cut(span, "-")
		first, _ := strconv.Atoi(from) // an open end gives 0
		last, _ := strconv.Atoi(to)
		if r.Version >= first && (last == 0 || r.Version <= last) {
			return true
		}
	}
	return false
}

// findIntrinsic searches the table's text in place. Its rows are sorted, and its heading sorts first.
func findIntrinsic(name string) (ranges string, found bool) {
	rowAt := func(at int) string {
		row, _, _ := strings.Cut(intrinsicTable[strings.LastIndexByte(intrinsicTable[:at], '\n')+1:], "\n")
		return row
	}
	at := sort.Search(len(intrinsicTable), func(at int) bool { return rowAt(at) >= name })
	first, ranges, _ := strings.Cut(rowAt(at), " ")
	return ranges, first == name && name != ""
}
