package reorder

import (
	"math"

	"kernmap/engine/layout"
)

// state is a partial order. Copies share left, which take changes and putBack restores.
type state struct {
	left             []int32
	hash             uint64
	position, offset int
	// bytes, musts and awkward add up what is left.
	bytes, musts, awkward int
}

// verdict records the offsets from which one set of placed items can meet the goal.
// Starting earlier never hurts, so two thresholds say it all.
type verdict struct{ reachesBelow, failsFrom int }

func (s *search) start() state {
	at := state{left: make([]int32, len(s.classes))}
	for c := range s.classes {
		class := &s.classes[c]
		n := len(class.members)
		at.left[c] = int32(n)
		at.bytes += n * class.size
		at.musts += n * count(class.must)
		at.awkward += n * count(class.awkward())
	}
	return at
}

// choices is the range of classes that may supply the next position.
func (s *search) choices(at state) (first, end int) {
	if s.items[at.position].pinned {
		return s.classOf[at.position], s.classOf[at.position] + 1
	}
	return 0, s.free
}

// allows reports whether an item of the class can come next.
func (s *search) allows(at state, c int) bool {
	class := &s.classes[c]
	if at.left[c] == 0 {
		return false
	}
	if at.position >= s.goal.preloaded && at.musts == 0 {
		return true
	}
	return at.position < class.preloadBefore && layout.AlignUp(at.offset, class.align)+class.size <= s.window
}

func (s *search) take(at state, c int) state {
	class := &s.classes[c]
	at.left[c]--
	at.hash += class.key
	at.position++
	at.offset = layout.AlignUp(at.offset, class.align) + class.size
	at.bytes -= class.size
	at.musts -= count(class.must)
	at.awkward -= count(class.awkward())
	return at
}

func (at state) putBack(c int) { at.left[c]++ }

// reach reports whether the state can be completed to meet the goal. Once the work is
// spent it knows only what it knew before, and sets gaveUp where that is not enough.
func (s *search) reach(at state) bool {
	if at.offset+at.bytes > s.goal.bytes {
		return false
	}
	if s.packsTightly(at) {
		return true
	}
	v, seen := s.known[at.hash]
	if !seen {
		v.failsFrom = math.MaxInt
	}
	if at.offset < v.reachesBelow || at.offset >= v.failsFrom {
		return at.offset < v.reachesBelow
	}
	if s.work -= len(s.classes) + stateCost; s.work < 0 {
		s.gaveUp = true
		return false
	}
	if !s.windowHolds(at, s.goal.preloaded) || s.leastBytes(at) > s.goal.bytes {
		return false
	}
	reaches := s.nextClass(at) >= 0
	if reaches {
		v.reachesBelow = at.offset + 1
	} else if !s.gaveUp {
		v.failsFrom = at.offset
	}
	s.known[at.hash] = v
	return reaches
}

// stateCost weighs a visit to the table against a look at one class.
const stateCost = 8

// packsTightly reports that falling alignment places the rest with no padding and breaks no rule.
func (s *search) packsTightly(at state) bool {
	if at.awkward > 0 || at.musts > 0 || at.position < s.goal.preloaded {
		return false
	}
	for c, n := range at.left {
		if n > 0 {
			return at.offset%s.classes[c].align == 0
		}
	}
	return true
}

// nextClass gives a class with which the state still meets the goal, or -1.
// It tries those that need no padding first, and then the rest by rising alignment.
func (s *search) nextClass(at state) int {
	leadsOn := func(c int, padded bool) bool {
		if at.left[c] == 0 || (at.offset%s.classes[c].align != 0) != padded || !s.allows(at, c) {
			return false
		}
		defer at.putBack(c)
		return s.reach(s.take(at, c))
	}
	first, end := s.choices(at)
	for c := first; c < end; c++ {
		if leadsOn(c, false) {
			return c
		}
	}
	for c := end - 1; c >= first; c-- {
		if leadsOn(c, true) {
			return c
		}
	}
	return -1
}

// anyOrder retraces the way by which reach met the goal from the start.
func (s *search) anyOrder() []int {
	order := make([]int, len(s.items))
	at := s.start()
	for position := range order {
		c := s.nextClass(at)
		members := s.classes[c].members
		order[position] = members[len(members)-int(at.left[c])]
		at = s.take(at, c)
	}
	return order
}

// leastBytes is a lower bound on where the arguments end.
func (s *search) leastBytes(at state) int {
	tail := s.items[max(s.tail, at.position):]
	end := at.offset + at.bytes
	for _, it := range tail {
		end -= it.size
	}
	padding := 0
	for _, align := range s.aligns {
		padding = max(padding, s.leastPadding(at, align))
	}
	end += padding
	for _, it := range tail {
		end = layout.AlignUp(end, it.align) + it.size
	}
	return end
}

// leastPadding weighs the holes before items of at least this alignment
// against what the less aligned items can fill. The last of them leaves no hole.
func (s *search) leastPadding(at state, align int) int {
	holes, largest, fillers, found := -at.offset&(align-1), 0, 0, false
	for c, n := range at.left {
		class := &s.classes[c]
		switch {
		case n == 0 || class.pinned && class.members[0] >= s.tail:
		case class.align >= align:
			hole := -class.size & (align - 1)
			holes, largest, found = holes+int(n)*hole, max(largest, hole), true
		default:
			fillers += int(n) * (class.size & (align - 1))
		}
	}
	if !found {
		return 0
	}
	return holes - largest - fillers
}

// windowHolds reports whether, padding aside, the window has room for so many preloaded items.
func (s *search) windowHolds(at state, preloaded int) bool {
	wanted, room := preloaded-at.position, s.window-at.offset
	if wanted <= 0 && at.musts == 0 {
		return true
	}
	for c, n := range at.left {
		if class := &s.classes[c]; n > 0 && (class.must || class.pinned && class.members[0] < preloaded) {
			if class.preloadBefore <= at.position {
				return false
			}
			wanted, room = wanted-int(n), room-int(n)*class.size
		}
	}
	for _, c := range s.bySize {
		if class := &s.classes[c]; wanted > 0 && !class.must && !class.pinned && class.preloadBefore > at.position {
			n := min(wanted, int(at.left[c]))
			wanted, room = wanted-n, room-n*class.size
		}
	}
	return wanted <= 0 && room >= 0
}
