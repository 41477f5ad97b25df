package irtype

import (
	"strconv"

	"github.com/llir/llvm/ir/types"

	"kernmap/engine/layout"
)

// Members opens a measured aggregate into its leaves. Any other type has none.
func (s *Sizer) Members(t types.Type) []layout.Member {
	if s.Content(t).Class != layout.Aggregate {
		return nil
	}
	var members layout.MemberList
	s.addLeaves(&members, t, "", 0)
	return members.Finish(s.Known(t).Bytes)
}

// Content says how the bytes of a measured type are read.
func (s *Sizer) Content(t types.Type) layout.Content {
	content := layout.Content{Type: t.String(), Class: class(t)}
	var element types.Type
	switch t := t.(type) {
	case *types.VectorType:
		element, content.Elements = t.ElemType, int(t.Len)
	case *types.ArrayType:
		element, content.Elements = t.ElemType, int(t.Len)
	default:
		return content
	}
	size := s.Known(element)
	switch {
	case types.IsVector(t) && size.Bits != 8*size.Bytes:
		// Such a vector is packed bit by bit, so its elements have no bytes of their own.
		content.Elements = 0
	case IsAggregate(element) || types.IsVector(element):
		content.Elements = 0
	default:
		content.Class, content.ElementSize = class(element), size.Bytes
	}
	return content
}

func class(t types.Type) layout.Class {
	_, isPointer := AddrSpace(t)
	switch {
	case isPointer:
		return layout.Pointer
	case types.I1.Equal(t):
		return layout.Bool
	case types.IsInt(t), ByteBits(t) > 0:
		return layout.Integer
	case types.IsFloat(t):
		return layout.Float
	case BFloat.Equal(t):
		return layout.BFloat
	case IsAggregate(t):
		return layout.Aggregate
	}
	return ""
}

// addLeaves skips what has no bytes, so every step adds a member and the walk is bounded.
func (s *Sizer) addLeaves(members *layout.MemberList, t types.Type, path string, offset int) {
	size := s.Known(t)
	if size.Bytes == 0 || members.Full() {
		return
	}
	if structure, ok := t.(*types.StructType); ok {
		for i, field := range structure.Fields {
			s.addLeaves(members, field, path+"."+strconv.Itoa(i), offset+size.Offsets[i])
		}
		return
	}
	content := s.Content(t)
	array, ok := t.(*types.ArrayType)
	if !ok || content.Class != layout.Aggregate {
		members.Add(layout.Member{Name: path, Offset: offset, Size: size.Bytes, Content: content})
		return
	}
	for i := 0; i < int(array.Len) && !members.Full(); i++ {
		s.addLeaves(members, array.ElemType, path+"["+strconv.Itoa(i)+"]", offset+i*(size.Bytes/int(array.Len)))
	}
}
