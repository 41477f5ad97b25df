package reorder

import (
	"cmp"
	"slices"
	"strings"

	"kernmap/engine/answer/lookup"
	"kernmap/engine/diag"
	"kernmap/engine/kernel"
	"kernmap/engine/layout"
	"kernmap/engine/target"
)

// MaxArguments bounds the signatures that are reordered.
const MaxArguments = 1024

// Constraints name arguments, as lookup.Names reads them.
type Constraints struct {
	// Pin lists those that keep their position, and Must those that must be preloaded.
	Pin, Must []string
}

// Kernel is a kernel with its present layout. A compiled one has nothing else.
type Kernel struct {
	Layout   *layout.Layout
	Module   *kernel.Module
	Function *kernel.Function
	Target   target.Target
	// AsksByCount says that its language has no inreg, so only the preload count can ask for preloading.
	AsksByCount bool
}

// task is a Kernel while it is reordered. Its fields match the problem's items.
type task struct {
	Kernel
	problem
	fields []*layout.Field
	// guessesAlignment and guessesPreloading say that the problem only approximates the compiler's rules, so that its bound proves less.
	guessesAlignment, guessesPreloading bool
	// marksAll says that the constraints ask for preloading, which nothing else does.
	marksAll bool
}

// Best searches for the best order.
func (k Kernel) Best(c Constraints) (*Result, error) {
	t, err := k.newTask(c)
	if err != nil {
		return nil, err
	}
	s := newSearch(t.problem)
	order, best, proof := s.solve()
	if best == impossible {
		return nil, t.unmet(proof.Bytes)
	}
	r := &Result{Name: k.Layout.Name, Order: s.nearby(order, best), Before: scoreOf(k.Layout)}
	after, err := k.Layout, nil
	if k.Function == nil {
		t.carryOver(r, best)
	} else {
		after, err = t.predict(r, best)
	}
	if err != nil {
		return nil, err
	}
	t.list(r, after)
	preloadsAsPlanned := r.After.Preloaded == len(order) || r.After.Preloaded >= best.preloaded && !t.guessesPreloading
	r.Proven = Proof{
		Bytes:     proof.Bytes && (!t.guessesAlignment || best.bytes == totalSize(t.fields)),
		Preloaded: proof.Preloaded && preloadsAsPlanned,
		Moves:     r.Moves == 0 || r.Moves == 1 && !t.guessesAlignment,
	}
	return r, nil
}

// Saving gives the explicit bytes that the best order of a layout saves, for a fraction of Best's cost. It is 0 where that refuses.
func Saving(l *layout.Layout) int {
	explicit := l.Segment.ExplicitEnd - l.Segment.ExplicitBase
	if explicit <= totalSize(l.Arguments()) {
		return 0
	}
	t, err := Kernel{Layout: l}.newTask(Constraints{})
	if err != nil {
		return 0
	}
	_, best, _ := newSearch(problem{items: t.items}).solve() // bytes come first, so preloading cannot change them
	return max(0, explicit-best.bytes)
}

func totalSize(fields []*layout.Field) (bytes int) {
	for _, field := range fields {
		bytes += field.Size
	}
	return bytes
}

func (k Kernel) newTask(c Constraints) (*task, error) {
	t := &task{Kernel: k, fields: k.Layout.Arguments()}
	if len(t.fields) > MaxArguments {
		return nil, diag.Errorf(diag.TooLarge, "the kernel has %d arguments, and at most %d are reordered", len(t.fields), MaxArguments)
	}
	for i, field := range t.fields {
		t.items = append(t.items, item{size: field.Size, align: field.Align})
		if field.Generated {
			t.items[i].pin = i + 1
		}
	}
	if err := t.constrain(c); err != nil {
		return nil, err
	}
	if k.Function == nil {
		return t, t.readFile()
	}
	return t, t.askRules()
}

func (t *task) constrain(c Constraints) error {
	if len(c.Pin)+len(c.Must) == 0 {
		return nil
	}
	if max(len(c.Pin), len(c.Must)) > MaxArguments {
		return diag.Errorf(diag.TooLarge, "at most %d arguments can be pinned or marked", MaxArguments)
	}
	names := lookup.NamesOf(t.Layout)
	for n, name := range slices.Concat(c.Pin, c.Must) {
		place, err := names.One(strings.TrimSpace(name))
		if err != nil {
			return err
		}
		switch i := slices.Index(t.fields, place.Field); {
		case i < 0 || place.Member != nil:
			return diag.Errorf(diag.NoSuchArgument, "`%s` is not an explicit argument, so its place cannot be chosen", place.Spot().Label)
		case n < len(c.Pin):
			t.items[i].pin = i + 1
		default:
			t.items[i].must = true
		}
	}
	return nil
}

func (p problem) hasMust() bool {
	return slices.ContainsFunc(p.items, func(it item) bool { return it.must })
}

// list gives each argument its new place, and its registers in a layout that preloads as the new order does.
func (t *task) list(r *Result, after *layout.Layout) {
	moved, end := t.moved(r.Order), 0
	r.Moves, r.Arguments = len(moved), make([]Argument, len(r.Order))
	for position, i := range r.Order {
		field, it := t.fields[i], t.items[i]
		end = layout.AlignUp(end, it.align) + it.size
		a := Argument{
			Index: i, ID: field.ID, Label: field.Label, Type: cmp.Or(field.Type, field.TypeName),
			OldOffset: field.Offset, Offset: after.Segment.ExplicitBase + end - it.size,
			Moved: slices.Contains(moved, i), Pinned: it.pin > 0, Must: it.must,
		}
		if position < r.After.Preloaded {
			_, a.Location = after.Locate(a.Offset, it.size)
		}
		r.Arguments[position] = a
	}
}

// unmet explains why no order preloads all that must be.
func (p problem) unmet(proven bool) error {
	bytes, pinned := 0, false
	for _, it := range p.items {
		if it.must {
			bytes += it.size
		}
		pinned = pinned || it.pin > 0
	}
	switch {
	case bytes > p.window:
		return diag.Errorf(diag.CannotPreload, "the marked arguments take %d bytes, and the preload window has %d", bytes, p.window).
			Try("Mark fewer, or free user SGPRs by switching unused inputs off.")
	case !proven:
		return diag.Errorf(diag.CannotPreload, "no order that preloads every marked argument was found within the limit of work").Try("Mark or pin fewer.")
	case pinned:
		return diag.Errorf(diag.CannotPreload, "with these pins, no order preloads every marked argument").Try("Pin or mark fewer.")
	}
	return diag.Errorf(diag.CannotPreload, "no order preloads every marked argument").Try("Mark fewer, or raise the preload count.")
}
