// Package permalink carries everything that a page shows in a URL, and keeps
// the store behind short links. docs/links.md describes the formats.
package permalink

import (
	"net/url"

	"kernmap/engine"
	"kernmap/engine/diag"
)

// The codes of the diagnostics for a link that does not open.
const (
	NotALink = "not_a_link"
	Damaged  = "link_damaged"
	Newer    = "link_newer"
)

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

// LayoutOnly gives the state without code: each side keeps just what decides its kernel's layout.
func (s State) LayoutOnly() (State, error) {
	reduced := State{View: s.View}
	for _, side := range s.Sides {
		d, err := side.Open()
		if err != nil {
			return State{}, err
		}
		i, err := d.First()
		if err != nil {
			return State{}, err
		}
		// One kernel of many would turn the verdict on a module into the verdict on that kernel.
		if s.IsComparison() && chosenKernels(d) > 1 {
			return State{}, diag.Errorf("several_kernels", "a layout-only link compares one kernel, and several are chosen").
				Try("Choose a kernel first.")
		}
		text, options, err := d.LayoutOnly(i)
		if err != nil {
			return State{}, err
		}
		reduced.Sides = append(reduced.Sides, Side{Text: text, Options: options})
	}
	return reduced, nil
}

func chosenKernels(d *engine.Document) int {
	chosen, _ := d.Select()
	n := 0
	for _, i := range chosen {
		if !d.Entries[i].Callable {
			n++
		}
	}
	return n
}
