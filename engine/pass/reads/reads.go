// Package reads explains each load through the implicit-argument or dispatch
// pointer: its field, where the value comes from, and what
// amdgpu-lower-kernel-attributes knows about it.
package reads

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"kernmap/engine/diag"
	"kernmap/engine/hidden"
	"kernmap/engine/irtype"
	"kernmap/engine/kernel"
	"kernmap/engine/layout"
	"kernmap/engine/target"
)

// View lists a function's reads in the order of the text.
type View struct {
	Reads []Read   `json:"reads"`
	Notes []string `json:"notes,omitempty"`
}

// The pointers that a Read goes through.
const (
	ImplicitArgs = "implicitarg_ptr"
	Dispatch     = "dispatch_ptr"
)

// Read is one load.
type Read struct {
	Line    int    `json:"line"`
	Pointer string `json:"pointer"`
	// Offset counts from the pointer, and is nil where it is not a constant.
	Offset *int   `json:"offset"`
	Type   string `json:"type"`
	// Fields names what the load touches. InLayout lists those that a kernel's layout has, whose IDs they are.
	Fields   []string `json:"fields"`
	InLayout []string `json:"field_ids,omitempty"`
	// From and Source say where the code takes the value: "s13[15:0]", "s[0:1] + 0x60".
	// Both are empty where the function has no such pointer.
	From   layout.Source `json:"from,omitempty"`
	Source string        `json:"source,omitempty"`
	Fact   Fact          `json:"fact,omitzero"`
	// Folds are what the optimiser does to instructions that use the value.
	Folds []string           `json:"folds,omitempty"`
	Flags []*diag.Diagnostic `json:"flags,omitempty"`
}

// Place spells the pointer and offset: "implicit +12", "dispatch +?".
func (r *Read) Place() string {
	name := "implicit "
	if r.Pointer == Dispatch {
		name = "dispatch "
	}
	if r.Offset == nil {
		return name + "+?"
	}
	return fmt.Sprintf("%s%+d", name, *r.Offset)
}

// IDOf gives the ID of Fields[i] in a kernel's layout, or "".
func (r *Read) IDOf(i int) string {
	if slices.Contains(r.InLayout, r.Fields[i]) {
		return r.Fields[i]
	}
	return ""
}

// Explanation joins the reason for the fact and the folds.
func (r *Read) Explanation() string {
	return strings.TrimSpace(r.Fact.Text + " " + strings.Join(r.Folds, " "))
}

// Request is a function with all that decides its reads.
type Request struct {
	Module   *kernel.Module
	Function *kernel.Function
	Target   target.Target
	// Layout is a kernel's. Preloaded lists the loads that became hidden parameters.
	Layout    *layout.Layout
	Preloaded []int
	// Inputs are the registers that hold the two pointers in a callable function.
	Inputs []layout.Register
}

// explainer holds what all the reads of one function share.
type explainer struct {
	Request
	sizer irtype.Sizer
	// listed holds a kernel's hidden fields by name.
	listed map[string]*layout.Field
	// repeats counts the loads at each place.
	repeats map[place]int
}

type place struct {
	base   kernel.Base
	offset int
}

// Explain describes the function's reads.
func Explain(request Request) *View {
	body := request.Function.Body
	if body == nil {
		body = &kernel.Body{Cut: true}
	}
	view := &View{Reads: make([]Read, len(body.Loads))}
	if len(body.Loads) > 0 {
		e := newExplainer(request)
		for i := range body.Loads {
			view.Reads[i] = e.read(i, &body.Loads[i])
		}
	}
	view.Notes = request.notes(body, view.Reads)
	return view
}

func newExplainer(request Request) *explainer {
	e := &explainer{Request: request, repeats: map[place]int{}}
	e.Preloaded = slices.Sorted(slices.Values(e.Preloaded))
	for _, load := range e.Function.Body.Loads {
		if !load.Variable {
			e.repeats[place{load.Base, load.Offset}]++
		}
	}
	if e.Layout != nil && e.Target.OS.HasMetadata {
		e.listed = map[string]*layout.Field{}
		for _, field := range e.Layout.OfKind(layout.Hidden) {
			e.listed[field.Name] = field
		}
	}
	return e
}

