package main

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

// The sizes of the real dumps that the target is set for.
const minDump, maxDump = 100_000, 300_000

// rival is the tool that people would use instead, and how many times as fast kernmap aims to be.
type rival struct {
	name   string
	target float64
	// tries are flags, of which the first that works for a file is used.
	tries [][]string
}

// llc tries several GPUs, since a dump seldom names the one whose intrinsics it uses.
func llc(target float64) rival {
	r := rival{name: "llc-22", target: target}
	for _, gpu := range []string{"gfx942", "gfx950", "gfx1100", "gfx1201"} {
		r.tries = append(r.tries, []string{"-mtriple=amdgcn-amd-amdhsa", "-mcpu=" + gpu, "-o", os.DevNull})
	}
	return r
}

// race gives the costs of explain, explain --json and the rival.
func (r rival) race(runs int, kernmap, file string) (costs []cost, err error) {
	for _, flags := range r.tries {
		costs, err = race(runs, []string{kernmap, "explain", file}, []string{kernmap, "explain", "--json", file},
			append([]string{r.name, file}, flags...))
		if err == nil {
			break
		}
	}
	return costs, err
}

func (b *bench) processes() error {
	parser := rival{"opt-22", 3, [][]string{{"-disable-output", "-disable-verify"}}}
	readelf := rival{"llvm-readelf-22", 3, [][]string{{"--notes"}}}

	small, err := b.generate(smallKernel)
	if err != nil {
		return err
	}
	large, err := b.generate(largeKernel)
	if err != nil {
		return err
	}
	object := small + ".o"
	if _, err := once([]string{"llc-22", "-mcpu=gfx942", "-filetype=obj", "-o", object, small}); err != nil {
		return err
	}
	dumps, objects, err := b.realFiles()
	if err != nil {
		return err
	}
	b.row("whole process", "files", "kernmap", "beside", "", "ratio", "target")
	b.compare("small kernel", []string{small}, llc(5))
	b.compare("generated IR, 250 KB", []string{large}, llc(30))
	b.compare("generated IR, 250 KB", []string{large}, parser)
	b.compare("generated code object", []string{object}, readelf)
	b.compare("real IR, 100 to 300 KB", dumps, llc(30))
	b.compare("real IR, 100 to 300 KB", dumps, parser)
	b.compare("real code objects", objects, readelf)
	b.compare("real code objects, code read", objects, rival{"llvm-objdump-22", 10, [][]string{{"-d"}}})
	return nil
}

// compare writes the medians over the files that both programs accept, for explain's text and its JSON.
func (b *bench) compare(work string, files []string, other rival) {
	if len(files) == 0 {
		return
	}
	var times [3][]time.Duration
	var ratios [2][]float64
	for _, file := range files {
		costs, err := other.race(max(5, b.runs/len(files)), b.kernmap, file)
		if err != nil {
			continue
		}
		for i := range times {
			times[i] = append(times[i], costs[i].time)
		}
		for i := range ratios {
			ratios[i] = append(ratios[i], costs[2].time.Seconds()/costs[i].time.Seconds())
		}
	}
	accepted := fmt.Sprintf("%d of %d", len(ratios[0]), len(files))
	for i, form := range [...]string{", text", ", JSON"} {
		if len(ratios[i]) == 0 {
			b.row(work+form, accepted, "", other.name, "", "", "not measured: a program failed")
			continue
		}
		ratio := percentile(ratios[i], 50)
		b.row(work+form, accepted, milliseconds(percentile(times[i], 50)), other.name, milliseconds(percentile(times[2], 50)),
			fmt.Sprintf("%.1fx", ratio), fmt.Sprintf("%.0fx %s", other.target, verdict(ratio >= other.target)))
	}
}

// realFiles samples the operands' files. A library is only audited.
func (b *bench) realFiles() (dumps, objects []string, err error) {
	for _, folder := range b.folders {
		if !isFolder(folder) {
			continue
		}
		itsDumps, itsObjects, err := realFilesIn(folder)
		if err != nil {
			return nil, nil, err
		}
		dumps, objects = append(dumps, itsDumps...), append(objects, itsObjects...)
	}
	return sample(dumps), sample(objects), nil
}

func realFilesIn(folder string) (dumps, objects []string, err error) {
	err = filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		content, err := os.ReadFile(path)
		if bytes.HasPrefix(content, []byte("\x7fELF")) {
			objects = append(objects, path)
		} else if len(content) >= minDump && len(content) <= maxDump && bytes.Contains(content, []byte(" amdgpu_kernel ")) {
			dumps = append(dumps, path)
		}
		return err
	})
	return dumps, objects, err
}
