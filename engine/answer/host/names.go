package host

import (
	"strconv"
	"strings"
	"unicode"

	"kernmap/engine/read/lex"
)

// maxName keeps a long symbol or type from swamping the code.
const maxName = 200

// identifier keeps a name's letters, digits and underscores, and joins the parts with underscores.
func identifier(name string) string {
	name = strings.Join(strings.FieldsFunc(name, lex.EndsWord), "_")
	name = name[:min(len(name), maxName)]
	if strings.Trim(name, "_") == "" {
		return "unnamed"
	}
	if name[0] <= '9' {
		return "_" + name
	}
	return name
}

// memberName names a struct's leaf. IR numbers them: ".1[2]" becomes m1_2.
func memberName(path string) string {
	if rest := strings.TrimLeft(path, ".["); rest != "" && rest[0] >= '0' && rest[0] <= '9' {
		return "m" + rest
	}
	return path
}

// plainComment keeps text from ending a comment, continuing it on the next line, or restyling a terminal.
func plainComment(text string) string {
	return strings.Map(func(r rune) rune {
		if r < ' ' || r > '~' || strings.ContainsRune(`\?`, r) {
			return '_'
		}
		return r
	}, text)
}

// scope hands out names that differ from one another.
type scope struct {
	taken map[string]bool
	// repeats counts the suffixes that each name has used up, so that many of them stay cheap.
	repeats map[string]int
}

func newScope() scope { return scope{map[string]bool{}, map[string]int{}} }

func (s scope) claim(wish string) string {
	name := wish
	for s.taken[name] {
		s.repeats[wish]++
		name = strings.TrimRight(wish, "_") + "_" + strconv.Itoa(s.repeats[wish]+1)
	}
	s.taken[name] = true
	return name
}

// settleNames makes each member's name legal and unique. Names that need no change are served first, and fillers last.
func (r *record) settleNames(d *dialect) {
	names := newScope()
	var changed, fillers []*member
	for i := range r.members {
		switch m := &r.members[i]; {
		case m.filler:
			fillers = append(fillers, m)
		case d.legal(m.name) != m.name || names.taken[m.name]:
			changed = append(changed, m)
		default:
			names.claim(m.name)
		}
	}
	for _, m := range append(changed, fillers...) {
		m.name = names.claim(d.legal(m.name))
	}
}

// legal makes a member's name. C keeps __x and _X for itself, and ctypes _x_.
func (d *dialect) legal(name string) string {
	name = identifier(name)
	isForC := name[0] == '_' && (name[1] == '_' || unicode.IsUpper(rune(name[1])))
	isForCtypes := name[0] == '_' && strings.HasSuffix(name, "_")
	if isForC || isForCtypes {
		name = "arg_" + strings.TrimLeft(name, "_")
	}
	if strings.Contains(d.keywords, " "+name+" ") || d.reserves != nil && d.reserves(name) {
		return name + "_"
	}
	return name
}

// cKeywords covers C23, C++23, the GNU dialects, and what the included headers define.
const cKeywords = " alignas alignof and and_eq asm assert auto bitand bitor bool break case catch char class co_await co_return co_yield" +
	" compl concept const const_cast consteval constexpr constinit continue decltype default delete do double dynamic_cast else enum" +
	" explicit export extern false float for friend goto if inline int linux long mutable namespace new noexcept not not_eq NULL nullptr" +
	" offsetof operator or or_eq private protected public register reinterpret_cast requires restrict return short signed sizeof static" +
	" static_assert static_cast struct switch template this thread_local throw true try typedef typeid typename typeof typeof_unqual" +
	" union unix unsigned using virtual void volatile while xor xor_eq "

// cReserves matches the types and limits of <stdint.h> and <stddef.h>.
func cReserves(name string) bool {
	first, _, _ := strings.Cut(strings.TrimPrefix(strings.ToLower(name), "u"), "_")
	isLimit := strings.HasSuffix(name, "_MAX") || strings.HasSuffix(name, "_MIN") || strings.HasSuffix(name, "_WIDTH")
	switch strings.TrimRight(first, "0123456789") {
	case "int", "intptr", "intmax", "char", "wchar", "wint", "size", "ptrdiff", "sig":
		return isLimit || strings.HasSuffix(name, "_t")
	}
	return false
}

const rustKeywords = " abstract as async await become box break const continue crate do dyn else enum extern false final fn for gen if impl" +
	" in let loop macro match mod move mut override priv pub ref return self Self static struct super trait true try type typeof unsafe" +
	" unsized use virtual where while yield "

// pythonKeywords also has the attributes of a ctypes.Structure.
const pythonKeywords = " and as assert async await break class continue def del elif else except False finally for from global if import" +
	" in is lambda None nonlocal not or pass raise return True try while with yield" +
	" from_address from_buffer from_buffer_copy from_param in_dll mro _objects "
