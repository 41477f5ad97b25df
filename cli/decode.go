package cli

import (
	"kernmap/engine/answer/decode"
)

func decodeCommand() command {
	return command{
		name: "decode", operands: "FILE DUMP",
		summary: "read each field's value from a dump of a kernarg buffer",
		details: "DUMP is a file, or - for the standard input, with plain hex or the output of xxd, hexdump -C or gdb's x/x.",
		examples: []string{
			"kernmap decode kernel.ll dump.txt",
			"xxd kernarg.bin | kernmap decode kernel.ll -",
		},
		setup: setupDecode,
	}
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
