package irtype_test

import (
	"slices"
	"testing"

	"github.com/llir/llvm/ir/types"

	"kernmap/engine/irtype"
)

// The sizes and alignments are what opt folds getelementptr to for amdgcn-amd-amdhsa.
func TestSizesAndAlignments(t *testing.T) {
	packed := types.NewStruct(types.I8, types.I64, types.I16)
	packed.Packed = true
	for _, c := range []struct {
		typ          types.Type
		bytes, align int
		offsets      []int
	}{
		{types.I1, 1, 1, nil},
		{types.NewInt(24), 4, 4, nil},
		{types.I64, 8, 8, nil},
		{types.NewInt(65), 16, 8, nil},
		{types.I128, 16, 8, nil},
		{types.Half, 2, 2, nil},
		{types.FP128, 16, 16, nil},
		{irtype.Ptr(irtype.Generic), 8, 8, nil},
		{irtype.Ptr(irtype.Local), 4, 4, nil},
		{irtype.Ptr(irtype.BufferResource), 16, 16, nil},
		{types.NewVector(3, types.I8), 4, 4, nil},
		{types.NewVector(3, types.Float), 16, 16, nil},
		{types.NewVector(9, types.I1), 2, 2, nil},
		{types.NewArray(3, types.I16), 6, 2, nil},
		{types.NewArray(0, types.I64), 0, 8, nil},
		{types.NewArray(2, types.NewStruct(types.I32, types.I8)), 16, 4, nil},
		{types.NewStruct(), 0, 1, nil},
		{types.NewStruct(types.I8, types.I64, types.I16), 24, 8, []int{0, 8, 16}},
		{packed, 11, 1, []int{0, 1, 9}},
		{types.NewStruct(types.I8, types.I128), 24, 8, []int{0, 8}},
	} {
		var sizer irtype.Sizer
		got, err := sizer.Measure(c.typ)
		if err != nil {
			t.Fatalf("%s: %v", c.typ, err)
		}
		if got.Bytes != c.bytes || got.Align != c.align || !slices.Equal(got.Offsets, c.offsets) {
			t.Errorf("%s: got %+v, want %d bytes, aligned to %d, with fields at %v", c.typ, got, c.bytes, c.align, c.offsets)
		}
	}
}

func TestTypesWithoutASizeAreRefused(t *testing.T) {
	itself := &types.StructType{TypeName: "itself"}
	itself.Fields = []types.Type{itself}
	for _, typ := range []types.Type{types.Void, &types.StructType{TypeName: "unseen", Opaque: true}, itself, types.NewArray(1<<40, types.I64)} {
		var sizer irtype.Sizer
		if size, err := sizer.Measure(typ); err == nil {
			t.Errorf("%s: got %+v", typ, size)
		}
	}
}
