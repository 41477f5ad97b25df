package abi

import (
	"math/bits"
	"slices"

	"github.com/llir/llvm/ir/types"

	"kernmap/engine/irtype"
)

// The widest vectors that fit a register class.
const (
	maxVectorElements = 32
	maxVectorBytes    = 128
)

// cut hands over the offset and size of each part that instruction selection cuts a value into, in analyzeFormalArgumentsCompute.
// It stops at the first part that is refused, and reports whether all were taken.
func (p *predictor) cut(t types.Type, offset int, take func(offset, size int) bool) bool {
	size := p.sizer.Known(t)
	if size.Bytes == 0 {
		return true
	}
	switch t := t.(type) {
	case *types.StructType:
		for i, field := range t.Fields {
			if !p.cut(field, offset+size.Offsets[i], take) {
				return false
			}
		}
		return true
	case *types.ArrayType:
		return repeat(offset, int(t.Len), size.Bytes/int(t.Len), func(offset, _ int) bool { return p.cut(t.ElemType, offset, take) })
	case *types.VectorType:
		count, each := p.vectorPieces(t, size)
		return repeat(offset, count, each, take)
	}
	switch {
	case irtype.IsPointerTo(t, irtype.BufferFat):
		return repeat(offset, 2, 8, take) && take(offset+16, 4)
	case irtype.IsPointerTo(t, irtype.BufferStrided):
		return take(offset, p.target.StridedPointerBytes())
	case size.Bytes > 8:
		return repeat(offset, size.Bytes/8, 8, take)
	}
	return take(offset, size.Bytes)
}

// vectorPieces follows getVectorTypeBreakdown.
func (p *predictor) vectorPieces(t *types.VectorType, size irtype.Size) (count, each int) {
	element, n := p.sizer.Known(t.ElemType), int(t.Len)
	switch {
	case element.Bytes > 8:
		return n * element.Bytes / 8, 8
	case element.Bytes == 1 || n == 1:
		return n, element.Bytes
	case n <= maxVectorElements && size.Bytes <= maxVectorBytes:
		return 1, size.Bytes
	case bits.OnesCount(uint(n)) == 1:
		each = min(maxVectorElements*element.Bytes, maxVectorBytes)
		return size.Bytes / each, each
	}
	return n, element.Bytes
}

func repeat(offset, count, each int, take func(offset, size int) bool) bool {
	for i := range count {
		if !take(offset+i*each, each) {
			return false
		}
	}
	return true
}

// hasIrregularPart reports whether a type holds one whose cutting is not modelled: x86's
// long double, or a vector whose elements are neither i1 nor 8, 16, 32 or 64 bits wide.
func (p *predictor) hasIrregularPart(t types.Type, seen map[*types.StructType]bool) bool {
	switch t := t.(type) {
	case *types.VectorType:
		return !slices.Contains([]int{1, 8, 16, 32, 64}, p.loadSizer.Known(t.ElemType).Bits)
	case *types.FloatType:
		return t.Kind == types.FloatKindX86_FP80
	case *types.ArrayType:
		return p.hasIrregularPart(t.ElemType, seen)
	case *types.StructType:
		if seen[t] {
			return false
		}
		seen[t] = true
		return slices.ContainsFunc(t.Fields, func(field types.Type) bool { return p.hasIrregularPart(field, seen) })
	}
	return false
}
