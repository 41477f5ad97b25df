package reorder

import (
	"cmp"
	"slices"
	"strings"

	"kernmap/engine/answer/lookup"
	"kernmap/engine/diag"
	"kernmap/engine/layout"
)

// MaxArguments bounds the signatures that are reordered.
const MaxArguments = 1024

// Constraints name arguments, as lookup.Names reads them.
type Constraints struct {
	// Pin lists those that keep their position, and Must those that must be preloaded.
	Pin, Must []string
}

// Score is what one order costs. For a new order of a compiled kernel, SegmentSize and UserSGPRs are not known.
type Score struct {
	ExplicitBytes int `json:"explicit_bytes"`
	SegmentSize   int `json:"segment_size,omitempty"`
	Preloaded     int `json:"preloaded"`
	UserSGPRs     int `json:"user_sgpr_count,omitempty"`
}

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

// itemsOf starts the search's view of each explicit argument, with the constraints applied.
func itemsOf(l *layout.Layout, fields []*layout.Field, c Constraints) ([]item, error) {
	if len(fields) > MaxArguments {
		return nil, diag.Errorf(diag.TooLarge, "the kernel has %d arguments, and at most %d are reordered", len(fields), MaxArguments)
	}
	items := make([]item, len(fields))
	for i, field := range fields {
		items[i] = item{size: field.Size, align: field.Align, pinned: field.Generated}
	}
	if len(c.Pin)+len(c.Must) == 0 {
		return items, nil
	}
	if max(len(c.Pin), len(c.Must)) > MaxArguments {
		return nil, diag.Errorf(diag.TooLarge, "at most %d arguments can be pinned or marked", MaxArguments)
	}
	names := lookup.NamesOf(l)
	for n, name := range slices.Concat(c.Pin, c.Must) {
		place, err := names.One(strings.TrimSpace(name))
		if err != nil {
			return nil, err
		}
		i := slices.Index(fields, place.Field)
		switch {
		case i < 0 || place.Member != nil:
			return nil, diag.Errorf(diag.NoSuchArgument, "`%s` is not an explicit argument, so its place cannot be chosen", place.Label())
		case n < len(c.Pin):
			items[i].pinned = true
		default:
			items[i].must = true
		}
	}
	return items, nil
}

// newResult lists the arguments in the new order. Their new places are the caller's to fill in.
func newResult(l *layout.Layout, fields []*layout.Field, p problem, found solution) *Result {
	r := &Result{Name: l.Name, Order: found.order, Proven: found.proof, Before: scoreOfLayout(l), Arguments: make([]Argument, len(fields))}
	moved := p.moved(found.order)
	r.Moves = len(moved)
	for position, i := range found.order {
		_, isMoved := slices.BinarySearch(moved, i)
		r.Arguments[position] = Argument{
			Index: i, ID: fields[i].ID, Label: fields[i].Label, Type: cmp.Or(fields[i].Type, fields[i].TypeName), OldOffset: fields[i].Offset,
			Moved: isMoved, Pinned: p.items[i].pinned, Must: p.items[i].must,
		}
	}
	return r
}

func scoreOfLayout(l *layout.Layout) Score {
	return Score{
		ExplicitBytes: l.Segment.ExplicitEnd - l.Segment.ExplicitBase, SegmentSize: l.Segment.Size,
		Preloaded: l.Summary().PreloadedArguments, UserSGPRs: l.UserSGPRCount,
	}
}

// unmet explains why no order preloads all that must be.
func unmet(p problem, proven bool) error {
	bytes, pinned := 0, false
	for _, it := range p.items {
		bytes, pinned = bytes+it.size*count(it.must), pinned || it.pinned
	}
	switch {
	case bytes > p.window:
		return diag.Errorf(diag.CannotPreload, "the marked arguments take %d bytes, and the preload window has %d", bytes, p.window).
			Try("Mark fewer, or free user SGPRs by switching unused inputs off.")
	case !proven:
		return diag.Errorf(diag.CannotPreload, "no order that preloads every marked argument was found within the limit of work").Try("Mark or pin fewer.")
	case pinned:
		return diag.Errorf(diag.CannotPreload, "with these pins, no order preloads every marked argument").Try("Pin or mark fewer.")
	}
	return diag.Errorf(diag.CannotPreload, "no order preloads every marked argument").Try("Mark fewer, or raise the preload count.")
}
