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

// Kernel is a kernel that the compiler has yet to lay out, with its present layout.
type Kernel struct {
	Module   *kernel.Module
	Function *kernel.Function
	Target   target.Target
	Layout   *layout.Layout
	// AsksByCount says that its language has no inreg, so only the preload count can ask for preloading.
	AsksByCount bool
}

// Best searches for the best order. The search has a simple view of preloading:
// a leading run that ends within a window. Every number in the result comes from abi.Predict.
func (k Kernel) Best(c Constraints) (*Result, error) { return k.best(c, problem.solveNearby) }

// Hint is Best's Hint without the work of keeping arguments in place, which gains nothing that a hint tells of.
func (k Kernel) Hint() string {
	s := k.Layout.Summary()
	if s.PaddingBytes == 0 && s.PreloadedArguments == s.Arguments {
		return ""
	}
	result, err := k.best(Constraints{}, problem.solve)
	if err != nil {
		return ""
	}
	return result.Hint()
}

func (k Kernel) best(c Constraints, solve func(problem) solution) (*Result, error) {
	fields := k.Layout.OfKind(layout.Explicit)
	if n := len(fields); n > 0 && fields[n-1].Index != n-1 {
		return nil, diag.Errorf(diag.CannotReorder, "a hidden argument stands among the explicit ones").Try("Use the IR from before the preloading pass.")
	}
	p, marksAll, err := k.problem(fields, c)
	if err != nil {
		return nil, err
	}
	found := solve(p)
	if found.order == nil {
		return nil, unmet(p, found.proof.Bytes)
	}
	after, marked, err := k.layOut(fields, found, marksAll)
	if err != nil {
		return nil, err
	}
	was, is := scoreOfLayout(k.Layout), scoreOfLayout(after)
	if is.Preloaded < found.goal.preloaded || is.Preloaded < len(fields) && k.preloadsInPieces(p) {
		found.proof.Preloaded, found.proof.Moves = false, false
	}
	// The search may promise a gain that the real rules do not give.
	if len(c.Must) == 0 && is.ExplicitBytes == was.ExplicitBytes && is.Preloaded <= was.Preloaded {
		found.order, after, marked, is = identity(len(fields)), k.Layout, 0, was
	}

	r := newResult(k.Layout, fields, p, found)
	r.After, r.Marked = is, marked
	for position, field := range after.OfKind(layout.Explicit) {
		argument := &r.Arguments[position]
		argument.Offset = field.Offset
		if field.Preloaded() {
			argument.Location = field.Location
		} else if argument.Must {
			return nil, diag.Errorf(diag.CannotPreload, "`%s` would not be preloaded: %s", argument.Label, field.Preloading.Text)
		}
	}
	k.addNotes(r, after)
	return r, nil
}

// problem says what the search may assume. marksAll is set where marks ask for more than the kernel does.
func (k Kernel) problem(fields []*layout.Field, c Constraints) (p problem, marksAll bool, err error) {
	p.items, err = itemsOf(k.Layout, fields, c)
	if err != nil {
		return p, false, err
	}
	n := len(fields)
	byCount := k.probe(min(k.Target.PreloadCount, n), 0)
	marksAll = len(c.Must) > 0 && byCount == 0
	asked := marksAll || slices.ContainsFunc(k.Function.Params, func(param kernel.Param) bool { return param.Has(kernel.InReg) })
	byInReg := asked && (k.Layout.Preload.Length > 0 || k.probe(1, kernel.InReg) > 0)
	if byCount > 0 || byInReg {
		p.window = 4 * k.Layout.Preload.Budget
	} else if len(c.Must) > 0 {
		return p, false, diag.Errorf(diag.CannotPreload, "no argument can be preloaded here. %s", k.Layout.Preload.Stop.Text)
	}
	for i := range p.items {
		it, param := &p.items[i], &k.Function.Params[i]
		switch {
		case param.ByRef != nil || it.size == 0:
		case param.Has(kernel.InReg):
			it.preloadBefore = n
		case irtype.IsAggregate(param.Type) || param.Has(kernel.Nest):
		case marksAll:
			it.preloadBefore = n
		default:
			it.preloadBefore = byCount
		}
		if it.must && it.preloadBefore == 0 {
			return p, false, diag.Errorf(diag.CannotPreload, "`%s` cannot be preloaded in any order: the compiler preloads no struct, array, byref or empty argument", fields[i].Label).
				Try("Pass its members as arguments of their own.")
		}
	}
	return p, marksAll, nil
}

// probe asks the real rules how many of n one-byte arguments they would preload.
func (k Kernel) probe(n int, flags kernel.Flag) int {
	if n == 0 {
		return 0
	}
	f := *k.Function
	f.Params = slices.Repeat([]kernel.Param{{Type: types.I8, Flags: flags}}, n)
	prediction, err := abi.Predict(k.Module, &f, k.Target)
	if err != nil {
		return 0
	}
	return prediction.Layout.Summary().PreloadedArguments
}

