package llvmir

import (
	"math/bits"
	"math/rand/v2"
	"slices"
	"strings"
)

// useIndex finds the uses of a local name without a tree of instructions. It is a hash
// table of offsets for the whole text; each function's names are salted apart.
type useIndex struct {
	// buckets and use.previous hold an index into uses plus 1, or 0 at a chain's end.
	buckets []int32
	uses    []use
	// instructions holds the offset at which each instruction starts, ascending.
	instructions []int32
	seed         uint32
}

// use is one mention of a local name. at is the offset of its %.
type use struct{ at, previous int32 }

func newUseIndex(text string) useIndex {
	names := strings.Count(text, "%")
	return useIndex{
		buckets:      make([]int32, 1<<bits.Len(uint(names/4))),
		uses:         make([]use, 0, names),
		instructions: make([]int32, 0, names/2),
		seed:         rand.Uint32(), // Only keeps chosen names from colliding.
	}
}

func (x *useIndex) bucket(salt int, name string) *int32 {
	const prime = 0x9e3779b1
	hash := (x.seed + uint32(salt)) * prime
	for i := range len(name) {
		hash = (bits.RotateLeft32(hash, 5) ^ uint32(name[i])) * prime
	}
	return &x.buckets[uint64(hash)*uint64(len(x.buckets))>>32]
}

func (x *useIndex) add(salt int, name string, at int) {
	bucket := x.bucket(salt, name)
	x.uses = append(x.uses, use{int32(at), *bucket})
	*bucket = int32(len(x.uses))
}

// usesOf lists the offsets at which a body uses a name, in the order of the text.
func (r *reader) usesOf(b *bodyIndex, name string) []int { return r.mentionsOf(b, name, false) }

func (r *reader) mentionsOf(b *bodyIndex, name string, definitions bool) []int {
	var found []int
	for i := *r.uses.bucket(b.start, name); i != 0; i = r.uses.uses[i-1].previous {
		at := int(r.uses.uses[i-1].at)
		if at < b.start {
			break
		}
		end := r.identifierEnd(at + 1)
		isDefinition := r.byteAt(r.skipBlanks(end)) == '='
		if at < b.end && key(r.src[at+1:end]) == name && isDefinition == definitions {
			found = append(found, at)
		}
	}
	slices.Reverse(found)
	return found
}

// instruction is the little that is parsed of every instruction that gets a look.
type instruction struct {
	start int
	// result is the key of the name that it defines, or "".
	result string
	opcode string
}

// instructionAt finds the instruction that holds an offset, and leaves the scanner after its opcode.
func (r *reader) instructionAt(b *bodyIndex, at int) instruction {
	in := instruction{start: b.start}
	if i, _ := slices.BinarySearch(r.uses.instructions, int32(at)+1); i > 0 {
		in.start = max(b.start, int(r.uses.instructions[i-1]))
	}
	r.seek(in.start)
	if r.tok.kind == local {
		in.result = key(r.next().text[1:])
		r.next()
	}
	in.opcode = r.next().text
	if strings.HasSuffix(in.opcode, "tail") {
		in.opcode = r.next().text
	}
	return in
}

// instructionEnd is where the next instruction starts.
func (r *reader) instructionEnd(b *bodyIndex, in instruction) int {
	if i, _ := slices.BinarySearch(r.uses.instructions, int32(in.start)+1); i < len(r.uses.instructions) {
		return min(b.end, int(r.uses.instructions[i]))
	}
	return b.end
}
