package browsertest

import (
	"crypto/rand"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"
)

// tooLongForALink is a comment that does not compress.
func tooLongForALink() string {
	var text strings.Builder
	for range 700 {
		text.WriteString("; " + rand.Text() + "\n")
	}
	return text.String()
}

func TestLongTextOutlivesAReloadOnAnotherPage(t *testing.T) {
	p := openLaptop(t, "/")
	text := loose + tooLongForALink()
	p.Paste("", text)
	openTab(p, "reorder")
	p.Follow("#open-reordered")
	verdict := p.Text("#verdict")
	p.Reload()
	p.Expect("#verdict", verdict, "loose")

	p.Follow("#old-explore")
	p.Reload()
	if p.Value("#source") != text {
		t.Error("Explore lost the side's text")
	}
	openTab(p, "host")
	p.Click("#check-struct summary")
	p.Fill("#struct", "struct Args { char mode; };")
	p.Follow("#check-struct .primary")
	verdict = p.Text("#verdict")
	p.Reload()
	p.Expect("#verdict", verdict, "Args")
}

func TestCompareNamesItsExampleAndOpensASide(t *testing.T) {
	p := openLaptop(t, "/compare")
	p.Click("[data-change='2']")
	p.Expect("#example-note", "example", "diff")
	p.Click(".new .side-source summary")
	const same = "define amdgpu_kernel void @same(i32 %a) {\n  ret void\n}\n"
	p.Paste("old-", same+axpy)
	p.Paste("new-", same+strings.Replace(axpy, "float", "double", 1))
	if p.Count("#example-note") > 0 {
		t.Error("the page still calls itself an example")
	}
	p.Follow("#new-explore")
	p.Expect(".picker summary", "axpy")
	p.Expect(".cell[data-f=arg0]", "double")
}

func TestTopBarLeadsBackToMyText(t *testing.T) {
	p := openLaptop(t, "/")
	p.Paste("", axpy)
	p.Choose("cpu", "gfx90a")
	p.Follow(".top nav a:nth-child(4)")
	p.Follow(".top nav a:first-child")
	if p.Value("#source") != axpy || p.Value("[name=cpu]") != "gfx90a" {
		t.Errorf("the editor holds %.40q", p.Value("#source"))
	}
	p.Follow(".brand")
	p.Expect(".map", "pitch")
}

func TestLessonOpensInExploreUnderALink(t *testing.T) {
	p := openLaptop(t, "/learn/segment")
	p.Paste("", axpy)
	p.Follow("#to-explore")
	address := Eval[string](p, `location.href`)
	other := Start(t, Site{})
	other.Go(strings.Replace(address, p.URL, other.URL, 1))
	if other.Value("#source") != axpy {
		t.Errorf("%.60s opens another text", address)
	}
}

func TestLinksKeepTheLookUp(t *testing.T) {
	p := openLaptop(t, "/examples/assembly")
	p.Expect("#lookup-answer", "0x1c", "group_size_x")
	p.Fill("#lookup-query", "0x8")
	p.Click(".cell[data-f=arg0]")
	reopen(p)
	if p.Value("#lookup-query") != "0x8" || p.Value("[name=sel]") != "arg0" {
		t.Errorf("the link looks up %q and selects %q", p.Value("#lookup-query"), p.Value("[name=sel]"))
	}
}

func TestPastedShortLinkOpens(t *testing.T) {
	needServer(t)
	p := openLaptop(t, "/")
	p.Paste("", axpy)
	openTab(p, "host")
	p.Click("#share-button")
	p.Click("#short-create")
	p.Wait(`document.querySelector("#short-list input")`)
	link := p.Value("#short-list input")
	p.Go("/")
	p.Paste("", link+"\n")
	if p.Value("#source") != axpy || p.Count("#host-code") != 1 {
		t.Errorf("the editor holds %.60q", p.Value("#source"))
	}
	p.Paste("", p.URL+"/s/aaaaaaaaaaaa")
	p.Expect(".failure", "not stored here")
}

func TestSkipLinkPassesTheTopBar(t *testing.T) {
	p := openLaptop(t, "/")
	p.Press(kb.Tab)
	p.Expect(":focus", "Skip")
	p.Press(kb.Enter + kb.Tab)
	p.Wait(`document.activeElement.closest("main")`)
}

func TestPageGivesNoAdviceForTheCommandLine(t *testing.T) {
	p := openLaptop(t, "/")
	p.Paste("", "; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx90a < %s\n; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx942 < %s\n"+axpy)
	if text := Eval[string](p, `document.querySelector("main").textContent`); !strings.Contains(text, "RUN line menu") || strings.Contains(text, "kernmap list") {
		t.Error("the note on RUN lines does not name the page's own menu")
	}
}
