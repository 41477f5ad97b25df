package parse

import (
	"slices"

	"kernmap/engine/read/source/token"
)

// isDecoration reports whether a word may stand in a declaration, with or without brackets, and is not its name or type.
func isDecoration(word string) bool {
	switch word {
	case "__attribute__", "__attribute", "alignas", "_Alignas", "__declspec", "__launch_bounds__", "__cluster_dims__", "__maxnreg__",
		"noexcept", "decltype", "sizeof", "final":
		return true
	}
	return isIgnoredSpecifier(word)
}

func isIgnoredSpecifier(word string) bool {
	switch word {
	case "extern", "inline", "__inline", "__inline__", "mutable", "register", "explicit", "typename", "__extension__",
		"__host__", "__device__", "__forceinline__", "__noinline__", "__grid_constant__", "__constant__":
		return true
	}
	return false
}

func (p *parser) isTypeKeyword(word string) bool {
	switch word {
	case "void", "char", "short", "int", "long", "signed", "__signed__", "unsigned", "float", "double", "bool", "_Bool",
		"__int128", "_Float16", "__fp16", "__bf16":
		return true
	case "wchar_t", "char8_t", "char16_t", "char32_t":
		return p.cPlusPlus()
	}
	return false
}

func isUnsupportedType(word string) bool {
	return slices.Contains([]string{"_Complex", "__complex__", "_BitInt", "_ExtInt", "_Atomic", "decltype", "typeof", "__typeof__", "__typeof", "__float128"}, word)
}

// takesBrackets reports whether a word before a "(" is something other than a function's name.
func (p *parser) takesBrackets(word string) bool {
	return isDecoration(word) || p.isTypeKeyword(word) || isUnsupportedType(word)
}

// isKeyword knows the words that can start a member function.
func (p *parser) isKeyword(word string) bool {
	return p.takesBrackets(word) ||
		slices.Contains([]string{"static", "const", "volatile", "constexpr", "consteval", "auto", "struct", "class", "union", "enum"}, word)
}

func (p *parser) isConstKeyword(word token.Token) bool {
	return word.Is("const", "constexpr") || !p.cPlusPlus() && word.Is("constant", "__constant")
}

func (p *parser) atTagKeyword() bool {
	return p.Is("struct", "union", "enum") || p.Is("class") && p.cPlusPlus()
}

func (p *parser) atTypeKeyword() bool { return p.isTypeKeyword(p.Peek().Text) || p.atTagKeyword() }

func (p *parser) atAccess() bool { return p.Is("public", "protected", "private") && p.cPlusPlus() }

func (p *parser) atWord() bool { return p.Peek().Kind == token.Word }

// atName reports whether a name, which may be qualified, can start at the cursor.
func (p *parser) atName() bool { return p.atWord() || p.Is("::") }

func (p *parser) startsDeclaration() bool {
	return p.atTagKeyword() || p.atKernel() || p.Is("typedef", "template", "extern", "static_assert")
}
