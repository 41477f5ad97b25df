package permalink

import (
	"errors"
	"net/url"
	"slices"

	"kernmap/engine"
)

// FocusKey is the key of a comparison's View that holds the Key of the kernel in view.
const FocusKey = "show"

// OfComparison gives the state of a comparison. A binary's side holds the facts and the relevant instructions
// of its compared kernels. Where those are too many, or a side rests on headers, it is the state of k alone.
func OfComparison(c *engine.Comparison, k *engine.ComparedKernel, view url.Values) (State, error) {
	if carriesOneKernel(c) {
		return ofKernel(c, k, view, (*engine.Document).Shareable)
	}
	state := State{View: view, Sides: []Side{{Text: engine.Absent}, {Text: engine.Absent}}}
	for side, d := range c.Documents {
		var entries []int
		for _, compared := range c.Kernels {
			if i := compared.Entries[side]; i >= 0 {
				entries = append(entries, i)
			}
		}
		switch {
		case d != nil && !d.Has(engine.Binary):
			state.Sides[side] = Side{Text: d.Text, Options: d.Options}
		case len(entries) > 0:
			slices.Sort(entries)
			text, options, err := d.Facts(entries)
			if err != nil {
				return State{}, err
			}
			state.Sides[side] = Side{Text: text, Options: options}
		}
	}
	return state, nil
}

func carriesOneKernel(c *engine.Comparison) bool {
	if slices.ContainsFunc(c.Documents[:], (*engine.Document).RestsOnProject) {
		return true
	}
	return len(c.Kernels) > engine.MaxFacts &&
		slices.ContainsFunc(c.Documents[:], func(d *engine.Document) bool { return d.Has(engine.Binary) })
}

func ofKernel(c *engine.Comparison, k *engine.ComparedKernel, view url.Values, reduce func(*engine.Document, int) (string, engine.Options, error)) (State, error) {
	state := State{View: view, Sides: []Side{{Text: engine.Absent}, {Text: engine.Absent}}}
	if k.Entries == [2]int{-1, -1} {
		return State{}, errors.New("the verdict rests on text that has no layout")
	}
	for side, i := range k.Entries {
		if i < 0 {
			continue
		}
		d := c.Documents[side]
		text, options, err := reduce(d, i)
		if err != nil {
			return State{}, err
		}
		if text == d.Text && len(d.Entries) > 1 {
			options.Kernel = d.Entries[i].Name
		}
		state.Sides[side] = Side{Text: text, Options: options}
	}
	return state, nil
}

// layoutOnlyOf refuses a link that would open with another verdict.
func layoutOnlyOf(c *engine.Comparison, k *engine.ComparedKernel, view url.Values) (State, error) {
	if k.RestsOnCode {
		return State{}, errors.New("the verdict rests on the kernel's instructions, which it would leave out")
	}
	return ofKernel(c, k, view, (*engine.Document).LayoutOnly)
}

// OfferComparison is Offer for a comparison. Its layout-only link holds the kernel k, and says so where there are others.
func OfferComparison(base string, c *engine.Comparison, k *engine.ComparedKernel, view url.Values) Offers {
	link := func(state State, err error, narrowed bool) Link {
		made := linkTo(base, state, err)
		if narrowed && made.URL != "" && len(c.Kernels) > 1 {
			made.Note = "It compares only " + k.Name + ". " + made.Note
		}
		return made
	}
	full, err := OfComparison(c, k, view)
	reduced, fault := layoutOnlyOf(c, k, view)
	return rank(link(full, err, carriesOneKernel(c)), link(reduced, fault, true))
}

// OpensAll reports whether one of a comparison's offers opens every compared kernel.
func OpensAll(c *engine.Comparison, offers Offers, url string) bool {
	hasFullText := url != "" && url != offers.LayoutOnly.URL
	return len(c.Kernels) == 1 || hasFullText && !carriesOneKernel(c)
}

// ComparedAlone is the layout-only link to one kernel of a comparison.
func ComparedAlone(base string, c *engine.Comparison, k *engine.ComparedKernel) Link {
	state, err := layoutOnlyOf(c, k, nil)
	return linkTo(base, state, err)
}
