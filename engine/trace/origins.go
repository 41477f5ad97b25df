package trace

import "slices"

// originSet is a set of loaded dwords. Above 0 it is the number of a single one, and below 0 it indexes the unions.
type originSet int32

// preloaded stands for the hardware where an instruction's index is expected.
const preloaded = -1

// origins numbers the dwords that loads and preloading bring.
type origins struct {
	// firstOrigin has the number of each load's first dword, by the instruction's index.
	firstOrigin map[int32]originSet
	originCount originSet
	unions      [][]originSet
	unionOf     map[[2]originSet]originSet
}

// originsOf gives the number of an instruction's first dword. The others follow it.
func (o *origins) originsOf(inst int32, dwords int) originSet {
	if o.firstOrigin == nil {
		o.firstOrigin = map[int32]originSet{}
	}
	if o.firstOrigin[inst] == 0 {
		o.firstOrigin[inst] = o.originCount + 1
		o.originCount += originSet(dwords)
	}
	return o.firstOrigin[inst]
}

// members lists a set that is not empty. A single dword is put in the buffer.
func (o *origins) members(set originSet, buffer *[1]originSet) []originSet {
	if set < 0 {
		return o.unions[^set]
	}
	buffer[0] = set
	return buffer[:]
}

// union gives a itself where b adds nothing, so that a state is seen to settle.
func (f *Flow) union(a, b originSet) originSet {
	switch {
	case a == b || b == 0:
		return a
	case a == 0:
		return b
	}
	pair := [2]originSet{a, b}
	if known, ok := f.unionOf[pair]; ok {
		return known
	}
	var oneA, oneB [1]originSet
	first := f.members(a, &oneA)
	all := slices.Concat(first, f.members(b, &oneB))
	slices.Sort(all)
	all = slices.Compact(all)
	f.work -= 16 + 4*len(all)
	set := a
	if len(all) > len(first) {
		set, f.unions = ^originSet(len(f.unions)), append(f.unions, all)
	}
	if f.unionOf == nil {
		f.unionOf = map[[2]originSet]originSet{}
	}
	f.unionOf[pair] = set
	return set
}
