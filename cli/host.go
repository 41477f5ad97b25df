package cli

import (
	"io"
)

func hostCommand() command {
	return command{
		name: "host", operands: "FILE",
		summary: "write the struct that a launcher must fill, in C, Rust or Python",
		details: "Padding is explicit, and assertions check each offset and the size. To check a struct that you have, use kernmap diff.",
		examples: []string{
			"kernmap host --lang c kernel.ll",
			"kernmap host --lang python --hidden --kernel gemm library.so",
		},
		setup: setupHost,
	}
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
