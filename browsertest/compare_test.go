package browsertest

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"kernmap/internal/toolchain"
	"kernmap/permalink"
)

func defineKernel(name, parameters string) string {
	return fmt.Sprintf("define amdgpu_kernel void @%s(%s) {\n  ret void\n}\n", name, parameters)
}

func comparisonPath(before, after string) string {
	return permalink.State{Sides: []permalink.Side{{Text: before}, {Text: after}}}.Path()
}

func TestCompareStepsAndSwaps(t *testing.T) {
	p := Open(t, "/compare")
	p.Expect("h1", "Host code must change", "5 arguments moved")
	tops := `JSON.stringify([...document.querySelectorAll(".side.%s .bytes16 .row:not(.ruler)")].map(row => row.querySelector(".cell").getBoundingClientRect().top))`
	if before, after := Eval[string](p, tops, "old"), Eval[string](p, tops, "new"); before != after {
		t.Errorf("the rows do not line up: %s and %s", before, after)
	}
	p.Press("j")
	p.Expect("tr:has([aria-current=true])", "gain", "28 → 16")
	p.Expect(".old .cell.on", "gain", "2")
	p.Expect(".new .cell.on", "gain", "2")
	p.Press("k")
	p.Expect(".new .cell.on", "src")

	p.Click(".old .cell[value=arg1]")
	p.Expect("tr:has([aria-current=true])", "mode")
	p.Expect(".new .cell.on", "mode")
	p.Click(".new .cell[value=arg0]")
	if p.Count(".changes [aria-current=true]") != 0 || p.Count(".cell.on") != 1 {
		t.Error("an unchanged field leaves the last change selected")
	}
	p.Click(".changes tbody tr:last-child .note")
	p.Expect("tr:has([aria-current=true])", "user SGPRs")
	p.Press(kb.Escape)
	if p.Count(".changes [aria-current=true]") != 0 {
		t.Error("Esc leaves the change selected")
	}

	p.Press("x")
	p.Expect("#old-head", "280")
	p.Expect("#new-head", "288", "+8")
	p.Wait(currentRoute + `.startsWith("/c/")`)
	p.Reload()
	p.Expect("#old-head", "280")
	p.Click(".old .fold")
	p.Expect(".new .cell", "heap_v1")
	p.Audit()
	p.ExpectNoSidewaysScroll()
}

func TestCompareEditsEachSide(t *testing.T) {
	p := Open(t, "/compare")
	p.Click(".side-source summary")
	p.Paste("old-", defineKernel("k", "ptr inreg %p"))
	p.Paste("new-", defineKernel("k", "ptr inreg %p"))
	p.Expect("h1", "Same: layout and registers agree")
	p.Choose("new-cpu", "gfx90a")
	p.Expect("#verdict", "Only registers changed", "Before: gfx942", "After: gfx90a", "Not compared")

	p.Paste("new-", defineKernel("k", "%missing %p"))
	p.Expect("#verdict", "No verdict", "stale")
	p.Expect("#new-failure", "missing")
	if p.Count(".new .cell") == 0 {
		t.Error("an error removes the last map")
	}
	p.Audit()

	p.Paste("new-", "struct k_args { int p; };")
	p.Expect("h1", "the first mismatch is p")
	p.Expect(".side-head h2", "Kernel Host struct")

	p.Paste("old-", "--- a/k.ll\n+++ b/k.ll\n@@ -1,3 +1,3 @@\n-define amdgpu_kernel void @k(i32 %n) {\n+define amdgpu_kernel void @k(i64 %n) {\n   ret void\n }\n")
	p.Expect("h1", "n resized")
	if before, after := p.Value("#old-source"), p.Value("#new-source"); before != defineKernel("k", "i32 %n") || after != defineKernel("k", "i64 %n") {
		t.Errorf("the diff fills the sides with %q and %q", before, after)
	}
	p.ExpectNoSidewaysScroll()
}

