package plain

import (
	"slices"
	"testing"
)

func TestSafeSpellsOutWhatATerminalWouldObey(t *testing.T) {
	for text, want := range map[string]string{
		`a<b>|"c"\`:         `a<b>|"c"\`,
		"größe 幅":           "größe 幅",
		"\x1b[2Jgone":       `\x1b[2Jgone`,
		"a\rb\nc\td\x7f":    `a\rb\nc\td\x7f`,
		"\u009b31m":         `\u009b31m`,
		"x\u202ey\u2066z":   `x\u202ey\u2066z`,
		"one\u2028two":      `one\u2028two`,
		"\x9b raw \xff\xc3": `\x9b raw \xff\xc3`,
	} {
		if got := Safe(text); got != want {
			t.Errorf("Safe(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestClipCountsColumns(t *testing.T) {
	for text, want := range map[string]string{"exact": "exact", "longer": "long…", "幅幅幅": "幅幅…", "e\u0301abcd": "e\u0301abcd"} {
		if got := Clip(text, 5); got != want {
			t.Errorf("Clip(%q, 5) = %q, want %q", text, got, want)
		}
	}
}

func TestWrapKeepsLongWordsWhole(t *testing.T) {
	want := []string{"a bb", "cccccccc", "dd ee", "f"}
	if got := Wrap("a bb cccccccc dd ee f", 5); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
