package layout

import "kernmap/engine/diag"

// PlacementRule says which rule put a field where it is.
type PlacementRule string

// The rules.
const (
	PlacedFirst     PlacementRule = "first"           // the first argument
	PlacedNext      PlacementRule = "follows"         // the previous end was aligned already
	PlacedAligned   PlacementRule = "aligned"         // after padding
	PlacedInSlot    PlacementRule = "hidden_slot"     // at a fixed distance from the hidden base
	PlacedAsStated  PlacementRule = "stated"          // where the file says
	PadsArgument    PlacementRule = "pads_argument"   // the next argument's alignment
	PadsHiddenBlock PlacementRule = "pads_hidden"     // the hidden block's alignment
	PadsSegment     PlacementRule = "pads_segment"    // the segment's size is rounded up
	ReservedByABI   PlacementRule = "reserved"        // no field is defined here
	ReservedSlot    PlacementRule = "slot_not_listed" // a hidden field that is switched off
	ReservedForOS   PlacementRule = "launch_sizes"    // the 36 bytes before the arguments
	NotDescribed    PlacementRule = "not_described"   // the file lists nothing here
	Overlap         PlacementRule = "overlap"         // the file lists several arguments here
)

// Placement answers "why is it here".
type Placement struct {
	Rule PlacementRule `json:"rule"`
	// After is the ID of the argument before, and AfterEnd the offset at which that ends.
	After    string `json:"after,omitempty"`
	AfterEnd int    `json:"after_end,omitempty"`
	// Padding is how many bytes lie between AfterEnd and the argument.
	Padding int `json:"padding,omitempty"`
	diag.Prose
}

// Cause says why a field is preloaded, or why not.
type Cause string

// Causes of preloading.
const (
	MarkedInReg  Cause = "inreg"
	WithinCount  Cause = "preload_count"
	HiddenRead   Cause = "hidden_read"        // the kernel loads it
	HiddenBefore Cause = "before_hidden_read" // unread, but preloading has no holes
	InsideWindow Cause = "inside_window"      // the descriptor's window covers it
)

// Causes of staying in memory, whole or in part.
const (
	RidesAlong       Cause = "rides_along" // its bytes are in an SGPR only because of a neighbour
	HalfPreloaded    Cause = "half_preloaded"
	NotAsked         Cause = "not_asked"
	NoHardware       Cause = "gpu_cannot_preload"
	AfterStop        Cause = "after_stop" // an earlier argument ended the run
	PassedByRef      Cause = "byref"
	IsAggregate      Cause = "aggregate"
	IsEmpty          Cause = "empty"
	OverBudget       Cause = "over_budget"
	NotPreloadable   Cause = "not_preloadable" // a hidden field past the first 24 bytes
	NotRead          Cause = "not_read"        // no load of it qualifies
	CompilerDeclines Cause = "compiler"        // the release or a flag rules it out
	OutsideWindow    Cause = "outside_window"
	AllPreloaded     Cause = "all_preloaded" // as a Stop: nothing is left
	RegistersUnknown Cause = "unknown"
)

// Preloads reports whether the cause puts the whole field in SGPRs by design.
func (c Cause) Preloads() bool {
	switch c {
	case MarkedInReg, WithinCount, HiddenRead, HiddenBefore, InsideWindow:
		return true
	}
	return false
}

// Preloading answers "why is it preloaded", or "why not".
type Preloading struct {
	Cause Cause `json:"cause"`
	// Field is the ID of the field at which the run stopped, where that is the cause.
	Field string `json:"field,omitempty"`
	// Cost is the SGPRs that the field took, or would need, of which Wasted hold only padding.
	// Left is the budget that remains after it.
	Cost   int `json:"cost,omitempty"`
	Wasted int `json:"wasted,omitempty"`
	Left   int `json:"left,omitempty"`
	diag.Prose
}

// Because words the cause. The format marks code as diag.Prosef's does.
func (c Cause) Because(format string, args ...any) Preloading {
	return Preloading{Cause: c, Prose: diag.Prosef(format, args...)}
}

// Source is where code takes a field from.
type Source string

// The sources.
const (
	FromRegister Source = "register"
	FromMemory   Source = "memory"
	FromBoth     Source = "both" // a half-preloaded argument
)

// Fetch answers "how is it fetched". It can differ from where the field is.
type Fetch struct {
	From Source `json:"from"`
	// Registers spells the SGPRs that the code reads. Only a miscompile makes it differ from Location.
	Registers string `json:"registers,omitempty"`
	// Address spells a load's base register and offset: "s[0:1] + 0x60".
	Address string `json:"address,omitempty"`
	// Wrong says that the field is not there: the compiler miscompiles it.
	Wrong bool `json:"wrong,omitempty"`
	diag.Prose
}
