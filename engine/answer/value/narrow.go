package value

import (
	"math"

	"kernmap/engine/layout"
)

// narrow is a 16-bit binary floating-point format, known by the width of its fraction.
type narrow int

func narrowOf(class layout.Class) narrow {
	if class == layout.BFloat {
		return 7
	}
	return 10
}

const signBit = 0x8000

func (n narrow) infinity() uint16 { return (signBit - 1) >> n << n }

// minExponent is the exponent of the smallest normal number.
func (n narrow) minExponent() int { return 2 - 1<<(14-n) }

func (n narrow) decode(bits uint16) float64 {
	magnitude := bits &^ signBit
	exponent, fraction := int(magnitude>>n), float64(magnitude&(1<<n-1))
	var f float64
	switch {
	case magnitude > n.infinity():
		return math.NaN()
	case magnitude == n.infinity():
		f = math.Inf(1)
	case exponent == 0:
		f = math.Ldexp(fraction, n.minExponent()-int(n))
	default:
		f = math.Ldexp(1+math.Ldexp(fraction, -int(n)), exponent-1+n.minExponent())
	}
	if bits&signBit != 0 {
		return -f
	}
	return f
}

// encode rounds to nearest, ties to even.
func (n narrow) encode(f float64) uint16 {
	if math.IsNaN(f) {
		return n.infinity() | 1<<(n-1)
	}
	var sign uint16
	if math.Signbit(f) {
		sign = signBit
	}
	exponent := max(math.Ilogb(f), n.minExponent())
	if exponent > 1-n.minExponent() {
		return sign | n.infinity()
	}
	// The leading 1, and any carry out of the fraction, add to the exponent's bits.
	significand := math.RoundToEven(math.Ldexp(math.Abs(f), int(n)-exponent))
	return sign | (uint16(exponent-n.minExponent())<<n + uint16(significand))
}
