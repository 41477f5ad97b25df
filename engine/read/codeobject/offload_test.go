package codeobject_test

import (
	"encoding/binary"
	"testing"

	"kernmap/engine"
	"kernmap/internal/toolchain"
)

// offloadBinaryV2 lays images out after LLVM's OffloadBinary.h: a header, a table of entries, then the images.
func offloadBinaryV2(count uint64, images ...[]byte) []byte {
	const headerSize, entrySize = 32, 40
	var entries, contents []byte
	start := headerSize + entrySize*len(images)
	for _, image := range images {
		entries, _ = binary.Append(entries, binary.LittleEndian, []uint64{1, 0, 0, uint64(start + len(contents)), uint64(len(image))})
		contents = append(contents, image...)
	}
	file, _ := binary.Append([]byte("\x10\xff\x10\xad\x02\x00\x00\x00"), binary.LittleEndian, []uint64{uint64(start + len(contents)), headerSize, count})
	return append(append(file, entries...), contents...)
}

func TestOffloadBinaryV2HoldsSeveralImages(t *testing.T) {
	object := func(name string) []byte {
		text := "define amdgpu_kernel void @" + name + "(i32 %n) { ret void }"
		return toolchain.Run(t, []byte(text), "llc-22", "-mtriple=amdgcn-amd-amdhsa", "-mcpu=gfx942", "-filetype=obj")
	}
	first, metadataOnly, second := object("first"), []byte{}, object("second")
	report, err := engine.Explain(offloadBinaryV2(3, first, metadataOnly, second), engine.Options{})
	if err != nil || len(report.Kernels) != 2 || report.Kernels[1].Name != "second" {
		t.Fatalf("%v %+v", err, report)
	}
	for _, count := range []uint64{0, 1 << 60} {
		if _, err := engine.Explain(offloadBinaryV2(count, first), engine.Options{}); err == nil {
			t.Errorf("a count of %d is accepted", count)
		}
	}
}
