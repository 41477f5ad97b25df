package reorder

import (
	"cmp"
	"slices"
	"sort"
)

// moved lists the arguments that must be lifted out and put back elsewhere to get the
// order. The rest, a longest rising run that crosses no pin, only shift.
func (p problem) moved(order []int) []int {
	pinsBefore := p.countPins()
	var ends []int
	previous := make([]int, len(order))
	for position, i := range order {
		if pinsBefore[i] != pinsBefore[position] {
			continue
		}
		length := sort.SearchInts(ends, i)
		previous[i] = -1
		if length > 0 {
			previous[i] = ends[length-1]
		}
		if length == len(ends) {
			ends = append(ends, i)
		}
		ends[length] = i
	}
	stays := make([]bool, len(order))
	if len(ends) > 0 {
		for i := ends[len(ends)-1]; i >= 0; i = previous[i] {
			stays[i] = true
		}
	}
	return slices.DeleteFunc(identity(len(order)), func(i int) bool { return stays[i] })
}

// countPins gives, for each position, the number of pins before it.
func (p problem) countPins() []int {
	before := make([]int, len(p.items)+1)
	for i, it := range p.items {
		before[i+1] = before[i] + count(it.pinned)
	}
	return before
}

// step is one position of an order: an argument that stays, or some moved one of a class.
type step struct {
	before *step
	class  int
	// stays is the index of the argument that stays, or -1.
	stays int
	// next is the first original index that can still stay, and kept counts those that did.
	next, kept int
	// most bounds how many can stay in the end.
	most int
	at   state
}

// nearest looks for the order that meets the goal with the fewest moves. It widens
// a beam until that has dropped nothing that could do better, or the work is spent.
func (s *search) nearest(order []int) (best []int, proven bool) {
	n, classes := len(s.items), len(s.classes)
	if s.work -= n * classes; s.work < 0 {
		return order, false
	}
	// from[i][c] counts the items of class c at index i or later.
	from := make([][]int32, n+1)
	from[n] = make([]int32, classes)
	for i := n - 1; i >= 0; i-- {
		from[i] = slices.Clone(from[i+1])
		from[i][s.classOf[i]]++
	}
	best = order
	kept := n - len(s.moved(best))
	for width := 1; ; width *= 4 {
		last, dropped := s.beam(from, width, kept)
		if last != nil {
			best = s.orderOf(last)
			kept = n - len(s.moved(best))
		}
		if s.work < 0 || dropped <= kept || width > s.work {
			return best, s.work >= 0 && dropped <= kept
		}
	}
}

// beam gives the last step of an order in which more than toBeat arguments stay, if it
// finds one, and the most that could have stayed in any that it dropped.
func (s *search) beam(from [][]int32, width, toBeat int) (last *step, dropped int) {
	type place struct {
		hash         uint64
		offset, next int
	}
	layer := []*step{{at: s.start()}}
	var candidates []step
	seen := map[place]bool{}
	for position := range s.items {
		candidates = candidates[:0]
		for _, before := range layer {
			candidates = s.appendSteps(candidates, from, before, toBeat)
		}
		slices.SortFunc(candidates, func(a, b step) int { return cmp.Or(b.most-a.most, b.kept-a.kept, a.next-b.next) })
		layer = layer[:0]
		clear(seen)
		for i := range candidates {
			if len(layer) == width {
				dropped = max(dropped, candidates[i].most)
				break
			}
			before, class := candidates[i].before, candidates[i].class
			at := s.take(before.at, class)
			if key := (place{at.hash, at.offset, candidates[i].next}); !seen[key] {
				seen[key] = true
				// One hard question must not use up the work that the later positions need.
				if s.reachWithin(at, s.work/(len(s.items)-position+8)) {
					taken := candidates[i]
					taken.at = at
					taken.at.left = slices.Clone(at.left)
					layer = append(layer, &taken)
				} else if s.gaveUp {
					dropped = max(dropped, candidates[i].most)
				}
			}
			before.at.putBack(class)
		}
		if len(layer) == 0 || s.work < 0 {
			return nil, dropped
		}
	}
	return layer[0], dropped
}

func (s *search) reachWithin(at state, share int) bool {
	spare := s.work - share
	s.work, s.gaveUp = share, false
	reaches := s.reach(at)
	s.work = spare + max(s.work, 0)
	return reaches
}

// appendSteps offers, for each class, to keep its next original member or to move one here.
func (s *search) appendSteps(steps []step, from [][]int32, before *step, toBeat int) []step {
	at := before.at
	offer := func(next step) {
		next.most = next.kept
		at.left[next.class]--
		for c, n := range at.left {
			next.most += int(min(n, from[next.next][c]))
		}
		at.putBack(next.class)
		s.work -= len(s.classes)/4 + 2*stateCost
		if next.most > toBeat {
			steps = append(steps, next)
		}
	}
	first, end := s.choices(at)
	for c := first; c < end && s.work >= 0; c++ {
		if !s.allows(at, c) {
			continue
		}
		class := &s.classes[c]
		if ahead := int(from[before.next][c]); ahead > 0 {
			if i := class.members[len(class.members)-ahead]; class.pinned || s.pinsBefore[i] == s.pinsBefore[at.position] {
				offer(step{before: before, class: c, stays: i, next: i + 1, kept: before.kept + 1})
			}
		}
		if !class.pinned {
			offer(step{before: before, class: c, stays: -1, next: before.next, kept: before.kept})
		}
	}
	return steps
}

// orderOf hands the places of moved arguments to each class's remaining members, in their order.
func (s *search) orderOf(last *step) []int {
	order := make([]int, len(s.items))
	stays := make([]bool, len(s.items))
	for st := last; st.before != nil; st = st.before {
		if order[st.at.position-1] = st.stays; st.stays >= 0 {
			stays[st.stays] = true
		}
	}
	spare := make([][]int, len(s.classes))
	for i, c := range s.classOf {
		if !stays[i] {
			spare[c] = append(spare[c], i)
		}
	}
	for st := last; st.before != nil; st = st.before {
		if rest := spare[st.class]; st.stays < 0 {
			order[st.at.position-1], spare[st.class] = rest[len(rest)-1], rest[:len(rest)-1]
		}
	}
	return order
}
