package cli

import (
	"os"

	"golang.org/x/sys/windows"
)

// takesColour switches the console's escape sequences on. An old console refuses.
func takesColour(console *os.File) bool {
	handle := windows.Handle(console.Fd())
	var mode uint32
	return windows.GetConsoleMode(handle, &mode) == nil &&
		windows.SetConsoleMode(handle, mode|windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING) == nil
}
