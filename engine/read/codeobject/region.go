package codeobject

import (
	"encoding/binary"
	"io"

	"kernmap/engine/diag"
)

var littleEndian = binary.LittleEndian

// region is a run of bytes in the file, or in a bundle that was decompressed from it.
// Every offset and size that a file states is checked against one before it is used.
type region struct {
	data        io.ReaderAt
	start, size uint64
	// packed is the compressed bundle that the bytes come from, if any. Its data is then set on each use.
	packed *compressedBundle
}

// part gives the bytes of something that the region says it holds.
func (r region) part(offset, size uint64, what string) (region, error) {
	if offset > r.size || size > r.size-offset {
		return r, r.place(min(offset, r.size), diag.Errorf(diag.CutShort,
			"%s (%d bytes at offset %d) does not fit in the %d bytes that hold it", what, size, offset, r.size).
			Try("The file is cut short or damaged. Copy or build it again."))
	}
	r.start, r.size = r.start+offset, size
	return r, nil
}

// from gives what follows an offset, which may be the end or past it.
func (r region) from(offset uint64) region {
	offset = min(offset, r.size)
	r.start, r.size = r.start+offset, r.size-offset
	return r
}

func (r region) read(offset, size uint64, what string) ([]byte, error) {
	part, err := r.part(offset, size, what)
	if err != nil {
		return nil, err
	}
	data := make([]byte, size)
	if n, err := r.data.ReadAt(data, int64(part.start)); n < len(data) {
		return nil, part.place(0, diag.Errorf(diag.Unreadable, "%s cannot be read: %v", what, err))
	}
	return data, nil
}

// head reads up to size bytes from the start.
func (r region) head(size uint64) ([]byte, error) { return r.read(0, min(size, r.size), "the header") }

// decode reads a structure, or a slice of them.
func (r region) decode(offset uint64, into any, what string) error {
	data, err := r.read(offset, uint64(binary.Size(into)), what)
	if err == nil {
		_, err = binary.Decode(data, littleEndian, into)
	}
	return err
}

func (r region) damaged(offset uint64, format string, args ...any) error {
	return r.place(offset, diag.Errorf(diag.Damaged, format, args...).Try("The file is damaged. Copy or build it again."))
}

// place gives a message its offset in the file. Decompressed bytes have none but their bundle's.
func (r region) place(offset uint64, message *diag.Diagnostic) *diag.Diagnostic {
	if r.packed != nil {
		message.Prefix("in this compressed bundle, ")
		return message.AtByte(int64(r.packed.start))
	}
	return message.AtByte(int64(r.start + offset))
}
