package codeobject

import (
	"debug/elf"
	"slices"

	"github.com/tinylib/msgp/msgp"

	"kernmap/engine/read/stated"
)

// The note that holds the metadata of code object v3 and later, NT_AMDGPU_METADATA.
const (
	noteOwner    = "AMDGPU\x00"
	metadataNote = 32
)

// metadataNotes gives a cursor for each note. A linker keeps one for each object that it joined.
func (f *elfFile) metadataNotes() ([]cursor, error) {
	var notes []cursor
	var total uint64
	for _, section := range f.sections {
		if elf.SectionType(section.Type) != elf.SHT_NOTE {
			continue
		}
		data, err := f.table(section, "the note section")
		if err != nil {
			return nil, err
		}
		total += section.Size
		if total > f.size {
			return nil, f.damaged(section.Off, "the note sections overlap")
		}
		notes, err = appendNotes(notes, data, f.from(section.Off))
		if err != nil {
			return nil, err
		}
	}
	return notes, nil
}

func appendNotes(notes []cursor, data []byte, origin region) ([]cursor, error) {
	const headerSize = 12
	padded := func(n int) int { return (n + 3) &^ 3 }
	for at := 0; at+headerSize <= len(data); {
		ownerSize, size := int(littleEndian.Uint32(data[at:])), int(littleEndian.Uint32(data[at+4:]))
		start := at + headerSize + padded(ownerSize)
		if start+size > len(data) {
			return nil, origin.damaged(uint64(at), "a note of %d bytes runs out of its section", size)
		}
		if littleEndian.Uint32(data[at+8:]) == metadataNote && string(data[at+headerSize:][:ownerSize]) == noteOwner {
			notes = append(notes, cursor{data: data[:start+size], at: start, origin: origin})
		}
		at = start + padded(size)
	}
	return notes, nil
}

// document reads a note's own keys, and stops at each kernel, which the caller must read.
func (c *cursor) document(into *stated.Document, visit func()) {
	c.keys("the whole note", func(key []byte) {
		switch string(key) {
		case stated.KernelsKey:
			c.items(stated.KernelsKey, visit)
		case stated.TargetKey:
			into.TargetID = stated.TargetID(string(c.bytes(stated.TargetKey)))
		case stated.VersionKey:
			parts := into.Version[:]
			c.items(stated.VersionKey, func() {
				if n := read(c, msgp.ReadInt64Bytes, stated.VersionKey); len(parts) > 0 {
					parts[0], parts = int(uint8(n)), parts[1:]
				}
			})
		default:
			c.skip()
		}
	})
}

// kernel reads one entry of amdhsa.kernels. Listing needs no arguments.
func (c *cursor) kernel(withArguments bool) *stated.Metadata {
	m := &stated.Metadata{}
	keys := m.Keys()
	c.keys("a kernel", func(key []byte) {
		if !withArguments || string(key) != stated.ArgumentsKey {
			c.value(keys, key)
			return
		}
		// The count is only a claim, so it reserves no more than a usual kernel needs.
		const usualMost = 128
		count, _, _ := msgp.ReadArrayHeaderBytes(c.data[c.at:])
		m.Arguments = slices.Grow(m.Arguments, int(min(count, usualMost)))
		var argument stated.Argument
		keys := argument.Keys()
		c.items(stated.ArgumentsKey, func() {
			if len(m.Arguments) == stated.MaxArguments {
				c.refuse(c.at, stated.TooManyArguments())
			}
			argument = stated.Argument{}
			c.keys("an argument", func(key []byte) { c.value(keys, key) })
			m.Arguments = append(m.Arguments, argument)
		})
	})
	return m
}

// value reads a value into its key's field, or skips it where there is none.
func (c *cursor) value(keys []stated.Key, key []byte) {
	found := stated.FindKey(keys, string(key))
	switch field := found.Field.(type) {
	case *string:
		*field = text(c.bytes(found.Name))
	case *bool:
		*field = read(c, msgp.ReadBoolBytes, found.Name)
	case *stated.Value:
		*field = c.number(found.Name)
	case *[]int:
		c.items(found.Name, func() { *field = append(*field, c.number(found.Name).N) })
	default:
		c.skip()
	}
}

func (c *cursor) number(key string) stated.Value {
	at := c.at
	value, fault := stated.MetadataNumber(key, read(c, msgp.ReadInt64Bytes, key))
	c.refuse(at, fault)
	return value
}
