package cli

import (
	"io"

	"kernmap/engine/answer/reorder"
)

func reorderCommand() command {
	return command{
		name: "reorder", operands: "FILE",
		summary: "find the argument order with the fewest bytes and the most preloaded",
		details: "It stays near the present order, says whether the order is proven best, and prints the rewritten signature. " +
			"Name an argument by its name or its position from 0.",
		examples: []string{
			"kernmap reorder kernel.ll",
			"kernmap reorder --pin out --must-preload lhs,rhs kernel.ll",
			"kernmap reorder --rewrite kernel.ll | kernmap diff kernel.ll -",
		},
		setup: setupReorder,
	}
}

func setupReorder(c *call) action {
	asJSON := c.flags.Bool("json", false, "print JSON")
	pin := c.flags.StringSlice("pin", nil, "keep these `ARGUMENTS` at their positions")
	must := c.flags.StringSlice("must-preload", nil, "put these `ARGUMENTS` inside the preload window")
	rewrite := c.flags.Bool("rewrite", false, "print the whole input, with the first chosen kernel in its new order")
	return c.onInput(func(in *input, _ []string) error {
		if _, err := c.oneOf("json", "rewrite"); err != nil {
			return err
		}
		constraints := reorder.Constraints{Pin: *pin, Must: *must}
		if *rewrite {
			return c.printReordered(in, constraints)
		}
		all, err := in.ReorderAll(c.ctx, constraints)
		if err != nil {
			return in.fault(err)
		}
		return c.answer(in, *asJSON, all, all.Refused, func() { c.out.Reorderings(all.Kernels) })
	})
}

func (c *call) printReordered(in *input, constraints reorder.Constraints) error {
	text, notes, err := in.Reordered(constraints)
	if err != nil {
		return in.fault(err)
	}
	if isTerminal(c.unbuffered) {
		c.out.Code(text)
	} else {
		_, err = io.WriteString(c.stdout, text)
	}
	for _, note := range notes {
		c.warn(note)
	}
	return err
}
