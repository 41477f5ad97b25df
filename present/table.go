package present

import (
	"strconv"

	"kernmap/engine/layout"
)

// Tone says how a face should set some words.
type Tone int

// The tones.
const (
	Normal Tone = iota
	// Quiet words are about something that does not happen, or are of less weight.
	Quiet
	// Code is a name or a value as a program spells it.
	Code
	// InRegister words name registers only.
	InRegister
	// Caution words ask for a second look, and Fault words say that something is wrong.
	Caution
	Fault
)

// Phrase is a few words in one tone.
type Phrase struct {
	Text string
	Tone Tone
	// Kind is set where the words name a field, and FieldID where that is a field of the layout on show.
	Kind    layout.Kind
	FieldID string
	// Aside follows the text, with less weight.
	Aside string
}

// Of puts words in the tone.
func (t Tone) Of(text string) Phrase { return Phrase{Text: text, Tone: t} }

// Name is a field's name in the hue of its kind. The ID may be empty.
func Name(text string, kind layout.Kind, id string) Phrase {
	return Phrase{Text: text, Tone: Code, Kind: kind, FieldID: id}
}

// NameOf is the Name of a field of the layout.
func NameOf(f *layout.Field) Phrase { return Name(f.Label, KindOf(f), f.ID) }

func number(n int) Phrase { return Normal.Of(strconv.Itoa(n)) }

// Table is rows under titles. Its Caption is for screen readers.
type Table struct {
	Caption string
	Columns []Column
	Rows    []TableRow
}

// Column heads a column.
type Column struct {
	Title    string
	IsNumber bool
}

// TableRow has a cell for each column. A link can lead to its ID, and its Note is a remark on the whole row.
type TableRow struct {
	ID, Note string
	Cells    []Phrase
}

func (t *Table) add(cells ...Phrase) { t.Rows = append(t.Rows, TableRow{Cells: cells}) }

// The columns that several tables have.
var (
	OffsetColumn = Column{"Offset", true}
	SizeColumn   = Column{"Size", true}
	LineColumn   = Column{"Line", true}
	FieldColumn  = Column{Title: "Field"}
	TypeColumn   = Column{Title: "Type"}
	ValueColumn  = Column{Title: "Value"}
	SGPRColumn   = Column{Title: "SGPR"}
	HeldColumn   = Column{Title: "Is in"}
	LoadedColumn = Column{Title: "Loaded into"}
	PlaceColumn  = Column{Title: "At"}
	FromColumn   = Column{Title: "Comes from"}
	KernelColumn = Column{Title: "Kernel"}
	GPUColumn    = Column{Title: "GPU"}
)

func titled(titles ...string) []Column {
	columns := make([]Column, len(titles))
	for i, title := range titles {
		columns[i].Title = title
	}
	return columns
}