// preloadsInPieces reports an argument that the compiler preloads in pieces, which the search's window only approximates.
func (k Kernel) preloadsInPieces(p problem) bool {
	for i, it := range p.items {
		if it.preloadBefore == 0 || p.window == 0 {
			continue
		}
		t := k.Function.Params[i].Type
		isBufferPointer := irtype.IsPointerTo(t, irtype.BufferFat) || irtype.IsPointerTo(t, irtype.BufferStrided)
		if irtype.IsAggregate(t) || isBufferPointer || isNarrowVector(t, it.size) {
			return true
		}
	}
	return false
}

// isNarrowVector reports a vector that costs a byte for each element, which is not its size.
func isNarrowVector(t types.Type, size int) bool {
	vector, isVector := t.(*types.VectorType)
	if !isVector {
		return false
	}
	isPlainBytes := types.I8.Equal(vector.ElemType) && size == int(vector.Len)
	return size < 2*int(vector.Len) && !isPlainBytes
}

// layOut predicts the order that was found. Preloading must be a leading run, so where the order puts an argument
// that asks for it behind one that does not, it marks those in front, if that wins it back.
func (k Kernel) layOut(fields []*layout.Field, found solution, marksAll bool) (l *layout.Layout, marked int, err error) {
	l, err = k.permuted(found.order, 0)
	if err != nil {
		return nil, 0, err
	}
	unmarked := l.Summary().PreloadedArguments
	hadInReg := func(i int) bool { return fields[i].Preloaded() && k.Function.Params[i].Has(kernel.InReg) }
	// wanted is how many leading arguments to mark, of no more than limit.
	wanted := func(limit int) int {
		if marksAll {
			return min(found.goal.preloaded, limit)
		}
		for limit > 0 && !hadInReg(found.order[limit-1]) {
			limit--
		}
		return limit
	}
	for marked = wanted(len(fields)); marked > unmarked; {
		withMarks, err := k.permuted(found.order, marked)
		if err != nil {
			return nil, 0, err
		}
		preloaded := withMarks.Summary().PreloadedArguments
		if preloaded >= marked {
			return withMarks, marked, nil
		}
		marked = wanted(preloaded)
	}
	return l, 0, nil
}

// permuted predicts the kernel in an order whose first arguments ask for preloading.
func (k Kernel) permuted(order []int, marked int) (*layout.Layout, error) {
	if marked == 0 && slices.IsSorted(order) {
		return k.Layout, nil
	}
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
	prediction, err := abi.Predict(k.Module, &f, k.Target)
	if err != nil {
		return nil, err
	}
	return prediction.Layout, nil
}

func (k Kernel) addNotes(r *Result, after *layout.Layout) {
	note := func(code diag.Code, format string, args ...any) {
		r.Notes = append(r.Notes, diag.Notef(code, format, args...))
	}
	switch {
	case r.Marked > 0 && k.AsksByCount:
		note(diag.Marked, "Compile with `-mllvm -amdgpu-kernarg-preload-count=%d`.", r.Marked)
	case r.Marked > 0:
		note(diag.Marked, "Only a leading run is preloaded, so inreg is written on the first %s.", diag.Count(r.Marked, "argument"))
	}
	if r.After.ExplicitBytes < r.Before.ExplicitBytes && r.After.SegmentSize == r.Before.SegmentSize {
		note(diag.SameSegment, "The segment stays at %d bytes: what is saved becomes padding after the arguments.", r.After.SegmentSize)
	}
	if r.After.Preloaded < r.Before.Preloaded && !slices.ContainsFunc(r.Arguments, func(a Argument) bool { return a.Must }) {
		note(diag.PreloadingLost, "Fewer bytes come first. To keep an argument preloaded, mark it.")
	}
	readsSegment := func(call kernel.Call) bool { return call.Name == "llvm.amdgcn.kernarg.segment.ptr" }
	if body := k.Function.Body; r.Moves > 0 && body != nil && slices.ContainsFunc(body.Calls, readsSegment) {
		r.Notes = append(r.Notes, diag.Warnf(diag.FixedOffsets, "The body reads the segment at fixed offsets, which do not follow the new order.").
			Try("Reorder the source, or the IR from before `amdgpu-lower-kernel-arguments`."))
	}
	if doubt, ok := k.Layout.Doubt(layout.TopicRegisters); ok && after.Preload.Length > 0 {
		note(diag.RegistersInDoubt, "The registers are %s, and so is the preload window. %s", doubt.Certainty, doubt.Cause)
	}
}
