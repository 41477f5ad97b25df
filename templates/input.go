package templates

import (
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"kernmap/engine"
	"kernmap/engine/answer/decode"
	"kernmap/engine/diag"
	"kernmap/engine/layout"
	"kernmap/engine/pass/steps"
	"kernmap/present"
)

// Input is one text with its options and its answer. A page can hold several.
type Input struct {
	InputState
	Result
	Picker Picker
	// Step is set while the step-through is on show and has more to place. What comes after it is only outlined.
	Step *steps.Step
	// Dump, where it is set, gives the values on the map in place of the launch.
	Dump *decode.Result
}

// InputState is the part of an Input that a form or a link decides.
type InputState struct {
	// Prefix starts the names of its form fields and the ids of its elements: "" or "old-".
	Prefix string
	// Label tells it from the others on a page, for screen readers: "" or "Before".
	Label   string
	Text    string
	Options engine.Options
	// Position is where the chosen kernel last stood, by which it is found again after an edit.
	Position Position
	// Selection holds the IDs of the selected fields, and Open the offsets of opened folds.
	Selection []string
	Open      []int
	// Stepping says that the step-through is on show.
	Stepping bool
	// RowBytes is the width of map that the browser needs, or 0 where that is not known.
	RowBytes int
	// IsLikelyWide leaves the narrow map out where RowBytes is not known. The script asks for it if need be.
	IsLikelyWide bool
	// Loaded says that the text came from a file or link in this request, so the editor must take it.
	Loaded bool
}

// Result is the part of an Input that the engine gives.
type Result struct {
	// Document is nil where the text could not be read. Index is the entry on show.
	Document *engine.Document
	Index    int
	// One of these three is set, unless the text is only to be edited.
	Kernel   *engine.Kernel
	Function *engine.Function
	Error    *diag.Diagnostic
}

// Picker lists the kernels to choose from.
type Picker struct {
	// File names the binary that the kernels come from, and CPUs the GPUs that it has code for.
	File string
	CPUs []string
	CPU  string
	// Notes concern the whole binary.
	Notes []*diag.Diagnostic
	// FileID is the script's name for that binary. Held says that the list on the page must stay, as when the script did not send it.
	FileID string
	Held   bool
	// Current is the kernel on show. Choices are the first of the Matches that fit Find.
	Current        string
	Find           string
	Choices        []Choice
	Matches, Total int
}

// Choice is one line of the picker.
type Choice struct {
	engine.Entry
	Demangled string
	Current   bool
}

// Name gives the form name or element id of one of the input's parts.
func (in *Input) Name(part string) string { return in.Prefix + part }

// Set spells the value of a button named "set", which gives form fields new values: name, value, name, value.
func (in *Input) Set(pairs ...string) string {
	values := url.Values{}
	for pair := range slices.Chunk(pairs, 2) {
		values.Set(in.Name(pair[0]), pair[1])
	}
	return values.Encode()
}

// Selected gives the first selected field, or nil.
func (in *Input) Selected() *layout.Field {
	if in.Kernel == nil || len(in.Selection) == 0 {
		return nil
	}
	return in.Kernel.Field(in.Selection[0])
}

// IsSelected reports whether the field is part of the selection.
func (in *Input) IsSelected(f *layout.Field) bool {
	return f != nil && slices.Contains(in.Selection, f.ID)
}

// Option gives the value of an option as its form field holds it.
func (in *Input) Option(name string) string { return in.Options.Query().Get(name) }

// Diagnostics lists every message on the input and its answer.
func (in *Input) Diagnostics() []*diag.Diagnostic {
	var all []*diag.Diagnostic
	if in.Error != nil {
		all = append(all, in.Error)
	}
	if in.Document != nil {
		all = append(all, in.Document.Notes...)
	}
	if k := in.heading(); k != nil {
		all = append(all, k.Notes...)
	}
	return all
}

// heading gives the settings, doubts and notes of the kernel or function on show, or nil.
func (in *Input) heading() *engine.Kernel {
	if in.Function != nil {
		return in.Function.Heading()
	}
	return in.Kernel
}

func (in *Input) kind() engine.Kind {
	if in.Document != nil {
		return in.Document.Kind
	}
	return in.Options.Kind
}

func (in *Input) spoken(what string) string {
	if in.Label == "" {
		return what
	}
	return in.Label + ": " + what
}

// OpenList spells the opened folds as their form field holds them.
func (in *Input) OpenList() string {
	words := make([]string, len(in.Open))
	for i, offset := range in.Open {
		words[i] = strconv.Itoa(offset)
	}
	return strings.Join(words, " ")
}

// defaults spells the defaults that a link pinned, which must outlive edits of its text.
func (in *Input) defaults() string {
	d := in.Options.Defaults.Resolved()
	if d == (engine.Defaults{}).Resolved() {
		return ""
	}
	return d.CPU + " " + strconv.Itoa(d.LLVM) + " " + d.OS
}

func (in *Input) status() string {
	kernels := 0
	for i := range in.Document.Entries {
		if !in.Document.Entries[i].Callable {
			kernels++
		}
	}
	text := in.Document.Kind.Label() + present.Separator + diag.Count(kernels, "kernel")
	if functions := len(in.Document.Entries) - kernels; functions > 0 {
		text += ", " + diag.Count(functions, "function")
	}
	return text
}

// Position is an entry's place among those of its text. The zero Position is none.
type Position struct{ Index, Of int }

// ParsePosition reads what String writes.
func ParsePosition(text string) Position {
	var p Position
	if _, err := fmt.Sscanf(text, "%d/%d", &p.Index, &p.Of); err != nil || p.Index < 0 {
		return Position{}
	}
	return p
}

// String spells the position as its form field holds it.
func (p Position) String() string {
	if p.Of == 0 {
		return ""
	}
	return fmt.Sprintf("%d/%d", p.Index, p.Of)
}
