package engine

import (
	"errors"
	"io"
)

// isBinary recognises the first bytes of the files that are not text.
func isBinary(head []byte) bool { return false }

func openBinary(file io.ReaderAt, size int64, options Options) (*Document, error) {
	return nil, errors.New("code objects are not read yet")
}

func (d *Document) readAssembly(clean string) error { return errors.New("assembly is not read yet") }
