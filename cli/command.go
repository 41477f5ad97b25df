package cli

import (
	"errors"
	"io"
	"os"
	"runtime"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"kernmap/engine/diag"
	"kernmap/permalink"
	"kernmap/templates/plain"
	"kernmap/templates/terminal"
)

// usageCode marks a mistake in the command line.
const usageCode diag.Code = "usage"

// command is a row of the command table.
type command struct {
	name string
	// operands spells what follows the flags: "OLD NEW", "FILE [DUMP]" or "FILE QUERY...". The count is checked against it.
	operands string
	// summary is one line, without a capital or a full stop. details is a paragraph for the command's own help.
	summary, details string
	// examples are whole command lines. The first is also in the overview.
	examples []string
	// setup declares flags on c.flags, and returns what to do once they are parsed.
	setup func(c *call) action
}

type action func(operands []string) error

func commands() []command {
	return []command{
		explainCommand(), listCommand(), auditCommand(), diffCommand(), verifyCommand(), reorderCommand(),
		hostCommand(), lookupCommand(), decodeCommand(), linkCommand(), openCommand(), serveCommand(),
	}
}

func (c *call) dispatch(args []string) error {
	if len(args) == 0 {
		args = []string{"serve"}
	}
	switch args[0] {
	case "--version", "-V", "version":
		c.out.Line(terminal.Plain.Of("kernmap " + releaseName() + " " + runtime.Version() + " " + runtime.GOOS + "/" + runtime.GOARCH))
		return nil
	case "--help", "-h", "help":
		if len(args) == 1 {
			c.overview()
			return nil
		}
		args = []string{args[1], "--help"}
	}
	for _, cmd := range commands() {
		if cmd.name == args[0] {
			return c.run(cmd, args[1:])
		}
	}
	return unknownCommand(args[0])
}

func (c *call) run(cmd command, args []string) error {
	c.flags = pflag.NewFlagSet(cmd.name, pflag.ContinueOnError)
	c.flags.SortFlags = false
	c.flags.SetOutput(io.Discard)
	c.flags.Usage = func() { c.help(cmd) }
	act := cmd.setup(c)
	switch err := c.flags.Parse(args); {
	case errors.Is(err, pflag.ErrHelp):
		return nil
	case err != nil:
		return c.badFlag(cmd, err, args)
	case !operandsFit(cmd.operands, c.flags.NArg()):
		return diag.Errorf(usageCode, "%s was given %s", cmd.name, diag.Count(c.flags.NArg(), "operand")).
			Try("Usage: %s. See kernmap %s --help.", cmd.usage(), cmd.name)
	}
	return act(c.flags.Args())
}

// oneOf gives the one of some switches that is on, or "".
func (c *call) oneOf(switches ...string) (chosen string, err error) {
	for _, name := range switches {
		on, _ := c.flags.GetBool(name) // the command has declared it
		if on && chosen != "" {
			return "", diag.Errorf(usageCode, "--%s and --%s cannot be combined", chosen, name)
		}
		if on {
			chosen = name
		}
	}
	return chosen, nil
}

func operandsFit(operands string, count int) bool {
	most := len(strings.Fields(operands))
	return count >= most-strings.Count(operands, "[") && (count <= most || strings.Contains(operands, "..."))
}

func unknownCommand(word string) error {
	fault := diag.Errorf(usageCode, "there is no command %q", plain.Clip(word, 60))
	var names []string
	for _, cmd := range commands() {
		names = append(names, cmd.name)
	}
	if _, err := os.Stat(word); err == nil || word == "-" || permalink.IsLink(word) {
		return fault.Try("To see this input's map, put explain before it.")
	}
	if strings.HasPrefix(word, "-") {
		return fault.Try("Flags go after the command, which is one of %s.", strings.Join(names, ", "))
	}
	if name, ok := nearest(word, names); ok {
		return fault.Try("Did you mean kernmap %s?", name)
	}
	return fault.Try("The commands are %s. See kernmap --help.", strings.Join(names, ", "))
}

func (c *call) badFlag(cmd command, err error, args []string) error {
	fault := diag.Errorf(usageCode, "%v", err).Try("See kernmap %s --help.", cmd.name)
	unknown, ok := errors.AsType[*pflag.NotExistError](err)
	if !ok {
		return fault
	}
	word := unknown.GetSpecifiedName()
	// LLVM's tools take long flags with one dash, and habit carries over.
	if short := unknown.GetSpecifiedShortnames(); short != "" && slices.Contains(args, "-"+short) {
		word, _, _ = strings.Cut(short, "=")
	}
	var names []string
	c.flags.VisitAll(func(flag *pflag.Flag) { names = append(names, flag.Name) })
	if name, ok := nearest(word, names); ok {
		fault.Hint = "Did you mean --" + name + "? " + fault.Hint
	}
	return fault
}
