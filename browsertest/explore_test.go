package browsertest

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// For axpy, llc 22 gives offsets 0, 8 and 16 and preloads five dwords: 7 user SGPRs on gfx942, and 11 on gfx90a.
const axpy = `define amdgpu_kernel void @axpy(float inreg %a, ptr addrspace(1) inreg %x, i16 inreg %n) #0 {
  store float %a, ptr addrspace(1) %x
  ret void
}
attributes #0 = { "amdgpu-no-dispatch-ptr" "amdgpu-no-queue-ptr" "amdgpu-no-dispatch-id" "amdgpu-no-implicitarg-ptr" "amdgpu-no-flat-scratch-init" }
`

const fatBinary = "../engine/read/codeobject/testdata/three.hipfb"

func inEditor(p *Page, selector string) string {
	p.T.Helper()
	return Eval[string](p, `[...`+InEditor("")+`.querySelectorAll(%q)].map(e => e.textContent).join(" ")`, selector)
}

func TestPasteChangeSelectShareAndOpen(t *testing.T) {
	for _, subPath := range []string{"", "/tools/kernmap"} {
		p := Start(t, Site{SubPath: subPath})
		p.Go("/")
		p.Paste("", axpy)
		p.Expect(".counts", "20 bytes", "7 of 16 user SGPRs", "3 of 3 args preloaded")
		p.Choose("cpu", "gfx90a")
		p.Click(".cell[data-f=arg1]")
		p.Click("#share-button")
		p.Click("#share [data-copy]")
		p.Wait(`navigator.clipboard.readText().then(text => window.copied = text), window.copied?.startsWith("http")`)
		link := p.Clipboard()

		p.Go("/")
		p.Go(link)
		p.Expect(".counts", "11 of 16 user SGPRs")
		p.Expect(".inspector", "bytes 8 to 15", "s[8:9]")
		p.Expect(".register.on", "s8", "s9")
		if got := inEditor(p, ".argument.on"); got != "%x %x" || p.Value("#source") != axpy || p.Value("[name=cpu]") != "gfx90a" {
			t.Errorf("the link lost something: %q is selected", got)
		}
	}
}

func TestErrorSitsOnItsLineAndTheMapStays(t *testing.T) {
	p := Open(t, "/")
	p.Paste("", axpy)
	p.Paste("", "\n\n"+strings.Replace(axpy, "i16", "%nope", 1))
	p.Expect(".failure", "%nope", "line 3", "stale")
	p.Expect(".map", "ptr addrspace(1)")
	if got := inEditor(p, ".error"); got != "%nope" {
		t.Errorf("%q is underlined", got)
	}
	p.Audit()
	p.Paste("", axpy)
	if got := p.Text(".failure") + inEditor(p, ".error, .complaint"); got != "" {
		t.Errorf("the error stays: %q", got)
	}
}

func TestSlowReplyNeverOverwritesANewerOne(t *testing.T) {
	var posts atomic.Int32
	arrived, release, sent := make(chan struct{}), make(chan struct{}), make(chan struct{})
	p := Start(t, Site{Wrap: func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.Method == http.MethodPost && posts.Add(1) == 1 {
				close(arrived)
				<-release
				defer close(sent)
			}
			next.ServeHTTP(w, r)
		})
	}})
	p.Go("/")
	p.FocusEditor("")
	p.Do(chromedp.KeyEvent(" "))
	<-arrived
	p.Do(chromedp.KeyEvent("a", chromedp.KeyModifiers(chromedp.ModifierCtrl)))
	p.Press("define amdgpu_kernel void @k(i32)")
	close(release)
	<-sent
	Eval[bool](p, `fetch("/healthz").then(reply => reply.ok)`)
	p.Expect(".counts", "of 1 arg ")
}

func TestLostServerIsSaidAndLosesNothing(t *testing.T) {
	var down atomic.Bool
	p := Start(t, Site{Wrap: func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if down.Load() {
				panic(http.ErrAbortHandler)
			}
			next.ServeHTTP(w, r)
		})
	}})
	p.AllowError("net::ERR_")
	p.Go("/")
	p.Click("#share-button")
	p.Press(kb.Escape)
	down.Store(true)
	p.Paste("", axpy)
	p.Expect(".offline", "does not answer", "stale")
	p.Click("#share-button")
	p.Expect("#share", "no link to it yet")
	if Eval[bool](p, `[...document.querySelectorAll("#share-link, #share-markdown, #short-create")].some(e => e.checkVisibility())`) {
		t.Error("the earlier text's links are on offer")
	}
	p.Press(kb.Escape)
	down.Store(false)
	p.Click(".offline button")
	p.Expect(".counts", "3 of 3 args")
	p.Click("#share-button")
	p.Wait(`document.querySelector("#share-link").checkVisibility() && !document.querySelector(".no-links").checkVisibility()`)
}

