package engine

import (
	"slices"

	"kernmap/engine/answer/diff"
	"kernmap/engine/diag"
)

// match pairs the chosen kernels of the two sides.
func (c *Comparison) match() ([][2]int, error) {
	c.rereadLauncher(Old)
	c.rereadLauncher(New)
	var chosen [2][]int
	var faults [2]error
	for side, d := range c.Documents {
		chosen[side], faults[side] = d.chosenKernels()
	}
	// A name that one side lacks may be a symbol that changed, or a kernel that came or went.
	searched := -1
	for side, fault := range faults {
		if fault == nil {
			continue
		}
		d, other := c.Documents[side], c.Documents[1-side]
		otherHasIt := other != nil && faults[1-side] == nil && other.Options.Kernel == d.Options.Kernel
		if diag.From(fault).Code != diag.NoSuchKernel || !otherHasIt {
			return nil, &SideError{side, fault}
		}
		chosen[side], searched = d.entriesWhere(func(e Entry) bool { return !e.Callable }), side
	}
	if c.Documents[Old] == nil || c.Documents[New] == nil {
		return c.matchKernels(chosen, false), nil
	}
	for side := range c.Documents {
		chosen[side] = c.forOtherGPU(side, chosen)
	}
	for side, d := range c.Documents {
		if d.Has(HostSide) && !c.Documents[1-side].Has(HostSide) {
			return c.matchStruct(side, chosen), nil
		}
	}
	pairs := c.matchInstances(c.matchKernels(chosen, searched < 0 && !c.isPatch()), chosen)
	for side, d := range c.Documents {
		if d.Options.Kernel == "" && c.Documents[1-side].Options.Kernel != "" {
			searched = side
		}
	}
	return slices.DeleteFunc(pairs, func(pair [2]int) bool { return searched >= 0 && pair[1-searched] < 0 }), nil
}

// forOtherGPU narrows a file for several GPUs to one, where the other side is for one:
// to that GPU if the file has it, else to its first. The rest would count as added or removed.
func (c *Comparison) forOtherGPU(side int, chosen [2][]int) []int {
	d, other := c.Documents[side], c.Documents[1-side]
	severalAgainstOne := len(d.GPUs()) > 1 && len(other.GPUs()) < 2
	if !severalAgainstOne || len(chosen[side]) == 0 || len(chosen[1-side]) == 0 {
		return chosen[side]
	}
	wanted := other.Entries[chosen[1-side][0]].CPU
	if l, err := other.Layout(chosen[1-side][0]); err == nil && wanted == "" {
		wanted = l.Target.CPU
	}
	first := max(0, slices.IndexFunc(chosen[side], func(i int) bool { return builtFor(d.Entries[i].CPU, wanted) }))
	kept := d.Entries[chosen[side][first]].CPU
	return slices.DeleteFunc(chosen[side], func(i int) bool { return d.Entries[i].CPU != kept })
}

func (c *Comparison) matchKernels(chosen [2][]int, loneOnesMatch bool) [][2]int {
	if loneOnesMatch && len(chosen[Old]) == 1 && len(chosen[New]) == 1 {
		return [][2]int{{chosen[Old][0], chosen[New][0]}}
	}
	var entries [2][]diff.Entry
	for side, indices := range chosen {
		for _, i := range indices {
			entry := c.Documents[side].Entries[i]
			_, file, _ := c.Documents[side].origin(i)
			entries[side] = append(entries[side], diff.Entry{Symbol: entry.Name, CPU: entry.CPU, File: file})
		}
	}
	pairs := diff.Match(entries[Old], entries[New], FunctionName)
	for n := range pairs {
		for side, at := range pairs[n] {
			if at >= 0 {
				pairs[n][side] = chosen[side][at]
			}
		}
	}
	return pairs
}
