package stated

import (
	"strings"

	"github.com/ianlancetaylor/demangle"

	"kernmap/engine/layout"
)

const (
	maxSymbol = 1 << 14
	// maxTypeBits bounds a type's spelling to 2^9 characters: substitutions can make one grow exponentially.
	maxTypeBits = 9
)

// contentsFromSymbol types the arguments by a mangled name's parameters. A compiler may add,
// drop or split parameters, so it does that only if their number and every checkable one agree.
func contentsFromSymbol(symbol string, arguments []*Argument) ([]layout.Content, bool) {
	parameters := parametersOf(symbol)
	if len(parameters) != len(arguments) {
		return nil, false
	}
	contents := make([]layout.Content, len(arguments))
	for i, a := range arguments {
		content := &contents[i]
		content.Type = demangle.ASTToString(parameters[i], demangle.MaxLength(maxTypeBits))
		if len(content.Type) >= 1<<maxTypeBits {
			content.Type = strings.ToValidUTF8(content.Type, "") + "…"
		}
		class, size := scalar(content.Type)
		var agrees bool
		switch {
		case isAddress(parameters[i]):
			agrees = a.isPointer()
		case class != "":
			content.Class, agrees = class, !a.isPointer() && size == a.Size.N
		default:
			// A name on what cannot be checked may mark an argument that the compiler added, as Julia's does.
			agrees = a.properName() == ""
		}
		if !agrees {
			return nil, false
		}
	}
	return contents, true
}

func parametersOf(symbol string) []demangle.AST {
	if !strings.HasPrefix(symbol, "_Z") || len(symbol) > maxSymbol {
		return nil
	}
	tree, err := demangle.ToAST(symbol)
	if err != nil {
		return nil
	}
	if clone, ok := tree.(*demangle.Clone); ok {
		tree = clone.Base
	}
	if typed, ok := tree.(*demangle.Typed); ok {
		if function, ok := typed.Type.(*demangle.FunctionType); ok {
			return expandPacks(function.Args)
		}
	}
	return nil
}

func expandPacks(types []demangle.AST) []demangle.AST {
	var flat []demangle.AST
	for _, t := range types {
		switch t := t.(type) {
		case *demangle.ExprList:
			flat = append(flat, t.Exprs...)
		case *demangle.ArgumentPack:
			flat = append(flat, t.Args...)
		case *demangle.PackExpansion:
			return nil
		default:
			flat = append(flat, t)
		}
		if len(flat) > MaxArguments {
			return nil
		}
	}
	return flat
}

func isAddress(t demangle.AST) bool {
	switch t := t.(type) {
	case *demangle.TypeWithQualifiers:
		return isAddress(t.Base)
	case *demangle.PointerType, *demangle.ReferenceType, *demangle.RvalueReferenceType:
		return true
	}
	return false
}
