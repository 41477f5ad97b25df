package value

import (
	"encoding/hex"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"kernmap/engine/layout"
	"kernmap/internal/toolchain"
)

func TestParseAndFormat(t *testing.T) {
	vector := layout.Content{Class: layout.Signed, Elements: 3, ElementSize: 2}
	for _, c := range []struct {
		content         layout.Content
		size            int
		text, hex, back string
	}{
		{layout.Content{Class: layout.Integer}, 4, "1000", "e8 03 00 00", "1000"},
		{layout.Content{Class: layout.Integer}, 1, "-1", "ff", "-1 or 255"},
		{layout.Content{Class: layout.Integer}, 2, "010", "0a 00", "10"},
		{layout.Content{Class: layout.Signed}, 2, "0xFFFE", "fe ff", "-2"},
		{layout.Content{Class: layout.Unsigned}, 16, "18446744073709551616", "00 00 00 00 00 00 00 00 01 00 00 00 00 00 00 00", "18446744073709551616"},
		{layout.Content{Class: layout.Pointer}, 8, "0x7f12_0000_1000", "00 10 00 00 12 7f 00 00", "0x7f1200001000"},
		{layout.Content{Class: layout.Pointer}, 4, "nullptr", "00 00 00 00", "0x0"},
		{layout.Content{Class: layout.Bool}, 1, "true", "01", "true"},
		{layout.Content{Class: layout.Float}, 4, "0.1f", "cd cc cc 3d", "0.1"},
		{layout.Content{Class: layout.Float}, 4, "2", "00 00 00 40", "2"},
		{layout.Content{Class: layout.Float}, 4, "0x3f80000f", "0f 00 80 3f", "1.0000018"},
		{layout.Content{Class: layout.Float}, 8, "-inf", "00 00 00 00 00 00 f0 ff", "-Inf"},
		{layout.Content{Class: layout.Float}, 2, "0.1", "66 2e", "0.1"},
		{layout.Content{Class: layout.BFloat}, 2, "-1.5", "c0 bf", "-1.5"},
		{layout.Content{}, 4, "0.5", "00 00 00 3f", "1056964608 (as a float, 0.5)"},
		{vector, 8, "[1, -2, 3]", "01 00 fe ff 03 00", "[1, -2, 3]"},
	} {
		data, err := Parse(c.content, c.size, c.text)
		if err != nil || Hex(data) != c.hex || Format(c.content, data) != c.back {
			t.Errorf("%s as %+v: got %s, read back as %q (%v)", c.text, c.content, Hex(data), Format(c.content, data), err)
		}
	}
}

func TestValuesThatDoNotFitAreRefused(t *testing.T) {
	for _, c := range []struct {
		class layout.Class
		size  int
		text  string
	}{
		{layout.Integer, 1, "256"}, {layout.Integer, 1, "-129"}, {layout.Signed, 1, "128"}, {layout.Unsigned, 4, "-1"}, {layout.Bool, 1, "2"},
		{layout.Integer, 4, "1.5"}, {layout.Float, 2, "70000"}, {layout.Float, 4, "1e39"}, {layout.Float, 4, "abc"}, {layout.Float, 16, "1"}, {"", 1 << 30, "1"},
	} {
		if data, err := Parse(layout.Content{Class: c.class}, c.size, c.text); err == nil {
			t.Errorf("%+v gave %s", c, Hex(data))
		}
	}
}

func TestBitField(t *testing.T) {
	member := layout.Member{Content: layout.Content{Class: layout.Signed}, BitOffset: 6, Bits: 4}
	if got := FormatMember(member, []byte{0x7f, 0xff}); got != "-3" {
		t.Errorf("got %s", got)
	}
}

func TestEveryNarrowFloatReadsBack(t *testing.T) {
	for _, class := range []layout.Class{layout.Float, layout.BFloat} {
		content := layout.Content{Class: class}
		for bits := range 1 << 16 {
			data := []byte{byte(bits), byte(bits >> 8)}
			text := Format(content, data)
			if back, err := Parse(content, 2, text); text != "NaN" && Hex(back) != Hex(data) {
				t.Fatalf("%s %s is %s, which gives %s (%v)", class, Hex(data), text, Hex(back), err)
			}
		}
	}
}

func TestHalfRoundsAsPythonDoes(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	numbers := make([]string, 5000)
	for i := range numbers {
		// Twelve bits make many of them ties.
		numbers[i] = fmt.Sprint(math.Ldexp(float64(r.IntN(8000)-4000), r.IntN(42)-38))
	}
	const script = "import struct, sys\nfor word in sys.stdin.read().split(): print(struct.pack('<e', float(word)).hex())"
	for i, want := range strings.Fields(string(toolchain.Run(t, []byte(strings.Join(numbers, " ")), "python3", "-c", script))) {
		if got, err := Parse(layout.Content{Class: layout.Float}, 2, numbers[i]); hex.EncodeToString(got) != want {
			t.Fatalf("%s: got %x (%v), want %s", numbers[i], got, err, want)
		}
	}
}
