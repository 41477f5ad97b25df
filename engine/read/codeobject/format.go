package codeobject

import (
	"bytes"
	"debug/elf"

	"kernmap/engine/diag"
)

// format is what the first bytes say that a file or image is.
type format int

const (
	unknownFormat format = iota
	elfFormat
	plainBundle
	packedBundle
	offloadBinary
	bitcode
	spirv
	archive
	thinArchive
	windowsProgram
)

const (
	headSize    = 32
	bundleMagic = "__CLANG_OFFLOAD_BUNDLE__"
)

var magics = [...]struct {
	magic  string
	format format
}{
	{elf.ELFMAG, elfFormat}, {bundleMagic, plainBundle}, {"CCOB", packedBundle}, {"\x10\xff\x10\xad", offloadBinary},
	{"BC\xc0\xde", bitcode}, {"\xde\xc0\x17\x0b", bitcode}, {"\x03\x02\x23\x07", spirv},
	{archiveMagic, archive}, {"!<thin>\n", thinArchive}, {"MZ\x90\x00", windowsProgram}, {"MZx\x00", windowsProgram},
}

func formatOf(head []byte) format {
	for _, known := range &magics {
		if bytes.HasPrefix(head, []byte(known.magic)) {
			return known.format
		}
	}
	return unknownFormat
}

// Recognise reports whether a file that starts so is one that Open reads, or can name.
func Recognise(head []byte) bool { return formatOf(head) != unknownFormat }

// refusal names a format that stands where a code object should.
func (f format) refusal() *diag.Diagnostic {
	switch f {
	case bitcode:
		return diag.Errorf(diag.Bitcode, "this is LLVM bitcode, which is not compiled for a GPU yet").
			Try("Turn it into text with `llvm-dis` and give that. If it is in a bundle, take it out first with `clang-offload-bundler --unbundle`.")
	case spirv:
		return diag.Errorf(diag.SPIRV, "this is SPIR-V, which has no kernarg layout until it is compiled for a GPU").
			Try("Build with `--offload-arch=gfx942`, or another GPU.")
	case archive:
		return diag.Errorf(diag.Archive, "this is a static library inside another file").Try("Take it out, and give it alone.")
	case thinArchive:
		return diag.Errorf(diag.Archive, "this is a thin static library, which only names its objects").Try("Give the objects that `ar t` lists.")
	case windowsProgram:
		return diag.Errorf(diag.WindowsProgram, "this is a Windows program, and kernmap reads only ELF hosts").
			Try("Take its GPU code out with `llvm-objcopy --dump-section .hip_fat=FILE`, and give that.")
	default:
		return diag.Errorf(diag.NotObject, "this is not a code object").
			Try("Give an ELF file or an offload bundle, or let kernmap recognise the kind of input.")
	}
}
