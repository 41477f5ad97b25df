package lower

import (
	"fmt"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/enum"
	"github.com/llir/llvm/ir/types"

	"kernmap/engine/irtype"
	"kernmap/engine/kernel"
)

const (
	hiddenPrefix    = "_hidden_"
	hiddenAttribute = ir.AttrString("amdgpu-hidden-argument")
)

// flagAttributes is in the order in which LLVM prints them.
var flagAttributes = [...]struct {
	flag      kernel.Flag
	attribute enum.ParamAttr
}{
	{kernel.Nest, enum.ParamAttrNest},
	{kernel.NoAlias, enum.ParamAttrNoAlias},
	{kernel.NoUndef, enum.ParamAttrNoUndef},
	{kernel.NonNull, enum.ParamAttrNonNull},
	{kernel.ReadNone, enum.ParamAttrReadNone},
	{kernel.ReadOnly, enum.ParamAttrReadOnly},
	{kernel.WriteOnly, enum.ParamAttrWriteOnly},
}

func (b *lowerer) buildSignature() {
	b.names = newNamer(len(b.Params))
	b.params = make([]*ir.Param, 0, len(b.Params))
	for i := range b.function.Params {
		declared := &b.function.Params[i]
		b.params = append(b.params, &ir.Param{
			LocalIdent: b.names.ident(declared.Name), Typ: b.types.modern(declared.Type), Attrs: b.attributes(declared, b.Params[i].InReg),
		})
	}
	for _, slot := range b.Appended {
		b.params = append(b.params, &ir.Param{
			LocalIdent: b.names.ident(hiddenPrefix + slot.Name), Typ: types.NewInt(uint64(8 * slot.Size)),
			Attrs: []ir.ParamAttribute{enum.ParamAttrInReg, hiddenAttribute},
		})
	}
	b.names.ident("") // the entry block takes a number too
}

// attributes gives those of a parameter that bear on its layout or its load.
func (b *lowerer) attributes(param *kernel.Param, inReg bool) []ir.ParamAttribute {
	var list []ir.ParamAttribute
	if inReg {
		list = append(list, enum.ParamAttrInReg)
	}
	for _, known := range &flagAttributes {
		if param.Has(known.flag) {
			list = append(list, known.attribute)
		}
	}
	if param.ByRef != nil {
		list = append(list, ir.ByRef{Typ: b.types.modern(param.ByRef)})
	}
	if param.Align > 0 {
		list = append(list, ir.Align(param.Align))
	}
	if param.Dereferenceable > 0 {
		list = append(list, ir.Dereferenceable{N: uint64(param.Dereferenceable)})
	}
	if param.DereferenceableOrNull > 0 {
		list = append(list, ir.Dereferenceable{N: uint64(param.DereferenceableOrNull), DerefOrNull: true})
	}
	if low, high, ok := bounds(param); ok {
		list = append(list, rangeAttribute{low, high})
	}
	if param.Has(kernel.HiddenArgument) {
		list = append(list, hiddenAttribute)
	}
	return list
}

// bounds gives the two ends of a parameter's range attribute.
func bounds(param *kernel.Param) (low, high integer, ok bool) {
	element, ok := irtype.Scalar(param.Type).(*types.IntType)
	if !ok || param.Range == nil {
		return low, high, false
	}
	return newInteger(element, param.Range.Low), newInteger(element, param.Range.High), true
}

// rangeAttribute came after the LLVM that llir models.
type rangeAttribute struct{ low, high integer }

func (r rangeAttribute) String() string { return fmt.Sprintf("range(%s, %s)", r.low, r.high.Ident()) }

// IsParamAttribute marks it for llir.
func (rangeAttribute) IsParamAttribute() {}
