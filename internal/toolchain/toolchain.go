// Package toolchain lets tests run the real compilers and the browser.
package toolchain

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"testing"
)

// Need finds a program on PATH. Without it the test is skipped, or fails when CI=true.
func Need(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil && os.Getenv("CI") == "true" {
		t.Fatalf("%s is not on PATH, and CI must not skip the tests that need it", name)
	} else if err != nil {
		t.Skipf("%s is not on PATH", name)
	}
	return path
}

// Try runs a program on the input and gives its output. An error holds what it printed.
func Try(t testing.TB, input []byte, name string, args ...string) ([]byte, error) {
	t.Helper()
	command := exec.CommandContext(t.Context(), Need(t, name), args...)
	command.Stdin = bytes.NewReader(input)
	var complaints bytes.Buffer
	command.Stderr = &complaints
	output, err := command.Output()
	if err != nil {
		return nil, fmt.Errorf("%s %v: %w\n%s", name, args, err, complaints.Bytes())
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
