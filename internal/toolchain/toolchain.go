// Package toolchain lets tests run the real compilers and the browser.
package toolchain

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"testing"
	"time"
)

// timeLimit ends a run that hangs, as llc does on a few of LLVM's own tests under flags that they were not written for.
const timeLimit = 2 * time.Minute

// ErrTooSlow is in the error of a run that was ended at the time limit.
var ErrTooSlow = errors.New("ended at the time limit")

// Need finds a program on PATH. Without it the test is skipped, or fails when CI=true.
func Need(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		Missing(t, name+", which is not on PATH")
	}
	return path
}

// Try runs a program on the input and gives its output. An error holds what it printed.
// Where the program lacks a header, a library or another program, the test ends as in Missing.
func Try(t testing.TB, input []byte, name string, args ...string) ([]byte, error) {
	t.Helper()
	ctx, cancel := context.WithTimeoutCause(t.Context(), timeLimit, ErrTooSlow)
	defer cancel()
	command := exec.CommandContext(ctx, Need(t, name), args...)
	// An interrupt lets a wrapper end the program that it started. What ignores it is killed a second later.
	command.Cancel = func() error { return command.Process.Signal(os.Interrupt) }
	command.WaitDelay = time.Second
	command.Stdin = bytes.NewReader(input)
	var printed bytes.Buffer
	command.Stderr = &printed
	output, err := command.Output()
	if err != nil {
		if part := missingPart(printed.String()); part != "" {
			Missing(t, part+", which "+name+" needs")
		}
		return nil, fmt.Errorf("%s %v: %w\n%s", name, args, cmp.Or(context.Cause(ctx), err), printed.Bytes())
	}
	return output, nil
}

// Run is Try for a program that must succeed.
func Run(t testing.TB, input []byte, name string, args ...string) []byte {
	t.Helper()
	output, err := Try(t, input, name, args...)
	if err != nil {
		t.Fatal(err)
	}
	return output
}
