package ctype

import (
	"strconv"
	"strings"

	"kernmap/engine/diag"
	"kernmap/engine/layout"
)

// Name is a namespace, class or function, with those around it.
type Name struct {
	// Parent is nil at the top. Text is empty where there is no name.
	Parent    *Name
	Text      string
	Namespace bool
	// Template and Arguments are set for an instance of a template.
	Template  *Name
	Arguments []Argument
	// Unsure says that its symbol cannot be worked out, as for a header's, which differs between versions.
	Unsure   bool
	spelling string
}

// Argument is a template's argument: a type, or a value of that type.
type Argument struct {
	Type    *Type
	IsValue bool
	Value   int64
}

// Key is equal for two arguments exactly when they are the same.
func (a Argument) Key() string {
	if a.IsValue {
		return strconv.FormatInt(a.Value, 10) + ","
	}
	return a.Type.Key() + ","
}

func (a Argument) String() string {
	switch {
	case !a.IsValue:
		return a.Type.String()
	case a.Type.Class == layout.Bool:
		return strconv.FormatBool(a.Value != 0)
	}
	return strconv.FormatInt(a.Value, 10)
}

// String spells the name in full. It is remembered, since instances can double in length at each level.
func (n *Name) String() string {
	if n.spelling != "" {
		return n.spelling
	}
	text := n.Text
	if text == "" && n.Namespace {
		text = "(anonymous namespace)"
	}
	if n.Parent != nil && text != "" {
		text = n.Parent.String() + "::" + text
	}
	if n.Template != nil {
		arguments := make([]string, len(n.Arguments))
		for i, argument := range n.Arguments {
			arguments[i] = argument.String()
		}
		text += "<" + strings.Join(arguments, ", ") + ">"
	}
	n.spelling = Abbreviate(text)
	return n.spelling
}

// Tag is a struct, class, union or enum.
type Tag struct {
	*Name
	Keyword string
	Span    diag.Span
	// Instantiate, where not nil, defines the tag when it is first needed.
	Instantiate func()
	Defined     bool
	Fault       *diag.Diagnostic
	Size
	// Underlying is an enum's integer type, and PromotesToSigned says that its values are signed even if that is not.
	Underlying       *Type
	PromotesToSigned bool
	// DependsOnABI says that the rules of Linux and Windows lay a record out differently.
	DependsOnABI bool
	// Rules are those by which a record was laid out.
	Rules Rules
	// Fields are the bases and then the members.
	Fields []Field
	// Data lists those that hold any.
	Data []*Field
	// Sole is the one scalar that fills the record, which clang passes in its place, or nil.
	Sole *Type

	// dataBytes is where a derived class may put its members.
	dataBytes, depth int
	// empty says that the record has no members, and holdsEmpty that it or a part of it is so.
	empty, holdsEmpty bool
	// noData is the looser emptiness by which arguments are passed.
	noData, notPOD bool
	windows        windowsTraits
}

// Complete defines an instance of a template, if that has not been done.
func (tag *Tag) Complete() {
	if instantiate := tag.Instantiate; instantiate != nil {
		tag.Instantiate = nil
		instantiate()
	}
}

func (tag *Tag) measure() (Size, *diag.Diagnostic) {
	tag.Complete()
	if tag.Fault == nil && !tag.Defined {
		return Size{}, diag.Errorf(diag.NeedsDefinition, "`%s %s` is not defined before it is needed, so its size is not known", tag.Keyword, tag.Name).
			At(tag.Span).Try("Paste its definition above. A struct can hold itself only through a pointer.")
	}
	return tag.Size, tag.Fault
}

// Field is a member or a base of a record.
type Field struct {
	// Name is empty for a base, an anonymous struct or union, or a bit-field that only pads.
	Name string
	Type *Type
	Span diag.Span
	// Bits is the width, where BitField.
	Bits                   int
	BitField, Base, Packed bool
	// Aligned is what alignas or aligned asks for, or 0.
	Aligned int
	// BitOffset and Align are set by Define.
	BitOffset, Align int
}

// Extent gives the bytes that a placed field touches.
func (f *Field) Extent() (offset, bytes int) {
	offset = f.BitOffset / 8
	if f.BitField {
		return offset, (f.BitOffset%8 + f.Bits + 7) / 8
	}
	size, _ := f.Type.Measure()
	return offset, size.Bytes
}

// IsPadding reports whether the field is a bit-field without a name.
func (f *Field) IsPadding() bool { return f.BitField && f.Name == "" }

// HoldsData is false for padding, an empty base and a member of no size.
func (f *Field) HoldsData() bool {
	_, bytes := f.Extent()
	isEmptyBase := f.Base && f.Type.Tag.empty
	return bytes > 0 && !f.IsPadding() && !isEmptyBase
}
