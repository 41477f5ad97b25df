package source

import (
	"fmt"
	"strconv"
	"strings"

	"kernmap/engine/read/source/ctype"
)

// record names a struct or union, and defines it at its first use. An empty spelling is not shown.
func (w *typeWriter) record(tag *ctype.Tag, spelling string) string {
	word := w.records[tag]
	if word == "" {
		word = w.newWord(w.names.Type(spelling))
		w.records[tag] = word
		w.define(tag, word)
	}
	if means := (meaning{spelling: spelling, key: word}); spelling != "" && word != spelling && w.words[means] == "" {
		w.words[means] = word
		w.labels.WriteString(labelLine("name", word, spelling))
	}
	return w.mention(keywordOf(tag), word)
}

func keywordOf(tag *ctype.Tag) string {
	if tag.Keyword == "union" {
		return "union"
	}
	return "struct"
}

func (w *typeWriter) define(tag *ctype.Tag, word string) {
	// The types of its members are declared on the way, and so come before it.
	definition := w.definition(tag, word, "", 0)
	w.out.WriteString(definition)
}

// definition spells a record, where outerPack is the #pragma pack in force. One without a word is an anonymous member.
func (w *typeWriter) definition(tag *ctype.Tag, word, indent string, outerPack int) string {
	var bases []string
	var members strings.Builder
	rules := tag.Rules
	// An anonymous member can have no constructor, but a default value makes it more than a C struct too.
	wantsValue := rules.NotPOD && word == ""
	for i := range tag.Fields {
		switch f := &tag.Fields[i]; {
		case f.Base:
			bases = append(bases, w.around(f.Type, "", view{}))
		case f.Name == "" && !f.BitField:
			members.WriteString(w.definition(f.Type.Tag, "", indent+"  ", rules.Pack))
		case wantsValue && f.Name != "":
			members.WriteString(indent + "  " + w.member(f) + " = {};\n")
			wantsValue = false
		default:
			members.WriteString(indent + "  " + w.member(f) + ";\n")
		}
	}
	head := strings.TrimSpace(keywordOf(tag) + attributes(rules.Packed, rules.Aligned) + " " + word)
	if len(bases) > 0 {
		head += " : " + strings.Join(bases, ", ")
	}
	if rules.NotPOD && word != "" {
		members.WriteString("  " + word + "();\n")
	}
	text := indent + head + " {\n" + members.String() + indent + "};\n"
	if rules.Pack != outerPack {
		return packLine(rules.Pack) + text + packLine(outerPack)
	}
	return text
}

func packLine(pack int) string {
	return "#pragma pack(" + strings.TrimPrefix(strconv.Itoa(pack), "0") + ")\n"
}

func (w *typeWriter) member(f *ctype.Field) string {
	name := f.Name
	switch {
	case name == "" || name == ctype.ValueMember:
	case w.shownMembers[name], w.language == ctype.Host && isFiller(f):
		name = w.names.Member(name)
	default:
		name = w.newWord("member")
	}
	text := w.declare(f.Type, name)
	if f.BitField {
		text += " : " + strconv.Itoa(f.Bits)
	}
	return text + attributes(f.Packed, f.Aligned)
}

func attributes(packed bool, aligned int) string {
	var list []string
	if packed {
		list = append(list, "packed")
	}
	if aligned > 0 {
		list = append(list, fmt.Sprintf("aligned(%d)", aligned))
	}
	if list == nil {
		return ""
	}
	return " __attribute__((" + strings.Join(list, ", ") + "))"
}
