// Package irtype adds to llir/llvm's types those that came after LLVM 14, and
// measures types by the AMDGPU data layout.
package irtype

import (
	"strconv"
	"strings"

	"github.com/llir/llvm/ir/types"
)

// AMDGPU address spaces.
const (
	Generic        = 0
	Global         = 1
	Region         = 2
	Local          = 3
	Constant       = 4
	Private        = 5
	Constant32     = 6
	BufferFat      = 7
	BufferResource = 8
	BufferStrided  = 9
)

// unnamed supplies the naming half of types.Type to types that cannot have a name.
type unnamed struct{}

// Name is always empty.
func (unnamed) Name() string { return "" }

// SetName does nothing.
func (unnamed) SetName(string) {}

// Pointer is an opaque pointer: ptr addrspace(N).
type Pointer struct {
	unnamed
	AddrSpace int
}

// Ptr makes an opaque pointer type.
func Ptr(addrSpace int) Pointer { return Pointer{AddrSpace: addrSpace} }

// LLString spells the type.
func (p Pointer) LLString() string { return p.String() }

func (p Pointer) String() string {
	if p.AddrSpace == Generic {
		return "ptr"
	}
	return "ptr addrspace(" + strconv.Itoa(p.AddrSpace) + ")"
}

// Equal reports whether u is the same type.
func (p Pointer) Equal(u types.Type) bool { return u == types.Type(p) }

// Keyword is a type that is known by its spelling alone: bfloat, b8, target("...").
type Keyword struct {
	unnamed
	Spelling string
}

// BFloat is the 16-bit brain float.
var BFloat = Keyword{Spelling: "bfloat"}

// ByteBits gives the width of a byte type such as b8, and 0 for any other. A byte type is laid out as the integer of its width.
func ByteBits(t types.Type) int {
	keyword, _ := t.(Keyword)
	digits, isByte := strings.CutPrefix(keyword.Spelling, "b")
	if !isByte {
		return 0
	}
	width, _ := strconv.Atoi(digits)
	return width
}

// LLString spells the type.
func (k Keyword) LLString() string { return k.Spelling }

func (k Keyword) String() string { return k.Spelling }

// Equal reports whether u is the same type.
func (k Keyword) Equal(u types.Type) bool { return u == types.Type(k) }

// AddrSpace gives the address space of an opaque or typed pointer.
func AddrSpace(t types.Type) (space int, isPointer bool) {
	switch t := t.(type) {
	case Pointer:
		return t.AddrSpace, true
	case *types.PointerType:
		return int(t.AddrSpace), true
	}
	return 0, false
}

// IsPointerTo reports whether t is a pointer into the address space.
func IsPointerTo(t types.Type, space int) bool {
	actual, isPointer := AddrSpace(t)
	return isPointer && actual == space
}

// IsDSPointer reports whether t points into LDS or GDS, which the ds_ instructions address.
func IsDSPointer(t types.Type) bool { return IsPointerTo(t, Local) || IsPointerTo(t, Region) }

// IsAggregate reports whether t is a struct or an array.
func IsAggregate(t types.Type) bool { return types.IsStruct(t) || types.IsArray(t) }

// Scalar is the element of a vector, or the type itself.
func Scalar(t types.Type) types.Type {
	if vector, ok := t.(*types.VectorType); ok {
		return vector.ElemType
	}
	return t
}
