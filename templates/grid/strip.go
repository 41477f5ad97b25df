package grid

import (
	"slices"

	"kernmap/engine/layout"
	"kernmap/present"
)

// MaxBox is the most registers in one box, so that a strip can wrap at that many.
const MaxBox = 8

// Strip is a run of registers at entry, in order.
type Strip struct {
	Groups []Group
	// Limit is the number of the first SGPR that cannot be a user SGPR, or 0 for no marker.
	Limit int
}

// Group is a run of boxes under one caption: "ABI", "6 explicit arguments", "system SGPRs".
type Group struct {
	present.Caption
	Boxes []Box
	// Loaded says that instructions fill these registers, after the entry.
	Loaded bool
}

// Box is one value in its registers, or several values that share one.
type Box struct {
	// Kind is that of the fields inside, Padding where the box is wasted, and "" for the ABI's own values.
	Kind layout.Kind
	// Labels has one entry for each value.
	Labels    []string
	Registers []Register
	Use       Use
	// Maybe says that code generation decides whether the value is there.
	Maybe bool
}

// Register is one register of a box.
type Register struct {
	Name   string
	Number int
	// Axis is "x", "y" or "z" in a box that holds a value for each.
	Axis string
	// Value is the full name of what the ABI puts there. It is empty for a preloaded dword.
	Value string
	// Parts divide the four bytes, lowest first.
	Parts []Part
	// Loaded says that an instruction fills it. It then has no Number, which is a place at entry.
	Loaded bool
}

// Part is some bytes of a register. Field is nil for the ABI's own values and past the segment's end.
type Part struct {
	Field *layout.Field
	Size  int
	// Hollow bytes hold no value. Faint ones are not read, or only ride along.
	Hollow, Faint bool
}

// Count is the number of registers in the group.
func (g *Group) Count() int {
	n := 0
	for i := range g.Boxes {
		n += len(g.Boxes[i].Registers)
	}
	return n
}

// Count is the number of registers in the strip.
func (s *Strip) Count() int {
	n := 0
	for i := range s.Groups {
		n += s.Groups[i].Count()
	}
	return n
}

// NewStrip lays out a kernel's SGPRs from s0 on. It is empty where the input says nothing of registers.
func NewStrip(l *layout.Layout) *Strip {
	s := &Strip{Limit: l.MaxUserSGPRs}
	inputs, unused := l.UserSGPRs, []layout.Register(nil)
	if last := len(inputs) - 1; last >= 0 && inputs[last].Name == layout.UnusedSGPRs {
		inputs, unused = inputs[:last], inputs[last:]
	}
	s.Add(present.ABIGroup, inputs)
	s.addPreloaded(l)
	s.Add(present.UnusedGroup, unused)
	s.Add(present.SystemGroup, l.SystemSGPRs)
	return s
}

// Add appends a group of the ABI's own values. Neighbours in one register share a box.
func (s *Strip) Add(caption present.Caption, values []layout.Register) {
	var boxes []Box
	for i, value := range values {
		if i > 0 && value.File == values[i-1].File && value.First == values[i-1].First {
			shared := &boxes[len(boxes)-1]
			shared.Labels = append(shared.Labels, value.Name)
			continue
		}
		for n := range value.Count {
			if n%MaxBox == 0 {
				boxes = append(boxes, Box{Labels: []string{value.Name}, Maybe: value.Maybe})
			}
			box := &boxes[len(boxes)-1]
			box.Registers = append(box.Registers, Register{
				Name: layout.RegisterRange(value.File, value.First+n, 1), Number: value.First + n, Value: value.Name,
				Parts: []Part{{Size: 4, Hollow: value.Name == layout.UnusedSGPRs}},
			})
		}
	}
	s.addGroup(caption, boxes)
}

func (s *Strip) addGroup(caption present.Caption, boxes []Box) {
	if len(boxes) > 0 {
		s.Groups = append(s.Groups, Group{Caption: caption, Boxes: joinAxes(boxes)})
	}
}

