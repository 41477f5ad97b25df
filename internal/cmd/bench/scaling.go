package main

import "fmt"

// maxGrowth is the most that ten times the input may multiply time and memory by.
const maxGrowth = 12

// scaling uses inputs large enough that start-up hides no growth.
func (b *bench) scaling() error {
	b.row("ten times the input", "time", "", "growth", "memory", "", "growth", "target")
	for _, axis := range []struct {
		name       string
		base, more shape
	}{
		{"bytes, 1.4 MB", shape{1, 4, 4500, 0}, shape{1, 4, 45000, 0}},
		{"kernels, 300", shape{300, 8, 1, 0}, shape{3000, 8, 1, 0}},
		{"arguments, 2,000", shape{1, 2000, 1, 0}, shape{1, 20000, 1, 0}},
		{"call depth, 5,000", shape{1, 4, 1, 5000}, shape{1, 4, 1, 50000}},
	} {
		var lines [][]string
		for _, s := range []shape{axis.base, axis.more} {
			path, err := b.generate(s)
			if err != nil {
				return err
			}
			lines = append(lines, []string{b.kernmap, "explain", "--json", "--infer", "--kernel", "kernel*", path})
		}
		costs, err := race(max(3, b.runs/4), lines...)
		if err != nil {
			return err
		}
		base, more := costs[0], costs[1]
		slower, larger := more.time.Seconds()/base.time.Seconds(), float64(more.memory)/float64(max(base.memory, 1))
		b.row(axis.name, milliseconds(base.time), milliseconds(more.time), fmt.Sprintf("%.1fx", slower),
			megabytes(base.memory), megabytes(more.memory), fmt.Sprintf("%.1fx", larger),
			fmt.Sprintf("%dx %s", maxGrowth, verdict(max(slower, larger) <= maxGrowth)))
	}
	return nil
}
