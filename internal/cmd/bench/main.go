// Bench measures kernmap beside LLVM's own tools, in one run, and prints ratios.
// Its operands are folders of real IR and code objects, and libraries, to measure beside the generated inputs.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"runtime"
	"slices"
	"strings"
	"text/tabwriter"
)

type bench struct {
	kernmap string
	runs    int
	// scratch holds the generated inputs, and folders the real ones.
	scratch string
	folders []string
	table   *tabwriter.Writer
}

func main() {
	log.SetFlags(0)
	b := &bench{table: tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)}
	flag.StringVar(&b.kernmap, "kernmap", "bin/kernmap", "the `program` to measure")
	flag.IntVar(&b.runs, "runs", 21, "how often to run each command")
	only := flag.String("only", "scaling,process,audit,http", "the `parts` to measure")
	flag.Parse()
	b.folders = flag.Args()
	if err := b.run(strings.Split(*only, ",")); err != nil {
		log.Fatal(err)
	}
}

func (b *bench) run(only []string) (err error) {
	b.scratch, err = os.MkdirTemp("", "kernmap-bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(b.scratch)
	fmt.Printf("%s/%s, %d cores; medians of %d alternating runs\n", runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), b.runs)
	for _, part := range []struct {
		name    string
		measure func() error
	}{{"scaling", b.scaling}, {"process", b.processes}, {"audit", b.audits}, {"http", b.http}} {
		if !slices.Contains(only, part.name) {
			continue
		}
		fmt.Println()
		if err := part.measure(); err != nil {
			return fmt.Errorf("%s: %w", part.name, err)
		}
		if err := b.table.Flush(); err != nil {
			return err
		}
	}
	return nil
}

func (b *bench) row(cells ...string) { fmt.Fprintln(b.table, strings.Join(cells, "\t")) }

func verdict(met bool) string {
	if met {
		return "met"
	}
	return "MISSED"
}
