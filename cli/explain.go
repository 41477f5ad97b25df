package cli

import (
	"slices"
	"strings"

	"kernmap/engine"
	"kernmap/engine/diag"
	"kernmap/templates/terminal"
)

const (
	showFlag = "show"
	// maxRefusals is how many are named, so that they do not bury the answer.
	maxRefusals = 20
)

// format is a way to write explain's answer, chosen by the flag of its name.
type format struct {
	name, help string
	// kernels is the most that write is given.
	kernels int
	write   func(in *input, report *engine.Report) error
}

func explainCommand() command {
	return command{
		name: "explain", operands: "FILE",
		summary: "draw each kernel's kernarg segment and the SGPRs that its arguments land in",
		examples: []string{
			"kernmap explain kernel.ll",
			"kernmap explain --cpu gfx90a --preload 16 kernel.ll",
			"kernmap explain --show lowered,metadata kernel.ll",
			"kernmap explain -I include -DBLOCK=256 kernel.hip",
			"kernmap explain --html --no-names kernel.ll > kernel.html",
			"kernmap explain --json --kernel 'gemm*' library.so",
		},
		setup: setupExplain,
	}
}

func setupExplain(c *call) action {
	show := c.flags.StringSlice(showFlag, nil, "draw only these `SECTIONS`, separated by commas, or all")
	links := c.linkFlags()
	formats := append([]format{{name: "json", help: "print JSON"}}, links.shareFormats()...)
	for _, f := range formats {
		c.flags.Bool(f.name, false, f.help)
	}
	compile := c.flags.Bool("compile", false, "compile source with your own clang or hipcc, and show its exact answer")
	clang := c.clangFlags()
	chosen := c.optionFlags("")
	return func(operands []string) error {
		sections, err := namedSections(*show)
		if err != nil {
			return err
		}
		formats = slices.DeleteFunc(formats, func(f format) bool { return c.flags.Lookup(f.name).Value.String() != "true" })
		if len(formats) > 1 {
			return diag.Errorf(usageCode, "--%s and --%s cannot be combined", formats[0].name, formats[1].name)
		}
		var in *input
		if *compile {
			in, err = c.openCompiled(operands[0], clang, chosen)
		} else {
			in, err = c.open(operands[0], chosen)
		}
		if err == nil {
			in, err = links.reduce(in, append(formats, format{})[0].name)
		}
		if err != nil {
			return err
		}
		if len(in.Entries) > manyKernels {
			c.collectSeldom()
		}
		switch {
		case len(formats) == 0:
			return c.streamText(in, sections)
		case formats[0].name != "json":
			return c.writeLeading(in, formats[0])
		}
		return c.streamJSON(in)
	}
}

// streamText keeps memory flat, however many kernels there are.
func (c *call) streamText(in *input, sections []string) error {
	in.SkipsPassViews = sections == nil
	drawing := c.out.StartReport(in.Notes, sections)
	rest, err := in.Stream(c.ctx, func(k *engine.Kernel) error {
		drawing.Kernel(k)
		return c.stdout.Flush() // to stop once the reader, such as head, has left
	})
	if err != nil {
		return in.fault(err)
	}
	drawing.Finish(rest.Functions)
	c.warnRefused(in, rest.Refused)
	return nil
}

// writeLeading works out only the kernels that the format draws.
func (c *call) writeLeading(in *input, f format) error {
	report, err := in.Leading(c.ctx, f.kernels)
	if err != nil {
		return in.fault(err)
	}
	if _, err := report.Layouts(); err != nil {
		return in.fault(err)
	}
	if err := f.write(in, report); err != nil {
		return err
	}
	c.warnRefused(in, report.Refused)
	return nil
}

func (c *call) streamJSON(in *input) error {
	list := c.jsonList("kernels")
	rest, err := in.Stream(c.ctx, func(k *engine.Kernel) error { return list.Add(k) })
	if err != nil {
		return in.fault(err)
	}
	if err := list.Finish(rest); err != nil {
		return err
	}
	c.warnRefused(in, rest.Refused)
	return nil
}

func namedSections(names []string) ([]string, error) {
	var known []string
	for _, section := range terminal.Sections() {
		known = append(known, section.Name)
	}
	for _, name := range names {
		if name != "all" && !slices.Contains(known, name) {
			return nil, diag.Errorf(usageCode, "there is no section %q", name).Try("Give %s, or all.", strings.Join(known, ", "))
		}
	}
	if slices.Contains(names, "all") {
		return known, nil
	}
	return names, nil
}
