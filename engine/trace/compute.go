package trace

import (
	"kernmap/engine/read/isa"
)

// packetKernarg is the offset of kernarg_address in hsa_kernel_dispatch_packet_t.
const packetKernarg = 40

// compute follows an instruction that moves a pointer, loads through one, or makes a constant. It reports whether it did.
func (f *Flow) compute(in *isa.Inst) bool {
	if len(in.Writes()) == 0 {
		return false
	}
	switch in.Op {
	case isa.ScalarLoad, isa.VectorLoad:
		return f.load(in)
	case isa.WriteLane:
		return f.writeLane(in)
	case isa.ReadLane:
		return f.readLane(in)
	}
	result, ok := f.arithmetic(in)
	return ok && f.assign(in, result)
}

// pair is the value of up to two registers.
type pair [2]value

// assign writes a result, unless the destination is one in which a pointer cannot be followed.
func (f *Flow) assign(in *isa.Inst, result pair) bool {
	to := in.Writes()[0]
	f.usesVectors = f.usesVectors || to.First.IsVector() && result != pair{}
	if to.Count > 2 || !f.canFollow(to.First) {
		return false
	}
	for _, carry := range in.Writes()[1:] {
		for r := carry.First; r < carry.End(); r++ {
			f.write(r, value{})
		}
	}
	for i := range isa.Register(to.Count) {
		f.write(to.First+i, result[i])
	}
	if result[0].kind == low {
		f.record(event{kind: copies, value: result[0]})
	}
	return true
}

func (f *Flow) canFollow(r isa.Register) bool {
	if r.IsVector() {
		return f.mode&indexing == 0
	}
	return r.IsSGPR() || r >= isa.FirstTTMP && r < isa.M0
}

// read gives an operand's value.
func (f *Flow) read(in *isa.Inst, o isa.Operand) (p pair) {
	if n, isConstant := in.Constant(o); isConstant {
		return pair{{kind: constant, n: n}, {kind: constant, n: n >> 31}}
	}
	for i := range isa.Register(min(o.Count, 2)) {
		p[i] = f.values[o.First+i].content()
		if f.spillsPointer(o.First + i) {
			p[i] = value{kind: perhapsLow}
		}
	}
	return p
}

// need gives the constant in an operand. If it is not known, the next round follows the constants of that register.
func (f *Flow) need(in *isa.Inst, o isa.Operand) (int32, bool) {
	v := f.read(in, o)[0]
	if v.kind != constant {
		f.lacksConstant = true
		f.want(o)
	}
	return v.n, v.kind == constant
}

func (f *Flow) want(o isa.Operand) {
	o.Count = min(o.Count, 1)
	if o.Count > 0 && !f.wanted.overlaps(o) {
		f.wanted.add(o.First)
		f.wantsAny, f.wantedMore = true, true
	}
}

func (f *Flow) arithmetic(in *isa.Inst) (pair, bool) {
	sources := in.Reads()
	switch in.Op {
	case isa.Move:
		f.wantSources(in, sources[:1])
		return f.read(in, sources[0]), true
	case isa.ShiftAdd64:
		if shift, known := in.Constant(sources[1]); !known || shift != 0 {
			return pair{}, false
		}
		return f.sum(in, sources[0], sources[2])
	case isa.Add, isa.Add64, isa.Subtract:
		return f.sum(in, sources[0], sources[1])
	case isa.Multiply, isa.ShiftLeft:
		return f.fold(in, sources[0], sources[1])
	case isa.AddCarry, isa.And:
		return f.adjustHigh(in, sources[0], sources[1])
	}
	return pair{}, false
}

func (f *Flow) wantSources(in *isa.Inst, sources []isa.Operand) {
	if f.wanted.overlaps(in.Writes()[0]) {
		for _, o := range sources {
			f.want(o)
		}
	}
}

// sum moves a pointer by a constant.
func (f *Flow) sum(in *isa.Inst, a, b isa.Operand) (pair, bool) {
	if in.Op != isa.Subtract && f.read(in, b)[0].kind == low {
		a, b = b, a
	}
	pointer := f.read(in, a)
	if pointer[0].kind != low {
		return f.fold(in, a, b)
	}
	distance, known := f.need(in, b)
	if in.Op == isa.Subtract {
		distance = -distance
	}
	pointer[0].n += distance
	return pointer, known && !f.read(in, b)[1].mayBePointer()
}

// fold computes with two constants.
func (f *Flow) fold(in *isa.Inst, a, b isa.Operand) (pair, bool) {
	f.wantSources(in, []isa.Operand{a, b})
	x, y := f.read(in, a)[0], f.read(in, b)[0]
	if x.kind != constant || y.kind != constant {
		return pair{}, false
	}
	switch in.Op {
	case isa.Add:
		x.n += y.n
	case isa.Subtract:
		x.n -= y.n
	case isa.Multiply:
		x.n *= y.n
	case isa.ShiftLeft:
		x.n <<= y.n & 31
	default:
		return pair{}, false
	}
	return pair{x}, true
}

// adjustHigh passes a high half through the addition of a carry, or through a mask that keeps a 48-bit address.
func (f *Flow) adjustHigh(in *isa.Inst, a, b isa.Operand) (pair, bool) {
	const addressBits = 0xffff
	if f.read(in, b)[0].kind == high {
		a, b = b, a
	}
	half := f.read(in, a)[0]
	if half.kind != high {
		return pair{}, false
	}
	n, known := f.need(in, b)
	if in.Op == isa.And {
		return pair{half}, known && n&addressBits == addressBits
	}
	return pair{half}, known && (n == 0 || n == -1)
}

// address gives where a load reads, if that is a known place in the segment or the packet.
func (f *Flow) address(in *isa.Inst) (value, bool) {
	sources := in.Reads()
	base, offsets := sources[0], sources[1:]
	if in.Op == isa.VectorLoad && len(sources) > 1 && sources[1].Count > 0 {
		base, offsets = sources[1], sources[:1]
	}
	pointer := f.read(in, base)
	at := pointer[0]
	if at.kind != low || pointer[1] != (value{kind: high, space: at.space}) {
		return at, false
	}
	at.n += in.Offset
	for _, o := range offsets {
		n, known := f.need(in, o)
		if !known {
			return at, false
		}
		if in.Flags&isa.Scaled != 0 && o.Count > 0 {
			n *= int32(in.Bytes)
		}
		at.n += n
	}
	if in.Op == isa.ScalarLoad {
		at.n &^= int32(min(in.Bytes, 4)) - 1 // the hardware ignores the low bits
	}
	return at, true
}

func (f *Flow) load(in *isa.Inst) bool {
	at, known := f.address(in)
	to := in.Writes()[0]
	// The packet holds the segment's address, of which any part but the plain whole cannot be followed.
	readsPointer := at.space == packet && at.n < packetKernarg+4 && at.n+int32(in.Bytes) > packetKernarg
	isPlain := in.Bytes >= 4 && at.n%4 == 0 && f.canFollow(to.First)
	losesPointer := readsPointer && !isPlain
	if !known || to.Count == 0 || losesPointer {
		return false
	}
	f.record(event{kind: loads, value: at})
	first := f.originsOf(f.at, int(to.Count))
	for i := range int32(to.Count) {
		v := value{origins: first + originSet(i)}
		if offset := at.n + 4*i; at.space == packet && offset == packetKernarg {
			v.kind = low
		} else if at.space == packet && offset == packetKernarg+4 {
			v.kind = high
		}
		f.write(to.First+isa.Register(i), v)
	}
	return true
}
