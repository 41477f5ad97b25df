package engine

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"kernmap/engine/answer/decode"
	"kernmap/engine/diag"
	"kernmap/engine/read/codeobject"
	"kernmap/engine/read/listing"
	"kernmap/engine/read/stated"
	"kernmap/engine/target"
)

const (
	descriptorSize = 64
	// maxDescriptorText has room for some thousands of descriptors.
	maxDescriptorText = 1 << 20
)

// isHexDump takes any dump that is not tiny, so that the opener can say why it is no descriptor.
func isHexDump(u unmarked) bool {
	if len(u.text) > maxDescriptorText {
		return false
	}
	dump, err := parseSections(u.text)
	return err == nil && len(dump.Bytes) >= descriptorSize/4
}

// parseSections joins the dumps of a text, which has several where a test checks several builds.
func parseSections(text string) (*decode.Dump, error) {
	const heading = "Contents of section "
	sections := strings.Split(listing.WithoutChecks(text), heading)
	if len(sections) == 1 {
		return decode.Parse(sections[0])
	}
	all := &decode.Dump{}
	for _, section := range sections[1:] {
		dump, err := decode.Parse(heading + section)
		if err != nil {
			return nil, diag.From(err).At(diag.Span{}) // its line counts from the section
		}
		all.Bytes, all.Notes = append(all.Bytes, dump.Bytes...), append(all.Notes, dump.Notes...)
	}
	return all, nil
}

// readDescriptors reads one kernel descriptor, or several in a row as .rodata has them.
func (d *Document) readDescriptors(clean string) error {
	dump, err := parseSections(clean)
	if err != nil {
		return err
	}
	const otherUse = "To read a dump of a kernarg buffer, give it to `kernmap decode` or the Decode tab, with its kernel."
	if len(dump.Bytes)%descriptorSize != 0 {
		return diag.Errorf(diag.NotADescriptor, "the dump has %s, and a kernel descriptor has %d", diag.Count(len(dump.Bytes), "byte"), descriptorSize).Try(otherUse)
	}
	gpu, _ := target.FindGPU(d.Options.CPU)
	var kernels []*stated.Kernel
	for data := range slices.Chunk(dump.Bytes, descriptorSize) {
		at := descriptorSize * len(kernels)
		if fault := whyNoDescriptor(data); fault != "" {
			return diag.Errorf(diag.NotADescriptor, "the %d bytes from offset %d are no kernel descriptor: %s", descriptorSize, at, fault).Try(otherUse)
		}
		k := &stated.Kernel{Descriptor: codeobject.DecodeDescriptor(data, gpu)}
		if len(dump.Bytes) > descriptorSize {
			k.Symbol = fmt.Sprintf("at_%#x", at)
		}
		kernels, d.Entries = append(kernels, k), append(d.Entries, Entry{Name: k.Name()})
	}
	// The checks above settle the byte order, and where the dump starts is of no account.
	d.Notes = slices.DeleteFunc(dump.Notes, func(note *diag.Diagnostic) bool { return note.Code == diag.DumpOrder || note.Code == diag.DumpStart })
	return d.stateFrom(func(i int) (*stated.Kernel, error) { return kernels[i], nil })
}

// whyNoDescriptor goes by kernel_descriptor_t in LLVM's AMDHSAKernelDescriptor.h. It gives "" for what can be one.
func whyNoDescriptor(data []byte) string {
	isZero := func(from, to int) bool { return len(bytes.Trim(data[from:to], "\x00")) == 0 }
	switch {
	case !isZero(12, 16) || !isZero(24, 44) || !isZero(60, 64):
		return "its reserved bytes are not 0"
	case isZero(48, 56):
		return "its compute_pgm_rsrc1 and compute_pgm_rsrc2 are 0"
	case !isZero(11, 12) || data[55]&0x80 != 0:
		return "its values are out of range, as they are when words are dumped in another byte order"
	}
	return ""
}
