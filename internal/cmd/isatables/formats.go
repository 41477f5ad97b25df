package main

import "slices"

// bits is a run of bits in an instruction, counted from bit 0 of its first dword.
type bits struct{ low, width int }

// setting gives some bits a value.
type setting struct {
	bits
	value uint32
}

// format is one of the hardware's instruction formats, after the ISA manuals. It says where
// the fields are. Which of them an opcode uses, and for how many registers, is asked of llvm-mc.
type format struct {
	name string
	// prefix is the leading bits of the first dword. The first format that matches counts.
	prefix string
	words  int
	// key is the opcode, and then the bits that change the list of operands.
	key    []bits
	fields []bits
	// presets are tried in turn until llvm-mc takes the instruction.
	presets [][]setting
	// off is a scalar address that can be switched off, which also changes the operands.
	off setting
	// offset and scaled describe the immediate part of an address.
	offset, scaled bits
	// extra counts further dwords of addresses.
	extra bits
	// special names the decoder's constant for what the tables cannot say.
	special string
	// second is the format of the other half of a dual instruction.
	second *format
}

// family is the GPUs that share a table. A later one only adds the opcodes that the earlier ones lack.
type family struct {
	name    string
	cpus    []string
	formats []format
}

func families() []family {
	return []family{
		{"gfx8", []string{"gfx803", "gfx810"}, gcn(8, false)},
		{"gfx9", []string{"gfx908", "gfx906", "gfx900"}, gcn(9, false)},
		{"gfx90a", []string{"gfx90a"}, gcn(9, true)},
		{"gfx94", []string{"gfx950", "gfx942"}, gcn(9, true)},
		{"gfx101", []string{"gfx1013", "gfx1012"}, gfx10()},
		{"gfx103", []string{"gfx1030"}, gfx10()},
		{"gfx11", []string{"gfx1151", "gfx1100"}, gfx11()},
		{"gfx12", []string{"gfx1201"}, gfx12(false)},
		{"gfx125", []string{"gfx1250", "gfx1251"}, gfx12(true)},
	}
}

func bit(n int) bits { return bits{n, 1} }

// The fields that most generations share.
var (
	sdst, ssrc0, ssrc1, simm16 = bits{16, 7}, bits{0, 8}, bits{8, 8}, bits{0, 16}
	src0, vsrc1, vdst          = bits{0, 9}, bits{9, 8}, bits{17, 8}
	wideSources                = []bits{{32, 9}, {41, 9}, {50, 9}}
	secondDword                = []bits{{32, 8}, {40, 8}, {48, 8}, {56, 8}}
	bufferFields               = []bits{{32, 8}, {40, 8}, {48, 5}, {56, 8}}
	flatFields                 = []bits{{32, 8}, {40, 8}, {48, 7}, {56, 8}}
	scalarLoadFields           = []bits{{0, 6}, {6, 7}, {57, 7}}
	anyDataFormat              = [][]setting{{{bit(19), 1}}}
	dmasks                     = [][]setting{{{bits{8, 4}, 1}}, {{bits{8, 4}, 1}, {bit(12), 1}}, {{bits{8, 4}, 15}, {bit(12), 1}, {bit(15), 1}}}
)

const firstVGPR = 256

// sourcePresets tries each source as an SGPR and as a VGPR, under each of the other presets.
func sourcePresets(sources []bits, others ...[]setting) [][]setting {
	var presets [][]setting
	for _, other := range append([][]setting{nil}, others...) {
		for choice := range 1 << len(sources) {
			preset := slices.Clone(other)
			for i, source := range sources {
				preset = append(preset, setting{source, firstVGPR * uint32(choice>>i&1)})
			}
			presets = append(presets, preset)
		}
	}
	return presets
}

func shortFormats() []format {
	anySource := sourcePresets([]bits{src0})
	return []format{
		{name: "SOP1", prefix: "101111101", words: 1, key: []bits{{8, 8}}, fields: []bits{sdst, ssrc0}},
		{name: "SOPC", prefix: "101111110", words: 1, key: []bits{{16, 7}}, fields: []bits{ssrc0, ssrc1}},
		{name: "SOPP", prefix: "101111111", words: 1, key: []bits{{16, 7}}, fields: []bits{simm16}},
		{name: "SOPK", prefix: "1011", words: 1, key: []bits{{23, 5}}, fields: []bits{sdst, simm16}},
		{name: "SOP2", prefix: "10", words: 1, key: []bits{{23, 7}}, fields: []bits{sdst, ssrc0, ssrc1}},
		{name: "VOP1", prefix: "0111111", words: 1, key: []bits{{9, 8}}, fields: []bits{vdst, src0}, presets: anySource, special: "shortVector"},
		{name: "VOPC", prefix: "0111110", words: 1, key: []bits{{17, 8}}, fields: []bits{src0, vsrc1}, presets: anySource, special: "shortCompare"},
		{name: "VOP2", prefix: "0", words: 1, key: []bits{{25, 6}}, fields: []bits{vdst, src0, vsrc1}, presets: anySource, special: "shortVector"},
	}
}

