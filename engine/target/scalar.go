package target

// ScalarOffsetsInDwords reports whether the offset of an s_load counts dwords, not bytes.
func (g GPU) ScalarOffsetsInDwords() bool { return g.Generation == 6 || g.Generation == 7 }
