package lower

import (
	"strconv"
	"strings"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/types"

	"kernmap/engine/irtype"
)

// integer is a constant that prints in decimal, as LLVM's do. llir's may turn hexadecimal.
type integer struct {
	typ *types.IntType
	n   int64
}

// newInteger takes n as signed at the type's width.
func newInteger(typ *types.IntType, n int64) integer {
	spare := 64 - min(typ.BitSize, 64)
	return integer{typ, n << spare >> spare}
}

func (i integer) Type() types.Type { return i.typ }
func (i integer) Ident() string    { return strconv.FormatInt(i.n, 10) }
func (i integer) String() string   { return i.typ.String() + " " + i.Ident() }

// maxNameLength is where LLVM cuts a local name.
const maxNameLength = 1024

// namer makes local names unique, and numbers nameless values, as LLVM's symbol table does.
type namer struct {
	taken            map[string]bool
	suffix, nextSlot int64
}

func newNamer(params int) namer { return namer{taken: make(map[string]bool, 3*params)} }

func (n *namer) ident(name string) ir.LocalIdent {
	if name == "" {
		n.nextSlot++
		return ir.LocalIdent{LocalID: n.nextSlot - 1}
	}
	name = name[:min(len(name), maxNameLength)]
	for stem := name; n.taken[name]; {
		n.suffix++
		suffix := strconv.FormatInt(n.suffix, 10)
		name = stem[:min(len(stem), maxNameLength-len(suffix))] + suffix
	}
	n.taken[name] = true
	return ir.LocalIdent{LocalName: forceQuotes(name)}
}

// forceQuotes marks a name that starts with a digit, which LLVM needs in quotes and llir
// leaves bare. No real name holds a NUL, so spell can take the mark out again.
func forceQuotes(name string) string {
	if '0' <= name[0] && name[0] <= '9' {
		return "\x00" + name
	}
	return name
}

func spell(printed string) string { return strings.ReplaceAll(printed, `%"\00`, `%"`) }

// maxDefinitions bounds the named types that are printed, since every kernel of a module may share them all.
const maxDefinitions = 200

// typeTable rewrites types as today's LLVM has them, and gathers the named ones.
type typeTable struct {
	named       map[*types.StructType]*types.StructType
	definitions []*types.StructType
	omitted     bool
}

// modern makes every pointer in a type opaque.
func (table *typeTable) modern(t types.Type) types.Type {
	switch t := t.(type) {
	case *types.PointerType:
		return irtype.Ptr(int(t.AddrSpace))
	case *types.ArrayType:
		return types.NewArray(t.Len, table.modern(t.ElemType))
	case *types.VectorType:
		return types.NewVector(t.Len, table.modern(t.ElemType))
	case *types.StructType:
		return table.modernStruct(t)
	}
	return t
}

func (table *typeTable) modernStruct(t *types.StructType) *types.StructType {
	if known := table.named[t]; known != nil {
		return known
	}
	rewritten := &types.StructType{TypeName: t.TypeName, Packed: t.Packed}
	if t.TypeName != "" {
		if strings.Trim(t.TypeName, "0123456789") != "" {
			rewritten.TypeName = forceQuotes(t.TypeName)
		}
		if len(table.named) == maxDefinitions {
			table.omitted = true
			return rewritten
		}
		if table.named == nil {
			table.named = map[*types.StructType]*types.StructType{}
		}
		table.named[t], table.definitions = rewritten, append(table.definitions, rewritten)
	}
	rewritten.Fields = make([]types.Type, len(t.Fields))
	for i, field := range t.Fields {
		rewritten.Fields[i] = table.modern(field)
	}
	return rewritten
}
