package cli

import (
	"strings"
)

func lookupCommand() command {
	return command{
		name: "lookup", operands: "FILE QUERY...",
		summary: "name the field at an offset, in a register, or behind an s_load",
		details: "A query is an offset (0x1c), an offset in the hidden block (+64), a register (s9, s[4:5]), a name, or an s_load line.",
		examples: []string{
			"kernmap lookup kernel.ll 0x1c",
			"kernmap lookup kernel.ll +64",
			"kernmap lookup kernel.s 's_load_dwordx4 s[4:7], s[0:1], 0x10'",
		},
		setup: setupLookup,
	}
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
