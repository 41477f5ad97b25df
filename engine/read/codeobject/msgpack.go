package codeobject

import (
	"errors"

	"github.com/tinylib/msgp/msgp"

	"kernmap/engine/diag"
)

// cursor walks MessagePack in place, and keeps the first fault; after one, it reads only zero values.
type cursor struct {
	data []byte
	at   int
	// origin is where data lies in the file.
	origin region
	fault  error
}

func (c *cursor) fail(at int, format string, args ...any) {
	if c.fault == nil {
		c.fault = c.origin.damaged(uint64(at), format, args...)
	}
	c.at = len(c.data)
}

func (c *cursor) refuse(at int, fault *diag.Diagnostic) {
	if c.fault == nil && fault != nil {
		c.fault, c.at = c.origin.place(uint64(at), fault), len(c.data)
	}
}

// advance moves past a value that was read, or records why it could not be.
func (c *cursor) advance(rest []byte, err error, what string) {
	switch {
	case err == nil:
		c.at = len(c.data) - len(rest)
	case errors.Is(err, msgp.ErrShortBytes):
		c.fail(c.at, "the metadata ends in the middle of %s", what)
	default:
		c.fail(c.at, "the metadata has the wrong kind of value for %s", what)
	}
}

func read[T any](c *cursor, decode func([]byte) (T, []byte, error), what string) T {
	value, rest, err := decode(c.data[c.at:])
	c.advance(rest, err, what)
	return value
}

func (c *cursor) skip() {
	rest, err := msgp.Skip(c.data[c.at:])
	c.advance(rest, err, "a value")
}

func (c *cursor) bytes(what string) []byte { return read(c, msgp.ReadStringZC, what) }

// items stops at each item of a list, which the caller must read or skip.
func (c *cursor) items(what string, visit func()) {
	// LLVM writes nil or an empty string for a key that hand-written YAML leaves empty.
	if text, _, err := msgp.ReadStringZC(c.data[c.at:]); msgp.IsNil(c.data[c.at:]) || err == nil && len(text) == 0 {
		c.skip()
		return
	}
	for n := read(c, msgp.ReadArrayHeaderBytes, what); n > 0 && c.fault == nil; n-- {
		visit()
	}
}

// keys stops at each value of a map, which the caller must read or skip.
func (c *cursor) keys(what string, visit func(key []byte)) {
	for n := read(c, msgp.ReadMapHeaderBytes, what); n > 0 && c.fault == nil; n-- {
		visit(c.bytes("a key"))
	}
}
