package markdown

import "testing"

func TestTextStaysText(t *testing.T) {
	for text, want := range map[string]string{
		"group_size_x":         "group_size_x",
		"_x_ *y* ~z~ $w$":      `\_x\_ \*y\* \~z\~ \$w\$`,
		"<img src=x> &amp;":    "&lt;img src=x&gt; &amp;amp;",
		"a|b \\| `c`":          "a\\|b &#92;\\| \\`c\\`",
		"[a](b)":               `\[a\](b)`,
		"@someone #1":          "&#8288;@&#8288;someone &#8288;#&#8288;1",
		"http://a www.b":       "http&#8288;:&#8288;//a www&#8288;.&#8288;b",
		"line\n\x1b[2J\u202e.": `line&#92;n&#92;x1b\[2J&#92;u202e.`,
	} {
		if got := prose(text); got != want {
			t.Errorf("prose(%q) = %s, want %s", text, got, want)
		}
	}
	for name, want := range map[string]string{"s[4:5]": "`s[4:5]`", "@k": "`@k`", "a`b": "a\\`b", "a|b": `a\|b`, "k<int>": "k&lt;int&gt;", "": ""} {
		if got := code(name); got != want {
			t.Errorf("code(%q) = %s, want %s", name, got, want)
		}
	}
}
