package engine

import (
	"kernmap/engine/layout"
	"kernmap/engine/read/codeobject"
	"kernmap/engine/read/stated"
)

// Survey lays out the kernel Entries[i] for an answer about many: with its assumptions, and without the further views.
// A binary's layout is Brief.
func (d *Document) Survey(i int) (*layout.Layout, error) {
	if d.Has(Binary) {
		file := d.compiled.file
		d = d.readFrom(file, func(i int) (*stated.Kernel, error) {
			facts, err := file.Kernel(i)
			if err == nil {
				facts.Brief = true
			}
			return facts, err
		})
	}
	return d.comparedLayout(i)
}

// Split cuts rising indices of Entries into runs that can be laid out at once, each through a Fork of its own. Only a binary has several.
func (d *Document) Split(chosen []int) (runs [][]int) {
	if !d.Has(Binary) {
		return [][]int{chosen}
	}
	partOf := func(at int) [2]uint64 { return d.compiled.file.Part(d.compiled.indices[chosen[at]]) }
	start := 0
	for end := 1; end <= len(chosen); end++ {
		if end == len(chosen) || partOf(end) != partOf(start) {
			runs, start = append(runs, chosen[start:end]), end
		}
	}
	return runs
}

// Fork copies a binary's Document for another goroutine.
func (d *Document) Fork() *Document {
	file := d.compiled.file.Fork()
	return d.readFrom(file, file.Kernel)
}

// readFrom copies a binary's Document, to take its facts from elsewhere.
func (d *Document) readFrom(file *codeobject.File, facts func(int) (*stated.Kernel, error)) *Document {
	other, c := *d, *d.compiled
	c.file, c.facts = file, facts
	other.reader, other.compiled = &c, &c
	return &other
}

// RunsOnChosenGPU is false for an entry that was compiled for another GPU than the options name.
func (d *Document) RunsOnChosenGPU(i int) bool {
	built := d.Entries[i].CPU
	return d.Options.CPU == "" || built == "" || builtFor(built, d.Options.CPU)
}
