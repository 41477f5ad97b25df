// Package launch works out what the runtime writes to the kernarg segment for one
// launch. The formulas are those of ROCm's clr, rocvirtual.cpp and hip_module.cpp.
package launch

import (
	"encoding/binary"
	"slices"
	"strconv"

	"kernmap/engine/answer/lookup"
	"kernmap/engine/diag"
	"kernmap/engine/layout"
)

// Unit is what a grid size counts.
type Unit string

// The conventions.
const (
	Items  Unit = "items"  // OpenCL, HSA and hipExtModuleLaunchKernel
	Blocks Unit = "blocks" // HIP's <<<...>>> and hipModuleLaunchKernel
)

// Request is a launch as the user typed it. Any part may be empty.
type Request struct {
	Grid, Group, Unit, DynamicLDS, Values string
	// InputAPI is the API for work-items that the input points to, or empty.
	InputAPI API
	// Logged has the bytes that a log gives for each argument, by position. Values take their place.
	Logged [][]byte
}

// IsZero reports that nothing was asked. A unit alone is not a launch.
func (r Request) IsZero() bool {
	return r.Grid+r.Group+r.DynamicLDS+r.Values == "" && len(r.Logged) == 0
}

// Launch is what one launch puts in the segment and the registers.
type Launch struct {
	Unit Unit `json:"unit"`
	API  API  `json:"api"`
	// Axes has one entry for each dimension that was given, once both grid and group are known.
	Axes []Axis `json:"axes,omitempty"`
	// Cells lists the values in offset order.
	Cells []Cell `json:"values"`
	// Registers lists the preloaded SGPRs of which a byte is known.
	Registers []Register         `json:"sgprs,omitempty"`
	Notes     []*diag.Diagnostic `json:"notes,omitempty"`

	byField map[string]Cell
}

// Fill works a launch out and sets Value on each hidden field that it determines.
// An impossible launch leaves the layout as it was.
func Fill(l *layout.Layout, request Request, limits Limits) (*Launch, error) {
	shape, err := parseShape(request, limits)
	if err != nil {
		return nil, err
	}
	launch := &Launch{Unit: shape.api.unit(), API: shape.api, Axes: shape.axes(), Cells: []Cell{}, Notes: append(shape.apiNotes(l), shape.notes(limits)...)}
	values := shape.hiddenValues()
	if request.DynamicLDS != "" {
		values[dynamicLDS], err = parseCount("the dynamic LDS size", request.DynamicLDS)
		if err != nil {
			return nil, err
		}
	}
	given, err := parseValues(l, request.Values, values)
	if err != nil {
		return nil, err
	}
	given = append(given, loggedEntries(l, request.Logged, given)...)
	if !slices.Contains(l.Undetermined, layout.TopicHidden) {
		launch.noteAbsentFields(l, shape, request)
	}
	launch.place(l, append(given, hiddenEntries(l, values, given)...))
	return launch, nil
}

const dynamicLDS = "dynamic_lds_size"

// hiddenEntries gives the runtime's values to the fields that the kernel has and the user left alone.
func hiddenEntries(l *layout.Layout, values map[string]uint64, given []entry) []entry {
	var entries []entry
	for _, field := range l.OfKind(layout.Hidden) {
		isGiven := slices.ContainsFunc(given, func(e entry) bool { return e.Field == field })
		if n, ok := values[field.Name]; ok && !isGiven && field.Size <= 8 {
			entries = append(entries, entry{lookup.Place{Field: field}, binary.LittleEndian.AppendUint64(nil, n)[:field.Size]})
		}
	}
	return entries
}

// loggedEntries gives the bytes of a log to the arguments and members that they cover, and that the user left alone.
func loggedEntries(l *layout.Layout, logged [][]byte, given []entry) []entry {
	var entries []entry
	for _, field := range l.OfKind(layout.Explicit) {
		if field.Index >= len(logged) {
			break
		}
		for _, place := range lookup.Leaves(l, field.Offset, field.End()) {
			spot := place.Spot()
			data, start := logged[field.Index], spot.Offset-field.Offset
			isGiven := slices.ContainsFunc(given, func(e entry) bool { return e.Place == place })
			if spot.Kind == layout.Explicit && start+spot.Size <= len(data) && !isGiven {
				entries = append(entries, entry{place, data[start:][:spot.Size]})
			}
		}
	}
	return entries
}

// noteAbsentFields says where a value goes when the segment has no field for it.
func (launch *Launch) noteAbsentFields(l *layout.Layout, s shape, request Request) {
	note := func(text string) { launch.Notes = append(launch.Notes, diag.Notef(diag.LaunchNotStored, "%s", text)) }
	switch {
	case s.grid == nil && s.group == nil || hasHidden(l, "group_size_x"):
	case l.Segment.HiddenSize == 0:
		note("The kernel has no hidden block, so the grid and group sizes reach only the dispatch packet.")
	case l.Target.CodeObject != 0 && hasHidden(l, "global_offset_x"):
		note("Code object v" + strconv.Itoa(l.Target.CodeObject) + " has no hidden field for the grid or group size: the kernel reads them from the dispatch packet.")
	default:
		note("The hidden block lists no field for the grid or group size.")
	}
	if request.DynamicLDS != "" && !hasHidden(l, dynamicLDS) {
		note("The kernel has no dynamic_lds_size field, so the dynamic LDS size reaches only the dispatch packet.")
	}
}
