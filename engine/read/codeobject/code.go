package codeobject

import (
	"debug/elf"
	"slices"
	"sync"

	"kernmap/engine/read/isa"
	"kernmap/engine/read/stated"
	"kernmap/engine/target"
)

// maxCode bounds the bytes that are read for one kernel.
const maxCode = 8 * isa.MaxInsts

var codeBuffers = sync.Pool{New: func() any { return new([]byte) }}

// functions is where an object's code starts. It is read when the first kernel's code is.
type functions struct {
	byName map[string]symbol
	// starts has the sorted addresses of the function symbols in each section.
	starts map[uint16][]uint64
}

func (o *object) indexFunctions() {
	o.functions = &functions{byName: map[string]symbol{}, starts: map[uint16][]uint64{}}
	// The table was read without a fault when the object was opened.
	_ = o.eachSymbol(func(name []byte, kind elf.SymType, s symbol) {
		if kind == elf.STT_FUNC {
			o.functions.starts[s.section] = append(o.functions.starts[s.section], s.address)
		}
		if elf.Type(o.header.Type) == elf.ET_REL && o.symbols[string(name)] != nil {
			o.functions.byName[string(name)] = s
		}
	})
	for _, starts := range o.functions.starts {
		slices.Sort(starts)
	}
}

// entry finds a kernel's first instruction. Before linking, the descriptor's distance to it is not filled in.
func (o *object) entry(descriptor symbol, data []byte) (symbol, bool) {
	if elf.Type(o.header.Type) == elf.ET_REL {
		entry, found := o.functions.byName[descriptor.name]
		return entry, found && int(entry.section) < len(o.sections)
	}
	address := descriptor.address + littleEndian.Uint64(data[16:])
	index := slices.IndexFunc(o.sections, func(s elf.Section64) bool {
		return elf.SectionFlag(s.Flags)&elf.SHF_EXECINSTR != 0 && address-s.Addr < s.Size
	})
	return symbol{section: uint16(index), address: address}, index >= 0
}

// codeReader decodes from a kernel's entry, up to the next function at most. Hand-written kernels state no size.
func (o *object) codeReader(k *stated.Kernel, descriptor symbol, data []byte) stated.CodeReader {
	return func(gpu target.GPU, p *isa.Program) bool {
		const wave32Bit = 1 << 10
		machine, known := isa.MachineFor(gpu, littleEndian.Uint16(data[56:])&wave32Bit != 0)
		if o.functions == nil {
			o.indexFunctions()
		}
		entry, found := o.entry(descriptor, data)
		if !known || !found {
			return false
		}
		if k.HasPrologue(gpu) {
			entry.address += isa.PrologueSize
		}
		section, starts := o.sections[entry.section], o.functions.starts[entry.section]
		contents, err := o.part(section.Off, section.Size, "the code")
		if err != nil || elf.SectionType(section.Type) != elf.SHT_PROGBITS {
			return false
		}
		contents = contents.from(entry.address - section.Addr)
		size := min(contents.size, maxCode)
		if next, _ := slices.BinarySearch(starts, entry.address+1); next < len(starts) {
			size = min(size, starts[next]-entry.address)
		}
		buffer := codeBuffers.Get().(*[]byte)
		defer codeBuffers.Put(buffer)
		*buffer = slices.Grow((*buffer)[:0], int(size))[:size]
		if n, _ := contents.data.ReadAt(*buffer, int64(contents.start)); n < len(*buffer) || n == 0 {
			return false
		}
		p.Decode(machine, *buffer, entry.address)
		return true
	}
}
