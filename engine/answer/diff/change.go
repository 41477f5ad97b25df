// Package diff says how two layouts differ, and what that asks of the host.
// It reports only differences that are known, and names what it could not compare.
package diff

import (
	"slices"
	"strconv"
	"strings"

	"kernmap/engine/layout"
)

// Kind is one way in which a thing changed.
type Kind string

// The kinds of change.
const (
	Added     Kind = "added"
	Removed   Kind = "removed"
	Moved     Kind = "moved"
	Resized   Kind = "resized"
	Retyped   Kind = "retyped"
	Renamed   Kind = "renamed"
	Respelled Kind = "respelled" // another type that is passed in the same bytes
	Shifted   Kind = "shifted"   // the hidden block as a whole
	Realigned Kind = "realigned"

	PreloadWon  Kind = "preload_won"
	PreloadLost Kind = "preload_lost"
	Relocated   Kind = "relocated" // in other registers

	NowRead      Kind = "now_read"
	NoLongerRead Kind = "no_longer_read"

	Missing Kind = "missing" // the host struct does not fill the argument
	Extra   Kind = "extra"   // the kernel does not take the member
	Short   Kind = "too_short"
)

func (k Kind) words() string {
	switch k {
	case PreloadWon:
		return "preloaded"
	case PreloadLost:
		return "not preloaded"
	}
	return strings.ReplaceAll(string(k), "_", " ")
}

// Subject is the sort of thing that changed.
type Subject string

// The subjects.
const (
	Argument Subject = "explicit"
	Hidden   Subject = "hidden"
	Register Subject = "register"
	Segment  Subject = "segment"
	Symbol   Subject = "symbol"
	// Bytes are read by the code, and belong to no argument.
	Bytes Subject = "bytes"
)

// Change is one numbered difference.
type Change struct {
	Number  int     `json:"number"`
	Kinds   []Kind  `json:"kinds"`
	Subject Subject `json:"subject"`
	Label   string  `json:"label"`
	// Impact is the verdict that the change would bring on its own.
	Impact Verdict `json:"impact"`
	// Old or New is nil where that side does not have the subject.
	Old  *Place `json:"old,omitempty"`
	New  *Place `json:"new,omitempty"`
	Note string `json:"note,omitempty"`
}

// Place is where one side has the subject of a change.
type Place struct {
	// Field is the ID of the field that carries the change's number on the map.
	Field string `json:"field,omitempty"`
	Name  string `json:"name,omitempty"`
	Type  string `json:"type,omitempty"`
	// Offset is nil for what is not in the segment.
	Offset *int `json:"offset,omitempty"`
	Size   int  `json:"size,omitempty"`
	// Registers spells the registers, or is "memory" or "not read". It is empty where they were not compared.
	Registers string `json:"registers,omitempty"`
}

const inMemory = "memory"

func placeOf(f *layout.Field, registers string) *Place {
	return &Place{Field: f.ID, Name: f.Name, Type: f.Type, Offset: new(f.Offset), Size: f.Size, Registers: registers}
}

// FieldOn gives the ID of the field that carries the change on the old (0) or the new (1) map, or "".
func (c *Change) FieldOn(side int) string {
	if place := [...]*Place{c.Old, c.New}[side]; place != nil {
		return place.Field
	}
	return ""
}

// Is reports whether kind is one of the change's kinds.
func (c *Change) Is(kind Kind) bool { return slices.Contains(c.Kinds, kind) }

func (c *Change) add(kind Kind, impact Verdict, note string) {
	c.Kinds = append(c.Kinds, kind)
	c.Impact = worse(c.Impact, impact)
	c.remark(note)
}

func (c *Change) remark(note string) {
	if c.Note != "" && note != "" {
		c.Note += "; "
	}
	c.Note += note
}

// Title words the kinds: "Moved, resized".
func (c *Change) Title() string {
	words := make([]string, len(c.Kinds))
	for i, kind := range c.Kinds {
		words[i] = kind.words()
	}
	title := strings.Join(words, ", ")
	return strings.ToUpper(title[:1]) + title[1:]
}

// Step is a value before and after, as a table shows it.
type Step struct{ From, To string }

// String gives "16 → 8", or the one value where both agree.
func (s Step) String() string {
	if s.From == s.To {
		return s.To
	}
	return s.From + " → " + s.To
}

// Offsets is the change's cell in the offset column.
func (c *Change) Offsets() Step {
	return c.step(func(p *Place) string {
		if p.Offset == nil {
			return ""
		}
		return strconv.Itoa(*p.Offset)
	})
}

// Registers is the change's cell in the register column. It is empty where neither side uses one.
func (c *Change) Registers() Step {
	step := c.step(func(p *Place) string { return p.Registers })
	idle := func(value string) bool { return value == inMemory || value == nothing }
	if idle(step.From) && idle(step.To) {
		return Step{}
	}
	return step
}

const nothing = "none"

func (c *Change) step(value func(*Place) string) Step {
	step := Step{From: nothing, To: nothing}
	if c.Old != nil {
		step.From = value(c.Old)
	}
	if c.New != nil {
		step.To = value(c.New)
	}
	if step.From == "" || step.To == "" {
		return Step{}
	}
	return step
}
