package llvmir

import (
	"slices"

	"github.com/llir/llvm/ir/types"
)

// applyGEP moves a pointer by the getelementptr whose opcode has just been read.
func (t *pointerTracker) applyGEP(p *pointer, at int) {
	t.skipToType()
	var element types.Type = types.NewArray(0, t.sizedType())
	t.expectOperand(at)
	deltas := []int{0}
	for t.accept(",") && t.tok.kind != metadata {
		t.parseType()
		index := t.next()
		indices := t.possibleValues(p.in, index)
		t.seek(index.end())
		var distances []int
		element, distances = t.step(element, indices)
		deltas = sums(deltas, distances)
	}
	route := &p.route
	if len(deltas) != 1 || deltas[0] != 0 {
		route.Moves++
	}
	offsets := route.Choices
	if !route.Variable {
		offsets = []int{route.Offset}
	}
	offsets = sums(offsets, deltas)
	route.Offset, route.Variable, route.Choices = 0, len(offsets) != 1, offsets
	if !route.Variable {
		route.Offset, route.Choices = offsets[0], nil
	}
}

// step indexes into a type, and gives the byte distances that the indices stand for.
func (t *pointerTracker) step(outer types.Type, indices []int) (inner types.Type, distances []int) {
	switch outer := outer.(type) {
	case *types.StructType:
		if len(indices) != 1 || indices[0] < 0 || indices[0] >= len(outer.Fields) {
			t.unexpected("a field number", "")
		}
		return outer.Fields[indices[0]], []int{t.sizer.Known(outer).Offsets[indices[0]]}
	case *types.ArrayType:
		inner = outer.ElemType
	case *types.VectorType:
		inner = outer.ElemType
	default:
		t.unexpected("no further index", "")
	}
	for _, index := range indices {
		distances = append(distances, index*t.sizer.Known(inner).Bytes)
	}
	return inner, distances
}

// sums adds every pair. nil, for any value, absorbs.
func sums(as, bs []int) []int {
	var all []int
	for _, a := range as {
		for _, b := range bs {
			all = append(all, a+b)
		}
	}
	slices.Sort(all)
	all = slices.Compact(all)
	if len(all) > maxChoices {
		return nil
	}
	return all
}
