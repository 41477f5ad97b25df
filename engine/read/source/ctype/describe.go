package ctype

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"kernmap/engine/irtype"
	"kernmap/engine/layout"
)

// ValueMember names the member of a library's wrapper, such as float4 or __half, that says how its bytes are read.
const ValueMember = "__value"

// Abbreviate bounds a spelling, so that small input cannot make a vast one.
func Abbreviate(text string) string {
	const longest = 240
	if len(text) <= longest {
		return text
	}
	return strings.ToValidUTF8(text[:longest], "") + "…"
}

// String spells the type as source code does.
func (t *Type) String() string { return Abbreviate(t.spell("")) }

// spell wraps the type around the part of a declarator that is built so far.
func (t *Type) spell(inner string) string {
	if t.Alias != "" {
		return t.Qualifiers.spell(t.aliasQualifiers) + Abbreviate(t.Alias) + inner
	}
	if isSuffix := t.Kind == Array || t.Kind == Function; isSuffix && inner != "" && inner[0] != '[' {
		inner = " (" + inner + ")"
	}
	switch t.Kind {
	case Pointer:
		return t.Elem.spell("*" + inner)
	case Reference:
		return t.Elem.spell(strings.Repeat("&", 1+t.Len) + inner)
	case Function:
		return t.Elem.spell(inner + "(…)")
	case Array:
		if t.Len == Unbounded {
			return t.Elem.spell(inner + "[]")
		}
		return t.Elem.spell(inner + "[" + strconv.Itoa(t.Len) + "]")
	}
	name := t.Name
	switch {
	case t.Tag != nil:
		name = t.OwnName()
	case t.Kind == Vector:
		name = t.Elem.String() + " ext_vector_type(" + strconv.Itoa(t.Len) + ")"
	case t.Elem != nil:
		name += " " + t.Elem.String()
	}
	return t.Qualifiers.spell(Qualifiers{}) + Abbreviate(name) + inner
}

// OwnName is the name that the text gives the type, without qualifiers. One made of keywords and declarators has none.
func (t *Type) OwnName() string {
	switch {
	case t.Alias != "":
		return t.Alias
	case t.Tag != nil:
		return cmp.Or(t.Tag.String(), t.Tag.Keyword+" {…}")
	case t.Kind == Unknown:
		return t.Name
	}
	return ""
}

// String spells the qualifiers as OpenCL does, each with a space after it. It leaves restrict out.
func (q Qualifiers) String() string { return q.spell(Qualifiers{}) }

// spell leaves out the qualifiers that a typedef implies.
func (q Qualifiers) spell(implied Qualifiers) string {
	text := ""
	if q.Access != implied.Access {
		text = q.Access + " "
	}
	if q.HasSpace && !implied.HasSpace {
		text += spaceName(q.Space) + " "
	}
	if q.Const && !implied.Const {
		text += "const "
	}
	if q.Volatile && !implied.Volatile {
		text += "volatile "
	}
	return text
}

// OpenCLSpaces has the keyword for each address space that has one.
var OpenCLSpaces = []string{irtype.Generic: "generic", irtype.Global: "global", irtype.Local: "local", irtype.Constant: "constant", irtype.Private: "private"}

func spaceName(space int) string {
	if space < len(OpenCLSpaces) && OpenCLSpaces[space] != "" {
		return OpenCLSpaces[space]
	}
	return "address_space(" + strconv.Itoa(space) + ")"
}

// Named gives the type as a typedef of that name declares it.
func (t *Type) Named(alias string) *Type {
	u := *t
	u.Alias, u.aliasQualifiers = alias, t.Qualifiers
	return &u
}

// Aliased gives the type that a typedef stands for, without the qualifiers that were added to it.
func (t *Type) Aliased() *Type {
	u := *t
	u.Alias, u.Qualifiers = "", Qualifiers{}
	if t.Alias != "" {
		u.Qualifiers = t.aliasQualifiers
	}
	return &u
}

