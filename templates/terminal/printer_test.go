package terminal

import (
	"bufio"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"kernmap/engine/diag"
	"kernmap/templates/plain"
)

func printed(colour bool, width int, draw func(p *Printer)) string {
	var text strings.Builder
	buffer := bufio.NewWriter(&text)
	draw(NewPrinter(buffer, colour, width))
	_ = buffer.Flush() // a Builder cannot fail
	return text.String()
}

func TestTableAlignsAndDropsEmptyColumns(t *testing.T) {
	got := printed(false, 40, func(p *Printer) {
		p.Table([]Column{{Title: "at", IsNumber: true}, {Title: "unused"}, {Title: "name"}, {Title: "why"}}, [][]Text{
			{Plain.Of("8"), {}, Plain.Of("幅"), Plain.Of("one two three four five six seven")},
			{Plain.Of("128"), {}, Plain.Of("n")},
		})
	})
	want := "   at  name  why\n" +
		"    8  幅    one two three four five six\n" +
		"             seven\n" +
		"  128  n\n"
	if got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestCaretStaysUnderItsTokenOnALongLine(t *testing.T) {
	line := "\t" + strings.Repeat("幅\x1b, ", 500) + "%oops " + strings.Repeat("i32, ", 500)
	fault := diag.Errorf("test", "unknown type").At(diag.Span{Line: 2, Column: 2002, Length: 5})
	lines := strings.Split(printed(false, 80, func(p *Printer) { p.Fault("k.ll", "first\n"+line, fault) }), "\n")
	shown, _, found := strings.Cut(lines[1], "%oops")
	lead, _, marked := strings.Cut(lines[2], "^~~~~")
	if lines[0] != "k.ll:2:2002: error: unknown type" || !found || !marked || plain.Columns(shown) != plain.Columns(lead) || plain.Columns(lines[1]) > 80 {
		t.Errorf("got\n%s", strings.Join(lines, "\n"))
	}
}

func FuzzFaultPrintsOnlyText(f *testing.F) {
	f.Add("define \x1b]0;title\a @k\u202e(", 1, 8, 3)
	f.Add("\xff\n\n幅", 3, 99, 99)
	f.Fuzz(func(t *testing.T, text string, line, column, length int) {
		span := diag.Span{Line: line % 1000, Column: column % 1000, Length: length % 1000}
		got := printed(false, 40, func(p *Printer) { p.Fault(text, text, diag.Errorf("test", "%s", text).Try("%s", text).At(span)) })
		if !utf8.ValidString(got) || strings.ContainsFunc(got, func(r rune) bool { return r != '\n' && !unicode.IsGraphic(r) }) {
			t.Errorf("got %q", got)
		}
	})
}
