package present

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"sort"
	"strings"

	"kernmap/engine/layout"
)

// Role is what an instruction has to do with the segment.
type Role string

// The roles.
const (
	Loads   Role = "load"
	Uses    Role = "use"
	Copies  Role = "copy"
	Escapes Role = "escape"
)

// Listed is an instruction of the annotated listing.
type Listed struct {
	layout.Instruction
	Role Role
	// Note is what is written beside it: "src, count", "first use of src", "copy of kernarg ptr".
	Note string
	// Held lists the registers that it fills from the segment or, unless it is a load, those that it uses.
	Held []Held
	// Faults are the wrong reads of its line.
	Faults []*layout.Finding
}

// Held is a register with bytes of a field in it.
type Held struct {
	Register string
	// Field is nil outside the segment.
	Field *layout.Field
	// First marks a first use after the load, and Wrong the bytes of a wrong read.
	First, Wrong bool
}

// Listing annotates, in order, every instruction that touches the segment, its pointer or what was loaded from it.
func Listing(l *layout.Layout) []Listed { return ShortListing(l, math.MaxInt) }

// ShortListing is Listing with only the first uses of each load's registers.
func ShortListing(l *layout.Layout, mostUses int) []Listed {
	if l.Code == nil {
		return nil
	}
	code := l.Code
	s := lister{layout: l, list: make([]Listed, len(code.Listing)), faults: Faults(l), mostUses: mostUses}
	for i, instruction := range code.Listing {
		s.list[i].Instruction = instruction
	}
	for i := range code.Loads {
		load := &code.Loads[i]
		held := s.follow(load.Dwords)
		s.claim(load.Instruction, Loads, heldNames(held)).Held = held
	}
	s.follow(code.Preloaded)
	for _, load := range code.PacketLoads {
		s.claim(load.Instruction, Loads, "packet: "+cmp.Or(strings.Join(load.Fields, ", "), "reserved bytes"))
	}
	for _, escape := range code.Escapes {
		s.claim(escape.Instruction, Escapes, "the pointer escapes")
	}
	for _, made := range code.Copies {
		s.claim(layout.Instruction{Line: made.Line}, Copies, copyName(l, made))
	}
	for _, use := range s.uses {
		if at := s.unclaimed(use.line); at != nil {
			at.Held = append(at.Held, use.Held)
		}
	}
	for _, fault := range s.faults {
		if line := s.line(fault.Line); len(line) > 0 {
			line[0].Faults = append(line[0].Faults, fault)
		}
	}
	for i := range s.list {
		if at := &s.list[i]; at.Role == "" && at.Held != nil {
			at.Role, at.Note = Uses, useNote(at.Held)
		}
	}
	return slices.DeleteFunc(s.list, func(at Listed) bool { return at.Role == "" && at.Faults == nil })
}

type lister struct {
	layout   *layout.Layout
	list     []Listed
	faults   []*layout.Finding
	uses     []use
	mostUses int
}

type use struct {
	Held
	line int
}

// line gives the instructions of a line, which are several where it uses a macro.
func (s *lister) line(number int) []Listed {
	from := sort.Search(len(s.list), func(i int) bool { return s.list[i].Line >= number })
	to := sort.Search(len(s.list), func(i int) bool { return s.list[i].Line > number })
	return s.list[from:to]
}

// unclaimed gives the last instruction of a line that has no role yet, or nil.
func (s *lister) unclaimed(number int) *Listed {
	line := s.line(number)
	for i := range slices.Backward(line) {
		if line[i].Role == "" {
			return &line[i]
		}
	}
	return nil
}

// claim gives a role to an instruction that has none. Without a text, any of its line will do.
func (s *lister) claim(instruction layout.Instruction, role Role, note string) *Listed {
	line := s.line(instruction.Line)
	for i := range line {
		if at := &line[i]; at.Role == "" && (instruction.Text == "" || at.Text == instruction.Text) {
			at.Role, at.Note = role, note
			return at
		}
	}
	return new(Listed)
}

// follow says what some registers hold, and notes their uses.
func (s *lister) follow(dwords []layout.Dword) []Held {
	var all []Held
	for i := range dwords {
		d := &dwords[i]
		for _, f := range FieldsOf(s.layout, d) {
			held := Held{Register: d.Register, Field: f, Wrong: IsWrong(s.faults, d.Offset, d.Offset+d.Size)}
			all = append(all, held)
			for _, line := range d.Uses[:min(len(d.Uses), s.mostUses)] {
				held.First = line == d.FirstUse
				s.uses = append(s.uses, use{held, line})
			}
		}
	}
	return all
}

// FieldsOf lists the arguments in a register. Without any it gives the gap that is there, which is nil outside the segment.
func FieldsOf(l *layout.Layout, d *layout.Dword) []*layout.Field {
	var arguments []*layout.Field
	var gap *layout.Field
	fields := l.FieldsIn(d.Offset, d.Offset+d.Size)
	for i := range fields {
		if f := &fields[i]; !IsGap(f) {
			arguments = append(arguments, f)
		} else if gap == nil {
			gap = f
		}
	}
	if arguments == nil {
		return []*layout.Field{gap}
	}
	return arguments
}

// IsGap reports whether a field holds no value.
func IsGap(f *layout.Field) bool {
	return KindOf(f) == layout.Padding || f.Kind == layout.Reserved || f.Size == 0
}

// IsWrong reports whether any of some bytes are those of a wrong read.
func IsWrong(faults []*layout.Finding, start, end int) bool {
	return slices.ContainsFunc(faults, func(fault *layout.Finding) bool { return fault.Start < end && start < fault.End })
}

// heldNames leaves out the gaps that a wide load only crosses.
func heldNames(held []Held) string {
	var names []string
	holdsValue := func(h Held) bool { return h.Field != nil && !IsGap(h.Field) }
	onlyGaps := !slices.ContainsFunc(held, holdsValue)
	for _, h := range held {
		name := "outside the segment"
		if h.Field != nil {
			name = Brief(h.Field.Label)
		}
		worthNaming := onlyGaps || h.Wrong || holdsValue(h)
		if worthNaming && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return strings.Join(names, ", ")
}

// useNote words an instruction's use of some registers.
func useNote(held []Held) string {
	// It is known which register is used, but not which of the fields that share it.
	var names []string
	for i, h := range held {
		name := heldNames(held[i : i+1])
		if i > 0 && h.Register == held[i-1].Register && h.Field != held[i-1].Field {
			names[len(names)-1] += " or " + name
		} else {
			names = append(names, name)
		}
	}
	words := "first use of "
	if slices.ContainsFunc(held, func(h Held) bool { return !h.First }) {
		words = "uses "
	}
	return words + strings.Join(slices.Compact(names), ", ")
}

func copyName(l *layout.Layout, made layout.Copy) string {
	pointer := "kernarg ptr"
	if made.Packet {
		pointer = "dispatch ptr"
	}
	switch {
	case made.Offset == 0:
		return "copy of " + pointer
	case !made.Packet && l.Segment.HiddenSize > 0 && made.Offset == l.Segment.HiddenBase:
		return "implicit-argument ptr"
	}
	return fmt.Sprintf("%s %+d", pointer, made.Offset)
}
