package llvmir

import (
	"errors"
	"strconv"

	"github.com/llir/llvm/ir/types"

	"kernmap/engine/diag"
	"kernmap/engine/irtype"
)

// maxIntegerBits is LLVM's own limit.
const maxIntegerBits = 1 << 23

const maxAliasSpelling = 512

func (r *reader) parseType() types.Type { return r.nestedType(0) }

func (r *reader) nestedType(depth int) types.Type {
	t := r.baseType(depth)
	for ; ; depth++ {
		if depth >= irtype.MaxDepth {
			r.fail(r.tok, irtype.TooDeep())
		}
		switch r.tok.text {
		case "*":
			r.next()
			t = types.NewPointer(t)
		case "addrspace":
			space := r.addressSpace()
			r.expect("*")
			t = &types.PointerType{ElemType: t, AddrSpace: types.AddrSpace(space)}
		case "(":
			// A function type can only be pointed to, so its parameters do not matter.
			r.skipParentheses()
			t = &types.FuncType{RetType: t, Variadic: true}
		default:
			return t
		}
	}
}

func (r *reader) baseType(depth int) types.Type {
	if depth >= irtype.MaxDepth {
		r.fail(r.tok, irtype.TooDeep())
	}
	switch {
	case r.tok.kind == local:
		return r.namedType(r.next())
	case r.accept("ptr"):
		return irtype.Ptr(r.addressSpace())
	case r.accept("{"):
		return &types.StructType{Fields: r.fieldTypes(depth)}
	case r.accept("["):
		length, element := r.sequence(depth, "]")
		return types.NewArray(length, element)
	case r.accept("<"):
		return r.vectorOrPackedStruct(depth)
	case r.tok.text == "target":
		start := r.next().start
		r.skipParentheses()
		return irtype.Keyword{Spelling: r.src[start:r.previousEnd]}
	}
	t := keywordType(r.tok.text)
	if t == nil && r.tok.kind == word && r.tok.text != "..." {
		r.fail(r.tok, diag.Errorf(diag.UnknownType, "%.40q is not a type that kernmap knows, so its size would be a guess", r.tok.text).
			Try("Check the spelling, or write an IR type of the same size and alignment, such as i32."))
	} else if t == nil {
		r.unexpected("a type", "Write an IR type, such as i32 or ptr addrspace(1).")
	}
	r.next()
	return t
}

func (r *reader) vectorOrPackedStruct(depth int) types.Type {
	if r.accept("{") {
		t := &types.StructType{Packed: true, Fields: r.fieldTypes(depth)}
		r.expect(">")
		return t
	}
	scalable := r.accept("vscale")
	if scalable {
		r.expect("x")
	}
	length, element := r.sequence(depth, ">")
	return &types.VectorType{Scalable: scalable, Len: length, ElemType: element}
}

// sequence reads "N x T" and the closing bracket.
func (r *reader) sequence(depth int, closing string) (uint64, types.Type) {
	length := r.number()
	r.expect("x")
	element := r.nestedType(depth + 1)
	r.expect(closing)
	return length, element
}

func (r *reader) fieldTypes(depth int) []types.Type {
	var fields []types.Type
	for !r.accept("}") {
		if len(fields) > 0 {
			r.expect(",")
		}
		fields = append(fields, r.nestedType(depth+1))
	}
	return fields
}

// addressSpace reads an optional "addrspace(N)".
func (r *reader) addressSpace() int {
	if !r.accept("addrspace") {
		return irtype.Generic
	}
	r.expect("(")
	var space int
	switch {
	case r.accept(`"A"`):
		space = irtype.Private
	case r.accept(`"G"`):
		space = irtype.Global
	case r.accept(`"P"`):
	default:
		space = int(r.number())
	}
	r.expect(")")
	return space
}

// keywordType gives the type that a single word names, or nil.
func keywordType(text string) types.Type {
	switch text {
	case "void":
		return types.Void
	case "half":
		return types.Half
	case "bfloat":
		return irtype.BFloat
	case "float":
		return types.Float
	case "double":
		return types.Double
	case "fp128":
		return types.FP128
	case "x86_fp80":
		return types.X86_FP80
	case "ppc_fp128":
		return types.PPC_FP128
	case "label", "token", "metadata", "x86_amx", "x86_mmx":
		return irtype.Keyword{Spelling: text}
	}
	if len(text) < 2 || text[0] != 'i' && text[0] != 'b' {
		return nil
	}
	width, _ := strconv.ParseUint(text[1:], 10, 32)
	switch {
	case width == 0 || width > maxIntegerBits:
		return nil
	case text[0] == 'b':
		return irtype.Keyword{Spelling: text}
	}
	return types.NewInt(width)
}

func (r *reader) startsType() bool {
	switch r.tok.text {
	case "ptr", "target", "{", "[", "<":
		return true
	}
	return r.tok.kind == local || r.tok.kind == word && keywordType(r.tok.text) != nil
}

// skipToType steps over the flags and attributes that can precede a type.
func (r *reader) skipToType() {
	for !r.startsType() && r.tok.kind == word {
		r.next()
		r.skipParentheses()
	}
}

// namedType gives an opaque struct for a name not seen yet, which its definition fills in.
func (r *reader) namedType(name token) types.Type {
	id := key(name.text[1:])
	t, known := r.module.types[id]
	if !known {
		t = &types.StructType{TypeName: unquote(name.text[1:]), Opaque: true}
		r.module.types[id] = t
	}
	return t
}

// defineType reads what follows "%name = type". A fault counts only once a signature needs the type.
func (r *reader) defineType(name token) {
	if r.accept("opaque") {
		return
	}
	named, isStruct := r.namedType(name).(*types.StructType)
	if !isStruct || !named.Opaque {
		// The name is being defined again; what already refers to it keeps the old meaning.
		delete(r.module.types, key(name.text[1:]))
		named = r.namedType(name).(*types.StructType)
	}
	fault := diag.Catch(func() {
		t := r.parseType()
		if body, ok := t.(*types.StructType); ok && body.TypeName == "" {
			named.Fields, named.Packed, named.Opaque = body.Fields, body.Packed, false
			return
		}
		// An alias is spelled out wherever it is used, so aliases of aliases could grow without bound.
		if len(t.String()) > maxAliasSpelling {
			r.fail(name, diag.Errorf(diag.TooLarge, "the type `%s` is longer than %d characters when spelled out", name.text, maxAliasSpelling))
		}
		r.module.types[key(name.text[1:])] = t
	})
	if fault != nil {
		r.brokenTypes[named] = fault
	}
}

// checkSized gives the reason why a type of a signature has no size, or nil.
func (r *reader) checkSized(t types.Type, at token) *diag.Diagnostic {
	_, err := r.sizer.Measure(t)
	if err == nil {
		return nil
	}
	if undefined, ok := errors.AsType[*irtype.UndefinedError](err); ok && r.brokenTypes[undefined.Type] != nil {
		return r.brokenTypes[undefined.Type]
	}
	fault := *diag.From(err)
	return fault.At(r.span(at))
}