func vop3(prefix string) format {
	// v_cmpx has exec as its destination.
	return format{name: "VOP3", prefix: prefix, words: 2, key: []bits{{16, 10}}, special: "longVector",
		fields: append([]bits{{0, 8}, {8, 7}}, wideSources...), presets: sourcePresets(wideSources, []setting{{bits{0, 8}, 0x7e}})}
}

func vop3p(prefix string, key ...bits) format {
	opSelHi := []setting{{bit(14), 1}, {bits{59, 2}, 3}}
	return format{name: "VOP3P", prefix: prefix, words: 2, key: key, special: "longVector",
		fields: append([]bits{{0, 8}}, wideSources...), presets: sourcePresets(wideSources, opSelHi, opSelHi[:1], opSelHi[1:])}
}

func ds(gds bits, key ...bits) format {
	return format{name: "DS", prefix: "110110", words: 2, key: key, fields: secondDword, presets: [][]setting{nil, {{gds, 1}}}}
}

func export(prefix string) format { return format{name: "EXP", prefix: prefix, words: 2} }

// gcn is gfx8 and gfx9. With AGPRs as operands, a bit of each format chooses them.
func gcn(generation int, agprs bool) []format {
	acc := func(n int) []bits {
		if agprs {
			return []bits{bit(n)}
		}
		return nil
	}
	flat := format{name: "FLAT", prefix: "110111", words: 2, key: []bits{{18, 7}, bit(16)}, fields: flatFields}
	if generation > 8 {
		flat.key = append([]bits{{18, 7}, {14, 2}, bit(16), bit(13)}, acc(55)...)
		flat.off, flat.offset = setting{bits{48, 7}, 0x7f}, bits{0, 13}
	}
	return append(shortFormats(),
		format{name: "SMEM", prefix: "110000", words: 2, key: []bits{{18, 8}}, fields: scalarLoadFields,
			presets: [][]setting{{{bit(17), 1}}, nil}, offset: bits{32, 21}, special: "scalarMemory"},
		export("110001"),
		vop3p("110100111", bits{16, 7}, bit(15), bits{59, 2}),
		vop3("110100"),
		format{name: "VINTRP", prefix: "110101", words: 1, key: []bits{{16, 2}}, fields: []bits{{18, 8}, {0, 8}}},
		ds(bit(16), append([]bits{{17, 8}}, acc(25)...)...),
		flat,
		format{name: "MUBUF", prefix: "111000", words: 2, key: []bits{{18, 7}, {12, 2}, bit(16), bit(55)}, fields: bufferFields},
		format{name: "MTBUF", prefix: "111010", words: 2, key: []bits{{15, 4}, {12, 2}, bit(55)}, fields: bufferFields, presets: anyDataFormat},
		format{name: "MIMG", prefix: "111100", words: 2, key: []bits{{18, 7}}, fields: []bits{{48, 5}, {53, 5}}, presets: dmasks},
	)
}

func gfx10() []format {
	return append(shortFormats(),
		format{name: "SMEM", prefix: "111101", words: 2, key: []bits{{18, 8}}, fields: scalarLoadFields, offset: bits{32, 21}, special: "scalarMemory"},
		export("111110"),
		vop3p("110011", bits{16, 7}),
		vop3("110101"),
		format{name: "VINTRP", prefix: "110010", words: 1, key: []bits{{16, 2}}, fields: []bits{{18, 8}, {0, 8}}},
		ds(bit(17), bits{18, 8}),
		format{name: "FLAT", prefix: "110111", words: 2, key: []bits{{18, 7}, {14, 2}, bit(16), bit(13)}, fields: flatFields,
			off: setting{bits{48, 7}, 0x7d}, offset: bits{0, 12}},
		format{name: "MUBUF", prefix: "111000", words: 2, key: []bits{{18, 8}, {12, 2}, bit(16), bit(55)}, fields: bufferFields},
		format{name: "MTBUF", prefix: "111010", words: 2, key: []bits{{16, 3}, bit(53), {12, 2}}, fields: bufferFields, presets: anyDataFormat},
		format{name: "MIMG", prefix: "111100", words: 2, key: []bits{{18, 7}, bit(0)}, fields: []bits{{48, 5}, {53, 5}},
			presets: dmasks, extra: bits{1, 2}},
	)
}

