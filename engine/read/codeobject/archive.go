package codeobject

import (
	"strconv"
	"strings"

	"kernmap/engine/diag"
)

const archiveMagic = "!<arch>\n"

// scanArchive reads a static library, as ar(5) describes it. A member that cannot be read costs only its own kernels.
func (f *File) scanArchive(r region) error {
	const headerSize, headerEnd = 60, "`\n"
	for at := uint64(len(archiveMagic)); at < r.size; {
		header, err := r.read(at, headerSize, "a member's header")
		if err != nil {
			return err
		}
		size, err := strconv.ParseUint(strings.TrimSpace(string(header[48:58])), 10, 64)
		if err != nil || string(header[58:]) != headerEnd {
			return r.damaged(at, "a member of the static library should start here")
		}
		member, err := r.part(at+headerSize, size, "a member of the static library")
		if err != nil {
			return err
		}
		// BSD's ar puts a long name before the content.
		if digits, isLong := strings.CutPrefix(strings.TrimSpace(string(header[:16])), "#1/"); isLong {
			length, _ := strconv.ParseUint(digits, 10, 64) // 0 for a member of GNU's ar that is named "#1"
			member = member.from(length)
		}
		if err := f.scanMember(member); err != nil {
			return err
		}
		at += headerSize + size + size%2
	}
	if len(f.objects)+len(f.Skipped) == 0 {
		return diag.Errorf(diag.NotAMDGPU, "no member of this static library holds AMD GPU code").Try("Give the library that has the kernels.")
	}
	return nil
}

// scanMember passes over the archive's own tables, and objects with nothing but host code.
func (f *File) scanMember(member region) error {
	head, err := member.head(headSize)
	if err != nil || !Recognise(head) {
		return err
	}
	err = f.scanBinary(member, formatOf(head))
	if err == nil {
		return nil
	}
	switch fault := diag.From(err); fault.Code {
	case diag.TooLarge:
		return err
	case diag.NotAMDGPU:
	default:
		f.skip(fault)
	}
	return nil
}
