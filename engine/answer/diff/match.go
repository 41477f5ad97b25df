package diff

import (
	"slices"
	"strings"

	"kernmap/engine/layout"
)

// unmatched is the partner of what the other side lacks.
const unmatched = -1

// pairing holds, for each index of one side, the index of its partner on the other.
type pairing struct{ ofOld, ofNew []int }

func newPairing(before, after int) pairing {
	p := pairing{make([]int, before), make([]int, after)}
	for _, side := range [][]int{p.ofOld, p.ofNew} {
		for i := range side {
			side[i] = unmatched
		}
	}
	return p
}

func (p pairing) join(i, j int) { p.ofOld[i], p.ofNew[j] = j, i }

// joinUnique pairs what is still alone and has a key that no other such item of its side has.
// The zero key is none.
func joinUnique[K comparable](p pairing, oldKey, newKey func(int) K) {
	before, after := uniqueKeys(p.ofOld, oldKey), uniqueKeys(p.ofNew, newKey)
	for key, i := range before {
		if j, ok := after[key]; ok && i != unmatched && j != unmatched {
			p.join(i, j)
		}
	}
}

func uniqueKeys[K comparable](partners []int, key func(int) K) map[K]int {
	var none K
	indices := map[K]int{}
	for i, partner := range partners {
		if partner != unmatched {
			continue
		}
		if k := key(i); k != none {
			if _, repeated := indices[k]; repeated {
				indices[k] = unmatched
			} else {
				indices[k] = i
			}
		}
	}
	return indices
}

// plainName is an argument's name without what clang appends when it passes it as another type.
// A number is no name.
func plainName(name string) string {
	if strings.Trim(name, "%0123456789") == "" {
		return ""
	}
	return strings.TrimSuffix(name, ".coerce")
}

// usableNames gives each side's names, with "" for those that are missing or that either side repeats.
func usableNames(before, after []*layout.Field) (oldNames, newNames []string) {
	repeated := map[string]bool{}
	list := func(fields []*layout.Field) []string {
		names, seen := make([]string, len(fields)), make(map[string]bool, len(fields))
		for i, f := range fields {
			names[i] = plainName(f.Name)
			if seen[names[i]] {
				repeated[names[i]] = true
			}
			seen[names[i]] = true
		}
		return names
	}
	oldNames, newNames = list(before), list(after)
	for _, names := range [][]string{oldNames, newNames} {
		for i, name := range names {
			if repeated[name] {
				names[i] = ""
			}
		}
	}
	return oldNames, newNames
}

// matchArguments pairs by name, and the rest by the smallest edit. alike says that two could be the same argument.
func matchArguments(oldNames, newNames []string, alike func(i, j int) bool) pairing {
	p := newPairing(len(oldNames), len(newNames))
	joinUnique(p, func(i int) string { return oldNames[i] }, func(j int) string { return newNames[j] })
	if slices.Contains(p.ofOld, unmatched) && slices.Contains(p.ofNew, unmatched) {
		align(p, alike)
	}
	fromStart := func(i int) int { return i + 1 }
	joinUnique(p, fromStart, fromStart)
	return p
}

// joinInOrder pairs what is still alone and has one key, first with first.
func joinInOrder[K comparable](p pairing, oldKey, newKey func(int) K) {
	waiting := map[K][]int{}
	for i, partner := range p.ofOld {
		if partner == unmatched {
			waiting[oldKey(i)] = append(waiting[oldKey(i)], i)
		}
	}
	for j, partner := range p.ofNew {
		if queue := waiting[newKey(j)]; partner == unmatched && len(queue) > 0 {
			p.join(queue[0], j)
			waiting[newKey(j)] = queue[1:]
		}
	}
}