func TestWorksAsAPlainForm(t *testing.T) {
	p := Start(t, Site{})
	p.DisableScripts()
	p.Go("/")
	p.Expect(".map", "grid_dims", "Preload stops at byte 48")
	p.Fill("#source", axpy)
	p.Choose("cpu", "gfx90a")
	p.Follow(".editor-foot .primary")
	p.Follow(".cell[data-f=arg1]")
	p.Expect(".inspector", "s[8:9]")
	p.Click("#share-button")
	p.Follow("#share .unscripted")
	link := p.Value("#share-link")

	p.Upload("file", fatBinaryPath(t))
	p.Follow(".editor-foot .primary")
	p.Expect(".picker", "three.hipfb")
	p.Go(link)
	p.Expect(".inspector", "s[8:9]")
}

func fatBinaryPath(t *testing.T) string {
	t.Helper()
	path, err := filepath.Abs(fatBinary)
	if err != nil {
		t.Fatal(err)
	}
	return path
}

func TestOneClickTurnsPreloadingOn(t *testing.T) {
	p := Open(t, "/")
	p.Paste("", strings.ReplaceAll(axpy, " inreg", ""))
	p.Expect(".cell[data-f=arg1]", "s[0:1] + 0x8")
	p.Choose("cpu", "gfx1030")
	p.Expect(".no-preloading", "gfx1030 cannot preload")
	p.Click("#try-preloading")
	p.Expect(".counts", "7 of 16 user SGPRs", "3 of 3 args preloaded")
}

func TestOptionsSayWhereTheyCameFrom(t *testing.T) {
	p := Open(t, "/")
	p.Paste("", "; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx90a < %s\n"+axpy+
		"!llvm.module.flags = !{!0}\n!0 = !{i32 1, !\"amdhsa_code_object_version\", i32 500}\n")
	p.Choose("llvm", "19")
	for name, origin := range map[string]string{"cpu": "RUN line", "code-object": "module", "llvm": "your choice", "preload": "default"} {
		p.Expect("[name="+name+"] + small", origin)
	}
}

func TestPickerFindsAKernel(t *testing.T) {
	p := Open(t, "/")
	p.Paste("", axpy+"define amdgpu_kernel void @_ZN3lib4gemmEd(double %beta) { ret void }\n")
	p.Click(".picker summary")
	p.Wait(`document.activeElement.id == "find"`)
	p.Audit()
	p.Press("lib::gemm" + kb.Enter)
	p.Expect(".picker summary", "lib::gemm(double)")
	p.Expect(".map", "beta")
	p.FocusEditor("")
	p.Press("define amdgpu_kernel void @third(i8 %typed)")
	p.Expect(".map", "typed")
}

func TestBinaryKeepsItsOtherKernelsInReach(t *testing.T) {
	p := Open(t, "/")
	p.Upload("file", fatBinaryPath(t))
	first := p.Value("#source")
	p.Click(".cell")
	p.Click(".picker summary")
	p.Click(".picker li:last-child button")
	second := p.Value("#source")
	p.Choose("file-cpu", "gfx90a:xnack-")
	third := p.Value("#source")
	if first == second || !strings.Contains(second, "gfx1100") || !strings.Contains(third, "gfx90a:xnack-") ||
		!strings.Contains(third, "kernel count") || p.Count("[name=code-object]:disabled") != 1 {
		t.Errorf("the editor held:\n%s\nthen:\n%s\nthen:\n%s", first, second, third)
	}
	p.Audit()
	p.Paste("", axpy)
	if p.Count(".picker-file") != 0 {
		t.Error("the file outlives its text")
	}
	p.Expect(".counts", "3 of 3 args")
}

func TestDroppedAndPastedFilesOpen(t *testing.T) {
	p := Open(t, "/")
	for name, event := range map[string]string{
		"dropped": `new DragEvent("drop", {dataTransfer: data, bubbles: true})`,
		"pasted":  `new ClipboardEvent("paste", {clipboardData: data, bubbles: true})`,
	} {
		Eval[bool](p, `(data => {
			data.items.add(new File(["__global__ void k(int %s) {}\r\n"], "k.hip"));
			return document.querySelector(".editor").dispatchEvent(`+event+`);
		})(new DataTransfer())`, name)
		p.Settle()
		p.Expect(".map", name)
		p.Expect(".counts", "estimated")
	}
}

func TestFileWithoutAnAnswerIsStillLoaded(t *testing.T) {
	path := filepath.Join(t.TempDir(), "k.hip")
	if err := os.WriteFile(path, []byte("template <typename T> __global__ void k(T value) {}"), 0o644); err != nil {
		t.Fatal(err)
	}
	p := Open(t, "/")
	p.Upload("file", path)
	p.Expect(".failure", "template")
	p.Click("#template")
	p.Press("unsigned long")
	p.Expect(".inspector, .map", "value")
	if got := p.Text(".failure"); got != "" || p.Value("#template") != "unsigned long" {
		t.Errorf("%q remains", got)
	}
}

