// Package reorder finds the order of a kernel's arguments that takes the fewest bytes and
// then preloads the most, keeps it near the present one, and rewrites the signature.
//
// Sorting by alignment is nearly always best, and a bound shows that. Pins, over-aligned arguments
// and the preload window make it bin packing. A search with a fixed amount of work then
// tries ever harder goals, and the result says which of its aims are proven.
package reorder

import (
	"cmp"
	"math"
	"slices"

	"kernmap/engine/layout"
)

// item is one argument, as far as the search tells them apart.
type item struct {
	size, align int
	// preloadBefore is the first position at which it would no longer be preloaded.
	preloadBefore int
	// pin is the position that it must keep, from 1, or 0.
	pin  int
	must bool
}

// problem is a signature under a simple view of preloading: a leading run that ends within a window of bytes.
type problem struct {
	items  []item
	window int
}

// gain is what an order achieves, or the start of one.
type gain struct{ bytes, preloaded int }

// impossible is the gain of an order that moves a pinned item, or fails to preload one that must be.
var impossible = gain{bytes: math.MaxInt}

func (g gain) beats(other gain) bool {
	return cmp.Or(g.bytes-other.bytes, other.preloaded-g.preloaded) < 0
}

// place puts item i at a position, after items that achieve g.
func (p problem) place(g gain, position, i int) gain {
	it := &p.items[i]
	if g == impossible || it.pin != p.items[position].pin {
		return impossible
	}
	g.bytes = layout.AlignUp(g.bytes, it.align) + it.size
	if g.preloaded == position && position < it.preloadBefore && g.bytes <= p.window {
		g.preloaded++
	} else if it.must {
		return impossible
	}
	return g
}

// measure takes an order: the old index of the item at each position.
func (p problem) measure(order []int) (g gain) {
	for position, i := range order {
		g = p.place(g, position, i)
	}
	return g
}

// solve gives the best order that it finds, with what that achieves. The present order wins a tie.
func (s *search) solve() (order []int, best gain, proof Proof) {
	order, proof = identity(len(s.items)), Proof{Bytes: true, Preloaded: true}
	if sorted := s.byAlignment(); s.measure(sorted).beats(s.measure(order)) {
		order = sorted
	}
	best = s.measure(order)
	try := func(goal gain, proven *bool) bool {
		found, gaveUp := s.pack(goal)
		if found != nil {
			order, best = found, s.measure(found)
		} else if gaveUp {
			*proven, s.maxWork = false, s.maxWork*3/4 // so that all tries together stay bounded
		}
		return found != nil
	}
	if best == impossible && !try(gain{bytes: impossible.bytes - 1}, &proof.Bytes) {
		return nil, best, proof
	}

	// The bound is nearly always met, so it is tried first; otherwise bisect.
	bound := s.hope(0, gain{})
	for guess := bound.bytes; bound.bytes < best.bytes; guess = (bound.bytes + best.bytes - 1) / 2 {
		if !try(gain{bytes: guess}, &proof.Bytes) {
			bound.bytes = guess + 1
		}
	}
	for guess := bound.preloaded; bound.preloaded > best.preloaded; guess = (bound.preloaded + best.preloaded + 1) / 2 {
		if !try(gain{best.bytes, guess}, &proof.Preloaded) {
			bound.preloaded = guess - 1
		}
	}
	return order, best, proof
}

// byAlignment sorts the items that are not pinned.
func (p problem) byAlignment() []int {
	order := slices.DeleteFunc(identity(len(p.items)), func(i int) bool { return p.items[i].pin > 0 })
	slices.SortStableFunc(order, func(a, b int) int { return packingOrder(&p.items[a], &p.items[b]) })
	for i, it := range p.items {
		if it.pin > 0 {
			order = slices.Insert(order, i, i)
		}
	}
	return order
}

// packingOrder is by falling alignment. Within one, those that leave a hole come last.
func packingOrder(a, b *item) int {
	return cmp.Or(b.align-a.align, holeAfter(a.size, a.align)-holeAfter(b.size, b.align), b.size-a.size)
}

// holeAfter is the padding from an offset up to an alignment.
func holeAfter(offset, align int) int { return -offset & (align - 1) }

// maxSingleMoves is the longest signature in which every single move is tried.
const maxSingleMoves = 24

// nearby looks for an order that is as good as the given one, and moves fewer items.
func (s *search) nearby(order []int, best gain) []int {
	n, moves := len(order), len(s.moved(order))
	consider := func(other []int) {
		if s.measure(other) == best && len(s.moved(other)) < moves {
			order, moves = slices.Clone(other), len(s.moved(other))
		}
	}
	if moves > 1 {
		earliestFirst := func(a, b *class, _ int) int { return a.left[0] - b.left[0] }
		found, _ := s.find(best, s.maxWork, earliestFirst)
		consider(found)
	}
	for i := 0; i < n && n <= maxSingleMoves && moves > 1; i++ {
		others := slices.Delete(identity(n), i, i+1)
		for to := n - 1; to >= 0; to-- {
			consider(slices.Insert(slices.Clip(others), to, i))
		}
	}
	return order
}

// moved lists the items that must be lifted out and put back elsewhere to get the
// order. The rest, a longest rising run that crosses no pin, only shift.
func (p problem) moved(order []int) []int {
	pinsBefore := make([]int, len(order)+1)
	for i := range order {
		pinsBefore[i+1] = pinsBefore[i] + min(p.items[i].pin, 1)
	}
	// ends has the least last member of a rising run of each length, and previous the member before each.
	ends, previous := []int{-1}, make([]int, len(order))
	for position, i := range order {
		if pinsBefore[i] == pinsBefore[position] {
			length, _ := slices.BinarySearch(ends, i)
			previous[i] = ends[length-1]
			ends = slices.Replace(ends, length, min(length+1, len(ends)), i)
		}
	}
	moved := identity(len(order))
	for i := ends[len(ends)-1]; i >= 0; i = previous[i] {
		moved = slices.Delete(moved, i, i+1)
	}
	return moved
}

func identity(n int) []int {
	order := make([]int, n)
	for i := range order {
		order[i] = i
	}
	return order
}