// dual is two instructions in one. Each half is asked for with a move as the other.
func dual(name, prefix string, words int, opX, opY bits, x, y []bits) format {
	const move = 8
	half := func(op, other bits, fields []bits) format {
		presets := sourcePresets(fields[:1])
		for i := range presets {
			presets[i] = append(presets[i], setting{other, move})
		}
		return format{name: name, prefix: prefix, words: words, key: []bits{op}, fields: fields, presets: presets}
	}
	first, second := half(opX, opY, x), half(opY, opX, y)
	second.special, first.second = "secondHalf", &second
	return first
}

// rdna3 is what gfx11 and gfx12 share.
func rdna3() []format {
	return append(shortFormats(),
		export("111110"),
		vop3p("11001100", bits{16, 8}),
		format{name: "VINTERP", prefix: "11001101", words: 2, key: []bits{{16, 7}}, fields: append([]bits{{0, 8}}, wideSources...),
			presets: sourcePresets(wideSources)},
		format{name: "LDSDIR", prefix: "11001110", words: 1, key: []bits{{20, 2}}, fields: []bits{{0, 8}}},
		dual("VOPD", "110010", 2, bits{22, 4}, bits{17, 5}, []bits{src0, vsrc1, {56, 8}}, []bits{{32, 9}, {41, 8}, {49, 7}}),
		vop3("110101"),
		ds(bit(17), bits{18, 8}),
	)
}

func gfx11() []format {
	return append(rdna3(),
		format{name: "SMEM", prefix: "111101", words: 2, key: []bits{{18, 8}}, fields: scalarLoadFields, offset: bits{32, 21}, special: "scalarMemory"},
		format{name: "FLAT", prefix: "110111", words: 2, key: []bits{{18, 7}, {16, 2}, bit(14), bit(55)}, fields: flatFields,
			off: setting{bits{48, 7}, 0x7c}, offset: bits{0, 13}},
		format{name: "MUBUF", prefix: "111000", words: 2, key: []bits{{18, 8}, {53, 3}}, fields: bufferFields, presets: [][]setting{nil, {{bit(14), 1}}}},
		format{name: "MTBUF", prefix: "111010", words: 2, key: []bits{{15, 4}, {54, 2}}, fields: bufferFields, presets: anyDataFormat},
		format{name: "MIMG", prefix: "111100", words: 2, key: []bits{{18, 8}}, fields: []bits{{48, 5}, {58, 5}},
			presets: append(slices.Clone(dmasks), []setting{{bits{8, 4}, 15}, {bit(7), 1}, {bit(15), 1}}), extra: bit(0)},
	)
}

func gfx12(gfx125 bool) []format {
	scalar := format{name: "SMEM", prefix: "111101", words: 2, key: []bits{{13, 6}}, fields: scalarLoadFields, offset: bits{32, 24}, special: "scalarMemory"}
	flat := format{name: "VFLAT", prefix: "111011", words: 3, key: []bits{{14, 8}, {24, 2}, bit(52), bit(49)},
		fields: []bits{{0, 7}, {32, 8}, {55, 8}, {64, 8}}, off: setting{bits{0, 7}, 0x7c}, offset: bits{72, 24}}
	dmask := bits{22, 4}
	images := [][]setting{{{dmask, 1}}, {{dmask, 3}}, {{dmask, 15}, {bit(4), 1}}}
	image := format{name: "VIMAGE", prefix: "110100", words: 3, key: []bits{{14, 8}}, fields: []bits{{41, 7}}, presets: images}
	scalar.scaled, flat.scaled = bit(56), bit(48)
	formats := rdna3()
	if gfx125 {
		// The tensor instructions have groups of SGPRs in place of addresses.
		image.fields = []bits{{64, 8}, {72, 8}, {80, 8}, {88, 8}}
		image.presets = [][]setting{{{dmask, 1}, {bit(0), 1}, {bits{56, 8}, 0x7c}}}
		formats = append(formats, dual("VOPD3", "11001111", 3, bits{18, 6}, bits{12, 6},
			[]bits{src0, {48, 8}, {56, 8}, {64, 8}}, []bits{{32, 9}, {72, 8}, {80, 8}, {88, 8}}))
	}
	return append(formats, scalar, flat, image,
		format{name: "VBUFFER", prefix: "110001", words: 3, key: []bits{{14, 8}, {62, 2}, bit(22)},
			fields: []bits{{0, 7}, {32, 8}, {41, 7}, {64, 8}}, presets: [][]setting{{{bit(55), 1}}, {{bit(55), 1}, {bit(52), 1}}, nil}},
		format{name: "VSAMPLE", prefix: "111001", words: 3, key: []bits{{14, 8}}, fields: []bits{{41, 7}, {55, 7}}, presets: images},
	)
}