// WithoutAliases gives the type as it is spelled with no typedef.
func (t *Type) WithoutAliases() *Type {
	u := t.Named("")
	if t.Elem != nil {
		u.Elem = t.Elem.WithoutAliases()
	}
	return u
}

// Content says how the bytes of a measured type are read.
func (t *Type) Content() layout.Content {
	content := t.reading()
	content.Type = t.String()
	return content
}

func (t *Type) reading() layout.Content {
	switch t.Kind {
	case Scalar, Enum:
		return layout.Content{Class: t.Underlying().Class}
	case Record:
		if fields := t.Tag.Fields; len(fields) > 0 && fields[0].Name == ValueMember {
			return fields[0].Type.reading()
		}
	case Array, Vector:
		if element := t.Elem.reading(); element.Class != layout.Aggregate && element.Elements == 0 {
			size, _ := t.Elem.Measure()
			return layout.Content{Class: element.Class, Elements: max(t.Len, 0), ElementSize: size.Bytes}
		}
	default:
		return layout.Content{Class: layout.Pointer}
	}
	return layout.Content{Class: layout.Aggregate}
}

// Opener opens the aggregates of one kernel or struct, until they have layout.MaxKernelMembers in all.
type Opener struct{ opened int }

// Members gives the leaves of a measured aggregate, and nil for any other type.
func (o *Opener) Members(t *Type) []layout.Member {
	if t.reading().Class != layout.Aggregate || o.opened >= layout.MaxKernelMembers {
		return nil
	}
	size, _ := t.Measure()
	var found leaves
	found.open(t, "", 0)
	o.opened += len(found)
	return found.tile(size.Bytes)
}

// BitFields describes a run of bit-fields as the members of the bytes from offset on.
func BitFields(fields []*Field, offset, bytes int) []layout.Member {
	var found leaves
	found.addFields(fields, "", -offset)
	return found.tile(bytes)
}

type leaves []layout.Member

func (l *leaves) full() bool { return len(*l) >= layout.MaxMembers }

// tile sorts the leaves, since a union's do not come in order.
func (l *leaves) tile(bytes int) []layout.Member {
	slices.SortStableFunc(*l, func(a, b layout.Member) int { return cmp.Compare(a.Offset, b.Offset) })
	var list layout.MemberList
	for _, member := range *l {
		list.Add(member)
	}
	return list.Finish(bytes)
}

// add gives at least one leaf for whatever has bytes, so the walk is bounded.
func (l *leaves) add(t *Type, path string, offset int) {
	size, _ := t.Measure()
	before := len(*l)
	if t.reading().Class == layout.Aggregate {
		l.open(t, path, offset)
	}
	if len(*l) == before {
		member := layout.Member{Name: path, Offset: offset, Size: size.Bytes, Content: t.Content()}
		if member.Class == layout.Aggregate {
			member.Class, member.Padding = "", path == ""
		}
		*l = append(*l, member)
	}
}

func (l *leaves) open(t *Type, path string, offset int) {
	if t.Kind == Record {
		l.addFields(t.Tag.Data, path, offset)
		return
	}
	element, _ := t.Elem.Measure()
	for i := 0; i < t.Len && element.Bytes > 0 && !l.full(); i++ {
		l.add(t.Elem, Abbreviate(path+"["+strconv.Itoa(i)+"]"), offset+i*element.Bytes)
	}
}

func (l *leaves) addFields(fields []*Field, path string, offset int) {
	for i := 0; i < len(fields) && !l.full(); i++ {
		f := fields[i]
		name := path + Abbreviate(f.Name)
		if path != "" && f.Name != "" {
			name = Abbreviate(path + "." + f.Name)
		}
		if start, bytes := f.Extent(); f.BitField {
			*l = append(*l, layout.Member{
				Name: name, Offset: offset + start, Size: bytes, Content: f.Type.Content(), BitOffset: f.BitOffset % 8, Bits: f.Bits,
			})
		} else {
			l.add(f.Type, name, offset+start)
		}
	}
}
