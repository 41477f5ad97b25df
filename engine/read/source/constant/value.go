package constant

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"
)

// Value is an integer with as much of its C type as arithmetic needs.
type Value struct {
	N        int64
	Unsigned bool
	// Wide says 64 bits, not 32.
	Wide bool
}

// Size is a value of type size_t.
func Size(n int) Value { return Value{N: int64(n), Unsigned: true, Wide: true} }

// Truth is the value of a condition.
func Truth(holds bool) Value {
	if holds {
		return Value{N: 1}
	}
	return Value{}
}

// Convert casts to an integer type of the given bytes, and promotes the result.
func (v Value) Convert(bytes int, unsigned bool) Value {
	dropped := 64 - 8*min(bytes, 8)
	n := v.N << dropped >> dropped
	if unsigned {
		n = int64(uint64(v.N) << dropped >> dropped)
	}
	return Value{N: n, Unsigned: unsigned && bytes >= 4, Wide: bytes > 4}
}

// Negative reports whether the value is below 0.
func (v Value) Negative() bool { return v.N < 0 && !v.Unsigned }

func (v Value) bytes() int {
	if v.Wide {
		return 8
	}
	return 4
}

// with gives n in the type of v.
func (v Value) with(n int64) Value { return Value{N: n}.Convert(v.bytes(), v.Unsigned) }

// common applies the usual arithmetic conversions.
func common(a, b Value) (Value, Value) {
	both := a
	if b.bytes() > a.bytes() || b.bytes() == a.bytes() && b.Unsigned {
		both = b
	}
	return both.with(a.N), both.with(b.N)
}

func apply(operator string, a, b Value) (result Value, defined bool) {
	switch operator {
	case "&&":
		return Truth(a.N != 0 && b.N != 0), true
	case "||":
		return Truth(a.N != 0 || b.N != 0), true
	case "<<", ">>":
		defined = uint64(b.N) < uint64(8*a.bytes())
	default:
		a, b = common(a, b)
		defined = b.N != 0 || operator != "/" && operator != "%"
	}
	switch {
	case !defined:
		return a, false
	case a.Unsigned:
		return arithmetic(operator, a, uint64(a.N), uint64(b.N)), true
	}
	return arithmetic(operator, a, a.N, b.N), true
}

func arithmetic[T int64 | uint64](operator string, like Value, a, b T) Value {
	switch operator {
	case "|":
		a |= b
	case "^":
		a ^= b
	case "&":
		a &= b
	case "+":
		a += b
	case "-":
		a -= b
	case "*":
		a *= b
	case "/":
		a /= b
	case "%":
		a %= b
	case "<<":
		a <<= b
	case ">>":
		a >>= b
	default:
		holding := [][]string{{"<", "<=", "!="}, {"<=", "==", ">="}, {">", ">=", "!="}}[1+cmp.Compare(a, b)]
		return Truth(slices.Contains(holding, operator))
	}
	return like.with(int64(a))
}

// literal reads an integer literal, and gives it the first type that holds it.
func literal(text string) (Value, bool) {
	text = strings.ToLower(strings.ReplaceAll(text, "'", ""))
	digits := strings.TrimRight(text, "ulz")
	suffix := text[len(digits):]
	n, err := strconv.ParseUint(digits, 0, 64)
	v := Value{N: int64(n), Unsigned: strings.Contains(suffix, "u"), Wide: strings.ContainsAny(suffix, "lz") || n > math.MaxUint32}
	if !v.Wide && n > math.MaxInt32 && !v.Unsigned {
		decimal := digits[0] != '0'
		v.Wide, v.Unsigned = decimal, !decimal
	}
	v.Unsigned = v.Unsigned || n > math.MaxInt64
	return v, err == nil
}