func TestCompareUploadsModules(t *testing.T) {
	module := func(parameters string) string {
		return defineKernel("steady", "ptr %p") + defineKernel("grown", parameters)
	}
	path := filepath.Join(t.TempDir(), "k.o")
	object := toolchain.Run(t, []byte(module("i64 %n")), "llc-22", "-mtriple=amdgcn-amd-amdhsa", "-mcpu=gfx942", "-filetype=obj", "-o", "-")
	if err := os.WriteFile(path, object, 0o600); err != nil {
		t.Fatal(err)
	}
	p := Open(t, comparisonPath(module("i32 %n"), module("i32 %n")))
	p.Expect("h1", "2 kernels unchanged")
	p.Click(".side-source summary")
	p.Upload("new-file", path)
	p.Expect("h1", "1 kernel with other arguments, 1 unchanged")
	p.Expect("h2.verdict", "n resized")
	p.Click(".kernel-list li:last-child button")
	p.Expect("h2.verdict", "Same")
	p.Expect(".new .cell", "p")
	p.Audit()
	p.Click("#new-picker summary")
	p.Click("#new-picker li:last-child button")
	p.Expect("h1", "n resized")
	p.Click("#swap")
	p.Expect(".changes", "8 → 4 bytes")
}

func TestOneClickFromExplore(t *testing.T) {
	p := Open(t, "/")
	p.Paste("", defineKernel("first", "i32 %n")+defineKernel("second", "ptr inreg %p"))
	p.Click(".compare-with summary")
	p.Follow(`[name=against][value="llvm=19"]`)
	p.Expect("#verdict", "Kernel first", "Before: gfx942 · LLVM 24", "After: gfx942 · LLVM 19")
	p.Go("/")
	p.Click(".compare-with summary")
	p.Follow(`[name=against][value="cpu=gfx90a"]`)
	p.Expect("#verdict", "Only registers changed", "After: gfx90a")
	p.Go("/")
	p.Click(".compare-with summary")
	p.Follow(`[name=against][value=""]`)
	if p.Count(".editor") != 2 {
		t.Error("comparing with an edit leaves the editors shut")
	}
}

func TestCompareWithoutScripts(t *testing.T) {
	p := Start(t, Site{})
	p.DisableScripts()
	p.Go(comparisonPath(defineKernel("k", "i32 %n"), defineKernel("k", "i32 %n")))
	p.Click(".new .side-source summary")
	p.Fill("#new-source", defineKernel("k", "i64 %n"))
	p.Follow(".new .editor-foot button")
	p.Expect("h1", "n resized")
	p.Follow("[data-change]")
	p.Expect(".old .cell.on", "n")
	p.Follow("#swap")
	p.Expect(".changes", "8 → 4 bytes")
	p.Click("#share-button")
	p.Follow("#share [name=share]")
	if comment := p.Value("#share-markdown"); p.Count("#share-markdown") != 1 || !strings.Contains(comment, "8 → 4 bytes") {
		t.Errorf("the Markdown is %q", comment)
	}
}

func TestHostileNamesStayTextInCompare(t *testing.T) {
	const name, shown = `"<img src=x>|\22'\60\1B"`, "<img src=x>|\"'`"
	path := comparisonPath(defineKernel(name, "i32 %"+name), defineKernel(name, "i8 %a, i32 %"+name))
	for _, prefix := range []string{"", permalink.EmbedPath} {
		p := Open(t, prefix+path)
		p.Expect("#verdict", shown+`\x1b`)
		p.Expect(".changes", shown+`\x1b`)
		if title := Eval[string](p, `document.querySelector("[property='og:title']").content`); title != "Host code must change: "+shown+`\x1b` {
			t.Errorf("the preview's title is %q", title)
		}
		if Eval[int](p, `document.querySelectorAll("main img").length`) != 0 {
			t.Error("a name became an element")
		}
	}
}
