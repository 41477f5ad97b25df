package reorder

import (
	"slices"

	"github.com/llir/llvm/ir/types"

	"kernmap/engine/diag"
	"kernmap/engine/irtype"
	"kernmap/engine/kernel"
	"kernmap/engine/layout"
	"kernmap/engine/predict/abi"
	"kernmap/engine/target"
)

// askRules completes the problem of a kernel that the compiler has yet to lay out.
func (t *task) askRules() error {
	n, params := len(t.fields), t.Function.Params
	if n > 0 && t.fields[n-1].Index != n-1 {
		return diag.Errorf(diag.CannotReorder, "a hidden argument stands among the explicit ones").Try("Use the IR from before the preloading pass.")
	}
	byCount := t.probe(min(t.Target.PreloadCount, n), 0)
	t.marksAll = t.hasMust() && byCount == 0
	asked := t.marksAll || slices.ContainsFunc(params, func(param kernel.Param) bool { return param.Has(kernel.InReg) })
	if byCount > 0 || asked && t.probe(1, kernel.InReg) > 0 {
		t.window = 4 * t.Layout.Preload.Budget
	} else if t.hasMust() {
		return diag.Errorf(diag.CannotPreload, "no argument can be preloaded here. ").Then(t.Layout.Preload.Stop.Prose)
	}
	for i, field := range t.fields {
		it, param := &t.items[i], &params[i]
		switch {
		case param.ByRef != nil || it.size == 0:
		case param.Has(kernel.InReg):
			it.preloadBefore = n
		case irtype.IsAggregate(param.Type) || param.Has(kernel.Nest):
		case t.marksAll:
			it.preloadBefore = n
		default:
			it.preloadBefore = byCount
		}
		if it.must && it.preloadBefore == 0 {
			return diag.Errorf(diag.CannotPreload, "`%s` cannot be preloaded in any order: the compiler preloads no struct, array, byref or empty argument", field.Label).
				Try("Pass its members as arguments of their own.")
		}
		if it.preloadBefore > 0 && t.window > 0 && comesInPieces(param.Type, field) {
			t.guessesPreloading = true
		}
	}
	return nil
}

// probe asks the real rules how many of n one-byte arguments they would preload.
func (t *task) probe(n int, flags kernel.Flag) int {
	f := *t.Function
	f.Params = slices.Repeat([]kernel.Param{{Type: types.I8, Flags: flags}}, n)
	outline, _ := abi.Sketch(t.Module, &f, t.Target)
	return outline.Preloaded
}

// comesInPieces reports an argument that may cost other SGPRs than its size says.
func comesInPieces(t types.Type, field *layout.Field) bool {
	if types.IsVector(t) {
		return field.ElementSize < 2
	}
	return irtype.IsAggregate(t) || irtype.IsPointerTo(t, irtype.BufferFat) || irtype.IsPointerTo(t, irtype.BufferStrided)
}

// predict scores the result's order by the real rules, and gives its layout.
func (t *task) predict(r *Result, best gain) (*layout.Layout, error) {
	after := t.Layout
	r.Marked = t.marks(r.Order, best)
	if r.Marked > 0 || !slices.IsSorted(r.Order) {
		prediction, err := abi.Predict(t.permuted(r.Order, r.Marked))
		if err != nil {
			return nil, err
		}
		after = prediction.Layout
	}
	for position, field := range after.Arguments() {
		if i := r.Order[position]; t.items[i].must && !field.Preloaded() {
			return nil, diag.Errorf(diag.CannotPreload, "`%s` would not be preloaded: ", t.fields[i].Label).Then(field.Preloading.Prose)
		}
	}
	r.After = scoreOf(after)
	// The search may promise a gain that the real rules do not give.
	if !t.hasMust() && r.After.ExplicitBytes == r.Before.ExplicitBytes && r.After.Preloaded <= r.Before.Preloaded {
		r.Order, r.After, r.Marked, after = identity(len(r.Order)), r.Before, 0, t.Layout
	}
	t.addNotes(r, after)
	return after, nil
}

// marks is how many leading arguments to mark. Preloading must be a leading run. Where the order puts an argument
// that asks for it behind one that does not, those in front are marked, if that wins it back.
func (t *task) marks(order []int, best gain) int {
	preloaded := func(marks int) int {
		outline, _ := abi.Sketch(t.permuted(order, marks)) // Predict gives the error
		return outline.Preloaded
	}
	unmarked := preloaded(0)
	for marks := t.wanted(order, best); marks > unmarked; {
		reached := preloaded(marks)
		if reached >= marks {
			return marks
		}
		marks = t.wanted(order[:reached], best)
	}
	return 0
}

// wanted is how many of some leading arguments should ask for preloading: up to the last that inreg preloads now.
func (t *task) wanted(leading []int, best gain) int {
	if t.marksAll {
		return min(best.preloaded, len(leading))
	}
	for position, i := range slices.Backward(leading) {
		if t.fields[i].Preloaded() && t.Function.Params[i].Has(kernel.InReg) {
			return position + 1
		}
	}
	return 0
}

// permuted gives the kernel in an order whose first arguments ask for preloading.
func (k Kernel) permuted(order []int, marked int) (*kernel.Module, *kernel.Function, target.Target) {
	f := *k.Function
	f.Params = slices.Clone(f.Params)
	for position, i := range order {
		f.Params[position] = k.Function.Params[i]
		if position < marked && !k.AsksByCount && f.Params[position].ByRef == nil {
			f.Params[position].Flags |= kernel.InReg
		}
	}
	if k.AsksByCount && marked > 0 {
		k.Target.PreloadCount = marked
	}
	return k.Module, &f, k.Target
}

func (t *task) addNotes(r *Result, after *layout.Layout) {
	switch {
	case r.Marked > 0 && t.AsksByCount:
		r.note(diag.Marked, "Compile with `-mllvm -amdgpu-kernarg-preload-count=%d`.", r.Marked)
	case r.Marked > 0:
		r.note(diag.Marked, "Only a leading run is preloaded, so inreg is written on the first %s.", diag.Count(r.Marked, "argument"))
	}
	if r.After.ExplicitBytes < r.Before.ExplicitBytes && r.After.SegmentSize == r.Before.SegmentSize {
		r.note(diag.SameSegment, "The segment stays at %d bytes: what is saved becomes padding after the arguments.", r.After.SegmentSize)
	}
	if r.After.Preloaded < r.Before.Preloaded && !t.hasMust() {
		r.note(diag.PreloadingLost, "Fewer bytes come first. To keep an argument preloaded, mark it.")
	}
	readsSegment := func(call kernel.Call) bool { return call.Name == "llvm.amdgcn.kernarg.segment.ptr" }
	if body := t.Function.Body; !slices.IsSorted(r.Order) && body != nil && slices.ContainsFunc(body.Calls, readsSegment) {
		r.Notes = append(r.Notes, diag.Warnf(diag.FixedOffsets, "The body reads the segment at fixed offsets, which do not follow the new order.").
			Try("Reorder the source, or the IR from before `amdgpu-lower-kernel-arguments`."))
	}
	if doubt, ok := t.Layout.Doubt(layout.TopicRegisters); ok && after.Preload.Length > 0 {
		r.Notes = append(r.Notes, diag.Notef(diag.RegistersInDoubt, "The registers are %s, and so is the preload window. ", doubt.Certainty).Then(doubt.Prose()))
	}
}
