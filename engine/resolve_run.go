package engine

import (
	"slices"
	"strconv"
	"strings"

	"kernmap/engine/diag"
	"kernmap/engine/kernel"
	"kernmap/engine/target"
)

// RunLine is one of a test's commands for an AMD GPU.
type RunLine struct {
	// Number is the value of the run option that chooses it.
	Number int `json:"number"`
	Line   int `json:"line"`
	// Summary has what it asks for, in a few words.
	Summary string `json:"summary"`
	Used    bool   `json:"used,omitempty"`
}

// chooseRunLine gives the number of the RUN line that applies, or 0 for none. By default that is the first to run llc, else the first.
func chooseRunLine(runs []*kernel.RunLine, chosen *int) (int, error) {
	switch {
	case len(runs) == 0:
		return 0, nil
	case chosen == nil:
		return 1 + max(0, slices.IndexFunc(runs, func(run *kernel.RunLine) bool { return run.RunsLLC })), nil
	case *chosen > len(runs):
		return 0, badOption("run", strconv.Itoa(*chosen), "0 for no RUN line, or a number up to "+strconv.Itoa(len(runs)))
	}
	return *chosen, nil
}

// useRunLine settles on one of the module's RUN lines. All modules of a text that name a target have the same ones.
func (d *Document) useRunLine(modules []*kernel.Module) error {
	for _, module := range modules {
		number, err := chooseRunLine(module.RunLines, d.Options.Run)
		if err != nil {
			return err
		}
		if number > 0 {
			module.RunLine = module.RunLines[number-1]
		}
	}
	return nil
}

// RunLines lists the commands that the run option chooses among.
func (d *Document) RunLines() []RunLine {
	if d.predicted == nil {
		return nil
	}
	module := d.predicted.modules[0]
	lines := make([]RunLine, len(module.RunLines))
	for i, run := range module.RunLines {
		lines[i] = RunLine{Number: i + 1, Line: run.Line, Summary: summarise(run), Used: run == module.RunLine}
	}
	return lines
}

// summarise words a RUN line: "attributor, llc, gfx90a, amdhsa, preload 4".
func summarise(run *kernel.RunLine) string {
	var words []string
	add := func(wanted bool, word string) {
		if wanted && word != "" {
			words = append(words, word)
		}
	}
	count := max(run.PreloadCount, run.AttributorCount)
	add(!run.RunsLLC, "opt")
	add(run.Infer, "attributor")
	add(run.RunsLLC, "llc")
	add(true, run.CPU)
	add(true, run.Features)
	add(run.OS != "amdhsa" && run.OS != "", "OS "+run.OS)
	add(run.CodeObject != 0, "v"+strconv.Itoa(run.CodeObject))
	add(count != 0, "preload "+strconv.Itoa(count))
	add(run.NoPreloadPass, "no preload pass")
	add(run.GlobalISel, "GlobalISel")
	add(run.Unoptimised, "-O0")
	add(len(run.NotApplied) > 0, "not all applied")
	return strings.Join(words, ", ")
}

// noteRunLines says which RUN line is used, where there are others.
func (d *Document) noteRunLines() {
	lines := d.RunLines()
	used := slices.IndexFunc(lines, func(line RunLine) bool { return line.Used })
	if len(lines) < 2 || used < 0 {
		return
	}
	d.Notes = append(d.Notes, diag.Notef(diag.RunLine, "this answer is for RUN line %d of %d (%s)", used+1, len(lines), lines[used].Summary).
		At(diag.Span{Line: lines[used].Line}).Try("Choose another with the run option. kernmap list shows them all.").
		TryOnPage("Choose another in the RUN line menu."))
}

// preloadCount gives the count of a RUN line that reaches the pass to which it belongs in a release.
func preloadCount(run *kernel.RunLine, release target.Release) int {
	if run.Infer && !release.Has(target.PreloadPass) {
		return run.AttributorCount
	}
	return run.PreloadCount
}
