package source

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/llir/llvm/ir/types"

	"kernmap/engine/diag"
	"kernmap/engine/irtype"
	"kernmap/engine/kernel"
	"kernmap/engine/layout"
	"kernmap/engine/read/source/ctype"
	"kernmap/engine/read/source/parse"
)

// pass gives a parameter the IR type that clang gives it for amdgpu_kernel: a struct that one
// scalar fills goes as that scalar, and any other lies in the segment itself, by reference.
func (s *Kernels) pass(parameter parse.Parameter, opener *ctype.Opener) (kernel.Param, *diag.Diagnostic) {
	declared := parameter.Type
	param := kernel.Param{Name: parameter.Name.Text, Span: s.file.Places.Span(parameter.Name), Flags: kernel.NoUndef}
	// A typedef's alignment does not reach a parameter.
	size, fault := declared.Canonical().Measure()
	fault = cmp.Or(fault, s.checkSpace(declared))
	if fault != nil {
		return param, fault
	}
	param.Declared = &kernel.Declared{Content: declared.Content(), Members: opener.Members(declared)}
	switch {
	case declared.Kind != ctype.Record:
		param.Type = s.irType(declared)
	case declared.Tag.Sole != nil:
		param.Type, param.Flags = s.irType(declared.Tag.Sole), 0
	default:
		param.Type, param.Align = irtype.Ptr(irtype.Constant), size.Align
		param.ByRef = &types.StructType{
			TypeName: "struct." + cmp.Or(declared.Tag.String(), "anon"),
			Fields:   []types.Type{types.NewArray(uint64(size.Bytes), types.I8)},
		}
	}
	if declared.Kind == ctype.Pointer && declared.Restrict {
		param.Flags |= kernel.NoAlias
	}
	if s.file.Language == ctype.OpenCL {
		describeForOpenCL(&param, declared)
	}
	return param, nil
}

// checkSpace refuses an OpenCL pointer whose address space, and so whose size, is not known.
func (s *Kernels) checkSpace(t *ctype.Type) *diag.Diagnostic {
	if s.file.Language != ctype.OpenCL || t.Kind != ctype.Pointer {
		return nil
	}
	if space, written := t.PointeeSpace(); written && space != irtype.Private && space != irtype.Generic {
		return nil
	}
	return cmp.Or(t.Elem.Fault, diag.Errorf(diag.AddressSpace, "an OpenCL kernel's pointer must lead to global, constant or local memory").
		Try("Write one of these before its type: a local pointer takes 4 bytes, and the others 8."))
}

func (s *Kernels) irType(t *ctype.Type) types.Type {
	switch t = t.Underlying(); t.Kind {
	case ctype.Pointer, ctype.Reference:
		space, _ := t.PointeeSpace()
		if space == irtype.Generic && s.file.Language == ctype.HIP {
			space = irtype.Global
		}
		return irtype.Ptr(space)
	case ctype.Vector:
		return types.NewVector(uint64(t.Len), s.irType(t.Elem))
	case ctype.Handle:
		if t.Name == "pipe" || t.Name == "queue_t" {
			return irtype.Ptr(irtype.Global)
		}
		return irtype.Ptr(irtype.Constant)
	}
	switch t.Class {
	case layout.Bool:
		return types.I1
	case layout.BFloat:
		return irtype.BFloat
	case layout.Float:
		return [...]types.Type{2: types.Half, 4: types.Float, 8: types.Double, 16: types.FP128}[t.Bytes]
	}
	return types.NewInt(uint64(8 * t.Bytes))
}

// describeForOpenCL fills in what clang writes to the !kernel_arg_ metadata.
func describeForOpenCL(param *kernel.Param, t *ctype.Type) {
	info := kernel.OpenCLInfo{Type: openCLName(t), Access: "none"}
	var qualifiers []string
	switch t.Kind {
	case ctype.Handle:
		info.BaseType = t.Name
		if t.Name != "sampler_t" && t.Name != "queue_t" {
			info.Access = cmp.Or(t.Access, "read_only")
		}
		if t.Elem != nil {
			info.Type, qualifiers = openCLName(t.Elem), []string{"pipe"}
		}
	case ctype.Pointer:
		if t.Restrict {
			qualifiers = append(qualifiers, "restrict")
		}
		if space, _ := t.PointeeSpace(); t.Elem.Const || space == irtype.Constant {
			qualifiers = append(qualifiers, "const")
		}
		if t.Elem.Volatile {
			qualifiers = append(qualifiers, "volatile")
		}
		pointee, _ := t.Elem.Measure()
		param.Align = pointee.Align
	}
	info.Qualifiers = strings.Join(qualifiers, " ")
	param.OpenCL = info
}

func openCLName(t *ctype.Type) string {
	switch {
	case t.Kind == ctype.Pointer:
		return openCLName(t.Elem) + "*"
	case t.Alias != "":
		return t.Alias
	case t.Kind == ctype.Array:
		return openCLName(t.Elem) + "[" + strconv.Itoa(t.Len) + "]"
	case t.Tag != nil:
		return t.Tag.Keyword + " " + t.Tag.Text
	}
	return strings.NewReplacer("unsigned ", "u", "signed ", "").Replace(t.Name)
}
