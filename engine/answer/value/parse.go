package value

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"kernmap/engine/diag"
	"kernmap/engine/layout"
)

// MaxBytes is the size of the largest value that Parse makes.
const MaxBytes = 4096

// Parse gives the bytes of a value: a number, or "[1, 2]" for a vector or array.
// A vector's unused tail is left out. An error is a phrase that follows the value.
func Parse(content layout.Content, size int, text string) ([]byte, error) {
	if size == 0 || size > MaxBytes {
		return nil, fmt.Errorf("cannot fill %s; a value has 1 to %d", diag.Count(size, "byte"), MaxBytes)
	}
	if content.Elements == 0 || content.ElementSize == 0 {
		return parseScalar(content.Class, size, text)
	}
	parts := strings.Fields(strings.ReplaceAll(strings.Trim(text, "[]{}<>()"), ",", " "))
	if len(parts) != content.Elements {
		return nil, fmt.Errorf("has %s, and the type has %d: write them as [1, 2, …]", diag.Count(len(parts), "element"), content.Elements)
	}
	var data []byte
	for _, part := range parts {
		element, err := parseScalar(content.Class, content.ElementSize, part)
		if err != nil {
			return nil, fmt.Errorf("has an element that %w", err)
		}
		data = append(data, element...)
	}
	return data, nil
}

func parseScalar(class layout.Class, size int, text string) ([]byte, error) {
	text = strings.ToLower(text)
	switch text {
	case "null", "nullptr", "false":
		text = "0"
	case "true":
		text = "1"
	}
	n, whole := Integer(text)
	isFloat := class == layout.Float || class == layout.BFloat
	isBits := whole && strings.HasPrefix(text, "0x") // of a float, or of a negative number
	switch {
	case isFloat && !isBits, class == "" && !whole:
		return parseFloat(class, size, text)
	case !whole:
		return nil, fmt.Errorf("is not a whole number")
	}
	low, high := new(big.Int).Neg(powerOfTwo(8*size-1)), powerOfTwo(8*size)
	switch {
	case class == layout.Bool:
		low, high = new(big.Int), big.NewInt(2)
	case class == layout.Unsigned || class == layout.Pointer:
		low = new(big.Int)
	case class == layout.Signed && !isBits:
		high = powerOfTwo(8*size - 1)
	}
	if n.Cmp(low) < 0 || n.Cmp(high) >= 0 {
		if size > 8 {
			return nil, fmt.Errorf("does not fit in %d bytes", size)
		}
		return nil, fmt.Errorf("is outside the range %v to %v", low, high.Sub(high, big.NewInt(1)))
	}
	data := n.Mod(n, powerOfTwo(8*size)).FillBytes(make([]byte, size))
	slices.Reverse(data)
	return data, nil
}

// maxDigits keeps the conversion of a number, which is quadratic, short.
const maxDigits = 256

// Integer reads a decimal, 0x or 0b number. A leading zero does not mean octal.
func Integer(text string) (*big.Int, bool) {
	if len(text) > maxDigits {
		return nil, false
	}
	if strings.ContainsAny(text, "xXbB") {
		return new(big.Int).SetString(text, 0)
	}
	return new(big.Int).SetString(strings.ReplaceAll(text, "_", ""), 10)
}

func parseFloat(class layout.Class, size int, text string) ([]byte, error) {
	if size != 2 && size != 4 && size != 8 {
		return nil, fmt.Errorf("cannot be written to %s; give the bits, as 0x…", diag.Count(size, "byte"))
	}
	if !strings.HasSuffix(text, "inf") {
		text = strings.TrimSuffix(text, "f")
	}
	width := 64
	if size == 4 {
		width = 32
	}
	f, err := strconv.ParseFloat(text, width)
	if err != nil && f == 0 {
		return nil, fmt.Errorf("is not a number")
	}
	var data []byte
	switch size {
	case 2:
		data = binary.LittleEndian.AppendUint16(nil, narrowOf(class).encode(f))
	case 4:
		data = binary.LittleEndian.AppendUint32(nil, math.Float32bits(float32(f)))
	default:
		data = binary.LittleEndian.AppendUint64(nil, math.Float64bits(f))
	}
	if err != nil || math.IsInf(floatOf(class, data), 0) && !math.IsInf(f, 0) {
		return nil, fmt.Errorf("is too large for a float of %d bytes", size)
	}
	return data, nil
}
