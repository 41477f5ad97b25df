package codeobject

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"strings"

	"kernmap/engine/diag"
	"kernmap/engine/read/stated"
)

// maxTable bounds a note, or a table of sections, symbols or names, since each is read whole.
const maxTable = 256 << 20

const (
	sectionHeaderSize = 64
	descriptorSize    = 64
)

// elfFile reads the few parts of an ELF file that matter. It stands in for elf.NewFile, which inflates
// compressed sections and copies names without a bound, and so lets a small upload fill the memory.
type elfFile struct {
	region
	header   elf.Header64
	sections []elf.Section64
}

func openELF(r region) (*elfFile, error) {
	f := &elfFile{region: r}
	if err := r.decode(0, &f.header, "the ELF header"); err != nil {
		return nil, err
	}
	h := &f.header
	switch {
	case elf.Class(h.Ident[elf.EI_CLASS]) != elf.ELFCLASS64 || elf.Data(h.Ident[elf.EI_DATA]) != elf.ELFDATA2LSB:
		return nil, r.place(elf.EI_CLASS, diag.Errorf(diag.NotAMDGPU, "this ELF file is not 64-bit and little-endian, as amdgcn code and its hosts are"))
	case h.Shoff == 0:
		return nil, r.place(0, diag.Errorf(diag.NoSections, "the ELF file has no section headers").Try("Give a copy that was not stripped of them."))
	case h.Shentsize != sectionHeaderSize:
		return nil, r.damaged(0, "the ELF header gives section headers %d bytes, not %d", h.Shentsize, sectionHeaderSize)
	}
	count := uint64(h.Shnum)
	if count == 0 {
		// A count that needs more than 16 bits is in the first header.
		var first elf.Section64
		if err := r.decode(h.Shoff, &first, "the section table"); err != nil {
			return nil, err
		}
		count = min(first.Size, maxTable)
	}
	table, err := f.table(elf.Section64{Off: h.Shoff, Size: count * sectionHeaderSize}, "the section table")
	if err != nil {
		return nil, err
	}
	f.sections = make([]elf.Section64, count)
	_, err = binary.Decode(table, littleEndian, f.sections)
	return f, err
}

func (f *elfFile) table(section elf.Section64, what string) ([]byte, error) {
	if _, err := f.part(section.Off, section.Size, what); err != nil {
		return nil, err
	}
	if section.Size > maxTable {
		return nil, f.place(section.Off, diag.Errorf(diag.TooLarge, "%s is larger than the limit of %d MiB", what, maxTable>>20))
	}
	return f.read(section.Off, section.Size, what)
}

func (f *elfFile) stringTable(index uint32, what string) ([]byte, error) {
	if uint64(index) >= uint64(len(f.sections)) || elf.SectionType(f.sections[index].Type) != elf.SHT_STRTAB {
		return nil, f.damaged(f.header.Shoff, "%s should be section %d, which is no string table", what, index)
	}
	return f.table(f.sections[index], what)
}

// sectionNames gives the start of each section's name, which is enough to tell the ones that matter.
func (f *elfFile) sectionNames() ([][]byte, error) {
	const enough = 64
	index := uint32(f.header.Shstrndx)
	if elf.SectionIndex(index) == elf.SHN_XINDEX && len(f.sections) > 0 {
		index = f.sections[0].Link
	}
	table, err := f.stringTable(index, "the table of section names")
	if err != nil {
		return nil, err
	}
	names := make([][]byte, len(f.sections))
	for i, section := range f.sections {
		rest := table[min(int(section.Name), len(table)):]
		names[i], _, _ = bytes.Cut(rest[:min(len(rest), enough)], []byte{0})
	}
	return names, nil
}

// symbolTable is the full one, or in a stripped file the dynamic one.
func (f *elfFile) symbolTable() (table elf.Section64, found bool) {
	for _, section := range f.sections {
		if kind := elf.SectionType(section.Type); kind == elf.SHT_SYMTAB || kind == elf.SHT_DYNSYM && !found {
			table, found = section, true
		}
	}
	return table, found
}

// symbol is a defined symbol.
type symbol struct {
	// name is set for a descriptor, and has no suffix.
	name    string
	section uint16
	address uint64
}

// descriptorSymbols lists the symbols that end in .kd.
func (f *elfFile) descriptorSymbols() (symbols []symbol, err error) {
	err = f.eachSymbol(func(name []byte, kind elf.SymType, s symbol) {
		if name, ok := bytes.CutSuffix(name, []byte(stated.DescriptorSuffix)); ok && len(name) > 0 && kind != elf.STT_FUNC {
			s.name = text(name)
			symbols = append(symbols, s)
		}
	})
	return symbols, err
}

// eachSymbol visits the symbols of data and code.
func (f *elfFile) eachSymbol(visit func(name []byte, kind elf.SymType, s symbol)) error {
	section, found := f.symbolTable()
	if !found {
		return nil
	}
	table, err := f.table(section, "the symbol table")
	if err != nil {
		return err
	}
	names, err := f.stringTable(section.Link, "the table of symbol names")
	if err != nil {
		return err
	}
	// Names may share their tails, but not so often that reading them all takes long.
	budget := 16*len(names) + 1<<16
	for at := 0; at+elf.Sym64Size <= len(table); at += elf.Sym64Size {
		entry := table[at:]
		start, kind, index := int(littleEndian.Uint32(entry)), elf.ST_TYPE(entry[4]), littleEndian.Uint16(entry[6:])
		if kind > elf.STT_FUNC || elf.SectionIndex(index) == elf.SHN_UNDEF || elf.SectionIndex(index) == elf.SHN_ABS {
			continue
		}
		name, _, ended := bytes.Cut(names[min(start, len(names)):], []byte{0})
		budget -= len(name)
		if !ended || budget < 0 {
			return f.damaged(section.Off+uint64(at), "a symbol's name runs out of its table")
		}
		visit(name, kind, symbol{section: index, address: littleEndian.Uint64(entry[8:])})
	}
	return nil
}

func (f *elfFile) descriptorBytes(symbol symbol) ([]byte, error) {
	what := "the descriptor of " + symbol.name
	if int(symbol.section) >= len(f.sections) || elf.SectionType(f.sections[symbol.section].Type) != elf.SHT_PROGBITS {
		return nil, f.damaged(f.header.Shoff, "%s should be in section %d, which holds no data", what, symbol.section)
	}
	section := f.sections[symbol.section]
	contents, err := f.part(section.Off, section.Size, "the section with "+what)
	if err != nil {
		return nil, err
	}
	return contents.read(symbol.address-section.Addr, descriptorSize, what)
}

// text makes a name valid UTF-8, as JSON and YAML need it.
func text(name []byte) string { return strings.ToValidUTF8(string(name), "\uFFFD") }
