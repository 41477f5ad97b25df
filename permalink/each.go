package permalink

import "kernmap/engine"

// OpensAll reports whether one of a comparison's offers opens every compared kernel.
func OpensAll(c *engine.Comparison, offers Offers, url string) bool {
	hasFullText := url != "" && url != offers.LayoutOnly.URL
	return len(c.Kernels) == 1 || hasFullText && !carriesOneKernel(c)
}

// ComparedAlone is the layout-only link to one kernel of a comparison.
func ComparedAlone(base string, c *engine.Comparison, k *engine.ComparedKernel) Link {
	state, err := layoutOnlyOf(c, k, nil)
	if err != nil {
		return noLayoutOnly(err)
	}
	return judge(state.URL(base))
}

// EntryAlone is the layout-only link to one entry of a document.
func EntryAlone(base string, d *engine.Document, i int) Link {
	text, options, err := d.LayoutOnly(i)
	if err != nil {
		return noLayoutOnly(err)
	}
	return judge(State{Sides: []Side{{Text: text, Options: options}}}.URL(base))
}
