package source

import (
	"slices"
	"strings"

	"kernmap/engine/layout"
	"kernmap/engine/read/source/ctype"
)

// argumentSuffixes end the names of structs that hold a kernel's arguments.
var argumentSuffixes = []string{"kernelargs", "kernargs", "kernarg", "kargs", "karg", "arguments", "args", "parameters", "params"}

// Stem gives the same for a kernel and for a struct that is named after it: "row_norm" and "RowNormArgs".
func Stem(name string) string {
	stem, _ := cutArgumentSuffix(name)
	return strings.TrimSuffix(stem, "kernel")
}

func cutArgumentSuffix(name string) (stem string, found bool) {
	name = strings.TrimSuffix(name[strings.LastIndexByte(name, ':')+1:], "_t")
	name = strings.ToLower(strings.ReplaceAll(name, "_", ""))
	for _, suffix := range argumentSuffixes {
		if stem, found := strings.CutSuffix(name, suffix); found {
			return stem, true
		}
	}
	return name, false
}

// namesIn counts the wanted names that a member has, or else its own members do.
func namesIn(member *ctype.Field, wanted map[string]bool) (count int) {
	if wanted[member.Name] {
		return 1
	}
	if member.Type.Kind == ctype.Record {
		for _, inner := range member.Type.Tag.Data[:min(len(member.Type.Tag.Data), layout.MaxMembers)] {
			if wanted[inner.Name] {
				count++
			}
		}
	}
	return count
}

// Likeliest gives the struct that most plainly holds a kernel's arguments, which may be unknown. It prefers, in turn:
// one with members, more of the arguments' names, a name such as KernelArgs, a pointer, and the later one.
func (h *Host) Likeliest(arguments []*layout.Field) int {
	wanted := map[string]bool{}
	for _, argument := range arguments {
		wanted[strings.TrimSuffix(argument.Name, ".coerce")] = argument.Name != ""
	}
	best, bestScores := 0, []int(nil)
	for i, s := range h.file.Structs {
		const hasMembers, shared, named, hasPointer = 0, 1, 2, 3
		scores := make([]int, 4)
		for _, member := range s.Type.Tag.Data {
			scores[hasMembers] = 1
			scores[shared] += namesIn(member, wanted)
			if member.Type.Kind == ctype.Pointer {
				scores[hasPointer] = 1
			}
		}
		if _, found := cutArgumentSuffix(h.Names[i]); found {
			scores[named] = 1
		}
		// One name in common, such as n, is chance.
		if scores[shared] == 1 && len(arguments) > 2 {
			scores[shared] = 0
		}
		if slices.Compare(scores, bestScores) >= 0 {
			best, bestScores = i, scores
		}
	}
	return best
}
