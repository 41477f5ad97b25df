package engine

import (
	"slices"
	"strings"

	"kernmap/engine/diag"
	"kernmap/engine/layout"
	"kernmap/engine/read/source"
)

// rereadLauncher takes source for the struct that it defines, where it is held against IR or a build
// that has none of its kernels, and those all come from its headers.
func (c *Comparison) rereadLauncher(side int) {
	d, built := c.Documents[side], c.Documents[1-side]
	if d == nil || built == nil || c.isPatch() {
		return
	}
	isTakenForHIP := d.Has(Estimated) && d.Has(CPlusPlus) && d.Options.Kind == ""
	includesItsKernels := isTakenForHIP && !strings.Contains(d.Text, "__global__")
	if !includesItsKernels || !built.Has(Compiled|IsIR) {
		return
	}
	names := map[string]bool{}
	for _, entry := range built.Entries {
		names[bareName(entry.Name)] = true
	}
	if slices.ContainsFunc(d.Entries, func(entry Entry) bool { return names[bareName(entry.Name)] }) {
		return
	}
	options := d.Options
	options.Kind = Host
	if launcher, err := openText(d.Text, options); err == nil {
		c.Documents[side] = launcher
	}
}

// matchStruct holds each struct that is named after a kernel against that kernel.
// Where none is, it holds against every kernel the struct that is most like it.
func (c *Comparison) matchStruct(hostSide int, chosen [2][]int) [][2]int {
	kernels := c.Documents[1-hostSide]
	host := c.widenToEveryStruct(hostSide)
	byStem := map[string]int{}
	for i, entry := range c.Documents[hostSide].Entries {
		byStem[source.Stem(entry.Name)] = i
	}
	var named, all [][2]int
	for _, i := range chosen[1-hostSide] {
		var pair [2]int
		own, found := byStem[source.Stem(bareName(kernels.Entries[i].Name))]
		pair[hostSide], pair[1-hostSide] = own, i
		if found {
			named = append(named, pair)
		}
		all = append(all, pair)
	}
	if len(named) > 0 {
		return named
	}
	for n := 0; n < len(all) && host != nil; n++ {
		all[n][hostSide] = host.Likeliest(kernels.arguments(all[n][1-hostSide]))
	}
	return all
}

// widenToEveryStruct gives a side an entry for each of its structs, unless the user has chosen one.
func (c *Comparison) widenToEveryStruct(side int) *source.Host {
	d := *c.Documents[side]
	r := d.structs
	if r == nil || d.Options.Kernel != "" {
		return nil
	}
	// The note on which struct is shown no longer holds.
	d.Entries, d.Notes = nil, slices.DeleteFunc(slices.Clone(d.Notes), func(note *diag.Diagnostic) bool { return note.Code == diag.StructChosen })
	for i, name := range r.host.Names {
		one := Document{Kind: d.Kind, Notes: d.Notes, Options: d.Options, Text: d.Text}
		one.Options.Kernel = name
		one.showStruct(&hostReader{r.host, i, r.options})
		d.Entries, d.places = append(d.Entries, one.Entries[0]), append(d.places, place{file: &file{document: &one}})
	}
	d.structs = nil
	c.Documents[side] = &d
	return r.host
}

// arguments gives a kernel's explicit arguments, or none where it cannot be laid out.
func (d *Document) arguments(i int) []*layout.Field {
	if l, err := d.Layout(i); err == nil {
		return l.OfKind(layout.Explicit)
	}
	return nil
}
