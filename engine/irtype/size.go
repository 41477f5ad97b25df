package irtype

import (
	"fmt"
	"math/bits"

	"github.com/llir/llvm/ir/types"

	"kernmap/engine/diag"
	"kernmap/engine/layout"
)

// MaxDepth bounds the nesting of types.
const MaxDepth = 256

// Size is what a type takes in memory.
type Size struct {
	// Bits is the width of the value itself. Bytes includes tail padding.
	Bits, Bytes, Align int
	// Offsets places a struct's fields.
	Offsets []int
}

// UndefinedError says that a struct has a name but no body.
type UndefinedError struct{ Type *types.StructType }

func (e *UndefinedError) Error() string { return e.Unwrap().Error() }

// Unwrap gives the message for the user.
func (e *UndefinedError) Unwrap() error {
	return diag.Errorf(diag.UndefinedType, "the type `%s` has no definition here, so its size is not known", e.Type).
		Try("Paste its definition too: `%s = type { ... }`", e.Type)
}

// Sizer measures types, and remembers structs so that sharing costs nothing.
// The zero Sizer is ready to use.
type Sizer struct {
	// FatPointersAsStructs measures addrspace(7) as the 16-aligned struct that llc rewrites it to.
	FatPointersAsStructs bool
	// NarrowHighSpaces gives pointers into the address spaces 10 to 15 their 32 bits of newer LLVM.
	NarrowHighSpaces bool
	// PointerBits has the widths that a module's data layout gives to further address spaces.
	PointerBits map[int]int

	structs map[*types.StructType]*Size
	depth   int
}

// Measure gives a type's size, as DataLayout::getTypeAllocSize and getAlignment do, or a diagnostic without a position.
func (s *Sizer) Measure(t types.Type) (Size, error) {
	if s.depth >= MaxDepth {
		return Size{}, TooDeep()
	}
	s.depth++
	defer func() { s.depth-- }()

	switch t := t.(type) {
	case *types.StructType:
		return s.measureStruct(t)
	case *types.ArrayType:
		element, err := s.Measure(t.ElemType)
		if err != nil {
			return Size{}, err
		}
		if element.Bytes > 0 && t.Len > uint64(layout.MaxSegment/element.Bytes) {
			return Size{}, tooLarge()
		}
		bytes := element.Bytes * int(t.Len)
		return Size{Bits: 8 * bytes, Bytes: bytes, Align: element.Align}, nil
	case *types.VectorType:
		if s.FatPointersAsStructs && IsPointerTo(t.ElemType, BufferFat) {
			return s.placeFields(types.NewStruct(types.NewVector(t.Len, Ptr(BufferResource)), types.NewVector(t.Len, types.I32)))
		}
		// LangRef, "Data Layout": a vector aligns to its size, rounded up to a power of two.
		width := s.scalarBits(t.ElemType)
		if width == 0 || t.Scalable || t.Len == 0 {
			return Size{}, unsized(t)
		}
		if t.Len > uint64(4*layout.MaxSegment/width) {
			return Size{}, tooLarge()
		}
		return natural(width * int(t.Len)), nil
	}
	return s.measureScalar(t)
}

func (s *Sizer) measureScalar(t types.Type) (Size, error) {
	width := s.scalarBits(t)
	if width == 0 {
		return Size{}, unsized(t)
	}
	size := natural(width)
	if width > 64 && (types.IsInt(t) || ByteBits(t) > 0) {
		// The data layout names no integer wider than i64, so getIntegerAlignment gives wider ones its alignment.
		size.Align, size.Bytes = 8, layout.AlignUp(width, 64)/8
	}
	if s.FatPointersAsStructs && IsPointerTo(t, BufferFat) {
		size.Align = 16
	}
	return size, nil
}

func (s *Sizer) measureStruct(t *types.StructType) (Size, error) {
	if known, seen := s.structs[t]; seen && known != nil {
		return *known, nil
	} else if seen {
		return Size{}, diag.Errorf(diag.RecursiveType, "the type `%s` contains itself, so it has no size", t).
			Try("Refer to it through a pointer.")
	}
	if t.Opaque {
		return Size{}, &UndefinedError{t}
	}
	if s.structs == nil {
		s.structs = map[*types.StructType]*Size{}
	}
	s.structs[t] = nil
	size, err := s.placeFields(t)
	if err != nil {
		delete(s.structs, t)
		return Size{}, err
	}
	s.structs[t] = &size
	return size, nil
}

// placeFields follows StructLayout's constructor.
func (s *Sizer) placeFields(t *types.StructType) (Size, error) {
	size := Size{Align: 1, Offsets: make([]int, len(t.Fields))}
	for i, fieldType := range t.Fields {
		field, err := s.Measure(fieldType)
		if err != nil {
			return Size{}, err
		}
		if !t.Packed {
			size.Bytes = layout.AlignUp(size.Bytes, field.Align)
			size.Align = max(size.Align, field.Align)
		}
		size.Offsets[i] = size.Bytes
		size.Bytes += field.Bytes
		if size.Bytes > layout.MaxSegment {
			return Size{}, tooLarge()
		}
	}
	size.Bytes = layout.AlignUp(size.Bytes, size.Align)
	size.Bits = 8 * size.Bytes
	return size, nil
}

// Known measures a type that Measure has accepted before, alone or as a part of another.
func (s *Sizer) Known(t types.Type) Size {
	size, _ := s.Measure(t)
	return size
}

func natural(width int) Size {
	bytes := CeilPowerOfTwo((width + 7) / 8)
	return Size{Bits: width, Bytes: bytes, Align: bytes}
}

// CeilPowerOfTwo rounds a positive number up to a power of two.
func CeilPowerOfTwo(n int) int { return 1 << bits.Len(uint(n-1)) }

// scalarBits is the width of an integer, float or pointer, and 0 for any other type.
func (s *Sizer) scalarBits(t types.Type) int {
	if space, isPointer := AddrSpace(t); isPointer {
		return s.pointerBits(space)
	}
	switch t := t.(type) {
	case *types.IntType:
		return int(t.BitSize)
	case *types.FloatType:
		return [...]int{
			types.FloatKindHalf: 16, types.FloatKindFloat: 32, types.FloatKindDouble: 64,
			types.FloatKindFP128: 128, types.FloatKindX86_FP80: 80, types.FloatKindPPC_FP128: 128,
		}[t.Kind]
	}
	if BFloat.Equal(t) {
		return 16
	}
	return ByteBits(t)
}

// pointerBits follows AMDGPUUsage, "Address Spaces".
func (s *Sizer) pointerBits(space int) int {
	if width, isGiven := s.PointerBits[space]; isGiven {
		return width
	}
	if s.NarrowHighSpaces && space >= 10 && space <= 15 {
		return 32
	}
	switch space {
	case Region, Local, Private, Constant32:
		return 32
	case BufferFat:
		return 160
	case BufferResource:
		return 128
	case BufferStrided:
		return 192
	}
	return 64
}

func unsized(t fmt.Stringer) error {
	return diag.Errorf(diag.UnsizedType, "the type `%s` has no size in a kernarg segment", t).
		Try("Pass an integer, float, pointer, vector, array or struct.")
}

// TooDeep refuses a type that nests past MaxDepth.
func TooDeep() *diag.Diagnostic {
	return diag.Errorf(diag.TooLarge, "the type nests more than %d deep", MaxDepth).Try("Flatten it: only its members' order and types matter.")
}

func tooLarge() error {
	return diag.Errorf(diag.TooLarge, "the type is larger than the 4 GiB that a kernel descriptor can describe").
		Try("Pass a pointer to the data instead.")
}
