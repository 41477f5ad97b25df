package grid

import (
	"slices"
	"strings"

	"kernmap/engine/layout"
	"kernmap/present"
)

// maxBracketNames is how many registers one bracket has room for.
const maxBracketNames = 2

// loads is what a kernel's instructions read, by where it is in the map.
type loads struct {
	// dwords has the registers that get each dword of the segment, by its offset.
	dwords map[int][]*layout.Dword
	faults []*layout.Finding
}

func loadsOf(l *layout.Layout) loads {
	if l.Code == nil {
		return loads{}
	}
	found := loads{dwords: map[int][]*layout.Dword{}, faults: present.Faults(l)}
	for i := range l.Code.Loads {
		for j := range l.Code.Loads[i].Dwords {
			d := &l.Code.Loads[i].Dwords[j]
			found.dwords[d.Offset&^3] = append(found.dwords[d.Offset&^3], d)
		}
	}
	return found
}

// bracket gives the dashed bracket of a dword, if it is loaded.
func (s loads) bracket(offset int) (Bracket, bool) {
	var names []string
	bracket := Bracket{Loaded: true, Unused: true, Wrong: present.IsWrong(s.faults, offset, offset+4)}
	for _, d := range s.dwords[offset] {
		bracket.Unused = bracket.Unused && d.Unused
		if len(names) <= maxBracketNames && !slices.Contains(names, d.Register) {
			names = append(names, d.Register)
		}
	}
	if len(names) > maxBracketNames {
		names[maxBracketNames] = "…"
	}
	bracket.Register = strings.Join(names, " ")
	return bracket, names != nil
}

// faultsIn lists the wrong reads that start in a run of bytes.
func (s loads) faultsIn(start, end int) []*layout.Finding {
	var found []*layout.Finding
	for _, fault := range s.faults {
		if start <= fault.Start && fault.Start < end {
			found = append(found, fault)
		}
	}
	return found
}

// claimLoads adds the rows that an instruction reads, which are never folded away.
func claimLoads(rows []int, l *layout.Layout, width int) []int {
	for i := 0; l.Code != nil && i < len(l.Code.Loads); i++ {
		load := &l.Code.Loads[i]
		for row := max(load.Offset, 0) / width; row*width < load.End(); row++ {
			rows = append(rows, row)
		}
	}
	return rows
}

// AddLoaded appends the SGPRs that the code loads, if the strip then has at most limit registers. It reports whether it did.
func (s *Strip) AddLoaded(l *layout.Layout, limit int) bool {
	if l.Code == nil {
		return false
	}
	group, room, faults := Group{Loaded: true}, limit-s.Count(), present.Faults(l)
	var lines []int
	for i := range l.Code.Loads {
		load := &l.Code.Loads[i]
		if load.SGPRs == nil {
			continue
		}
		room -= len(load.Dwords)
		if room < 0 {
			return false
		}
		group.Boxes, lines = append(group.Boxes, loadedBoxes(l, load, faults)...), append(lines, load.Line)
	}
	if lines == nil {
		return false
	}
	group.Label = present.LoadedGroup(slices.Min(lines), slices.Max(lines))
	s.Groups = append(s.Groups, group)
	return true
}

func loadedBoxes(l *layout.Layout, load *layout.Load, faults []*layout.Finding) []Box {
	var boxes []Box
	var previous *layout.Field
	for i := range load.Dwords {
		d := &load.Dwords[i]
		register, box, owner := dwordBox(l, d.Offset, d.Size)
		register.Name, register.Loaded = d.Register, true
		if box.Kind == layout.Padding {
			box.Labels = []string{present.GapName(present.FieldsOf(l, d)[0])}
		}
		if present.IsWrong(faults, d.Offset, d.Offset+d.Size) {
			box.Kind, owner = layout.Conflict, nil
		}
		boxes, previous = appendRegister(boxes, box, register, owner != nil && owner == previous), owner
	}
	return boxes
}
