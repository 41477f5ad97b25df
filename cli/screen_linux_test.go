package cli

import (
	"os"
	"strings"
	"testing"

	"kernmap/templates/terminal"
)

func TestColourNeedsATerminalAndConsent(t *testing.T) {
	for _, test := range []struct{ device, noColor, term, want string }{
		{"/dev/ptmx", "", "xterm", "\x1b[1mk\x1b[0m\n"},
		{"/dev/ptmx", "1", "xterm", "k\n"},
		{"/dev/ptmx", "", "dumb", "k\n"},
		{"/dev/null", "", "xterm", "k\n"},
	} {
		t.Setenv("NO_COLOR", test.noColor)
		t.Setenv("TERM", test.term)
		device, err := os.OpenFile(test.device, os.O_RDWR, 0)
		if err != nil {
			t.Fatal(err)
		}
		var got strings.Builder
		buffer, printer := printerOn(device)
		buffer.Reset(&got)
		printer.Line(terminal.Bold.Of("k"))
		if err := buffer.Flush(); err != nil || got.String() != test.want {
			t.Errorf("%+v: got %q, %v", test, got.String(), err)
		}
		device.Close()
	}
}
