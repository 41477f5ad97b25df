package reorder

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"kernmap/engine/layout"
)

// work bounds the search for one goal, in looks at a class. It grows with the signature, as explain's cost does.
func (p problem) work() int { return 8000 * min(len(p.items), 30) }

// class is a set of items that can stand in for one another.
type class struct {
	item
	// movable lists the members that are not pinned, of which the first taken are placed.
	movable []int
	taken   int
	// left counts the members that are not placed, pinned ones too.
	left int
	// key makes the hash of a set of items, as the sum of their keys.
	key uint64
}

// search builds an order from the front, and backs out where a bound shows that the goal is lost.
type search struct {
	problem
	// classes is in packingOrder, and bySize has the same by rising size.
	classes, bySize []*class
	// classOf is indexed as the items are.
	classOf []*class
	// aligns has a bit for each alignment.
	aligns  int
	maxWork int

	goal  goal
	rank  ranking
	order []int
	// musts counts the items that must be preloaded and are not placed.
	musts    int
	workLeft int
	// failsFrom has, for a set of placed items, the least end from which the goal was missed. A later end is never better.
	failsFrom map[uint64]int
}

// ranking says how soon a class is tried at an offset. Equal ranks go by packingOrder.
type ranking func(c *class, offset int) int

// tightestFirst prefers what needs the least padding, and earliestFirst what the kernel has first now.
func tightestFirst(c *class, offset int) int { return holeAfter(offset, c.align) }
func earliestFirst(c *class, _ int) int      { return c.movable[c.taken] }

// holeAfter is the padding from an offset up to an alignment.
func holeAfter(offset, align int) int { return -offset & (align - 1) }

// packingOrder is by falling alignment. Within one, those that leave a hole come last.
func packingOrder(a, b item) int {
	return cmp.Or(b.align-a.align, holeAfter(a.size, a.align)-holeAfter(b.size, b.align), b.size-a.size)
}

func newSearch(p problem, work int) *search {
	s := &search{problem: p, classOf: make([]*class, len(p.items)), maxWork: work}
	known, keys := map[item]*class{}, rand.NewPCG(1, 2)
	for i, it := range p.items {
		it.pinned = false
		if it.size > p.window {
			it.preloadBefore = 0
		}
		c := known[it]
		if c == nil {
			c = &class{item: it, key: keys.Uint64()}
			known[it], s.classes = c, append(s.classes, c)
		}
		if !p.items[i].pinned {
			c.movable = append(c.movable, i)
		}
		c.left++
		s.classOf[i], s.aligns, s.musts = c, s.aligns|it.align, s.musts+count(it.must)
	}
	slices.SortStableFunc(s.classes, func(a, b *class) int { return packingOrder(a.item, b.item) })
	s.bySize = slices.SortedStableFunc(slices.Values(s.classes), func(a, b *class) int { return a.size - b.size })
	return s
}

// find gives an order that meets the goal, or nil. Unless it gave up, there is then none.
func (s *search) find(g goal, rank ranking) (order []int, gaveUp bool) {
	s.goal, s.rank, s.workLeft = g, rank, s.maxWork
	s.order, s.failsFrom = make([]int, len(s.items)), map[uint64]int{}
	if s.extend(0, 0, 0) {
		return s.order, false
	}
	return nil, s.workLeft < 0
}

// extend fills the order from a position on. The items before it end at offset, and placed is their hash.
func (s *search) extend(position, offset int, placed uint64) bool {
	if position == len(s.items) {
		return offset <= s.goal.bytes
	}
	if from, seen := s.failsFrom[placed]; seen && offset >= from {
		return false
	}
	s.workLeft -= len(s.classes)
	if !s.windowHolds(position, offset, s.goal.preloaded) || s.leastBytes(position, offset) > s.goal.bytes {
		return false
	}
	pinned, mustPreload := s.items[position].pinned, position < s.goal.preloaded || s.musts > 0
	for _, c := range s.choices(position, offset) {
		end := layout.AlignUp(offset, c.align) + c.size
		if s.workLeft < 0 {
			return false
		}
		if mustPreload && (position >= c.preloadBefore || end > s.window) {
			continue
		}
		s.order[position] = position
		if !pinned {
			s.order[position] = c.movable[c.taken]
		}
		s.take(c, pinned, 1)
		met := s.extend(position+1, end, placed+c.key)
		s.take(c, pinned, -1)
		if met {
			return true
		}
	}
	s.failsFrom[placed] = offset
	return false
}

// take places one member of a class, or with n of -1 takes it back.
func (s *search) take(c *class, pinned bool, n int) {
	c.left -= n
	c.taken += n * count(!pinned)
	s.musts -= n * count(c.must)
}

// choices lists the classes that may supply a position, in the order to try them.
func (s *search) choices(position, offset int) []*class {
	if s.items[position].pinned {
		return s.classOf[position : position+1]
	}
	choices := slices.DeleteFunc(slices.Clone(s.classes), func(c *class) bool { return c.taken == len(c.movable) })
	slices.SortStableFunc(choices, func(a, b *class) int { return s.rank(a, offset) - s.rank(b, offset) })
	return choices
}

// leastBytes is a lower bound on where the arguments end.
func (s *search) leastBytes(position, offset int) int {
	end, padding := offset, 0
	for _, c := range s.classes {
		end += c.left * c.size
	}
	for aligns := s.aligns &^ 1; aligns != 0; aligns &= aligns - 1 {
		padding = max(padding, s.leastPadding(offset, lowestBit(aligns)))
	}
	end += padding
	if last := len(s.items) - 1; position <= last && s.items[last].pinned {
		end = layout.AlignUp(end-s.items[last].size, s.items[last].align) + s.items[last].size
	}
	return end
}

// leastPadding weighs the holes before items of at least this alignment
// against what the less aligned items can fill. The last of them leaves no hole.
func (s *search) leastPadding(offset, align int) int {
	holes, largest, fillers := holeAfter(offset, align), -1, 0
	for _, c := range s.classes {
		if c.align < align {
			fillers += c.left * (c.size % align)
		} else if c.left > 0 {
			hole := holeAfter(c.size, align)
			holes, largest = holes+c.left*hole, max(largest, hole)
		}
	}
	if largest < 0 {
		return 0
	}
	return holes - largest - fillers
}

// windowHolds reports whether, padding aside, the window has room for so many preloaded items and all that must be.
func (s *search) windowHolds(position, offset, preloaded int) bool {
	wanted, room := preloaded-position-s.musts, s.window-offset
	if wanted <= 0 && s.musts == 0 {
		return true
	}
	for _, c := range s.bySize {
		if c.must {
			room -= c.left * c.size
		} else if wanted > 0 && c.preloadBefore > position {
			n := min(wanted, c.left)
			wanted, room = wanted-n, room-n*c.size
		}
	}
	return wanted <= 0 && room >= 0
}
