package isa

import (
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"kernmap/engine/read/lex"
)

// class is what a mnemonic says of an instruction.
type class struct {
	op     Op
	flags  Flags
	writes uint8
	bytes  uint8
}

// classes remembers classify for each of the names, packed so that no lock is needed.
var classes [len(names)]atomic.Uint64

func (in *Inst) setName(name uint16) {
	packed := classes[name].Load()
	if packed == 0 {
		c := classify(names[name])
		packed = uint64(c.op) | uint64(c.writes)<<8 | uint64(c.bytes)<<16 | uint64(c.flags)<<24
		classes[name].Store(packed)
	}
	in.name, in.Op, in.writes, in.Bytes, in.Flags = name, Op(packed), uint8(packed>>8), uint8(packed>>16), Flags(packed>>24)
}

func findName(name string) (uint16, bool) {
	i, found := slices.BinarySearch(names[:], name)
	return uint16(i), found
}

func classify(name string) class {
	if rest, ok := strings.CutPrefix(name, "s_"); ok {
		return classifyScalar(rest)
	}
	if rest, ok := strings.CutPrefix(name, "v_"); ok {
		return classifyVector(strings.TrimPrefix(rest, "dual_"))
	}
	return classifyMemory(name)
}

func computes(op Op) class { return class{op: op, writes: 1} }

// updates is also the safe guess where the first operand may be either: it is read, and then forgotten.
func updates(op Op) class { return class{op: op, writes: 1, flags: Updates} }

func classifyScalar(name string) class {
	switch name {
	case "mov_b32", "mov_b64", "movk_i32":
		return computes(Move)
	case "add_u32", "add_i32", "add_co_u32", "add_co_i32":
		return computes(Add)
	case "addk_i32", "addk_co_i32":
		return updates(Add)
	case "addc_u32", "add_co_ci_u32", "subb_u32", "sub_co_ci_u32":
		return computes(AddCarry)
	case "add_nc_u64":
		return computes(Add64)
	case "sub_u32", "sub_i32", "sub_co_u32", "sub_co_i32":
		return computes(Subtract)
	case "mul_i32":
		return computes(Multiply)
	case "lshl_b32":
		return computes(ShiftLeft)
	case "and_b32":
		return computes(And)
	case "getpc_b64", "get_pc_i64":
		return computes(getPC)
	case "swappc_b64", "swap_pc_i64", "call_b64", "call_i64":
		return computes(Call)
	case "branch":
		return class{op: Branch}
	case "set_gpr_idx_on", "set_gpr_idx_off", "set_vgpr_msb", "setvskip":
		return class{op: IndexVectors}
	}
	size, isLoad := strings.CutPrefix(name, "load_")
	switch {
	case isLoad && loadSize(size) > 0:
		return class{op: ScalarLoad, writes: 1, bytes: loadSize(size), flags: UsesWhole}
	case strings.HasPrefix(name, "endpgm"):
		return class{op: End}
	case lex.StartsWithAny(name, "setpc", "set_pc", "add_pc", "rfe", "subvector", "code_end") || lex.HasAny(name, "_fork", "_join") && name[0] == 'c':
		return class{op: Jump}
	case strings.HasPrefix(name, "cbranch"):
		return class{op: BranchIf}
	case strings.HasPrefix(name, "movrel"):
		return updates(IndexScalars)
	case lex.StartsWithAny(name, "prefetch", "atc_probe", "dcache"):
		return class{op: Prefetch}
	case strings.HasPrefix(name, "cmp"):
		return class{op: Plain, flags: UsesWhole}
	case lex.HasAny(name, "saveexec", "wrexec"):
		return class{op: Plain, writes: 1, flags: WritesExec}
	case strings.Contains(name, "atomic") || lex.StartsWithAny(name, "cmov", "mulk", "bitset", "fmac"):
		return updates(Plain)
	case strings.Contains(name, "store") || lex.StartsWithAny(name, "bitcmp", "set", "wait", "barrier", "wakeup", "sleep", "alloc", "buffer_prefetch"):
		return class{op: Plain}
	}
	return computes(Plain)
}

