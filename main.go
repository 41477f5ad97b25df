// Kernmap shows an AMDGPU kernel's kernarg segment as a byte map, in a web page or a terminal.
package main

import (
	"context"
	"os"

	"kernmap/cli"
)

func main() {
	os.Exit(cli.Run(context.Background(), os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}
