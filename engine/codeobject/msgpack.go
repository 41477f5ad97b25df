package codeobject

import "kernmap/engine/diag"

// cursor walks MessagePack in place, and keeps the first fault; after one, it reads only zero values.
// Unlike a general decoder it steps over a value without recursion or allocation, which is most of listing a library.
type cursor struct {
	data []byte
	at   int
	// origin is where data lies in the file.
	origin region
	fault  error
}

type tokenKind byte

const (
	otherToken tokenKind = iota
	integerToken
	boolToken
	stringToken
	arrayToken
	mapToken
)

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

func (c *cursor) take(n int64) []byte {
	if n > int64(len(c.data)-c.at) {
		c.fail(c.at, "the metadata ends in the middle of a value")
		return nil
	}
	c.at += int(n)
	return c.data[c.at-int(n) : c.at]
}

// bigEndian reads an unsigned number of 1, 2, 4 or 8 bytes.
func (c *cursor) bigEndian(log2Size byte) (n int64) {
	for _, b := range c.take(1 << log2Size) {
		n = n<<8 | int64(b)
	}
	return n
}

// token reads a value's header: its number, or its length. A string's bytes and a container's items follow.
func (c *cursor) token() (tokenKind, int64) {
	if c.at >= len(c.data) {
		c.take(1)
		return otherToken, 0
	}
	code := c.data[c.at]
	c.at++
	switch {
	case code < 0x80 || code >= 0xe0:
		return integerToken, int64(int8(code))
	case code < 0x90:
		return mapToken, int64(code & 0xf)
	case code < 0xa0:
		return arrayToken, int64(code & 0xf)
	case code < 0xc0:
		return stringToken, int64(code & 0x1f)
	}
	return c.longToken(code)
}

func (c *cursor) longToken(code byte) (tokenKind, int64) {
	switch code {
	case 0xc0:
	case 0xc2, 0xc3:
		return boolToken, int64(code & 1)
	case 0xc4, 0xc5, 0xc6: // binary
		c.take(c.bigEndian(code - 0xc4))
	case 0xc7, 0xc8, 0xc9: // extension
		c.take(c.bigEndian(code-0xc7) + 1)
	case 0xca, 0xcb: // float
		c.take(4 << (code - 0xca))
	case 0xcc, 0xcd, 0xce, 0xcf:
		return integerToken, c.bigEndian(code - 0xcc)
	case 0xd0, 0xd1, 0xd2, 0xd3:
		unused := 64 - 8<<(code-0xd0)
		return integerToken, c.bigEndian(code-0xd0) << unused >> unused
	case 0xd4, 0xd5, 0xd6, 0xd7, 0xd8: // extension of a fixed size
		c.take(1<<(code-0xd4) + 1)
	case 0xd9, 0xda, 0xdb:
		return stringToken, c.bigEndian(code - 0xd9)
	case 0xdc, 0xdd:
		return arrayToken, c.bigEndian(code - 0xdc + 1)
	case 0xde, 0xdf:
		return mapToken, c.bigEndian(code - 0xde + 1)
	default:
		c.fail(c.at-1, "the metadata holds the byte %#x, which MessagePack never uses", code)
	}
	return otherToken, 0
}

func (c *cursor) skip() {
	for left := int64(1); left > 0 && c.fault == nil; left-- {
		switch kind, n := c.token(); kind {
		case stringToken:
			c.take(n)
		case arrayToken:
			left += n
		case mapToken:
			left += 2 * n
		default:
		}
	}
}

func (c *cursor) expect(want tokenKind, what string) int64 {
	at := c.at
	kind, n := c.token()
	if kind != want {
		c.fail(at, "the metadata has the wrong kind of value for %s", what)
		return 0
	}
	return n
}

func (c *cursor) bytes(what string) []byte { return c.take(c.expect(stringToken, what)) }

// items stops at each item of a list, which the caller must read or skip.
func (c *cursor) items(what string, visit func()) {
	// LLVM writes nil for a key that hand-written YAML leaves empty.
	if c.at < len(c.data) && (c.data[c.at] == 0xc0 || c.data[c.at] == 0xa0) {
		c.at++
		return
	}
	for n := c.expect(arrayToken, what); n > 0 && c.fault == nil; n-- {
		visit()
	}
}

// keys stops at each value of a map, which the caller must read or skip.
func (c *cursor) keys(what string, visit func(key []byte)) {
	for n := c.expect(mapToken, what); n > 0 && c.fault == nil; n-- {
		visit(c.bytes("a key"))
	}
}