func (e *explainer) read(index int, load *kernel.Load) Read {
	read := Read{Line: load.Line, Pointer: ImplicitArgs, Fields: []string{}}
	if load.Base == kernel.DispatchPacket {
		read.Pointer = Dispatch
	}
	size := 0
	if load.Type != nil {
		read.Type, size = load.Type.String(), (e.sizer.Known(load.Type).Bits+7)/8
	}
	e.source(&read, load)
	if load.Variable {
		read.Fact.Text = "The offset is not a constant, so the field is not known."
		for _, offset := range load.Choices {
			e.touch(&read, load.Base, offset, size)
			read.Fact.Text = "The code chooses among these at run time, so the optimiser leaves the load alone."
		}
		return read
	}
	read.Offset = new(load.Offset)
	slots := e.touch(&read, load.Base, load.Offset, size)
	if _, preloaded := slices.BinarySearch(e.Preloaded, index); preloaded {
		e.preloadedSource(&read, load)
	}
	if len(slots) > 0 && slots[0].Offset == load.Offset {
		e.optimise(&read, load, slots[0], size)
	} else {
		read.Fact = existingRange(load)
	}
	return read
}

// source names the base register and offset of a load from memory.
func (e *explainer) source(read *Read, load *kernel.Load) {
	input, offset := target.ImplicitArgPtr, load.Offset
	if load.Base == kernel.DispatchPacket {
		input = target.DispatchPtr
	}
	if e.Function.Without.Has(input) {
		read.flag(diag.Warnf(SwitchedOff, "the function has %q, so nothing is set up behind the pointer", input.Attribute()).Try("Remove the attribute."))
		return
	}
	name, registers := read.Pointer, e.Inputs
	if e.Layout != nil {
		registers = e.Layout.UserSGPRs
		if load.Base == kernel.ImplicitArgs {
			name, offset = layout.KernargSegmentPtr, offset+e.Layout.Segment.HiddenBase
		}
	}
	at := slices.IndexFunc(registers, func(r layout.Register) bool { return r.Name == name })
	if at < 0 {
		return
	}
	read.From, read.Source = layout.FromMemory, registers[at].String()
	switch {
	case load.Variable:
		read.Source += " + a variable"
	case offset < 0:
		read.Source += " - 0x" + strconv.FormatInt(int64(-offset), 16)
	default:
		read.Source += " + 0x" + strconv.FormatInt(int64(offset), 16)
	}
}

// preloadedSource goes by offset, since the preloading pass does so in every code object version.
func (e *explainer) preloadedSource(read *Read, load *kernel.Load) {
	for _, slot := range hidden.Preloadable() {
		if slot.Offset != load.Offset {
			continue
		}
		_, registers := e.Layout.Locate(e.Layout.Segment.HiddenBase+slot.Offset, slot.Size)
		if field := e.listed[slot.Name]; field != nil && field.Fetch.Registers != "" {
			registers = field.Fetch.Registers
		}
		if registers != "" {
			read.From, read.Source = layout.FromRegister, registers
		}
	}
}

func (r Request) notes(body *kernel.Body, reads []Read) []string {
	var notes []string
	if body.Cut {
		notes = append(notes, "The text does not hold the whole body as IR, so there may be reads that are not listed.")
	}
	if line := cmp.Or(body.Escape, body.Handover); line > 0 {
		notes = append(notes, "On line "+strconv.Itoa(line)+" the implicit-argument pointer goes where its loads are not followed.")
	}
	for _, call := range body.Calls {
		isDefined := call.Callee != nil && call.Callee.Body != nil
		if isDefined && call.Callee != r.Function && len(call.Callee.Body.Loads) > 0 {
			notes = append(notes, "Line "+strconv.Itoa(call.Line)+" calls @"+call.Name+", whose reads are listed under that function.")
			break
		}
	}
	if len(reads) == 0 {
		return notes
	}
	for _, missing := range r.Function.Missing {
		if missing.Holds == kernel.Attributes || missing.Holds == kernel.RequiredGroupSize || missing.Holds == kernel.ModuleFlags {
			notes = append(notes, "The text lacks "+missing.Reference+", which could change what is said of these reads.")
		}
	}
	if !r.Target.OS.HasMetadata {
		notes = append(notes, "Only amdhsa defines these fields. For "+r.Target.OS.Name+" the names are those that the optimiser assumes.")
	}
	if r.Layout != nil && r.Layout.Preload.Length > 0 && r.Target.Release.Has(target.HiddenPreload) {
		notes = append(notes, "Only block counts, group sizes and remainders (+0 to +23) can be preloaded.")
	}
	if slices.ContainsFunc(reads, func(read Read) bool { return read.Fact.Status != "" && read.Fact.Status != Written }) {
		notes = append(notes, "Ranges and constants come from amdgpu-lower-kernel-attributes, which clang and opt -O2 run and llc does not.")
	}
	return notes
}