func TestRefusedFileIsNamedAsSpelledAndTheTextStays(t *testing.T) {
	path := filepath.Join(t.TempDir(), "gemm_256x256.bc")
	if err := os.WriteFile(path, []byte("BC\xc0\xde\x35\x14\x00\x00"), 0o600); err != nil {
		t.Fatal(err)
	}
	p := Open(t, "/")
	p.Paste("", axpy)
	p.Upload("file", path)
	p.Expect(".failure", "The file gemm_256x256.bc was not opened", "bitcode")
	p.Wait(`getComputedStyle(document.querySelector(".failure .message span")).fontVariantLigatures == "none"`)
	if got := p.Value("#source"); got != axpy {
		t.Errorf("the editor holds %q", got)
	}
}

func TestPinsDoNotPassToAnotherKernel(t *testing.T) {
	p := Open(t, "/")
	openTab(p, "reorder")
	for way, change := range []func(){
		func() { p.Paste("", axpy+"define amdgpu_kernel void @other(i8 %a, i64 %b) {\n  ret void\n}\n") },
		func() { p.Click(".picker summary"); p.Click(".picker li:last-child button") },
		func() { p.Upload("file", fatBinaryPath(t)) },
	} {
		p.Click("#pin-arg0")
		p.Wait(`document.querySelector(".tick[aria-checked=true]") !== null`)
		change()
		if p.Count(".tick[aria-checked=true]") > 0 {
			t.Fatalf("the pin outlives change %d", way)
		}
	}
}

func TestKeyboard(t *testing.T) {
	p := Open(t, "/")
	p.Click(".cell[data-f=arg0]")
	for _, step := range []struct{ key, field string }{
		{kb.ArrowRight, "mode"}, {kb.ArrowRight, "padding"}, {kb.ArrowDown, "pitch"}, {kb.ArrowLeft, "src"}, {kb.ArrowUp, "dst"},
	} {
		p.Press(step.key)
		p.Expect(".inspector .chip", step.field)
	}
	p.Press(kb.Enter)
	p.Expect(".caret", "Ln 2, Col 28")
	p.Press(kb.ArrowDown)
	p.Expect(".cell.on", "mode")
	p.Press(kb.Escape + kb.Escape)
	if p.Count(".on") != 0 {
		t.Error("Esc leaves the selection")
	}
	p.Press("?")
	p.Expect("#shortcuts", "Unfold rows")
	p.Press(kb.Escape)

	p.Click(".cell[data-f=arg0]")
	p.Press(kb.End + kb.Enter)
	if p.Count(".fold") != 0 || !Eval[bool](p, `document.activeElement.matches(".cell")`) {
		t.Error("Enter does not unfold, or loses the focus")
	}
	openTab(p, "table")
	for _, group := range []string{".map", ".strip", "[role=tablist]", "table.fields"} {
		if n := p.Count(group + ` button:not([tabindex="-1"])`); n != 1 {
			t.Errorf("%s has %d Tab stops", group, n)
		}
	}
}

func TestBackForwardAndReloadKeepTheText(t *testing.T) {
	p := Open(t, "/")
	p.Paste("", axpy)
	p.Choose("cpu", "gfx90a")
	for _, step := range []struct{ move, sgprs string }{{"back", "7"}, {"back", "14"}, {"forward", "7"}, {"forward", "11"}} {
		Eval[bool](p, `(history.%s(), true)`, step.move)
		p.Wait(`document.querySelector(".counts").innerText.includes("%s of 16")`, step.sgprs)
	}
	// No link holds the second text.
	for _, text := range []string{axpy, axpy + strings.Repeat("; a long comment\n", 5000)} {
		p.Paste("", text)
		p.Do(chromedp.KeyEvent(";x"))
		p.Reload()
		if got := p.Value("#source"); got != text+";x" {
			t.Errorf("a reload kept %d of %d bytes", len(got), len(text)+2)
		}
		p.Expect(".counts", "11 of 16")
	}
}

func TestExploreIsAccessibleAtEveryWidth(t *testing.T) {
	p := Open(t, "/")
	p.Audit()
	p.ExpectNoSidewaysScroll()
	long := strings.Repeat("very_long", 30)
	p.Paste("", "define amdgpu_kernel void @"+long+"(i8 inreg %"+long+", <16 x i32> inreg %v, {i8, i64} %s) #9\n"+axpy)
	p.Click(".cell[data-f=arg0]")
	p.ExpectNoSidewaysScroll()
	p.Resize(390, 844)
	p.Wait(`document.querySelector(".map.bytes8")`)
	p.Audit()

	p.AllowError("400")
	p.Go("/k/cut")
	p.Audit()
}
