// Package mangle writes a HIP kernel's symbol by the Itanium C++ ABI, section 5.1.
package mangle

import (
	"fmt"
	"strconv"
	"strings"

	"kernmap/engine/read/source/ctype"
)

// maxSymbol bounds the work on one symbol.
const maxSymbol = 4096

type mangler struct {
	strings.Builder
	// seen numbers the names and types that a later one may refer back to.
	seen    map[any]int
	unsound bool
}

// Kernel gives the symbol of a void function. It reports false where that depends on what the text does not hold.
func Kernel(name *ctype.Name, static bool, parameters []*ctype.Type) (string, bool) {
	m := &mangler{seen: map[any]int{}}
	m.WriteString("_Z")
	if name.Parent != nil {
		m.WriteByte('N')
	}
	m.lastName(name, static)
	if name.Parent != nil {
		m.WriteByte('E')
	}
	if name.Template != nil {
		m.WriteByte('v')
	}
	if len(parameters) == 0 {
		m.WriteByte('v')
	}
	for _, t := range parameters {
		m.typ(t.Unqualified())
	}
	return m.String(), !m.gaveUp()
}

func (m *mangler) gaveUp() bool { return m.unsound || m.Len() > maxSymbol }

// refer writes a substitution where the thing has been written before.
func (m *mangler) refer(key any) bool {
	n, seen := m.seen[key]
	if seen {
		m.WriteByte('S')
		if n > 0 {
			m.WriteString(strings.ToUpper(strconv.FormatInt(int64(n-1), 36)))
		}
		m.WriteByte('_')
	}
	return seen
}

func (m *mangler) remember(key any) { m.seen[key] = len(m.seen) }

func (m *mangler) prefix(name *ctype.Name) {
	if name != nil && !m.refer(name) {
		m.lastName(name, false)
		m.remember(name)
	}
}

// lastName writes a name after those around it, and does not remember the whole.
func (m *mangler) lastName(name *ctype.Name, static bool) {
	text := name.Text
	if text == "" && name.Namespace {
		text = "_GLOBAL__N_1"
	}
	isKnown := text != "" && !name.Unsure && len(text) <= maxSymbol
	m.unsound = m.gaveUp() || !isKnown
	if m.unsound {
		return
	}
	if name.Template == nil || !m.refer(name.Template) {
		m.prefix(name.Parent)
		if static {
			m.WriteByte('L')
		}
		m.WriteString(strconv.Itoa(len(text)) + text)
		if name.Template != nil {
			m.remember(name.Template)
		}
	}
	if name.Template != nil {
		m.arguments(name.Arguments)
	}
}

func (m *mangler) arguments(arguments []ctype.Argument) {
	m.WriteByte('I')
	for _, argument := range arguments {
		if !argument.IsValue {
			m.typ(argument.Type)
			continue
		}
		m.WriteByte('L')
		m.typ(argument.Type.Unqualified())
		m.WriteString(strings.Replace(strconv.FormatInt(argument.Value, 10), "-", "n", 1) + "E")
	}
	m.WriteByte('E')
}

func (m *mangler) typ(t *ctype.Type) {
	qualified := t.Qualifiers != ctype.Qualifiers{}
	switch {
	case m.gaveUp():
	case !qualified && t.Parameter == 0 && t.Code != "":
		m.WriteString(t.Code)
	case !qualified && t.Parameter == 0 && t.Tag != nil:
		m.tag(t.Tag.Name)
	case t.Restrict:
		m.unsound = true
	default:
		if key := t.Key(); !m.refer(key) {
			m.compound(t, qualified)
			m.remember(key)
		}
	}
}

func (m *mangler) tag(name *ctype.Name) {
	_, seen := m.seen[name]
	if seen || name.Parent == nil {
		m.prefix(name)
		return
	}
	m.WriteByte('N')
	m.prefix(name)
	m.WriteByte('E')
}

func (m *mangler) compound(t *ctype.Type, qualified bool) {
	switch {
	case qualified:
		m.qualifiers(t.Qualifiers)
		m.typ(t.Unqualified())
		return
	case t.Parameter == 1:
		m.WriteString("T_")
		return
	case t.Parameter > 1:
		fmt.Fprintf(m, "T%d_", t.Parameter-2)
		return
	case t.Kind == ctype.Pointer:
		m.WriteByte('P')
	case t.Kind == ctype.Reference && t.Len == 0:
		m.WriteByte('R')
	case t.Kind == ctype.Array && t.Len >= 0 && t.Fault == nil:
		fmt.Fprintf(m, "A%d_", t.Len)
	case t.Kind == ctype.Vector:
		fmt.Fprintf(m, "Dv%d_", t.Len)
	default:
		m.unsound = true
		return
	}
	m.typ(t.Elem)
}

func (m *mangler) qualifiers(q ctype.Qualifiers) {
	if q.HasSpace && q.Space != 0 {
		space := "AS" + strconv.Itoa(q.Space)
		fmt.Fprintf(m, "U%d%s", len(space), space)
	}
	if q.Volatile {
		m.WriteByte('V')
	}
	if q.Const {
		m.WriteByte('K')
	}
}
