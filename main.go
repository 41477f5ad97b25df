// Kernmap shows an AMDGPU kernel's kernarg segment as a byte map, in a web page or a terminal.
package main

import (
	"context"
	"os"
	"runtime"

	"kernmap/cli"
)

func main() {
	reserveStack()
	os.Exit(cli.Run(context.Background(), os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

// reserveStack grows the stack once, while it is shallow. Each later growth would
// walk every frame, and page in the binary's tables to do so.
//
//go:noinline
func reserveStack() {
	var frame [48 << 10]byte
	runtime.KeepAlive(&frame)
}
