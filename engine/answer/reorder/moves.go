package reorder

import (
	"slices"
	"sort"
)

// maxSingleMoves is the longest signature in which every single move is tried.
const maxSingleMoves = 24

// solveNearby is solve, and then looks for an order that is as good and moves fewer arguments.
func (p problem) solveNearby() solution {
	best := p.solve()
	moves := len(p.moved(best.order))
	consider := func(order []int) {
		g, valid := p.measure(order)
		if valid && g == best.goal && len(p.moved(order)) < moves {
			best.order, moves = slices.Clone(order), len(p.moved(order))
		}
	}
	if moves > 1 {
		if order, _ := newSearch(p, p.work()).find(best.goal, earliestFirst); order != nil {
			consider(order)
		}
	}
	if moves > 1 && len(p.items) <= maxSingleMoves {
		eachSingleMove(len(p.items), consider)
	}
	best.proof.Moves = moves <= 1
	return best
}

// eachSingleMove visits every order in which one of n arguments is lifted out and put back elsewhere.
func eachSingleMove(n int, visit func(order []int)) {
	for i := range n {
		order := append(slices.Delete(identity(n), i, i+1), i)
		for at := n - 1; at > 0; at-- {
			visit(order)
			order[at], order[at-1] = order[at-1], order[at]
		}
		visit(order)
	}
}

// moved lists the arguments that must be lifted out and put back elsewhere to get the
// order. The rest, a longest rising run that crosses no pin, only shift.
func (p problem) moved(order []int) []int {
	pinsBefore := make([]int, len(p.items)+1)
	for i, it := range p.items {
		pinsBefore[i+1] = pinsBefore[i] + count(it.pinned)
	}
	// ends has the least last member of a rising run of each length, and previous the member before each.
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
