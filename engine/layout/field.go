package layout

import (
	"strconv"

	"kernmap/engine/diag"
	"kernmap/engine/hidden"
)

// Kind says what a run of bytes is.
type Kind string

// The kinds of field. The last two arise only where the input is partial or contradicts itself.
const (
	Explicit Kind = "explicit"
	Hidden   Kind = "hidden"
	Padding  Kind = "padding"
	Reserved Kind = "reserved"
	Unknown  Kind = "unknown"
	Conflict Kind = "conflict"
)

// Class says how the bytes of a value are to be read.
type Class string

// The classes. The zero Class is bytes of unknown meaning.
const (
	Integer   Class = "integer" // IR does not say whether it is signed
	Signed    Class = "signed"
	Unsigned  Class = "unsigned"
	Bool      Class = "bool"
	Float     Class = "float" // IEEE 754, of any width
	BFloat    Class = "bfloat"
	Pointer   Class = "pointer"
	Aggregate Class = "aggregate" // has Members
)

// Content describes what a field or member holds.
type Content struct {
	// Type is spelled as in the input's language, or is empty where that gives none.
	Type  string `json:"type,omitempty"`
	Class Class  `json:"class,omitempty"`
	// TypeIsLabel says that only the metadata's .value_type gives the type, which nothing checks.
	TypeIsLabel bool `json:"type_is_label,omitempty"`
	// Elements and ElementSize are set for a vector or array of Class. Bytes past them are unused.
	Elements    int `json:"elements,omitempty"`
	ElementSize int `json:"element_size,omitempty"`
}

// Field is a run of bytes in the segment.
type Field struct {
	// ID names the field within its kernel, for selection: "arg2", "grid_dims", "padding9".
	ID   string `json:"id"`
	Kind Kind   `json:"kind"`
	// ValueKind is the metadata's .value_kind, for explicit and hidden fields.
	ValueKind string `json:"value_kind,omitempty"`
	// Name is an argument's name, empty where it has none or only a number. For a hidden
	// field, or the reserved slot of one that is switched off, it is the name without "hidden_".
	Name string `json:"name,omitempty"`
	// Label is what to call the field on screen. It is never empty.
	Label string `json:"label"`
	// Generated marks an argument whose place the author cannot choose: Triton appends it, or splits it off a tuple or descriptor.
	Generated bool `json:"generated,omitempty"`
	// nameInInput is set by Rename.
	nameInInput *string
	// Index is an explicit argument's position, from 0.
	Index  int `json:"-"`
	Offset int `json:"offset"`
	Size   int `json:"size"`
	// Align is 0 where the input does not say.
	Align int `json:"align,omitempty"`
	// HiddenOffset is the distance from the implicit-argument pointer, inside the hidden block.
	HiddenOffset *int `json:"hidden_offset,omitempty"`
	Content
	// ByRef says that IR passes the argument as a pointer into the segment.
	ByRef bool `json:"byref,omitempty"`
	// Members tile an aggregate, in order. A union's overlap.
	Members []Member `json:"members,omitempty"`
	Traits
	// Overlapping lists the arguments that claim a Conflict's bytes.
	Overlapping []Field `json:"overlapping,omitempty"`

	// SGPRs hold the field's bytes at launch, whether or not the code reads them there.
	SGPRs []int `json:"sgprs,omitempty"`
	// Location spells SGPRs, down to bits: "s[6:7]", "s8[23:16]".
	Location string `json:"location,omitempty"`

	Placement  Placement  `json:"placement"`
	Preloading Preloading `json:"preloading,omitzero"`
	Fetch      Fetch      `json:"fetch,omitzero"`

	// Span is the field's name in the text. ReadOn lists the first lines that use it.
	Span   diag.Span `json:"source,omitzero"`
	ReadOn []int     `json:"read_on,omitempty"`
	// Unread says that the kernel is known not to use the field.
	Unread bool `json:"unread,omitempty"`
	// Reading and LoadedBy are set where the Layout has Code.
	Reading  Reading  `json:"reading,omitempty"`
	LoadedBy []Loaded `json:"loaded_by,omitempty"`
	// IsPadding marks an explicit entry that is named as padding and never read. It counts as padding, not as an argument.
	IsPadding bool `json:"is_padding,omitempty"`
	// Value is what a given launch puts in a hidden field.
	Value *uint64 `json:"value,omitempty"`
}

// Traits are the remaining keys of an entry in the metadata's .args.
type Traits struct {
	TypeName     string `json:"type_name,omitempty"`
	AddressSpace string `json:"address_space,omitempty"`
	PointeeAlign int    `json:"pointee_align,omitempty"`
	Access       string `json:"access,omitempty"`
	ActualAccess string `json:"actual_access,omitempty"`
	IsConst      bool   `json:"is_const,omitempty"`
	IsRestrict   bool   `json:"is_restrict,omitempty"`
	IsVolatile   bool   `json:"is_volatile,omitempty"`
	IsPipe       bool   `json:"is_pipe,omitempty"`
}

// End is the offset just past the field.
func (f *Field) End() int { return f.Offset + f.Size }

// Rename gives an argument the name that another file has for it.
func (f *Field) Rename(name string) { f.nameInInput, f.Name, f.Label = new(f.Name), name, name }

// MetadataName is the .name that the compiler writes, which knows of no other file.
func (f *Field) MetadataName() string {
	if f.nameInInput != nil {
		return *f.nameInInput
	}
	return f.Name
}

// IsArgument reports whether the metadata's .args lists the field.
func (f *Field) IsArgument() bool { return f.Kind == Explicit || f.Kind == Hidden }

// Preloaded reports whether the whole field is in SGPRs by design, not by riding along.
func (f *Field) Preloaded() bool { return f.Preloading.Cause.Preloads() }

// ArgumentID is the ID of the explicit argument at an index.
func ArgumentID(index int) string { return "arg" + strconv.Itoa(index) }

// Argument starts the field of an explicit argument. The name may be empty.
func Argument(index int, name string, offset, size int) Field {
	field := Field{
		ID: ArgumentID(index), Kind: Explicit, Index: index,
		Name: name, Label: name, Offset: offset, Size: size,
	}
	if name == "" {
		field.Label = field.ID
	}
	return field
}

// HiddenArgument starts the field of a hidden argument that sits at an absolute offset.
func HiddenArgument(slot hidden.Slot, offset int) Field {
	field := Field{
		ID: slot.Name, Kind: Hidden, ValueKind: hidden.Prefix + slot.Name, Name: slot.Name, Label: slot.Name,
		Offset: offset, Size: slot.Size, Content: Content{Type: slot.Type, Class: Unsigned},
	}
	if slot.Type == "ptr" {
		field.Class = Pointer
	}
	return field
}
