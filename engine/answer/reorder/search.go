package reorder

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"kernmap/engine/layout"
)

// class is a set of items that can stand in for one another.
type class struct {
	item
	// left lists the members that are not placed.
	left []int
	// key is random. It makes the hash of a set of items, as the sum of their keys.
	key uint64
}

// search builds an order from the front, and backs out where a bound shows that the goal is lost.
type search struct {
	problem
	// classes is by rising size.
	classes []*class
	// longestRun is the most items that any order preloads, whatever their sizes.
	longestRun int
	// maxWork bounds the search for one goal, in looks at a class. It grows with the signature, as explain's cost does.
	maxWork, workLeft int

	// goal is what the order must achieve: at most so many bytes, and at least so many items preloaded.
	goal gain
	// prefer says which of two classes is tried first at an offset.
	prefer func(a, b *class, offset int) int
	order  []int
	// failsFrom has, for a set of placed items, the least end from which the goal was missed. A later end is never better.
	failsFrom map[uint64]int
}

func newSearch(p problem) *search {
	s, keys := &search{problem: p, maxWork: 8000 * min(len(p.items), 30)}, rand.NewPCG(1, 2)
	for i, it := range p.items {
		if it.size > p.window || it.size == 0 {
			it.preloadBefore = 0
		}
		at := slices.IndexFunc(s.classes, func(c *class) bool { return c.item == it })
		if at < 0 {
			at, s.classes = len(s.classes), append(s.classes, &class{item: it, key: keys.Uint64()})
		}
		s.classes[at].left, s.longestRun = append(s.classes[at].left, i), max(s.longestRun, it.preloadBefore)
	}
	slices.SortStableFunc(s.classes, func(a, b *class) int { return a.size - b.size })
	return s
}

// pack is find, with the least padding tried first, and then the largest alignment. A search that has gone wrong
// early never gets back there, so one that gives up is followed by short ones, each of which weighs the alignments a little differently.
func (s *search) pack(goal gain) (order []int, gaveUp bool) {
	const restarts = 16
	order, gaveUp = s.find(goal, s.maxWork, func(a, b *class, offset int) int {
		return cmp.Or(holeAfter(offset, a.align)-holeAfter(offset, b.align), packingOrder(&a.item, &b.item))
	})
	for n := 0; gaveUp && order == nil && n < restarts; n++ {
		weight := func(c *class) int { return c.align * (16 + int(c.key>>(3*n)&0xff)) }
		order, _ = s.find(goal, s.maxWork/restarts, func(a, b *class, offset int) int {
			return cmp.Or(holeAfter(offset, a.align)-holeAfter(offset, b.align), weight(b)-weight(a))
		})
	}
	return order, gaveUp
}

// find gives an order that meets the goal, or nil. Unless it gave up, there is then none.
func (s *search) find(goal gain, work int, prefer func(a, b *class, offset int) int) (order []int, gaveUp bool) {
	s.goal, s.workLeft, s.prefer = goal, work, prefer
	s.order, s.failsFrom = make([]int, len(s.items)), map[uint64]int{}
	if s.extend(0, gain{}, 0) {
		return s.order, false
	}
	return nil, s.workLeft < 0
}

// extend fills the order from a position on. The items before it have reached so much, and placed is their hash.
func (s *search) extend(position int, reached gain, placed uint64) bool {
	if from, seen := s.failsFrom[placed]; seen && reached.bytes >= from || s.workLeft < 0 {
		return false
	}
	s.workLeft -= len(s.classes)
	if hope := s.hope(position, reached); hope.bytes > s.goal.bytes || hope.preloaded < s.goal.preloaded {
		return false
	}
	choices := slices.DeleteFunc(slices.Clone(s.classes), func(c *class) bool { return len(c.left) == 0 })
	if len(choices) == 0 {
		return true
	}
	slices.SortStableFunc(choices, func(a, b *class) int { return s.prefer(a, b, reached.bytes) })
	for _, c := range choices {
		left := c.left
		next := s.place(reached, position, left[0])
		if next == impossible || next.preloaded < min(position+1, s.goal.preloaded) {
			continue
		}
		s.order[position], c.left = left[0], left[1:]
		met := s.extend(position+1, next, placed+c.key)
		c.left = left
		if met {
			return true
		}
	}
	s.failsFrom[placed] = reached.bytes
	return false
}

// hope bounds what an order can achieve that has reached so much before a position.
func (s *search) hope(position int, reached gain) gain {
	hope, room, aligns := reached, s.window-reached.bytes, 0
	if reached.preloaded < position {
		room = 0 // the run has ended
	}
	for _, c := range s.classes {
		hope.bytes, aligns = hope.bytes+len(c.left)*c.size, aligns|min(len(c.left), 1)*c.align
		if c.must {
			room, hope.preloaded = room-len(c.left)*c.size, hope.preloaded+len(c.left)
		}
	}
	if room < 0 {
		return impossible
	}
	// Padding aside, the smallest items preload the most.
	for _, c := range s.classes {
		if !c.must && c.preloadBefore > position {
			n := min(len(c.left), room/c.size, s.longestRun-hope.preloaded)
			room, hope.preloaded = room-n*c.size, hope.preloaded+n
		}
	}
	padding := 0
	for aligns &^= 1; aligns != 0; aligns &= aligns - 1 {
		padding = max(padding, s.leastPadding(reached.bytes, lowestBit(aligns)))
	}
	hope.bytes += padding
	if last := len(s.items) - 1; position <= last && s.items[last].pin > 0 {
		hope.bytes = layout.AlignUp(hope.bytes-s.items[last].size, s.items[last].align) + s.items[last].size
	}
	return hope
}

// leastPadding weighs the holes before items of at least this alignment
// against what the less aligned items can fill. The last of them leaves no hole.
func (s *search) leastPadding(offset, align int) int {
	holes, largest := holeAfter(offset, align), 0
	for _, c := range s.classes {
		if c.align < align {
			holes -= len(c.left) * (c.size & (align - 1))
		} else if len(c.left) > 0 {
			hole := holeAfter(c.size, align)
			holes, largest = holes+len(c.left)*hole, max(largest, hole)
		}
	}
	return holes - largest
}

func lowestBit(n int) int { return n & -n }