func (s *Strip) addPreloaded(l *layout.Layout) {
	var boxes []Box
	var previous *layout.Field
	firstHidden := -1
	for n := range l.Preload.Length {
		register, box, owner := dwordBox(l, l.Preload.Start()+4*n, 4)
		register.Number = l.Preload.FirstSGPR + n
		register.Name = layout.RegisterRange("s", register.Number, 1)
		if box.Kind == layout.Hidden && firstHidden < 0 {
			firstHidden = len(boxes)
		}
		boxes, previous = appendRegister(boxes, box, register, owner != nil && owner == previous), owner
	}
	if firstHidden < 0 {
		firstHidden = len(boxes)
	}
	summary := l.Summary()
	s.addGroup(present.PreloadedGroup(summary.PreloadedArguments, layout.Explicit), boxes[:firstHidden])
	s.addGroup(present.PreloadedGroup(summary.PreloadedHidden, layout.Hidden), boxes[firstHidden:])
}

// appendRegister puts a register in the last box where it goes on with the same value, and else in its own.
func appendRegister(boxes []Box, own Box, register Register, sameValue bool) []Box {
	if last := len(boxes) - 1; sameValue && len(boxes[last].Registers) < MaxBox {
		boxes[last].Registers = append(boxes[last].Registers, register)
		return boxes
	}
	own.Registers = []Register{register}
	return append(boxes, own)
}

// dwordBox describes a register that gets up to four bytes of the segment. The owner is its field, where it has only one.
func dwordBox(l *layout.Layout, start, size int) (register Register, box Box, owner *layout.Field) {
	box = Box{Kind: layout.Padding, Use: Unread}
	fields, covered, values := l.FieldsIn(start, start+size), 0, 0
	var riders []string
	for i := range fields {
		f := &fields[i]
		if f.Size == 0 {
			continue
		}
		rides := f.Preloading.Cause == layout.RidesAlong
		part := Part{Field: f, Size: min(f.End(), start+size) - max(f.Offset, start), Hollow: present.IsGap(f), Faint: rides || f.Unread}
		register.Parts, covered = append(register.Parts, part), covered+part.Size
		if part.Hollow {
			continue
		}
		values, owner, box.Kind = values+1, f, f.Kind
		if rides {
			riders = append(riders, present.Brief(f.Label))
			continue
		}
		box.Labels = append(box.Labels, present.Brief(f.Label))
		if box.Use != Read && !f.Unread {
			box.Use = UseOf(f)
		}
	}
	if covered < 4 {
		register.Parts = append(register.Parts, Part{Size: 4 - covered, Hollow: true})
	}
	switch {
	case values == 0:
		box.Labels, box.Use = []string{present.Wasted}, UseUnknown
	case len(box.Labels) == 0:
		box.Labels = riders
	}
	if values != 1 {
		owner = nil
	}
	return register, box, owner
}

// joinAxes merges neighbours such as workgroup_id_x and workgroup_id_y into one box.
func joinAxes(boxes []Box) []Box {
	joined := make([]Box, 0, len(boxes))
	for i := 0; i < len(boxes); {
		box, stem := boxes[i], axisStem(&boxes[i])
		joins := func(next *Box) bool { return stem != "" && axisStem(next) == stem && next.Use == box.Use }
		end := i + 1
		for end < len(boxes) && joins(&boxes[end]) {
			end++
		}
		if end-i > 1 {
			box.Labels, box.Registers = []string{stem}, slices.Clip(box.Registers[:0])
			for _, part := range boxes[i:end] {
				register := part.Registers[0]
				register.Axis = part.Labels[0][len(stem)+1:]
				box.Registers = append(box.Registers, register)
			}
		}
		joined, i = append(joined, box), end
	}
	return joined
}

// axisStem is empty unless the box is one register with one value that has an axis.
func axisStem(box *Box) string {
	isOneValue := len(box.Labels) == 1 && len(box.Registers) == 1 && len(box.Registers[0].Parts) == 1
	if !isOneValue || box.Kind == layout.Explicit {
		return ""
	}
	if stem, axis := present.SplitAxis(box.Labels[0]); axis != "" {
		return stem
	}
	return ""
}
