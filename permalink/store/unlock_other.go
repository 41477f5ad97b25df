//go:build !unix

package store

import "os"

// unlock has nothing to do: Windows frees a lock when its file is closed.
func unlock(*os.File) {}
