// Package permalink carries everything that a page shows in a URL, and keeps
// the store behind short links. docs/links.md describes the formats.
package permalink

import (
	"context"
	"maps"
	"net/url"
	"strings"

	"kernmap/engine"
	"kernmap/engine/diag"
)

// The codes of the diagnostics for a link that does not open.
const (
	NotALink diag.Code = "not_a_link"
	Damaged  diag.Code = "link_damaged"
	Newer    diag.Code = "link_newer"
)

// maxCompared bounds the kernels that are compared just to make a link.
const maxCompared = 2000

// DumpKey is the View's key for a dump of a kernarg buffer. That is the user's data, so a layout-only link drops it.
const DumpKey = "dump"

// LookupKey is the View's key for the text in the look-up box. A layout-only link drops one that is an instruction.
const LookupKey = "lookup"

// Side is one input with its options.
type Side struct {
	Text    string
	Options engine.Options
}

// State is what a link holds.
type State struct {
	// Sides is one input, or the old and the new input of a comparison.
	Sides []Side
	// View is what the page shows of the answer, such as the selection and the tab.
	// A reader ignores keys that it does not know, so no key may change the layout.
	View url.Values
}

// Open reads the side's text under its options.
func (s Side) Open() (*engine.Document, error) { return engine.Open([]byte(s.Text), s.Options) }

// SideOf gives the side that stands for a document: its text, or the facts of a binary's first chosen kernel.
func SideOf(d *engine.Document) (Side, error) {
	i, err := d.First()
	if err != nil {
		return Side{}, err
	}
	text, options, err := d.Shareable(i)
	return Side{Text: text, Options: options}, err
}

// IsComparison reports whether the state has two sides.
func (s State) IsComparison() bool { return len(s.Sides) == 2 }

// LayoutOnly gives a state of one side without code: it keeps just what decides the first chosen kernel's layout.
func (s State) LayoutOnly() (State, error) {
	d, err := s.Sides[0].Open()
	if err != nil {
		return State{}, err
	}
	i, err := d.First()
	if err != nil {
		return State{}, err
	}
	text, options, err := d.LayoutOnly(i)
	view := maps.Clone(s.View)
	delete(view, DumpKey)
	if strings.Contains(view.Get(LookupKey), ",") {
		delete(view, LookupKey)
	}
	return State{Sides: []Side{{Text: text, Options: options}}, View: view}, err
}

// compare opens both sides and compares them.
func (s State) compare() (*engine.Comparison, error) {
	var documents [2]*engine.Document
	for i, side := range s.Sides {
		if side.Text == engine.Absent {
			continue
		}
		var err error
		documents[i], err = side.Open()
		if err != nil {
			return nil, err
		}
	}
	return engine.CompareAtMost(context.Background(), documents, maxCompared)
}
