package cli

import (
	"context"
	"errors"

	"kernmap/engine"
	"kernmap/engine/diag"
	"kernmap/permalink"
	"kernmap/templates/terminal"
)

func linkCommand() command {
	return command{
		name: "link", operands: "FILE",
		summary: "print a permalink that opens a kernel's map on any kernmap server",
		details: "The link holds the input's text and every option. With --layout-only it holds just what decides " +
			"the first chosen kernel's layout, and none of its code. A binary's link holds only that kernel's facts.",
		examples: []string{
			"kernmap link kernel.ll",
			"kernmap link --layout-only --base https://kernmap.example.org triton.ll",
			"kernmap link --kernel 'gemm*' --cpu gfx90a library.so",
		},
		setup: setupLink,
	}
}

func setupLink(c *call) action {
	links := c.linkFlags()
	chosen := c.optionFlags("")
	return func(operands []string) error {
		base, _, err := links.site()
		if err != nil {
			return err
		}
		in, err := c.open(operands[0], chosen)
		if err == nil {
			in, err = links.reduce(in, "link")
		}
		if err != nil {
			return err
		}
		state, err := stateOf(in, links.withoutCode())
		if err != nil {
			return in.fault(err)
		}
		return c.printLink(permalink.Offer(base, state), links.withoutCode())
	}
}

// stateOf refuses an input whose link would open on an error.
func stateOf(in *input, layoutOnly bool) (permalink.State, error) {
	answered := errors.New("one answer is enough")
	if _, err := in.Stream(context.Background(), func(*engine.Kernel) error { return answered }); err != nil && !errors.Is(err, answered) {
		return permalink.State{}, err
	}
	side, err := permalink.SideOf(in.Document)
	state := permalink.State{Sides: []permalink.Side{side}, View: in.view}
	if err == nil && layoutOnly {
		return state.LayoutOnly()
	}
	return state, err
}

func (c *call) printLink(offers permalink.Offers, layoutOnly bool) error {
	link, hint := offers.Full, ""
	if !layoutOnly && offers.Best == permalink.LayoutOnly {
		hint = "With --layout-only it has " + diag.Count(len(offers.URL), "character") + "."
	}
	if link.URL == "" {
		return diag.Errorf(diag.TooLarge, "%s", link.Note).Try("%s", hint)
	}
	c.out.Line(terminal.Plain.Of(link.URL))
	if link.Note != "" {
		c.warn(diag.Warnf(diag.LongLink, "%s", link.Note).Try("%s", hint))
	}
	return nil
}
