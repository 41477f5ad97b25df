package diag

import (
	"strings"
	"testing"
)

// shown puts code in angle brackets.
func shown(p Prose) string {
	var out strings.Builder
	for text, isCode := range p.Runs() {
		if isCode {
			text = "<" + text + ">"
		}
		out.WriteString(text)
	}
	return out.String()
}

func TestOnlyTheFormatMarksCode(t *testing.T) {
	edited := Errorf(Syntax, "`%s` is long", "argument")
	edited.Message = "short"
	for _, test := range []struct {
		prose Prose
		want  string
	}{
		{Prosef("the `%s` ends at %d", "a", 4), "The <a> ends at 4."},
		{Prosef("`%s` is read", "the"), "<the> is read."},
		{Prosef("preloading ends?"), "Preloading ends?"},
		{Prosef("%d%% of `%%%s`, `%.2s`", 5, "x", "abc"), "5% of <%x>, <ab>."},
		{Prosef("`%s` and %s, `c`", "a`%d", "`b`"), "<a`%d> and `b`, <c>."},
		{Prosef("in `a`").Thenf(", `%s`", "b"), "In <a>, <b>."},
		{Errorf(Syntax, "`%s` is long", "x").Prefix("in `%s`, ", "k").Prose(), "In <k>, <x> is long."},
		{edited.Prose(), "Short."},
		{Prose{}, ""},
	} {
		if got := shown(test.prose.Sentence()); got != test.want {
			t.Errorf("got %s, want %s", got, test.want)
		}
	}
}
