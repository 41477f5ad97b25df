package templates

import (
	"slices"

	"kernmap/engine/layout"
	"kernmap/present"
)

const (
	maxLineLinks = 12
	// maxMarkedUses bounds the uses that the editor marks at each keystroke: of the selected fields, and of all others.
	maxMarkedUses = 500
)

func loadLines(f *layout.Field) []int {
	lines := make([]int, len(f.LoadedBy))
	for i, load := range f.LoadedBy {
		lines[i] = load.Line
	}
	return slices.Compact(lines)
}

// codeLine is what the editor draws on an instruction. static/src/editor/listing.ts reads it.
type codeLine struct {
	Line int          `json:"line"`
	Role present.Role `json:"role,omitempty"`
	Note string       `json:"note,omitempty"`
	// Held gives the IDs of the fields in each register, and Wrong the registers that a wrong read fills.
	Held   map[string][]string `json:"held,omitempty"`
	Wrong  []string            `json:"wrong,omitempty"`
	Faults []string            `json:"faults,omitempty"`
}

// listing annotates the kernel's instructions. A use has a note only where its field is selected.
func (in *Input) listing() []codeLine {
	if in.Kernel == nil {
		return nil
	}
	var lines []codeLine
	marked := map[bool]int{}
	for _, at := range present.ShortListing(in.Kernel.Layout, maxMarkedUses) {
		if at.Role == present.Uses {
			selected := slices.ContainsFunc(at.Held, func(held present.Held) bool { return in.IsSelected(held.Field) })
			marked[selected]++
			if marked[selected] > maxMarkedUses && at.Faults == nil {
				continue
			}
			if !selected {
				at.Note = ""
			}
		}
		lines = append(lines, codeLineOf(at))
	}
	return lines
}

func codeLineOf(at present.Listed) codeLine {
	line := codeLine{Line: at.Line, Role: at.Role, Note: at.Note, Held: map[string][]string{}}
	for _, held := range at.Held {
		if held.Wrong {
			line.Wrong = append(line.Wrong, held.Register)
		}
		if held.Field != nil {
			line.Held[held.Register] = append(line.Held[held.Register], held.Field.ID)
		}
	}
	for _, fault := range at.Faults {
		line.Faults = append(line.Faults, fault.Prose().Sentence().Text)
	}
	return line
}
