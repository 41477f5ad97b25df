// Package ctype models the types of C, C++ and OpenCL C, and lays them out as clang does.
package ctype

import (
	"cmp"
	"fmt"
	"strings"

	"kernmap/engine/diag"
	"kernmap/engine/irtype"
	"kernmap/engine/layout"
)

// Language decides the built-in types and a few rules of layout.
type Language int

// The languages.
const (
	HIP Language = iota
	OpenCL
	// Host is C or C++ for x86-64.
	Host
)

// Kind is the shape of a type.
type Kind uint8

// The kinds.
const (
	// Unknown is a type that cannot be laid out. It may still stand behind a pointer.
	Unknown Kind = iota
	Void
	Scalar
	Pointer
	Reference
	Array
	Vector
	Record
	Enum
	Function
	// Handle is an OpenCL image, sampler, pipe or queue.
	Handle
)

// maxDerived bounds the pointers and array dimensions of one type.
const maxDerived = 32

// Unbounded is the Len of an array whose length is not written.
const Unbounded = -1

// Qualifiers adorn a type.
type Qualifiers struct {
	Const, Volatile, Restrict bool
	// Space is the address space, where HasSpace.
	HasSpace bool
	Space    int
	// Access is an image's or a pipe's read_only, write_only or read_write.
	Access string
}

// Type is a type with its qualifiers. It does not change once made, so a typedef is an altered copy.
type Type struct {
	Kind Kind
	Qualifiers
	// Name spells a scalar, a handle or an unknown type. Alias is the typedef that it was reached by.
	Name, Alias string
	// Header is the name under which a header declares the type, also where a typedef renames it.
	Header string
	// Code is a scalar's name in a mangled symbol.
	Code  string
	Class layout.Class
	// Bytes is the size of a scalar.
	Bytes int
	// Elem is what a pointer, array, vector or pipe holds, and Len how many. An rvalue reference has Len 1.
	Elem *Type
	Len  int
	Tag  *Tag
	// Aligned is the alignment that a typedef gave, or 0.
	Aligned int
	// Parameter is 1 more than the index of the kernel's template parameter that this type stands in for.
	Parameter int
	// Fault is why the type has no size.
	Fault *diag.Diagnostic

	aliasQualifiers Qualifiers
	depth           int
}

// Faulty makes a type that has no size, for a reason.
func Faulty(name string, fault *diag.Diagnostic) *Type { return &Type{Name: name, Fault: fault} }

// Derive makes a pointer, reference, array, vector, function or pipe from t.
func (t *Type) Derive(kind Kind, length int) *Type {
	if t.depth >= maxDerived {
		return Faulty("type", tooDeep(maxDerived))
	}
	if kind == Reference && t.Kind == Reference {
		// A reference to a reference collapses.
		return t.Elem.Derive(Reference, min(length, t.Len))
	}
	return &Type{Kind: kind, Elem: t, Len: length, depth: t.depth + 1}
}

// Qualify adds qualifiers. Those of an array go to its elements.
func (t *Type) Qualify(q Qualifiers) *Type {
	if q == (Qualifiers{}) || t.Kind == Reference && !q.Restrict {
		return t
	}
	u := *t
	if t.Kind == Array {
		u.Elem = t.Elem.Qualify(q)
		return &u
	}
	u.Const, u.Volatile, u.Restrict = t.Const || q.Const, t.Volatile || q.Volatile, t.Restrict || q.Restrict
	if q.HasSpace {
		u.HasSpace, u.Space = true, q.Space
	}
	u.Access = cmp.Or(q.Access, u.Access)
	return &u
}

// Canonical drops what typedefs and template parameters added, as a template's argument does.
func (t *Type) Canonical() *Type {
	u := *t
	u.Aligned, u.Parameter = 0, 0
	if t.Elem != nil {
		u.Elem = t.Elem.Canonical()
	}
	return &u
}

// Unqualified drops the qualifiers of t itself.
func (t *Type) Unqualified() *Type {
	u := *t
	u.Qualifiers = Qualifiers{}
	return &u
}

// Innermost follows Elem for as long as the type is of one of the kinds.
func (t *Type) Innermost(kind, or Kind) *Type {
	for (t.Kind == kind || t.Kind == or) && t.Parameter == 0 {
		t = t.Elem
	}
	return t
}

