// Package reorder finds the order of a kernel's arguments that takes the fewest
// bytes, then preloads the most, then moves the fewest, and rewrites the signature.
//
// Arguments that are alike form a class, so a partial order is only a count of what
// is left of each class and an offset. One bounded search (reach.go) tells whether such
// a state can still meet a goal. It first settles the best goal, and then guides a
// second search (moves.go) to the order nearest the original. Over-aligned arguments
// make this bin packing, so a result says which of its three parts are proven.
package reorder

import (
	"cmp"
	"math/rand/v2"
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

// Proof says which of the three aims are known to be met as well as they can be.
type Proof struct {
	Bytes     bool `json:"bytes"`
	Preloaded bool `json:"preloaded"`
	Moves     bool `json:"moves"`
}

// Whole reports that no order is better in any of them.
func (p Proof) Whole() bool { return p.Bytes && p.Preloaded && p.Moves }

// solution is an order: the original index of the argument at each position.
type solution struct {
	order []int
	goal  goal
	proof Proof
}

// effort bounds the steps spent on each goal that is tried, and on saving moves.
type effort struct{ perGoal, moves int }

// The full search ends within some tens of milliseconds, and the one behind a hint within about one.
var (
	fullEffort = effort{perGoal: 200_000, moves: 2_000_000}
	hintEffort = effort{perGoal: 10_000}
)

// class is a set of items that can stand in for one another. A pinned item is a class of its own.
type class struct {
	item
	members []int
	// key makes a state's hash: the sum of the keys of what has been placed.
	key uint64
}

// awkward classes keep the rest from being packed by falling alignment alone.
func (c *class) awkward() bool { return c.pinned || c.size%c.align != 0 }

type search struct {
	problem
	// classes has the free classes by falling alignment, then the pinned ones.
	classes []class
	free    int
	classOf []int
	bySize  []int
	// aligns lists the distinct alignments above 1.
	aligns []int
	// tail is where the run of pinned items at the end begins.
	tail       int
	pinsBefore []int

	goal   goal
	known  map[uint64]verdict
	work   int
	gaveUp bool
}

func newSearch(p problem) *search {
	s := &search{problem: p, classOf: make([]int, len(p.items)), tail: len(p.items), pinsBefore: p.countPins()}
	index := map[item]int{}
	for i, it := range p.items {
		if it.size > p.window {
			it.preloadBefore = 0
		}
		c, seen := index[it]
		if !seen || it.pinned {
			c, index[it] = len(s.classes), len(s.classes)
			s.classes = append(s.classes, class{item: it})
		}
		s.classes[c].members = append(s.classes[c].members, i)
	}
	slack := func(c class) int { return layout.AlignUp(c.size, c.align) - c.size }
	slices.SortStableFunc(s.classes, func(a, b class) int {
		if a.pinned != b.pinned {
			return count(a.pinned) - count(b.pinned)
		}
		return cmp.Or(b.align-a.align, slack(a)-slack(b), b.size-a.size)
	})
	keys := rand.NewPCG(1, 2)
	for c := range s.classes {
		class := &s.classes[c]
		class.key = keys.Uint64()
		s.free += count(!class.pinned)
		s.bySize = append(s.bySize, c)
		if class.align > 1 && !slices.Contains(s.aligns, class.align) {
			s.aligns = append(s.aligns, class.align)
		}
		for _, i := range class.members {
			s.classOf[i] = c
		}
	}
	slices.SortFunc(s.bySize, func(a, b int) int { return s.classes[a].size - s.classes[b].size })
	for s.tail > 0 && p.items[s.tail-1].pinned {
		s.tail--
	}
	return s
}

func count(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

// measure gives what an order achieves, and whether it preloads all that must be.
func (p problem) measure(order []int) (achieved goal, valid bool) {
	valid = true
	for position, i := range order {
		it := p.items[i]
		achieved.bytes = layout.AlignUp(achieved.bytes, it.align) + it.size
		if achieved.preloaded == position && position < it.preloadBefore && achieved.bytes <= p.window {
			achieved.preloaded++
		} else if it.must {
			valid = false
		}
	}
	return achieved, valid
}

func identity(n int) []int {
	order := make([]int, n)
	for i := range order {
		order[i] = i
	}
	return order
}

// solve gives a nil order where none was found that preloads all that must be.
// proof.Bytes then says whether there is none.
func (p problem) solve(e effort) solution {
	s := newSearch(p)
	best := solution{order: identity(len(p.items)), proof: Proof{true, true, true}}
	original, valid := p.measure(best.order)
	best.goal = original
	// try keeps an order that meets the goal, with what the search learnt on the way to it.
	var known map[uint64]verdict
	var knownFor goal
	try := func(g goal, proven *bool) bool {
		s.goal, s.known, s.work, s.gaveUp = g, map[uint64]verdict{}, e.perGoal, false
		if !s.reach(s.start()) {
			*proven = *proven && !s.gaveUp
			return false
		}
		best.order, known, knownFor = s.anyOrder(), s.known, g
		best.goal, _ = p.measure(best.order)
		return true
	}
	if !valid && !try(goal{bytes: 1 << 60}, &best.proof.Bytes) {
		return solution{proof: best.proof}
	}

	// The bound is nearly always met, so it is tried first; otherwise bisect.
	low := s.leastBytes(s.start())
	for guess := low; low < best.goal.bytes; guess = (low + best.goal.bytes - 1) / 2 {
		if !try(goal{bytes: guess}, &best.proof.Bytes) {
			low = guess + 1
		}
	}
	high := 0
	for high < len(p.items) && s.windowHolds(s.start(), high+1) {
		high++
	}
	for guess := high; high > best.goal.preloaded; guess = (high + best.goal.preloaded + 1) / 2 {
		if !try(goal{best.goal.bytes, guess}, &best.proof.Preloaded) {
			high = guess - 1
		}
	}

	if valid && best.goal == original {
		best.order = identity(len(p.items))
		return best
	}
	if knownFor != best.goal {
		known = map[uint64]verdict{}
	}
	s.goal, s.known, s.work, s.gaveUp = best.goal, known, e.moves, false
	best.order, best.proof.Moves = s.nearest(best.order)
	best.goal, _ = p.measure(best.order)
	return best
}
