package cli

import (
	"strings"
)

func lookupCommand() command {
	return command{
		name: "lookup", operands: "FILE QUERY...",
		summary: "name the field at an offset, in a register, or behind an instruction",
		details: "A query is an offset (0x1c), an offset in the hidden block (+64), a register (s9, s[4:5]), a name, or an instruction that names an SGPR. " +
			"It may have several lines, which are read in order. With - it comes from the standard input.",
		examples: []string{
			"kernmap lookup kernel.ll 0x1c",
			"kernmap lookup kernel.ll +64",
			"kernmap lookup kernel.s 's_load_dwordx4 s[4:7], s[0:1], 0x10'",
			"llvm-objdump -d kernel.hsaco | head -30 | kernmap lookup kernel.hip -",
		},
		setup: setupLookup,
	}
}

func setupLookup(c *call) action {
	asJSON := c.flags.Bool("json", false, "print JSON")
	return c.onInput(func(in *input, rest []string) error {
		query, err := c.query(rest)
		if err != nil {
			return err
		}
		all, err := in.LookUpAll(c.ctx, query)
		if err != nil {
			return in.fault(err)
		}
		return c.answer(in, *asJSON, all, all.Refused, func() { c.out.Lookups(all.Kernels) })
	})
}

// query joins the words of one that was not quoted.
func (c *call) query(words []string) (string, error) {
	if len(words) == 1 && words[0] == "-" {
		return c.readText("-")
	}
	return strings.Join(words, " "), nil
}
