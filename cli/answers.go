package cli

import (
	"io"
	"strings"

	"kernmap/engine"
	"kernmap/engine/decode"
	"kernmap/engine/diag"
	"kernmap/engine/reorder"
)

func answerCommands() []command {
	return []command{{
		name: "reorder", operands: "FILE",
		summary: "find the argument order with the fewest bytes and the most preloaded",
		details: "It moves as few arguments as it can, says whether the order is proven best, and prints the rewritten signature. " +
			"Name an argument by its name or its position from 0.",
		examples: []string{
			"kernmap reorder kernel.ll",
			"kernmap reorder --pin out --must-preload lhs,rhs kernel.ll",
			"kernmap reorder --rewrite kernel.ll | kernmap diff kernel.ll -",
		},
		setup: setupReorder,
	}, {
		name: "host", operands: "FILE",
		summary: "write the struct that a launcher must fill, in C, Rust or Python",
		details: "Padding is explicit, and assertions check each offset and the size. To check a struct that you have, use kernmap diff.",
		examples: []string{
			"kernmap host --lang c kernel.ll",
			"kernmap host --lang python --hidden --kernel gemm library.so",
		},
		setup: setupHost,
	}, {
		name: "lookup", operands: "FILE QUERY...",
		summary: "name the field at an offset, in a register, or behind an s_load",
		details: "A query is an offset (0x1c), an offset in the hidden block (+64), a register (s9, s[4:5]), a name, or an s_load line.",
		examples: []string{
			"kernmap lookup kernel.ll 0x1c",
			"kernmap lookup kernel.ll +64",
			"kernmap lookup kernel.s 's_load_dwordx4 s[4:7], s[0:1], 0x10'",
		},
		setup: setupLookup,
	}, {
		name: "decode", operands: "FILE DUMP",
		summary: "read each field's value from a dump of a kernarg buffer",
		details: "DUMP is a file, or - for the standard input, with plain hex or the output of xxd, hexdump -C or gdb's x/x.",
		examples: []string{
			"kernmap decode kernel.ll dump.txt",
			"xxd kernarg.bin | kernmap decode kernel.ll -",
		},
		setup: setupDecode,
	}}
}

// onInput declares the layout's flags, and opens the first operand under them.
func (c *call) onInput(act func(in *input, rest []string) error) action {
	chosen := c.optionFlags("", layoutOptions()...)
	return func(operands []string) error {
		in, err := c.open(operands[0], chosen)
		if err != nil {
			return err
		}
		return act(in, operands[1:])
	}
}

// answer prints a reply as JSON or by draw, and then names the kernels that it leaves out.
func (c *call) answer(in *input, asJSON bool, reply any, refused []engine.Refusal, draw func()) error {
	if !asJSON {
		draw()
	} else if err := c.json(reply); err != nil {
		return err
	}
	c.warnRefused(in, refused)
	return nil
}

func setupReorder(c *call) action {
	asJSON := c.flags.Bool("json", false, "print JSON")
	pin := c.flags.StringSlice("pin", nil, "keep these `ARGUMENTS` at their positions")
	must := c.flags.StringSlice("must-preload", nil, "put these `ARGUMENTS` inside the preload window")
	rewrite := c.flags.Bool("rewrite", false, "print the whole input, with the first chosen kernel in its new order")
	return c.onInput(func(in *input, _ []string) error {
		if *rewrite && *asJSON {
			return diag.Errorf(usageCode, "--json and --rewrite cannot be combined")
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

func setupHost(c *call) action {
	language := c.flags.String("lang", "c", "the `LANGUAGE`: c, rust or python")
	withHidden := c.flags.Bool("hidden", false, "add the hidden block, for a launcher that writes dispatch packets itself")
	return c.onInput(func(in *input, _ []string) error {
		code, err := in.HostAll(c.ctx, *language, *withHidden)
		if err != nil {
			return in.fault(err)
		}
		_, err = io.WriteString(c.stdout, code.Code)
		c.warnRefused(in, code.Refused)
		return err
	})
}

func setupLookup(c *call) action {
	asJSON := c.flags.Bool("json", false, "print JSON")
	return c.onInput(func(in *input, rest []string) error {
		all, err := in.LookUpAll(c.ctx, strings.Join(rest, " "))
		if err != nil {
			return in.fault(err)
		}
		return c.answer(in, *asJSON, all, all.Refused, func() { c.out.Lookups(all.Kernels) })
	})
}

func setupDecode(c *call) action {
	asJSON := c.flags.Bool("json", false, "print JSON")
	return c.onInput(func(in *input, rest []string) error {
		text, err := c.readText(rest[0])
		if err != nil {
			return err
		}
		dump, err := decode.Parse(text)
		if err != nil {
			return &inputError{displayName(rest[0]), text, err}
		}
		all, err := in.DecodeAll(c.ctx, dump)
		if err != nil {
			return in.fault(err)
		}
		return c.answer(in, *asJSON, all, all.Refused, func() { c.out.Decodings(all.Kernels) })
	})
}
