package preprocess

import (
	"slices"
	"sync"

	"kernmap/engine/read/source/token"
)

// outputs holds the lists that readings with headers collect their tokens in, since nothing tells how long those get.
var outputs = sync.Pool{New: func() any { return new([]token.Token) }}

func (r *Result) borrowTokens() {
	r.borrowed = outputs.Get().(*[]token.Token)
	r.Tokens = (*r.borrowed)[:0]
}

// keepTokens swaps a borrowed list for a copy of the right size.
func (r *Result) keepTokens() {
	if r.borrowed != nil {
		own := slices.Clone(r.Tokens)
		r.Release()
		r.Tokens = own
	}
}

// Release lets the next reading have the memory of Tokens, which must not be used again.
func (r *Result) Release() {
	if r.borrowed != nil {
		*r.borrowed = r.Tokens
		outputs.Put(r.borrowed)
	}
	r.Tokens, r.borrowed = nil, nil
}

// buffers are the lists of tokens that finished expansions left. Macros can expand a hundred thousand times in a file.
type buffers [][]token.Token

func (b *buffers) take() []token.Token {
	last := len(*b) - 1
	if last < 0 {
		return nil
	}
	buffer := (*b)[last]
	*b = (*b)[:last]
	return buffer[:0]
}

func (b *buffers) giveBack(buffer []token.Token) {
	if cap(buffer) > 0 {
		*b = append(*b, buffer)
	}
}

// nameFilter tells most words from the names that were added, far sooner than a map can.
type nameFilter [512]uint64

func (f *nameFilter) bit(name string) (word *uint64, mask uint64) {
	sample := uint32(len(name))
	if n := len(name); n > 0 {
		sample = sample<<24 ^ uint32(name[0])<<16 ^ uint32(name[n/2])<<8 ^ uint32(name[n-1])
	}
	hash := sample * 2654435761 >> 17
	return &f[hash/64], 1 << (hash % 64)
}

func (f *nameFilter) add(name string) {
	word, mask := f.bit(name)
	*word |= mask
}

func (f *nameFilter) mayHave(name string) bool {
	word, mask := f.bit(name)
	return *word&mask != 0
}
