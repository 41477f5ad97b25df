package browsertest

import (
	"os"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

func slotsKernel(t testing.TB) string {
	text, err := os.ReadFile("../present/testdata/slots.s")
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func expectInEditor(p *Page, selector, want string) {
	p.T.Helper()
	if got := inEditor(p, selector); got != want {
		p.T.Errorf("%s in the editor: got %q, want %q", selector, got, want)
	}
}

func TestLoadsAreDrawnAndSelectBothWays(t *testing.T) {
	p := Open(t, "/")
	p.Paste("", slotsKernel(t))
	p.Expect(".bracket.loaded", "s4 s5 s8 s9 s12 s13")
	p.Expect(".hex", "hex 0x0 0x10 0x20 0x30")
	p.Expect(".cell[data-f=arg4]", "beta", "never read")
	p.Expect(".cell.padding[data-f=arg1]", "pad · 8 bytes")
	p.Expect(".group.loaded", "loaded by lines 8 to 10")

	p.Click(".cell[data-f=arg2]")
	p.Expect(".inspector", "Loaded into s[8:9] by line 9, first used on line 14")
	expectInEditor(p, ".note", "copy of kernarg ptr src acc count, pad first use of acc uses acc")
	expectInEditor(p, ".argument.used", "s[8:9] s[8:9]") // not the two after the overwrite

	at := Eval[[2]float64](p, `(box => [box.x + box.width / 2, box.y + box.height / 2])(
		[...`+InEditor("")+`.querySelectorAll(".argument")].findLast(e => e.textContent === "s[4:5]").getBoundingClientRect())`)
	p.Do(chromedp.MouseClickXY(at[0], at[1]))
	p.Settle()
	p.Expect(".cell.on", "src")
	expectInEditor(p, ".note.use", "first use of src")
	p.Audit()
}

func TestWrongReadsAreRedUntilTheyAreMended(t *testing.T) {
	p := Open(t, "/")
	p.Paste("", slotsKernel(t))
	p.Expect(".cell.wrong", "pad, read by line 10")
	p.Expect(".row .faults", "Uses padding", "bytes 52 to 55")
	p.Click(".counts .hint")
	p.Expect(".caret", "Ln 10")
	expectInEditor(p, ".fault .error", "s[12:13]")

	mended := strings.Replace(slotsKernel(t), "s_load_dwordx2 s[12:13]", "s_load_dword s12", 1)
	p.Paste("", strings.Replace(mended, "0x30", "0x40", 1))
	p.Expect(".map > .faults", "Reads outside the segment")

	p.Paste("", strings.Replace(mended, "s_waitcnt vmcnt(0)", "s_load_dword s3, s[0:1], s2", 1))
	p.Expect("[data-escape]", "escapes on line 15")
	if n := p.Count(".wrong, .faults, .cell.unread"); n != 0 {
		t.Errorf("%d things are called wrong or unread", n)
	}
}

func TestBinaryKeepsItsLoads(t *testing.T) {
	p := Open(t, "/")
	p.Upload("file", fatBinaryPath(t))
	p.Expect(".counts", "read, by")
	p.Click(".cell.explicit.read")
	if inEditor(p, ".on > .note.load") == "" {
		t.Error("the editor does not show the selected argument's load")
	}
}

// BenchmarkKeystrokeInAssembly types into a kernel of 250 KB, nearly every line of which uses an argument.
func BenchmarkKeystrokeInAssembly(b *testing.B) {
	const lines = "  global_load_dword v3, v2, s[4:5]\n  global_store_dword v2, v3, s[8:9]\n"
	benchmarkAt(b, strings.Replace(slotsKernel(b), "  s_waitcnt vmcnt(0)\n", strings.Repeat(lines, 250_000/len(lines)), 1), func(p *Page) {
		p.Click(".cell[data-f=arg2]")
		p.Press(kb.Enter + kb.End + ";") // into a comment after the load
	})
}
