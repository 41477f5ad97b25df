package engine

import (
	"kernmap/engine/layout"
	"kernmap/engine/read/source"
)

// structsReader answers for every struct of a host's code.
type structsReader struct{ one hostReader }

func (r structsReader) kernel(i int) (*Kernel, error) {
	r.one.chosen = i
	return r.one.kernel(0)
}

func (r structsReader) layoutOnly(i int) (string, Options, error) {
	r.one.chosen = i
	return r.one.layoutOnly(0)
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
	r, isOne := d.reader.(*hostReader)
	if !isOne || d.Options.Kernel != "" {
		return nil
	}
	d.Entries, d.reader = nil, structsReader{*r}
	for i, name := range r.host.Names {
		d.Entries = append(d.Entries, Entry{Name: name, Line: r.host.Span(i).Line})
	}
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
