//go:build unix

package store

import (
	"os"
	"syscall"
)

// unlock frees bbolt's lock. Closing the file would not, while the file is still mapped.
func unlock(file *os.File) { _ = syscall.Flock(int(file.Fd()), syscall.LOCK_UN) }
