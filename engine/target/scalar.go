package target

// ScalarOffsetsInDwords reports whether the offset of an s_load counts dwords, not bytes.
func (g GPU) ScalarOffsetsInDwords() bool { return g.Generation == 6 || g.Generation == 7 }

// ScalarLoadSize gives the bytes that s_load_SUFFIX reads, or 0. gfx11 renamed dword to b32.
func ScalarLoadSize(suffix string) int {
	switch suffix {
	case "u8", "i8":
		return 1
	case "u16", "i16":
		return 2
	case "dword", "b32":
		return 4
	case "dwordx2", "b64":
		return 8
	case "dwordx3", "b96":
		return 12
	case "dwordx4", "b128":
		return 16
	case "dwordx8", "b256":
		return 32
	case "dwordx16", "b512":
		return 64
	}
	return 0
}
