package permalink

import (
	"net/url"

	"kernmap/engine"
)

// FocusKey is the key of a comparison's View that holds the Key of the kernel in view.
const FocusKey = "show"

// OfComparison gives the state of a comparison. A binary's link holds one kernel's facts,
// so where a side is binary and there are several kernels, it is the state of k alone.
func OfComparison(c *engine.Comparison, k *engine.ComparedKernel, view url.Values) (State, error) {
	state := State{View: view}
	for _, d := range c.Documents {
		switch {
		case d == nil:
			state.Sides = append(state.Sides, Side{Text: engine.Absent})
		case d.Kind == engine.Object:
			return ofKernel(c, k, view, (*engine.Document).Shareable)
		default:
			state.Sides = append(state.Sides, Side{Text: d.Text, Options: d.Options})
		}
	}
	return state, nil
}

func ofKernel(c *engine.Comparison, k *engine.ComparedKernel, view url.Values, reduce func(*engine.Document, int) (string, engine.Options, error)) (State, error) {
	state := State{View: view, Sides: []Side{{Text: engine.Absent}, {Text: engine.Absent}}}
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

// OfferComparison is Offer for a comparison. Its layout-only link holds the kernel k, and says so where there are others.
func OfferComparison(base string, c *engine.Comparison, k *engine.ComparedKernel, view url.Values) Offers {
	link := func(state State, err error, narrowed bool) Link {
		if err != nil {
			return Link{Note: "There is no such link: " + err.Error() + "."}
		}
		made := judge(state.URL(base))
		if narrowed && made.URL != "" && len(c.Kernels) > 1 {
			made.Note = "It compares only " + k.Name + ". " + made.Note
		}
		return made
	}
	binary := false
	for _, d := range c.Documents {
		binary = binary || d != nil && d.Kind == engine.Object
	}
	full, err := OfComparison(c, k, view)
	reduced, fault := ofKernel(c, k, view, (*engine.Document).LayoutOnly)
	return rank(link(full, err, binary), link(reduced, fault, true))
}

// rank puts the layout-only link first where the full one is long and it is shorter.
func rank(full, reduced Link) Offers {
	offers := Offers{Best: Short, Full: full, LayoutOnly: reduced}
	switch {
	case full.URL != "" && (len(full.URL) <= ComfortableLength || reduced.URL == "" || len(full.URL) <= len(reduced.URL)):
		offers.Best, offers.URL = Full, full.URL
	case reduced.URL != "":
		offers.Best, offers.URL = LayoutOnly, reduced.URL
	}
	return offers
}