// Underlying is an enum's integer type, and any other type itself.
func (t *Type) Underlying() *Type {
	if t.Kind == Enum && t.Tag.Underlying != nil {
		return t.Tag.Underlying
	}
	return t
}

// IsInteger reports whether the type is an integer, a bool or an enum.
func (t *Type) IsInteger() bool {
	u := t.Underlying()
	return u.Kind == Scalar && u.Class != layout.Float && u.Class != layout.BFloat
}

// IsUnsigned reports whether arithmetic takes the values of an integer type as unsigned.
func (t *Type) IsUnsigned() bool {
	return t.Underlying().Class != layout.Signed && (t.Kind != Enum || !t.Tag.PromotesToSigned)
}

// PointeeSpace is the address space that a pointer or array leads into, if one is written.
func (t *Type) PointeeSpace() (space int, written bool) {
	pointee := t.Elem
	for pointee.Kind == Array {
		pointee = pointee.Elem
	}
	return pointee.Space, pointee.HasSpace
}

// Key is equal for two types exactly when they are the same type, unless they are Unidentified.
func (t *Type) Key() string {
	var key strings.Builder
	for ; t != nil; t = t.Elem {
		fmt.Fprintf(&key, "%d %s%t %d %p %s %d;", t.Kind, t.Qualifiers, t.Restrict, t.Parameter, t.Tag, Abbreviate(t.Name), t.Len)
	}
	return key.String()
}

// Unidentified gives why a type cannot be told from others by its Key, or nil. One that is not known may be a typedef of any other.
func (t *Type) Unidentified() *diag.Diagnostic {
	for ; t != nil; t = t.Elem {
		if t.Kind == Function {
			return Unsupported("a specialisation that is chosen by a function's type")
		}
		if t.Fault != nil {
			return t.Fault
		}
	}
	return nil
}

// Size is what a type takes in memory, in bytes.
type Size struct{ Bytes, Align int }

// Measure gives the size of a type, or why it has none.
func (t *Type) Measure() (Size, *diag.Diagnostic) {
	size, fault := t.natural()
	if t.Aligned > 0 {
		size.Align = t.Aligned
	}
	return size, fault
}

func (t *Type) natural() (Size, *diag.Diagnostic) {
	if t.Fault != nil {
		return Size{}, t.Fault
	}
	switch t.Kind {
	case Scalar:
		return Size{t.Bytes, t.Bytes}, nil
	case Handle:
		return Size{8, 8}, nil
	case Pointer, Reference:
		space, _ := t.PointeeSpace()
		size := new(irtype.Sizer).Known(irtype.Ptr(space))
		return Size{size.Bytes, size.Align}, nil
	case Record, Enum:
		return t.Tag.measure()
	case Array, Vector:
		return t.measureSequence()
	}
	return Size{}, diag.Errorf(diag.UnsizedType, "the type %s has no size", t).Try("Pass a pointer to it.")
}

func (t *Type) measureSequence() (Size, *diag.Diagnostic) {
	size, fault := t.Elem.Measure()
	if fault != nil {
		return size, fault
	}
	if size.Bytes%size.Align != 0 {
		return size, Unsupported("an array of `%s`, whose size is not a multiple of its alignment,", t.Elem.String())
	}
	if size.Bytes > 0 && t.Len > layout.MaxSegment/size.Bytes {
		return size, tooLarge()
	}
	size.Bytes *= max(t.Len, 0)
	if t.Kind == Vector {
		size.Bytes = irtype.CeilPowerOfTwo(size.Bytes)
		size.Align = size.Bytes
	}
	return size, nil
}

// Unsupported refuses a construct that is not laid out. construct is a format, as for diag.Errorf.
func Unsupported(construct string, args ...any) *diag.Diagnostic {
	return diag.Errorf(diag.Unsupported, construct+" is not laid out from source", args...).
		Try("Give a definition with plain members in its place, or ask your compiler with `kernmap explain --compile`.")
}

func tooLarge() *diag.Diagnostic {
	return diag.Errorf(diag.TooLarge, "the type is larger than the 4 GiB that a kernel descriptor can describe").
		Try("Pass a pointer to the data instead.")
}

func tooDeep(limit int) *diag.Diagnostic {
	return diag.Errorf(diag.TooLarge, "the type nests more than %d deep", limit)
}
