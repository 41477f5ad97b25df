// Package cli is the command line: flags, files and exit codes around the engine.
package cli

import (
	"bufio"
	"context"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"kernmap/engine/diag"
	"kernmap/internal/jsonout"
	"kernmap/templates/terminal"
)

// The exit codes, as diff(1) has them.
const (
	exitOK      = 0
	exitDiffers = 1
	exitError   = 2
)

// errDiffers ends a command with exitDiffers and no message.
var errDiffers = errors.New("the inputs differ")

// command is a row of the command table.
type command struct {
	name string
	// operands spells what follows the flags: "OLD NEW", "FILE [DUMP]" or "FILE QUERY...". The count is checked against it.
	operands string
	// summary is one line, without a capital or a full stop. details is a paragraph for the command's own help.
	summary, details string
	// examples are whole command lines.
	examples []string
	// setup declares flags on c.flags, and returns what to do once they are parsed.
	setup func(c *call) action
}

type action func(operands []string) error

func commands() []command {
	return slices.Concat(
		[]command{explainCommand()},
		listCommands(), compareCommands(), answerCommands(),
	)
}

// call is one run of a command.
type call struct {
	ctx   context.Context
	flags *pflag.FlagSet
	stdin io.Reader
	// stdout is flushed when the command returns, and out draws on it.
	stdout *bufio.Writer
	out    *terminal.Printer
	// stderr is not buffered, so that it can show progress. Messages go through warn.
	stderr io.Writer
	// opened is closed when the command returns.
	opened    []io.Closer
	stdinRead bool
}

// Run carries out a command line, without the program's name, and gives the exit code.
func Run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	c := &call{ctx: ctx, stdin: stdin, stderr: stderr}
	c.stdout, c.out = printerOn(stdout)
	err := c.dispatch(args)
	for _, file := range c.opened {
		_ = file.Close() // only read
	}
	if failure := c.stdout.Flush(); failure != nil {
		err = failure
	}
	switch {
	case err == nil:
		return exitOK
	case errors.Is(err, errDiffers):
		return exitDiffers
	}
	c.warn(err)
	return exitError
}

func (c *call) dispatch(args []string) error {
	if len(args) == 0 {
		args = []string{"help"}
	}
	for _, cmd := range commands() {
		if cmd.name == args[0] {
			return c.run(cmd, args[1:])
		}
	}
	return diag.Errorf("usage", "there is no command %q", args[0])
}

func (c *call) run(cmd command, args []string) error {
	c.flags = pflag.NewFlagSet(cmd.name, pflag.ContinueOnError)
	c.flags.SortFlags = false
	c.flags.SetOutput(io.Discard)
	act := cmd.setup(c)
	if err := c.flags.Parse(args); err != nil {
		return err
	}
	if !operandsFit(cmd.operands, c.flags.NArg()) {
		return diag.Errorf("usage", "%s takes %s", cmd.name, cmd.operands)
	}
	return act(c.flags.Args())
}

func operandsFit(operands string, count int) bool {
	most := len(strings.Fields(operands))
	return count >= most-strings.Count(operands, "[") && (count <= most || strings.Contains(operands, "..."))
}

// json writes a value to the standard output.
func (c *call) json(value any) error { return jsonout.Write(c.stdout, value) }

// warn writes an error or a diagnostic to the standard error, after what has been printed so far.
func (c *call) warn(err error) {
	_ = c.stdout.Flush() // a failure stays in the buffer, and Run reports it
	var name, text string
	if placed, ok := errors.AsType[*inputError](err); ok {
		name, text = placed.name, placed.text
	}
	buffer, printer := printerOn(c.stderr)
	printer.Fault(name, text, diag.From(err))
	_ = buffer.Flush() // nowhere is left to report it
}
