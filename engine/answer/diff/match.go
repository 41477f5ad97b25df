package diff

import (
	"slices"
	"strings"
)

// unmatched is the partner of what the other side lacks.
const unmatched = -1

// pairing holds two lists, and for each index of one the index of its partner in the other.
type pairing[T any] struct {
	before, after []T
	ofOld, ofNew  []int
}

func newPairing[T any](before, after []T) pairing[T] {
	alone := []int{unmatched}
	return pairing[T]{before, after, slices.Repeat(alone, len(before)), slices.Repeat(alone, len(after))}
}

// join does nothing unless both are still alone.
func (p pairing[T]) join(i, j int) {
	if p.ofOld[i] == unmatched && p.ofNew[j] == unmatched {
		p.ofOld[i], p.ofNew[j] = j, i
	}
}

// joinInOrder pairs what is still alone and has one key, first with first.
func (p pairing[T]) joinInOrder(key func(T) string) pairing[T] {
	after := aloneByKey(p.after, p.ofNew, key)
	for k, before := range aloneByKey(p.before, p.ofOld, key) {
		for n := range min(len(before), len(after[k])) {
			p.join(before[n], after[k][n])
		}
	}
	return p
}

// joinUnique pairs what is still alone and has a key that no other such item of its side has. The empty key is none.
func (p pairing[T]) joinUnique(key func(T) string) pairing[T] {
	after := aloneByKey(p.after, p.ofNew, key)
	for k, before := range aloneByKey(p.before, p.ofOld, key) {
		if k != "" && len(before) == 1 && len(after[k]) == 1 {
			p.join(before[0], after[k][0])
		}
	}
	return p
}

func aloneByKey[T any](items []T, partners []int, key func(T) string) map[string][]int {
	indices := map[string][]int{}
	for i, item := range items {
		if partners[i] == unmatched {
			k := key(item)
			indices[k] = append(indices[k], i)
		}
	}
	return indices
}

// bothHaveLeftovers reports whether a further rule could still pair anything.
func (p pairing[T]) bothHaveLeftovers() bool {
	return slices.Contains(p.ofOld, unmatched) && slices.Contains(p.ofNew, unmatched)
}

// pairs lists the old and the new index of everything: in the new order, and then what was removed.
func (p pairing[T]) pairs() (pairs [][2]int) {
	for j, i := range p.ofNew {
		pairs = append(pairs, [2]int{i, j})
	}
	for i, j := range p.ofOld {
		if j == unmatched {
			pairs = append(pairs, [2]int{i, j})
		}
	}
	return pairs
}

// items gives the two of a pair, with the zero value for the one that a side lacks.
func (p pairing[T]) items(pair [2]int) (before, after T) {
	if pair[0] != unmatched {
		before = p.before[pair[0]]
	}
	if pair[1] != unmatched {
		after = p.after[pair[1]]
	}
	return before, after
}

// lacking gives the items whose spelling none of the others has.
func lacking[T any](items, others []T, spell func(T) string) []T {
	present := make(map[string]bool, len(others))
	for _, other := range others {
		present[spell(other)] = true
	}
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return present[spell(item)] })
}

// goneAndCome gives the texts that only the old list has, and those that only the new has.
func goneAndCome(before, after []string) (gone, come []string) {
	return lacking(before, after, strings.Clone), lacking(after, before, strings.Clone)
}
