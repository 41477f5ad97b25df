package cli

import (
	"slices"
	"strings"

	"kernmap/engine"
	"kernmap/engine/diag"
	"kernmap/templates/markdown"
	"kernmap/templates/terminal"
)

const (
	showFlag = "show"
	// maxRefusals is how many are named, so that they do not bury the answer.
	maxRefusals = 20
)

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
	c.flags.Bool("json", false, "print JSON")
	c.flags.Bool("markdown", false, markdownHelp)
	c.flags.Bool("svg", false, svgHelp)
	c.flags.Bool("html", false, htmlHelp)
	compile := c.flags.Bool("compile", false, "compile source with your own clang or hipcc, and show its exact answer")
	clang := c.clangFlags()
	chosen := c.optionFlags("")
	return func(operands []string) error {
		sections, err := namedSections(*show)
		if err != nil {
			return err
		}
		format, err := c.oneOf("json", "markdown", "svg", "html")
		if err != nil {
			return err
		}
		var in *input
		if *compile {
			in, err = c.openCompiled(operands[0], clang, chosen)
		} else {
			in, err = c.open(operands[0], chosen)
		}
		if err == nil {
			in, err = links.reduce(in, format)
		}
		if err != nil {
			return err
		}
		if len(in.Entries) > manyKernels {
			c.collectSeldom()
		}
		switch format {
		case "json":
			return c.streamJSON(in)
		case "markdown":
			return c.writeLeading(in, markdown.MaxKernels, links.kernelMarkdown)
		case "svg":
			return c.writeLeading(in, 1, c.kernelSVG)
		case "html":
			return c.writeLeading(in, 1, c.kernelPage)
		}
		return c.streamText(in, sections)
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
func (c *call) writeLeading(in *input, kernels int, write func(*input, *engine.Report) error) error {
	report, err := in.Leading(c.ctx, kernels)
	if err != nil {
		return in.fault(err)
	}
	if err := write(in, report); err != nil {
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
