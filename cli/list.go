package cli

import (
	"cmp"
	"strings"

	"kernmap/engine"
	"kernmap/engine/diag"
	"kernmap/templates/terminal"
)

func listCommand() command {
	return command{
		name: "list", operands: "FILE",
		summary: "name the kernels in a file, and the GPUs that they were built for",
		details: "Each line has a GPU, where the file names one, and a symbol that --kernel takes. " +
			"A library of any size is read in place.",
		examples: []string{
			"kernmap list librocsparse.so",
			"kernmap list --demangle --cpu gfx90a --kernel 'csrmv*' librocsparse.so",
		},
		setup: setupList,
	}
}

func setupList(c *call) action {
	asJSON := c.flags.Bool("json", false, "print JSON, with both forms of each name")
	demangle := c.flags.BoolP("demangle", "C", false, "print names as the source spells them")
	chosen := c.optionFlags("", "kind", "kernel", "cpu", "define", "template", "host-abi", "std")
	return func(operands []string) error {
		in, err := c.open(operands[0], chosen)
		if err != nil {
			return err
		}
		listing, err := in.List(*asJSON || *demangle)
		if err != nil {
			return in.fault(err)
		}
		if *asJSON {
			return c.json(listing)
		}
		c.printListing(listing)
		for _, note := range listing.Notes {
			c.warn(in.fault(note))
		}
		for _, run := range listing.RunLines {
			c.warn(diag.Notef(diag.RunLine, "--run %d is line %d: %s", run.Number, run.Line, run.Summary))
		}
		return nil
	}
}

func (c *call) printListing(listing *engine.Listing) {
	width := 0
	for _, gpu := range listing.GPUs {
		width = max(width, len(gpu)+2)
	}
	for _, k := range listing.Kernels {
		c.out.Line(terminal.Faint.Sprintf("%-*s", width, k.CPU), terminal.Plain.Of(cmp.Or(k.Demangled, k.Name)))
	}
	for _, function := range listing.Functions {
		c.out.Line(terminal.Plain.Of(cmp.Or(function.Demangled, function.Name)), terminal.Faint.Of("  (not a kernel)"))
	}
	// In a pipe, every line is an entry.
	if isTerminal(c.unbuffered) {
		summary := diag.Count(len(listing.Kernels), "kernel")
		if len(listing.GPUs) > 0 {
			summary += " for " + strings.Join(listing.GPUs, ", ")
		}
		c.out.Heading(summary)
	}
}