func classifyVector(name string) class {
	switch name {
	case "mov_b32", "mov_b64", "readfirstlane_b32", "accvgpr_read_b32", "accvgpr_write_b32", "accvgpr_mov_b32":
		return computes(Move)
	case "readlane_b32":
		return computes(ReadLane)
	case "writelane_b32":
		return computes(WriteLane)
	case "add_u32", "add_co_u32", "add_nc_u32":
		return class{op: Add, writes: 1, flags: mayCarry}
	case "addc_u32", "addc_co_u32", "add_co_ci_u32":
		return class{op: AddCarry, writes: 1, flags: mayCarry}
	case "add_nc_u64":
		return computes(Add64)
	case "lshl_add_u64":
		return computes(ShiftAdd64)
	case "sub_u32", "subrev_u32", "mad_u64_u32", "mad_i64_i32":
		return class{op: Plain, writes: 1, flags: mayCarry}
	}
	switch {
	case strings.HasPrefix(name, "cmpx"):
		return class{op: Plain, writes: 1, flags: compares | UsesWhole | WritesExec}
	case strings.HasPrefix(name, "cmp"):
		return class{op: Plain, writes: 1, flags: compares | UsesWhole}
	case strings.Contains(name, "_co_") || lex.StartsWithAny(name, "subb", "div_scale"):
		return class{op: Plain, writes: 1, flags: mayCarry}
	case lex.HasAny(name, "movrel", "swaprel"):
		return class{op: Plain, writes: 1, flags: AnyVector}
	case strings.Contains(name, "swap"):
		return class{op: Plain, writes: 2, flags: Updates}
	case strings.Contains(name, "ld_scale"):
		return class{op: Plain}
	case lex.HasAny(name, "mac", "wmma", "permlane") || lex.StartsWithAny(name, "dot2c", "dot4c", "dot8c", "dot2acc"):
		return updates(Plain)
	case strings.HasSuffix(name, "_f64"):
		return class{op: Plain, writes: 1, flags: UsesWhole}
	}
	return computes(Plain)
}

func classifyMemory(name string) class {
	kind, size, isLoad := strings.Cut(name, "_load_")
	isLoad = isLoad || strings.HasPrefix(name, "ds_read")
	c := updates(Plain)
	switch {
	case kind == "global" && loadSize(size) > 0:
		c = class{op: VectorLoad, writes: 1, bytes: loadSize(size), flags: loadsGlobal}
	case kind == "flat" && loadSize(size) > 0:
		c = class{op: VectorLoad, writes: 1, bytes: loadSize(size)}
	case strings.Contains(name, "prefetch"):
		c = class{op: Prefetch}
	case lex.StartsWithAny(name, "image", "exp") || strings.Contains(name, "_block"):
		c = class{op: Plain, flags: AnyVector}
	case lex.HasAny(name, "store", "write", "_lds"):
		c = class{op: Plain}
	case strings.Contains(name, "_load_tr"): // how much it writes depends on the size of the wave
	case isLoad && strings.Contains(kind, "buffer"):
		c = class{op: Plain, writes: 1, flags: loadsBuffer}
	case isLoad:
		c = computes(Plain)
	}
	// Of a buffer's descriptor, the address is only a part, and a store may copy padding.
	if strings.HasPrefix(name, "global") {
		c.flags |= UsesWhole
	}
	// An exchange in LDS is named as a store, but returns a value.
	if strings.Contains(name, "_rtn") {
		c.writes, c.flags = 1, c.flags|Updates
	}
	return c
}

// loadSize reads the end of a load's name, such as "dwordx2", "b64" or "d16_hi_u8". It gives 0 for any other load.
func loadSize(suffix string) uint8 {
	suffix = strings.TrimSuffix(strings.TrimSuffix(suffix, "_hi"), "_d16")
	suffix = strings.TrimPrefix(strings.TrimPrefix(suffix, "d16_"), "hi_")
	switch suffix {
	case "ubyte", "sbyte", "u8", "i8":
		return 1
	case "ushort", "sshort", "short", "u16", "i16":
		return 2
	case "dword":
		return 4
	}
	if dwords, ok := strings.CutPrefix(suffix, "dwordx"); ok {
		n, _ := strconv.Atoi(dwords)
		return uint8(4 * n)
	}
	n, _ := strconv.Atoi(strings.TrimPrefix(suffix, "b"))
	return uint8(n / 8)
}
