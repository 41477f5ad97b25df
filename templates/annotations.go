package templates

import (
	"encoding/json"
	"slices"

	"kernmap/engine"
	"kernmap/engine/diag"
	"kernmap/engine/layout"
	"kernmap/present"
)

// maxMarkedUses bounds the uses that the editor marks at each keystroke: of the selected fields, and of all others.
const maxMarkedUses = 500

// annotations is what the editor draws over the text. static/src/editor/annotations.ts reads it.
func (in *Input) annotations() string {
	type field struct {
		ID string `json:"id"`
		diag.Span
		Hidden string `json:"hidden,omitempty"`
		Offset int    `json:"offset"`
		SGPRs  string `json:"sgprs,omitempty"`
		ReadOn []int  `json:"readOn,omitempty"`
	}
	notes := struct {
		Kind     engine.Kind        `json:"kind"`
		Line     int                `json:"line,omitempty"`
		Fields   []field            `json:"fields,omitempty"`
		Messages []*diag.Diagnostic `json:"messages,omitempty"`
		Listing  []codeLine         `json:"listing,omitempty"`
	}{Kind: in.kind(), Listing: in.listing()}
	for _, message := range in.Diagnostics() {
		if message.Line > 0 && message.Severity != diag.Note {
			notes.Messages = append(notes.Messages, message)
		}
	}
	if in.Document != nil && in.Index < len(in.Document.Entries) {
		notes.Line = in.Document.Entries[in.Index].Line
	}
	for i := 0; in.Kernel != nil && i < len(in.Kernel.Fields); i++ {
		f := &in.Kernel.Fields[i]
		if f.Span.Line == 0 && len(f.ReadOn) == 0 {
			continue
		}
		entry := field{ID: f.ID, Span: f.Span, Offset: f.Offset, ReadOn: f.ReadOn}
		if in.Kernel.Code != nil {
			entry.ReadOn = nil // the listing has them
		}
		if f.Kind != layout.Explicit {
			entry.Hidden = f.Label
		}
		if f.Preloaded() {
			entry.SGPRs = present.Registers(f)
		}
		notes.Fields = append(notes.Fields, entry)
	}
	text, _ := json.Marshal(notes) // strings and numbers always marshal
	return string(text)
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
