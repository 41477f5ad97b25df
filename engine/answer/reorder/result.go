package reorder

import (
	"kernmap/engine/diag"
	"kernmap/engine/layout"
)

// Score is what one order costs. For a new order of a compiled kernel, SegmentSize and UserSGPRs are not known.
type Score struct {
	ExplicitBytes int `json:"explicit_bytes"`
	SegmentSize   int `json:"segment_size,omitempty"`
	Preloaded     int `json:"preloaded"`
	UserSGPRs     int `json:"user_sgpr_count,omitempty"`
}

func scoreOf(l *layout.Layout) Score {
	return Score{l.Segment.ExplicitEnd - l.Segment.ExplicitBase, l.Segment.Size, l.Summary().PreloadedArguments, l.UserSGPRCount}
}

// Proof says which aims are known to be met as well as they can be.
type Proof struct {
	Bytes     bool `json:"bytes"`
	Preloaded bool `json:"preloaded"`
	// Moves is known only where at most one argument moves.
	Moves bool `json:"moves"`
}

// Whole reports that no order has fewer bytes, or as few and more arguments preloaded.
func (p Proof) Whole() bool { return p.Bytes && p.Preloaded }

// Argument is one argument in its new place.
type Argument struct {
	// Index is its old position.
	Index     int    `json:"index"`
	ID        string `json:"id"`
	Label     string `json:"label"`
	Type      string `json:"type,omitempty"`
	OldOffset int    `json:"old_offset"`
	Offset    int    `json:"offset"`
	// Location spells the SGPRs of a preloaded argument.
	Location string `json:"location,omitempty"`
	// Moved is false for an argument that only shifts because others moved.
	Moved  bool `json:"moved,omitempty"`
	Pinned bool `json:"pinned,omitempty"`
	Must   bool `json:"must_preload,omitempty"`
}

// Result is the best order that was found.
type Result struct {
	Name string `json:"name"`
	// Order has the old index of the argument at each new position.
	Order  []int `json:"order"`
	Before Score `json:"before"`
	After  Score `json:"after"`
	Moves  int   `json:"moves"`
	// Dropped counts the entries of padding that are left out. Order and Index do not count them.
	Dropped int `json:"dropped_padding,omitempty"`
	// Marked, where not 0, is how many leading arguments must now ask for preloading.
	Marked    int                `json:"marked,omitempty"`
	Proven    Proof              `json:"proven"`
	Arguments []Argument         `json:"arguments"`
	Notes     []*diag.Diagnostic `json:"notes,omitempty"`
}

// Changes reports whether the result differs from the kernel as it is.
func (r *Result) Changes() bool { return r.Moves > 0 || r.Marked > 0 || r.Dropped > 0 }

func (r *Result) note(code diag.Code, format string, args ...any) {
	r.Notes = append(r.Notes, diag.Notef(code, format, args...))
}
