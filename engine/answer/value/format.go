// Package value turns the little-endian bytes of a field into text, and text into those bytes.
package value

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"kernmap/engine/layout"
)

// How much of a long value is spelled before "…".
const (
	shownBytes    = 32
	shownElements = 16
)

// Hex spells bytes in memory order: "e8 03 00 00".
func Hex(data []byte) string {
	if len(data) > shownBytes {
		return fmt.Sprintf("% x …", data[:shownBytes])
	}
	return fmt.Sprintf("% x", data)
}

// Format reads a field's bytes as its content says. Bytes that have no reading give "".
func Format(content layout.Content, data []byte) string {
	if content.Elements == 0 || content.ElementSize == 0 {
		return formatScalar(content.Class, data)
	}
	count := min(content.Elements, len(data)/content.ElementSize)
	parts := make([]string, min(count, shownElements))
	for i := range parts {
		parts[i] = formatScalar(content.Class, data[i*content.ElementSize:][:content.ElementSize])
	}
	if count > len(parts) {
		parts = append(parts, "…")
	}
	return "[" + strings.Join(parts, ", ") + "]"
}

// FormatMember reads a member from its own bytes, which for a bit-field hold other members too.
func FormatMember(member layout.Member, data []byte) string {
	if member.Bits == 0 {
		return Format(member.Content, data)
	}
	n := unsigned(data)
	n.Rsh(n, uint(member.BitOffset)).Mod(n, powerOfTwo(member.Bits))
	if member.Class == layout.Signed {
		n = signed(n, member.Bits)
	}
	return n.String()
}

func formatScalar(class layout.Class, data []byte) string {
	if len(data) == 0 || len(data) > shownBytes {
		return ""
	}
	n := unsigned(data)
	negative := data[len(data)-1] >= 0x80
	switch class {
	case layout.Pointer:
		return fmt.Sprintf("0x%x", n)
	case layout.Unsigned:
		return n.String()
	case layout.Signed:
		return signed(n, 8*len(data)).String()
	case layout.Integer:
		if negative {
			return signed(n, 8*len(data)).String() + " or " + n.String()
		}
		return n.String()
	case layout.Bool:
		if n.BitLen() > 1 {
			return n.String() + " (neither true nor false)"
		}
		return strconv.FormatBool(n.Sign() != 0)
	case layout.Float, layout.BFloat:
		return formatFloat(class, data)
	case layout.Aggregate:
		return ""
	}
	return formatUntyped(n, data)
}

// formatUntyped serves compiled kernels, whose metadata gives a size and no type.
func formatUntyped(n *big.Int, data []byte) string {
	switch len(data) {
	case 1, 2:
		return formatScalar(layout.Integer, data)
	case 4, 8:
		text := formatScalar(layout.Integer, data)
		// A small integer read as a float is denormal or NaN, and is then not worth showing.
		if f := math.Abs(floatOf(layout.Float, data)); f > 1e-12 && f < 1e12 {
			text += " (as a float, " + formatFloat(layout.Float, data) + ")"
		} else if n.BitLen() > 32 {
			text += fmt.Sprintf(" (0x%x)", n)
		}
		return text
	}
	return ""
}

func formatFloat(class layout.Class, data []byte) string {
	switch len(data) {
	case 2:
		f := floatOf(class, data)
		// The shortest digits that read back as the same 16 bits.
		for digits := 1; digits < 6; digits++ {
			rounded, _ := strconv.ParseFloat(strconv.FormatFloat(f, 'g', digits, 64), 64)
			if narrowOf(class).encode(rounded) == binary.LittleEndian.Uint16(data) {
				return strconv.FormatFloat(rounded, 'g', -1, 64)
			}
		}
		return strconv.FormatFloat(f, 'g', -1, 32)
	case 4, 8:
		return strconv.FormatFloat(floatOf(class, data), 'g', -1, 8*len(data))
	}
	return ""
}

func floatOf(class layout.Class, data []byte) float64 {
	switch len(data) {
	case 2:
		return narrowOf(class).decode(binary.LittleEndian.Uint16(data))
	case 4:
		return float64(math.Float32frombits(binary.LittleEndian.Uint32(data)))
	}
	return math.Float64frombits(binary.LittleEndian.Uint64(data))
}

func unsigned(littleEndian []byte) *big.Int {
	bigEndian := slices.Clone(littleEndian)
	slices.Reverse(bigEndian)
	return new(big.Int).SetBytes(bigEndian)
}

func signed(n *big.Int, bits int) *big.Int {
	if n.Bit(bits-1) == 0 {
		return n
	}
	return new(big.Int).Sub(n, powerOfTwo(bits))
}

func powerOfTwo(exponent int) *big.Int { return new(big.Int).Lsh(big.NewInt(1), uint(exponent)) }
