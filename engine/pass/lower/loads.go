package lower

import (
	"math/bits"
	"strconv"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/constant"
	"github.com/llir/llvm/ir/enum"
	"github.com/llir/llvm/ir/metadata"
	"github.com/llir/llvm/ir/types"
	"github.com/llir/llvm/ir/value"

	"kernmap/engine/irtype"
	"kernmap/engine/kernel"
	"kernmap/engine/target"
)

// baseAlign is what the pass assumes of the segment's address.
const baseAlign = 16

// emit appends an instruction. Instructions are literals, since llir's constructors refuse opaque pointers.
func emit[T ir.Instruction](b *lowerer, instruction T) T {
	b.instructions = append(b.instructions, instruction)
	return instruction
}

func (b *lowerer) callSegmentPointer() {
	pointer := irtype.Ptr(irtype.Constant)
	b.segment = emit(b, &ir.InstCall{
		LocalIdent: b.names.ident(b.function.Name + ".kernarg.segment"),
		Callee:     ir.NewFunc("llvm.amdgcn.kernarg.segment.ptr", pointer), Typ: pointer,
		ReturnAttrs: []ir.ReturnAttribute{
			enum.ReturnAttrNonNull, ir.Align(max(baseAlign, b.LoadMaxAlign)), ir.Dereferenceable{N: uint64(b.LoadSegmentSize)},
		},
	})
}

func (b *lowerer) address(name string, offset int) value.Value {
	return emit(b, &ir.InstGetElementPtr{
		LocalIdent: b.names.ident(name), InBounds: true, ElemType: types.I8, Src: b.segment,
		Indices: []value.Value{integer{types.I64, int64(offset)}}, Typ: b.segment.Typ,
	})
}

// replace emits what stands for a parameter from here on, as lowerKernelArguments does.
func (b *lowerer) replace(i int) (value.Value, Treatment, string) {
	param, t, offset := &b.function.Params[i], b.params[i].Typ, b.Params[i].LoadOffset
	at := strconv.Itoa(offset)
	vector, _ := t.(*types.VectorType)
	switch bits := b.sizer.Known(param.Type).Bits; {
	case param.ByRef != nil:
		pointer := b.address(param.Name+".byval.kernarg.offset", offset)
		if !t.Equal(pointer.Type()) {
			pointer = emit(b, &ir.InstAddrSpaceCast{LocalIdent: b.names.ident(""), From: pointer, To: t})
		}
		return pointer, Addressed, "byref: it becomes the address of offset " + at + ". The body's own loads read it."
	case bits < 32 && !irtype.IsAggregate(t):
		text := "Under 32 bits: the dword at " + strconv.Itoa(offset&^3) + " is loaded"
		if offset%4 != 0 {
			text += ", shifted right by " + strconv.Itoa(8*(offset%4))
		}
		return b.extract(param, t, offset, bits), Extracted, text + " and truncated."
	case vector != nil && vector.Len == 3:
		wide := types.NewVector(4, vector.ElemType)
		load := b.load(param, wide, b.address(param.Name+".kernarg.offset", offset), offset, "")
		firstThree := &constant.Vector{Typ: types.NewVector(3, types.I32)}
		for element := range int64(3) {
			firstThree.Elems = append(firstThree.Elems, constant.NewInt(types.I32, element))
		}
		return emit(b, &ir.InstShuffleVector{
			LocalIdent: b.names.ident(param.Name + ".load"), X: load, Y: constant.NewPoison(wide), Mask: firstThree, Typ: vector,
		}), Widened, "Three elements: four are loaded from offset " + at + ", and the last is dropped."
	}
	load := b.load(param, t, b.address(param.Name+".kernarg.offset", offset), offset, param.Name+".load")
	return load, Loaded, "Loaded from offset " + at + "."
}

// extract loads a whole dword, since scalar loads cannot be narrower, and cuts the value out of it.
func (b *lowerer) extract(param *kernel.Param, t types.Type, offset, bits int) value.Value {
	dword := offset &^ 3
	var v value.Value = b.load(param, types.I32, b.address(param.Name+".kernarg.offset.align.down", dword), dword, "")
	if offset != dword {
		v = emit(b, &ir.InstLShr{LocalIdent: b.names.ident(""), X: v, Y: integer{types.I32, int64(8 * (offset - dword))}, Typ: types.I32})
	}
	v = emit(b, &ir.InstTrunc{LocalIdent: b.names.ident(""), From: v, To: types.NewInt(uint64(bits))})
	if !types.IsInt(t) {
		v = emit(b, &ir.InstBitCast{LocalIdent: b.names.ident(param.Name + ".load"), From: v, To: t})
	}
	return v
}

func (b *lowerer) load(param *kernel.Param, t types.Type, address value.Value, offset int, name string) *ir.InstLoad {
	align := 1 << bits.TrailingZeros(uint(offset|baseAlign))
	load := &ir.InstLoad{LocalIdent: b.names.ident(name), ElemType: t, Src: address, Align: ir.Align(align)}
	b.attachMetadata(load, param)
	return emit(b, load)
}

// attachMetadata moves what a parameter's attributes promise to its load, in LLVM's order of kinds.
func (b *lowerer) attachMetadata(load *ir.InstLoad, param *kernel.Param) {
	attach := func(kind string, fields ...metadata.Field) {
		const inline = -1
		load.Metadata = append(load.Metadata, &metadata.Attachment{Name: kind, Node: &metadata.Tuple{MetadataID: inline, Fields: fields}})
	}
	attachSize := func(kind string, bytes int) {
		if bytes > 0 {
			attach(kind, integer{types.I64, int64(bytes)})
		}
	}
	widened := b.sizer.Known(load.ElemType).Bits != b.sizer.Known(param.Type).Bits
	keepsValueAttributes := b.target.Release.Has(target.LoweringKeepsValueAttributes)
	if b.target.Release.Has(target.ValueAttributesNeedSameType) && widened {
		keepsValueAttributes = false
	}
	if low, high, ok := bounds(param); ok && keepsValueAttributes {
		attach("range", low, high)
		if !low.typ.Equal(irtype.Scalar(load.ElemType)) {
			b.note("The " + low.typ.String() + " range lands on an i32 load. That is invalid IR, and llc aborts on it.")
		}
	}
	attach("invariant.load")
	if space, isPointer := irtype.AddrSpace(param.Type); isPointer {
		// Only in the flat address space does a dereferenceable pointer rule null out.
		nullIsInvalid := space == irtype.Generic && !b.function.HasAttr("null_pointer_is_valid")
		if param.Has(kernel.NonNull) || param.Dereferenceable > 0 && nullIsInvalid {
			attach("nonnull")
		}
		attachSize("dereferenceable", param.Dereferenceable)
		attachSize("dereferenceable_or_null", param.DereferenceableOrNull)
		attachSize("align", param.Align)
	}
	if param.Has(kernel.NoUndef) && keepsValueAttributes {
		attach("noundef")
	}
}
