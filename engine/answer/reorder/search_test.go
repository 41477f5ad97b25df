package reorder

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
)

// score is an order's three aims, each arranged so that less is better.
type score [3]int

// judge shares no code with the search.
func judge(p problem, order []int) (s score, valid bool) {
	end, preloading := 0, true
	longest := make([]int, len(order))
	stay := 0
	for position, i := range order {
		it := p.items[i]
		for end%it.align != 0 {
			end++
		}
		end += it.size
		preloading = preloading && position < it.preloadBefore && end <= p.window
		if it.must && !preloading || it.pin > 0 && i != position {
			return s, false
		}
		if preloading {
			s[1]--
		}
		crossesPin := slices.ContainsFunc(p.items[min(i, position):max(i, position)], func(it item) bool { return it.pin > 0 })
		if crossesPin {
			continue
		}
		longest[position] = 1
		for earlier := range position {
			if order[earlier] < i {
				longest[position] = max(longest[position], longest[earlier]+1)
			}
		}
		stay = max(stay, longest[position])
	}
	s[0], s[2] = end, len(order)-stay
	return s, true
}

func eachOrder(order []int, from int, visit func([]int)) {
	if from == len(order) {
		visit(order)
	}
	for i := from; i < len(order); i++ {
		order[from], order[i] = order[i], order[from]
		eachOrder(order, from+1, visit)
		order[from], order[i] = order[i], order[from]
	}
}

// mix sets how often, in hundredths, an item is of each unusual kind.
type mix struct{ byRef, pinned, must int }

func randomProblem(r *rand.Rand, n int, m mix) problem {
	p := problem{window: 4 * r.IntN(15)}
	firstFew := r.IntN(n + 1)
	style := r.IntN(3)
	for i := range n {
		size := []int{1, 1, 2, 4, 4, 4, 8, 8, 8, 16}[r.IntN(10)]
		it := item{size: size, align: size}
		if r.IntN(100) < m.pinned {
			it.pin = i + 1
		}
		switch {
		case r.IntN(100) < m.byRef:
			it.size, it.align = r.IntN(41), 1<<r.IntN(7)
		case style == 0 || r.IntN(2) == 0 && style == 1:
			it.preloadBefore = n
		default:
			it.preloadBefore = firstFew
		}
		it.must = it.preloadBefore > 0 && r.IntN(100) < m.must
		p.items = append(p.items, it)
	}
	return p
}

type solution struct {
	order []int
	goal  gain
	proof Proof
}

func (p problem) solveNearby() solution { return p.solveWithin(newSearch(p).maxWork) }

func (p problem) solveWithin(work int) solution {
	s := newSearch(p)
	s.maxWork = work
	order, best, proof := s.solve()
	if best != impossible {
		order = s.nearby(order, best)
	}
	return solution{order, best, proof}
}

func TestSearchEqualsBruteForce(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	impossible, changed := 0, 0
	for trial := range 4000 {
		p := randomProblem(r, trial%8, []mix{{}, {byRef: 40}, {byRef: 20, pinned: 20}, {20, 15, 20}, {must: 25}}[trial%5])
		var want *score
		eachOrder(identity(len(p.items)), 0, func(order []int) {
			if s, valid := judge(p, order); valid && (want == nil || slices.Compare(s[:], want[:]) < 0) {
				want = &s
			}
		})
		got := p.solveNearby()
		if !got.proof.Whole() {
			t.Fatalf("%+v: proof %+v", p, got.proof)
		}
		if want == nil {
			if impossible++; got.order != nil {
				t.Fatalf("%+v: got %v, but no order is valid", p, got.order)
			}
			continue
		}
		checkSolution(t, p, got)
		if s, _ := judge(p, got.order); !slices.Equal(s[:2], want[:2]) || s[2] != want[2] && want[2] <= 1 {
			t.Fatalf("%+v: order %v scores %v, and the best is %v", p, got.order, s, *want)
		}
		changed += min(want[2], 1)
	}
	if impossible < 50 || changed < 1000 {
		t.Errorf("the trials are too easy: %d impossible, %d changed", impossible, changed)
	}
}

func checkSolution(t *testing.T, p problem, got solution) {
	t.Helper()
	if !slices.Equal(slices.Sorted(slices.Values(got.order)), identity(len(p.items))) {
		t.Fatalf("%+v: %v is no permutation", p, got.order)
	}
	s, valid := judge(p, got.order)
	if claimed := (score{got.goal.bytes, -got.goal.preloaded, len(p.moved(got.order))}); !valid || s != claimed {
		t.Fatalf("%+v: order %v (valid: %v) scores %v, not %v", p, got.order, valid, s, claimed)
	}
}

// With too little work the answer may be worse, but it is valid and claims no more than it knows.
func TestLittleEffortStaysHonest(t *testing.T) {
	r := rand.New(rand.NewPCG(7, 8))
	unproven := 0
	for trial := range 1500 {
		p := randomProblem(r, 9, mix{byRef: 40, pinned: 10})
		best, got := p.solveWithin(1<<30), p.solveWithin(10*(trial%40))
		checkSolution(t, p, got)
		switch {
		case !got.proof.Bytes:
			unproven++
		case got.goal.bytes != best.goal.bytes,
			got.proof.Preloaded && got.goal != best.goal:
			t.Fatalf("%+v: %+v claims a proof, but %+v is better", p, got, best)
		}
	}
	if unproven == 0 {
		t.Error("no search ran out of work")
	}
}

func TestOrdinaryLargeSignaturesLoseAllPadding(t *testing.T) {
	r := rand.New(rand.NewPCG(9, 10))
	for range 10 {
		p := randomProblem(r, 200, mix{})
		total := 0
		for _, it := range p.items {
			total += it.size
		}
		got := p.solveNearby()
		checkSolution(t, p, got)
		if got.goal.bytes != total || !got.proof.Bytes || !got.proof.Preloaded {
			t.Errorf("got %d bytes with proof %+v, want %d", got.goal.bytes, got.proof, total)
		}
	}
}

func TestOneStrayArgumentAmongManyIsTheOnlyMove(t *testing.T) {
	p := problem{items: slices.Repeat([]item{{size: 8, align: 8}}, 200)}
	p.items[3] = item{size: 4, align: 4}
	got := p.solveNearby()
	if moved := p.moved(got.order); !slices.Equal(moved, []int{3}) {
		t.Errorf("moved %v with proof %+v", moved, got.proof)
	}
}

func BenchmarkSearch(b *testing.B) {
	for _, n := range []int{20, 200, 1000} {
		for _, m := range []mix{{}, {byRef: 30}, {byRef: 10, pinned: 10}} {
			b.Run(fmt.Sprintf("args=%d/byref=%d/pinned=%d", n, m.byRef, m.pinned), func(b *testing.B) {
				r := rand.New(rand.NewPCG(1, 1))
				for b.Loop() {
					randomProblem(r, n, m).solveNearby()
				}
			})
		}
	}
}
