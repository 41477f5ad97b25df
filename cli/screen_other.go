//go:build !windows

package cli

import "os"

func takesColour(*os.File) bool { return os.Getenv("TERM") != "dumb" }
