// Package cli is the command line: flags, files and exit codes around the engine.
package cli

import (
	"bufio"
	"context"
	"errors"
	"io"
	"syscall"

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

// call is one run of a command.
type call struct {
	ctx   context.Context
	flags *pflag.FlagSet
	stdin io.Reader
	// stdout is flushed when the command returns, and out draws on it.
	stdout *bufio.Writer
	out    *terminal.Printer
	// unbuffered is the standard output itself.
	unbuffered io.Writer
	// stderr is not buffered, so that it can show progress. Messages go through warn.
	stderr io.Writer
	// opened is closed when the command returns.
	opened    []io.Closer
	stdinRead bool
	build     buildFlags
	// ballast is set by collectSeldom.
	ballast []byte
}

// Run carries out a command line, without the program's name, and gives the exit code.
func Run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	c := &call{ctx: ctx, stdin: stdin, unbuffered: stdout, stderr: stderr}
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
	case errors.Is(err, syscall.EPIPE):
		return exitError // the reader, such as head, has seen enough
	}
	c.warn(err)
	return exitError
}

// json writes a value to the standard output.
func (c *call) json(value any) error {
	if isTerminal(c.unbuffered) {
		return jsonout.WriteIndented(c.stdout, value)
	}
	return jsonout.Write(c.stdout, value)
}

// warn writes an error or a diagnostic to the standard error, after what has been printed so far.
func (c *call) warn(err error) {
	_ = c.stdout.Flush() // a failure stays in the buffer, and Run reports it
	c.tell(err)
}

// tell is warn for a goroutine, which must leave the standard output alone.
func (c *call) tell(err error) {
	var name, text string
	if placed, ok := errors.AsType[*inputError](err); ok {
		name, text = placed.name, placed.text
	}
	buffer, printer := printerOn(c.stderr)
	printer.Fault(name, text, diag.From(err))
	_ = buffer.Flush() // nowhere is left to report it
}
