package browsertest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"kernmap/engine"
	"kernmap/templates"
	"kernmap/templates/grid"
)

// openFile downloads the page as one file, and opens that from disk.
func openFile(p *Page, name string) (content string) {
	p.T.Helper()
	content = downloaded(p, "#share-file", name)
	openFromDisk(p, content)
	return content
}

func openFromDisk(p *Page, content string) {
	p.T.Helper()
	path := filepath.Join(p.T.TempDir(), "page.html")
	p.check(os.WriteFile(path, []byte(content), 0o600))
	p.Go("file://" + filepath.ToSlash(path))
}

func TestFileOfSeveralKernels(t *testing.T) {
	d, err := engine.Open([]byte(defineKernel("first", "i32 %n")+defineKernel("second", "[600 x i32] %table")), engine.Options{})
	if err != nil {
		t.Fatal(err)
	}
	p := Start(t, Site{})
	p.Resize(1366, 650)
	openFromDisk(p, string(templates.FileOfKernels(t.Context(), d, []int{0, 1})))
	p.Click(`[data-sheet="1"]`)
	p.Expect("h1", "second")
	rows := p.Count(".row")
	p.Click(".fold")
	p.Click(".fold")
	if p.Count(".row") <= rows+grid.OpenedRows {
		t.Error("the rest of a long fold does not open")
	}
	p.Click(".cell[value=arg0]")
	p.Expect(".inspector .chip", "table")
	p.Click(`[data-sheet="0"]`)
	p.Click(".register[value]")
	p.Expect("h1", "first")
	p.Audit()
}

func TestFileWorksFromDisk(t *testing.T) {
	p := Open(t, "/")
	site := p.URL
	p.Click("#share-button")
	openFile(p, "kernmap-blend.html")
	p.Click(".cell[value=arg3]")
	p.Press(kb.ArrowRight)
	p.Expect(".cell.on", "shift")
	p.Expect(".inspector .chip", "shift")
	p.Audit()
	p.ExpectNoSidewaysScroll()

	rows := p.Count(".row")
	p.Click(".fold")
	if p.Count(".row") <= rows {
		t.Error("the fold does not open")
	}
	p.Click(".inspector [data-line]")
	p.Expect(".file-listing .on", "%shift")
	p.Press(kb.Escape)
	if p.Count(".cell.on, .inspector, a[href]") != 0 {
		t.Error("the file keeps its selection, or has a link")
	}
	if n := Eval[int](p, `performance.getEntriesByType("resource").filter(entry => !entry.name.startsWith("data:")).length`); n != 0 {
		t.Errorf("the file made %d requests", n)
	}

	p.AllowError("Content Security Policy")
	Eval[bool](p, `(addEventListener("securitypolicyviolation", () => window.refused = true), fetch(%q).catch(() => {}), true)`, site)
	p.Wait(`window.refused`)
}

func TestComparisonsFileWithoutNames(t *testing.T) {
	p := Open(t, "/compare")
	p.Click("#share-button")
	p.Click("#share-without-names")
	shared := p.Value("#share-markdown") + downloaded(p, "#share-picture", "kernmap-kernel_a-diff.svg")
	link := p.Value("#share-link")
	_, sheet, _ := strings.Cut(openFile(p, "kernmap-kernel_a-diff.html"), "<body>")
	p.Expect(".verdict", "Host code must change")
	p.Click("[data-change]")
	if p.Count(".old .cell.on") == 0 || p.Count(".new .cell.on") == 0 || p.Count(".inspector") != 1 {
		t.Error("a change does not light both maps, with an inspector")
	}
	p.Go(link)
	if shared += sheet + p.Value("[name=old-source]"); strings.Contains(shared, "blend") || strings.Contains(shared, "pitch") {
		t.Error("a name is shared")
	}
}

func TestShareSheetSaysThatLoopbackIsLocal(t *testing.T) {
	needServer(t)
	p := Open(t, "/")
	p.Click("#share-button")
	p.Expect("#share-local", "only for someone who runs kernmap")
	if comment := p.Value("#share-markdown"); strings.Contains(comment, "http") || !strings.Contains(comment, "kernmap open k/") {
		t.Errorf("the Markdown is:\n%s", comment)
	}
}
