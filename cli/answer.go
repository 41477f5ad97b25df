package cli

import (
	"kernmap/engine"
	"kernmap/engine/diag"
)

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

// warnRefused names the entries that have no answer, where others have one.
func (c *call) warnRefused(in *input, refused []engine.Refusal) {
	for i, refusal := range refused {
		if i == maxRefusals {
			c.warn(diag.Warnf(diag.LeftOut, "%d more are left out", len(refused)-i).Try("See them all under \"refused\" in --json."))
			return
		}
		warning := *refusal.Error
		warning.Severity = diag.Warning
		warning.Prefix("`%s` is left out: ", engine.ShortName(refusal.Name))
		c.warn(in.fault(&warning))
	}
}
