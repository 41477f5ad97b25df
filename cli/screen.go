package cli

import (
	"bufio"
	"io"
	"os"

	"golang.org/x/term"

	"kernmap/templates/terminal"
)

const (
	// fileWidth is for pipes and files, whose content should not depend on a window's size.
	fileWidth          = 100
	minWidth, maxWidth = 40, 140
	outputBuffer       = 32 << 10
)

// isTerminal reports whether a standard stream is a terminal.
func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

func printerOn(stream io.Writer) (*bufio.Writer, *terminal.Printer) {
	buffer := bufio.NewWriterSize(stream, outputBuffer)
	colour, width := false, fileWidth
	if file, ok := stream.(*os.File); ok && isTerminal(file) {
		colour = os.Getenv("NO_COLOR") == "" && takesColour(file)
		if window, _, err := term.GetSize(int(file.Fd())); err == nil && window > 0 {
			width = min(max(window, minWidth), maxWidth)
		}
	}
	return buffer, terminal.NewPrinter(buffer, colour, width)
}
