// Package signature reads a kernel's parameter types from its name, mangled or demangled,
// as profilers, debuggers and crash messages print it.
package signature

import (
	"strings"

	"github.com/ianlancetaylor/demangle"

	"kernmap/engine/read/lex"
)

const (
	// maxName bounds a mangled name. Those of template libraries reach a few thousand characters.
	maxName = 1 << 14
	// maxDemangledBits bounds a demangled name to 2^16 characters: substitutions can make one grow exponentially.
	maxDemangledBits = 16
)

// Signature is a kernel's name, and what that says of its parameters.
type Signature struct {
	// Name is as the text has it, without a suffix such as .kd.
	Name string
	// Function is the demangled name with its template arguments, and without its parameters.
	Function string
	// Types spells each parameter's type as a demangler does. It counts only if HasTypes.
	Types    []string
	HasTypes bool
	// returns is what stands before the name: the return type of a template, or nothing.
	returns string
	// length is that of the demangled name.
	length int
}

// Symbol drops what marks a name as that of a kernel's descriptor.
func Symbol(name string) string {
	name, _, _ = strings.Cut(strings.TrimSpace(name), " [clone ")
	return strings.TrimSuffix(strings.TrimSuffix(name, ".kd"), " (.kd)")
}

// Parse reads one name. One that is plain, or cut off, has no types.
func Parse(name string) Signature {
	name = Symbol(name)
	spelled := name
	if IsMangled(name) && len(name) <= maxName {
		spelled = demangle.Filter(name, demangle.NoClones, demangle.MaxLength(maxDemangledBits))
	}
	s := Signature{Name: name, length: len(spelled)}
	open := openingOf(spelled, len(spelled)-1)
	if open <= 0 || len(spelled) >= 1<<maxDemangledBits || !isBalanced(spelled[:open]) {
		return s
	}
	s.Types, s.HasTypes = Split(spelled[open+1:len(spelled)-1]), true
	start := nameStart(spelled, open)
	s.returns, s.Function = strings.TrimSpace(spelled[:start]), spelled[start:open]
	if len(s.Types) == 1 && s.Types[0] == "void" {
		s.Types = nil
	}
	return s
}

// IsMangled reports whether a name starts as C++'s mangled ones do.
func IsMangled(name string) bool { return strings.HasPrefix(name, "_Z") }

// openingOf gives the index of the parenthesis that the one at end closes, or -1.
func openingOf(text string, end int) int {
	if end < 0 || text[end] != ')' {
		return -1
	}
	depth := 0
	for i := end; i >= 0; i-- {
		switch text[i] {
		case ')':
			depth++
		case '(':
			depth--
		}
		if depth == 0 {
			return i
		}
	}
	return -1
}

// nesting counts open brackets. Within parentheses, < and > may be operators, and do not count.
type nesting struct{ round, angle int }

func (n *nesting) pass(c byte) {
	switch {
	case c == '(' || c == '{':
		n.round++
	case c == ')' || c == '}':
		n.round--
	case n.round != 0:
	case c == '<':
		n.angle++
	case c == '>':
		n.angle--
	}
}

func (n *nesting) isOutside() bool { return *n == nesting{} }

func isBalanced(text string) bool {
	var n nesting
	for i := range len(text) {
		n.pass(text[i])
	}
	return n.isOutside()
}

// Split cuts a list at the commas that are in no brackets.
func Split(list string) []string {
	var parts []string
	var n nesting
	start := 0
	for i := 0; i <= len(list); i++ {
		if i < len(list) && (list[i] != ',' || !n.isOutside()) {
			n.pass(list[i])
			continue
		}
		if part := strings.TrimSpace(list[start:i]); part != "" {
			parts = append(parts, part)
		}
		start = i + 1
	}
	return parts
}

// nameStart goes back from a parameter list over the qualified name and its template arguments.
func nameStart(text string, open int) int {
	var n nesting
	for i := open - 1; i >= 0; i-- {
		wasOutside := n.isOutside()
		n.pass(text[i])
		isPart := lex.IsWord(text[i]) || text[i] == ':' && isScopeColon(text, i)
		opensAround := n.round > 0 || n.angle > 0
		endsName := opensAround || n.isOutside() && !isPart
		if wasOutside && endsName {
			return i + 1
		}
	}
	return 0
}

func isScopeColon(text string, i int) bool {
	return strings.HasPrefix(text[i:], "::") || strings.HasSuffix(text[:i+1], "::")
}

// Unqualified drops the qualifiers that bear on no size.
func Unqualified(spelled string) string {
	for {
		shorter := strings.TrimSpace(spelled)
		for _, word := range []string{"const", "volatile", "restrict", "__restrict", "__restrict__"} {
			rest, has := strings.CutSuffix(shorter, word)
			if has && rest != "" && !lex.IsWord(rest[len(rest)-1]) {
				shorter = rest
			}
		}
		if shorter == spelled {
			return spelled
		}
		spelled = shorter
	}
}

// IsAddress reports whether a type is a pointer or a reference of 8 bytes.
// A pointer to a member is not, and neither is one with an address space, which may be narrower.
func IsAddress(spelled string) bool {
	spelled = Unqualified(spelled)
	var outer strings.Builder // without template arguments
	var n nesting
	for i := range len(spelled) {
		n.pass(spelled[i])
		if n.angle == 0 {
			outer.WriteByte(spelled[i])
		}
	}
	text := outer.String()
	switch {
	case strings.Contains(text, "::*"), strings.Contains(text, " AS") && !strings.Contains(text, " AS1"):
		return false
	case strings.HasSuffix(text, ")"), strings.HasSuffix(text, "]"): // to a function or an array
		return strings.Contains(text, "(*") || strings.Contains(text, "(&")
	}
	return strings.HasSuffix(text, "*") || strings.HasSuffix(text, "&")
}

// AsSource respells the types that a demangler writes otherwise than source does.
func AsSource(spelled string) string {
	spelled = Unqualified(spelled)
	for _, vector := range []string{" __vector(", " vector["} { // GNU's demangler, and LLVM's
		if element, count, found := strings.Cut(spelled, vector); found && !strings.Contains(element, "<") {
			return AsSource(element) + " __attribute__((ext_vector_type(" + strings.TrimRight(count, ")]") + ")))"
		}
	}
	switch spelled {
	case "half":
		return "_Float16"
	case "std::bfloat16_t":
		return "__bf16"
	case "decltype(nullptr)", "std::nullptr_t":
		return "void*"
	}
	return spelled
}
