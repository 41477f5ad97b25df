// Package reorder finds the order of a kernel's arguments that takes the fewest bytes and
// then preloads the most, keeps it near the present one, and rewrites the signature.
//
// Sorting by alignment is nearly always best, and a bound shows that. Pins, over-aligned arguments
// and the preload window make it bin packing. A search with a fixed amount of work then
// tries ever harder goals, and the result says which of its aims are proven.
package reorder

import (
	"slices"

	"kernmap/engine/layout"
)

// item is one argument, as far as the search tells them apart.
type item struct {
	size, align int
	// preloadBefore is the first position at which it would no longer be preloaded.
	preloadBefore int
	pinned, must  bool
}

// problem is a signature and the bytes that preloading can cover.
type problem struct {
	items  []item
	window int
}

// goal is what an order must achieve: at most so many bytes, and at least so many arguments preloaded.
type goal struct{ bytes, preloaded int }

func (g goal) beats(other goal) bool {
	return g.bytes < other.bytes || g.bytes == other.bytes && g.preloaded > other.preloaded
}

// Proof says which aims are known to be met as well as they can be.
type Proof struct {
	Bytes     bool `json:"bytes"`
	Preloaded bool `json:"preloaded"`
	// Moves is known only where at most one argument moves.
	Moves bool `json:"moves"`
}

// Whole reports that no order has fewer bytes, or as few and more arguments preloaded.
func (p Proof) Whole() bool { return p.Bytes && p.Preloaded }

// solution is an order: the original index of the argument at each position.
type solution struct {
	order []int
	goal  goal
	proof Proof
}

// measure gives what an order achieves, and whether it keeps the pins and preloads all that must be.
func (p problem) measure(order []int) (achieved goal, valid bool) {
	valid = true
	for position, i := range order {
		it := &p.items[i]
		achieved.bytes = layout.AlignUp(achieved.bytes, it.align) + it.size
		if achieved.preloaded == position && position < it.preloadBefore && achieved.bytes <= p.window {
			achieved.preloaded++
		} else if it.must {
			valid = false
		}
		valid = valid && (!it.pinned || i == position)
	}
	return achieved, valid
}

// solve gives a nil order where none was found that preloads all that must be.
// proof.Bytes then says whether there is none. The present order wins a tie.
func (p problem) solve() solution { return p.solveWithin(p.work()) }

func (p problem) solveWithin(work int) solution {
	const anySize = 1 << 60
	s := newSearch(p, work)
	best := solution{goal: goal{bytes: anySize}, proof: Proof{Bytes: true, Preloaded: true}}
	consider := func(order []int) {
		g, valid := p.measure(order)
		if valid && g.beats(best.goal) {
			best.order, best.goal = order, g
		}
	}
	try := func(g goal, proven *bool) bool {
		order, gaveUp := s.find(g, tightestFirst)
		if order != nil {
			consider(order)
		}
		if gaveUp {
			*proven, s.maxWork = false, s.maxWork/2 // so that all tries together stay bounded
		}
		return order != nil
	}
	consider(identity(len(p.items)))
	consider(p.byAlignment())
	if best.order == nil && !try(goal{bytes: anySize}, &best.proof.Bytes) {
		return best
	}

	// The bound is nearly always met, so it is tried first; otherwise bisect.
	low := s.leastBytes(0, 0)
	for guess := low; low < best.goal.bytes; guess = (low + best.goal.bytes - 1) / 2 {
		if !try(goal{bytes: guess}, &best.proof.Bytes) {
			low = guess + 1
		}
	}
	s.maxWork = work
	high := 0
	for high < len(p.items) && s.windowHolds(0, 0, high+1) {
		high++
	}
	for guess := high; high > best.goal.preloaded; guess = (high + best.goal.preloaded + 1) / 2 {
		if !try(goal{best.goal.bytes, guess}, &best.proof.Preloaded) {
			high = guess - 1
		}
	}
	return best
}

// byAlignment sorts the arguments that are not pinned by falling alignment.
func (p problem) byAlignment() []int {
	order := identity(len(p.items))
	places := slices.DeleteFunc(slices.Clone(order), func(i int) bool { return p.items[i].pinned })
	sorted := slices.Clone(places)
	slices.SortStableFunc(sorted, func(a, b int) int { return packingOrder(p.items[a], p.items[b]) })
	for n, position := range places {
		order[position] = sorted[n]
	}
	return order
}

func identity(n int) []int {
	order := make([]int, n)
	for i := range order {
		order[i] = i
	}
	return order
}

func count(condition bool) int {
	if condition {
		return 1
	}
	return 0
}
