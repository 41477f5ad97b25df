package browsertest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"
)

// openLaptop shows a path in a window of a laptop's size.
func openLaptop(t *testing.T, path string) *Page {
	p := Start(t, Site{})
	p.Resize(1366, 650)
	p.Go(path)
	return p
}

// retype puts the caret after the first place where the editor shows a text, and types over the last characters before it.
func retype(p *Page, after string, characters int, keys string) {
	p.T.Helper()
	p.FocusEditor("")
	source := p.Value("#source")
	at := strings.Index(source, after) + len(after)
	line, column := strings.Count(source[:at], "\n"), at-strings.LastIndex(source[:at], "\n")-1
	Eval[bool](p, `(() => {
		const link = Object.assign(document.createElement("button"), {type: "button"});
		Object.assign(link.dataset, {line: %d, column: %d});
		document.querySelector("[data-editor]").append(link);
		link.click();
		link.remove();
		return true;
	})()`, line+1, column)
	p.Press(kb.ArrowRight + strings.Repeat(kb.Backspace, characters) + keys)
}

func pickLastKernel(p *Page) {
	p.T.Helper()
	p.Click(".picker summary")
	p.Click(".picker li:last-child button")
}

func TestChosenKernelOutlivesEditsOfItsSignature(t *testing.T) {
	p := openLaptop(t, "/")
	p.Paste("", "#ifndef T\n#define T int\n#endif\n__global__ void saxpy(char c) {}\n__global__ void saxpy(\n  float a,\n  T y) {}\n")
	pickLastKernel(p)
	retype(p, "float", 5, "double")
	p.Expect(".picker summary", "saxpy(double, int)")

	retype(p, "double", 2, "")
	p.Expect(".failure", "doub", "line 6")
	p.Press("le")
	p.Reload()
	p.Expect(".picker summary", "saxpy(double, int)")

	retype(p, "{}\n__global", 1, "")
	p.Expect(".failure", "__globa__", "line 5")
	p.Press("l")
	p.Click(".more summary")
	p.Fill("#define", "T=long")
	p.Expect(".picker summary", "saxpy(double, long)")
}

func TestChosenKernelOutlivesAPastedNewVersion(t *testing.T) {
	const text = "__global__ void first(int n) {}\n__global__ void saxpy(float a) {}\n"
	p := openLaptop(t, "/")
	p.Paste("", text)
	pickLastKernel(p)
	p.Paste("", strings.Replace(text, "float", "double", 1))
	p.Expect(".picker summary", "saxpy(double)")
	p.Paste("", strings.Replace(text, "saxpy", "other", 1))
	p.Expect(".picker summary", "first(int)")
}

func TestTemplateArgumentsStayWithTheirText(t *testing.T) {
	p := openLaptop(t, "/")
	p.Paste("", "__global__ void first(int n) {}\ntemplate <class T> __global__ void fill(T value) {}\n")
	pickLastKernel(p)
	p.Fill("#template", "short")
	p.Fill("#template", "double")
	p.Expect(".picker summary", "fill<double>")

	p.Paste("", "template <class T> __global__ void put(T value) {}\ntemplate __global__ void put<char>(char);\n")
	p.Click(".cell[data-f=arg0]")
	p.Expect(".inspector-head", "char")
}

func TestStaleMapAndTabsStillWork(t *testing.T) {
	for _, path := range []string{"/", "/learn/segment"} {
		p := openLaptop(t, path)
		p.Paste("", axpy)
		retype(p, "float", 1, "")
		p.Click(".cell[data-f=arg1]")
		p.Expect(".inspector", "Why at 8")
		if path == "/" {
			openTab(p, "host")
			p.Expect("#host-code", "float a")
		}
		p.Expect(".failure", "floa", "stale")
		if !strings.Contains(p.Value("#source"), "floa inreg") {
			t.Error("the editor lost the edit")
		}
	}
}

func goBack(p *Page, until string, args ...any) {
	p.T.Helper()
	Eval[bool](p, `history.back(), true`)
	p.Wait(until, args...)
	p.Settle()
}

func TestBackFromABinaryKeepsTheOptions(t *testing.T) {
	p := openLaptop(t, "/")
	p.Paste("", strings.ReplaceAll(axpy, " inreg", ""))
	p.Choose("llvm", "19")
	p.Click("#try-preloading")
	if Eval[bool](p, `document.activeElement == document.body`) {
		t.Error("the focus is lost with the button")
	}
	left := p.Text(".strip")
	p.Upload("file", fatBinaryPath(t))
	goBack(p, `document.querySelector("#source").value.includes("axpy")`)
	if got := p.Text(".strip"); got != left || !Eval[bool](p, `document.querySelector("[name=infer]").checked`) {
		t.Errorf("the registers were %q, and are %q", left, got)
	}
}

func TestPickerOutlivesBackAndAJunkFile(t *testing.T) {
	junk := filepath.Join(t.TempDir(), "junk.bin")
	if err := os.WriteFile(junk, []byte("\x00\x01\x02\xff junk"), 0o644); err != nil {
		t.Fatal(err)
	}
	p := openLaptop(t, "/")
	p.Upload("file", fatBinaryPath(t))
	first, text := p.Text(".picker"), p.Value("#source")
	pickLastKernel(p)
	goBack(p, `document.querySelector("#source").value == %q`, text)
	p.Expect(".picker", first, "three.hipfb")

	for _, load := range []func(){func() {}, func() { p.Paste("", axpy+"define amdgpu_kernel void @other(i8 %a) {\n  ret void\n}\n") }} {
		load()
		pickLastKernel(p)
		chosen := p.Text(".picker")
		p.Upload("file", junk)
		p.Expect(".failure", "junk.bin")
		openTab(p, "host")
		if got := p.Text(".picker"); got != chosen || got == first {
			t.Errorf("the picker was %q, and is %q", chosen, got)
		}
	}
}

func TestBetterOrderIsAppliedAndUndone(t *testing.T) {
	p := openLaptop(t, "/")
	p.Paste("", "__global__ void first(int n) {}\n__global__ void mix(char a, double *p, char b) { *p = a + b; }\n")
	pickLastKernel(p)
	openTab(p, "reorder")
	signature := p.Text("#new-signature")
	p.Click("#apply-order")
	if text := strings.Join(strings.Fields(p.Value("#source")), " "); !strings.Contains(text, signature) || !strings.Contains(text, "*p = a + b") {
		t.Errorf("the editor holds %q, without %q", text, signature)
	}
	p.Expect(".picker summary", "mix(")
	if p.Count("#apply-order") > 0 {
		t.Error("there is a still better order")
	}
	goBack(p, `document.querySelector("#source").value.includes("char a, double *p, char b")`)
	p.Expect("#new-signature", signature)
}
