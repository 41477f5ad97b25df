package markdown

import (
	"encoding/xml"
	"fmt"
	"slices"
	"strings"
	"testing"

	"kernmap/engine"
	"kernmap/internal/toolchain"
	"kernmap/permalink"
)

// element is a piece of rendered HTML.
type element struct {
	XMLName  xml.Name
	Href     string    `xml:"href,attr"`
	Text     string    `xml:",chardata"`
	Children []element `xml:",any"`
}

// all lists the elements inside with a tag, or all of them for "".
func (e element) all(tag string) []element {
	var found []element
	for _, child := range e.Children {
		if tag == "" || child.XMLName.Local == tag {
			found = append(found, child)
		}
		found = append(found, child.all(tag)...)
	}
	return found
}

// words gives what a reader sees of a cell, which is either plain or wholly in one style.
func (e element) words() string {
	text := e.Text
	for _, child := range e.Children {
		text += child.words()
	}
	return strings.ReplaceAll(text, "\u2060", "")
}

func (e element) rows() [][]string {
	var rows [][]string
	for _, row := range e.all("tr") {
		var cells []string
		for _, cell := range row.Children {
			cells = append(cells, cell.words())
		}
		rows = append(rows, cells)
	}
	return rows
}

// rendered runs GitHub's own renderer with its extensions. It lets raw HTML through, so that any would show.
func rendered(t *testing.T, comment string) element {
	t.Helper()
	html := toolchain.Run(t, []byte(comment), "cmark-gfm", "--unsafe", "-e", "table", "-e", "autolink", "-e", "strikethrough", "-e", "tasklist", "-e", "footnotes")
	var page element
	if err := xml.Unmarshal([]byte("<body>"+string(html)+"</body>"), &page); err != nil {
		t.Fatalf("%v in\n%s", err, html)
	}
	return page
}

// outline lists the tags, less the code spans, which a name may lose.
func (e element) outline() string {
	var tags []string
	for _, inner := range e.all("") {
		if inner.XMLName.Local != "code" {
			tags = append(tags, inner.XMLName.Local+inner.Href)
		}
	}
	return strings.Join(tags, " ")
}

const link = permalink.DefaultBase + "/k/token"

// named has two kernels, and puts a name in theirs, in an argument's and in a type's.
func named(t *testing.T, name, typ string) *engine.Document {
	t.Helper()
	var quoted strings.Builder
	for _, b := range []byte(name) {
		fmt.Fprintf(&quoted, `\%02X`, b)
	}
	text := strings.NewReplacer("NAME", quoted.String(), "TYPE", typ).Replace(`%"NAME" = type { i32 }
define amdgpu_kernel void @"NAME"(TYPE %first, i32 %"NAME", %"NAME" %last) {
  ret void
}
define amdgpu_kernel void @"other NAME"(TYPE %"NAME") {
  ret void
}`)
	d, err := engine.Open([]byte(text), engine.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return d
}

// renderedComments gives a kernel's comment, and that of a module's comparison.
func renderedComments(t *testing.T, name string) (kernel, comparison element) {
	t.Helper()
	d := named(t, name, "i8")
	l, err := d.Layout(0)
	if err != nil {
		t.Fatal(err)
	}
	c, err := engine.Compare(t.Context(), d, named(t, name, "i64"))
	if err != nil {
		t.Fatal(err)
	}
	return rendered(t, Kernel(l, Links{Chosen: link})), rendered(t, Comparison(c, Links{Chosen: link}))
}

func hasRow(page element, cells ...string) bool {
	return slices.ContainsFunc(page.rows(), func(row []string) bool { return len(row) >= len(cells) && slices.Equal(row[:len(cells)], cells) })
}

func TestGitHubRendersTablesAndOneLink(t *testing.T) {
	kernel, comparison := renderedComments(t, "count")
	if !hasRow(kernel, "0", "1", "first", "i8") || !hasRow(kernel, "1", "3", "padding") {
		t.Errorf("the kernel's table is %q", kernel.rows())
	}
	if len(comparison.all("table")) != 3 || !hasRow(comparison, "2", "Moved", "count", "4 → 8") {
		t.Errorf("the comparison's tables are %q", comparison.rows())
	}
	for _, page := range []element{kernel, comparison} {
		if links := page.all("a"); len(links) != 1 || links[0].Href != link {
			t.Errorf("the links are %v", links)
		}
	}
}

func TestGitHubRendersHostileNamesAsText(t *testing.T) {
	plainKernel, plainComparison := renderedComments(t, "count")
	for _, name := range []string{
		"a|b", `a\|b`, `a\`, "a`b", "```", "<img src=x onerror=y>", "</table>", "<!-- a", "&lt;&#35;", "[a](b)", "![a](b)", "[^1]",
		"**a** _b_ ~~c~~", "__a__", "<a> **b** _c_ ~~d~~ [e](f)", "http://example.com", "<a> http://example.com www.example.com",
		"<a> b@example.com", "<a> mailto:b@example.com", "# a", "- [ ] a", "$a$", "a\n\n# b", "a\r|\r", " a ",
	} {
		kernel, comparison := renderedComments(t, name)
		if kernel.outline() != plainKernel.outline() || comparison.outline() != plainComparison.outline() {
			t.Errorf("%q changes the markup:\n%s\n%s", name, kernel.outline(), comparison.outline())
		}
		shown := strings.TrimSpace(name)
		isWhole := hasRow(kernel, "4", "4", shown, "i32") && hasRow(comparison, "2", "Moved", shown, "4 → 8")
		if !isWhole && !strings.ContainsAny(name, "\r\n") {
			t.Errorf("%q does not show as written: %q\n%q", name, kernel.rows(), comparison.rows())
		}
	}
}
