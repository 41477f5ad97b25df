package codeobject

import (
	"bytes"
	"encoding/binary"
)

// scanContainers reads bundles that follow one another, as a linker lays them out: with zeros between.
func (f *File) scanContainers(r region) error {
	for {
		var err error
		r, err = r.afterZeros()
		if err != nil || r.size == 0 {
			return err
		}
		head, err := r.head(headSize)
		if err != nil {
			return err
		}
		var size uint64
		switch format := formatOf(head); format {
		case plainBundle:
			size, err = f.scanBundle(r)
		case packedBundle:
			size, err = f.scanCompressed(r)
		case offloadBinary:
			size, err = f.scanOffloadBinary(r)
		case unknownFormat:
			return r.damaged(0, "an offload bundle should start here")
		default:
			return f.scanImage(r)
		}
		if err != nil {
			return err
		}
		r = r.from(size)
	}
}

func (r region) afterZeros() (region, error) {
	for step := uint64(64); r.size > 0; step = min(8*step, 1<<16) {
		chunk, err := r.head(step)
		if err != nil {
			return r, err
		}
		rest := bytes.TrimLeft(chunk, "\x00")
		r = r.from(uint64(len(chunk) - len(rest)))
		if len(rest) > 0 {
			break
		}
	}
	return r, nil
}

// maxImages is far above the number of GPUs that a bundle can be for.
const maxImages = 4096

// scanBundle follows "Bundled Binary File Layout" in clang's ClangOffloadBundler, and gives the bundle's size.
func (f *File) scanBundle(r region) (uint64, error) {
	var count uint64
	at := uint64(len(bundleMagic))
	if err := r.decode(at, &count, "the bundle's header"); err != nil {
		return 0, err
	}
	if count > maxImages {
		return 0, r.damaged(at, "the bundle claims %d entries", count)
	}
	at += 8
	var end, total uint64
	for range count {
		var entry struct{ Offset, Size, IDLength uint64 }
		if err := r.decode(at, &entry, "a bundle entry"); err != nil {
			return 0, err
		}
		id, err := r.part(at+24, entry.IDLength, "a bundle entry's name")
		if err != nil {
			return 0, err
		}
		image, err := r.part(entry.Offset, entry.Size, "the code of a bundle entry")
		if err != nil {
			return 0, err
		}
		end, total = max(end, entry.Offset+entry.Size), total+entry.Size
		if total > end {
			return 0, r.damaged(at, "the bundle's entries overlap")
		}
		if err := f.scanEntry(id, image); err != nil {
			return 0, err
		}
		at += 24 + entry.IDLength
	}
	return max(at, end), nil
}

func (f *File) scanEntry(id, image region) error {
	name, err := id.head(headSize)
	if err != nil || bytes.HasPrefix(name, []byte("host-")) {
		return err
	}
	return f.scanImage(image)
}

// scanOffloadBinary reads the container of clang's newer offload driver and of OpenMP, and gives its size.
func (f *File) scanOffloadBinary(r region) (uint64, error) {
	var header struct {
		Magic, Version                uint32
		Size, EntryOffset, EntryCount uint64
	}
	var entry struct {
		ImageKind, OffloadKind                            uint16
		Flags                                             uint32
		StringOffset, StringCount, ImageOffset, ImageSize uint64
	}
	if err := r.decode(0, &header, "the offload binary's header"); err != nil {
		return 0, err
	}
	switch header.Version {
	case 1:
		header.EntryCount = 1 // the field holds the one entry's size
	case 2:
	default:
		return 0, r.place(4, newerFormat("offload binary", header.Version))
	}
	whole, err := r.part(0, header.Size, "the offload binary")
	if err != nil {
		return 0, err
	}
	if header.EntryCount == 0 {
		return 0, r.damaged(24, "the offload binary has no entries")
	}
	entries := whole.from(header.EntryOffset)
	for range header.EntryCount {
		if err := entries.decode(0, &entry, "the offload binary's entry"); err != nil {
			return 0, err
		}
		entries = entries.from(uint64(binary.Size(entry)))
		// An entry of metadata alone has an empty image, which is passed over.
		image, err := whole.part(entry.ImageOffset, entry.ImageSize, "the offload binary's code")
		if err != nil {
			return 0, err
		}
		if err := f.scanImage(image); err != nil {
			return 0, err
		}
	}
	return header.Size, nil
}
