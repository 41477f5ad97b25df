// Package steps replays a layout one argument at a time, from the reasons that were recorded while it was made.
package steps

import (
	"slices"

	"kernmap/engine/layout"
)

// Step places one field.
type Step struct {
	Field *layout.Field
	// Block says that the step stands for all the hidden block from Field on.
	Block bool
	// From is the first free byte before the step, Skipped the gap that it leaves, and End the first free byte after it.
	From, Skipped, End int
	// Spent, Cost and Left divide the preload budget: before the step, by it, and after it. Wasted is the part of Cost that holds padding.
	Spent, Cost, Wasted, Left int
	// Needed is what the field would cost, where that is more than is left.
	Needed int
}

// Of lists a step for each explicit argument and each preloaded hidden one, and one for the rest of the hidden block.
func Of(l *layout.Layout) []Step {
	var list []Step
	from, left := l.Segment.ExplicitBase, l.Preload.Budget
	for i := range l.Fields {
		f := &l.Fields[i]
		if !f.IsArgument() && f.Kind != layout.Conflict {
			continue
		}
		step := Step{Field: f, From: from, Skipped: max(0, f.Offset-from), End: f.End(), Spent: l.Preload.Budget - left}
		switch why := f.Preloading; {
		case l.Basis == layout.Stated && (f.Kind != layout.Hidden || f.Preloaded()):
			step.Cost = max(0, min(left, dwordsBefore(l, f.End())-step.Spent))
			step.Wasted = max(0, min(step.Cost, dwordsBefore(l, f.Offset/4*4)-step.Spent))
		case tookRegisters(why):
			step.Cost, step.Wasted = why.Cost, why.Wasted
		case f.Kind == layout.Hidden:
			step.Block, step.End = true, max(f.End(), l.Segment.Size)
			// LLVM can also spend the budget on hidden bytes that the code object version gives no field.
			step.Cost = max(0, min(left, l.Preload.Length-step.Spent))
		case why.Cost > why.Left:
			step.Needed = why.Cost
		}
		from, left = step.End, left-step.Cost
		step.Left = left
		list = append(list, step)
		if step.Block {
			break
		}
	}
	return list
}

// dwordsBefore counts the preloaded dwords that begin before an offset. A compiled file records no costs, only that window.
func dwordsBefore(l *layout.Layout, offset int) int {
	return min(l.Preload.Length, layout.AlignUp(offset, 4)/4-l.Preload.Offset)
}

// tookRegisters includes a field that a miscompile puts in registers other than its own.
func tookRegisters(why layout.Preloading) bool {
	isMisplaced := why.Cause == layout.OutsideWindow && why.Cost > 0
	return why.Cause.Preloads() || why.Cause == layout.HalfPreloaded || isMisplaced
}

// Find gives the index of the step that places a field, or that leaves it as a gap. It is -1 for no field.
func Find(list []Step, f *layout.Field) int {
	if f == nil {
		return -1
	}
	if i := slices.IndexFunc(list, func(step Step) bool { return step.Field == f }); i >= 0 {
		return i
	}
	if i := slices.IndexFunc(list, func(step Step) bool { return f.Offset < step.End }); i >= 0 {
		return i
	}
	return len(list) - 1
}
