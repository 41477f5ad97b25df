package browsertest

import (
	"net/url"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	"kernmap/course"
	"kernmap/engine"
	"kernmap/permalink"
	"kernmap/templates"
)

// stop is a page of the sweep, and what to click on there first.
type stop struct{ name, path, click string }

func everyPage() []stop {
	link := func(text string, options engine.Options, view url.Values) string {
		return permalink.State{Sides: []permalink.Side{{Text: text, Options: options}}, View: view}.Path()
	}
	comparison := permalink.State{Sides: []permalink.Side{{Text: axpy}, {Text: strings.Replace(axpy, "float inreg", "double inreg", 1)}}}.Path()
	stops := []stop{
		{"explore", "/", ""}, {"share", "/", "#share-button"}, {"shortcuts", "/", ".shortcuts-button"},
		{"error", link("define amdgpu_kernel void @k(%nope %a)", engine.Options{}, nil), ""},
		{"function", link("define void @f(i32 inreg %a, i64 %b) {\n ret void\n}", engine.Options{}, nil), ""},
		{"compare", "/compare", ""}, {"compare editors", "/compare", ".side-source summary"},
		{"embedded kernel", permalink.EmbedPath + link(axpy, engine.Options{}, nil), ""}, {"embedded comparison", permalink.EmbedPath + comparison, ""},
		{"not found", "/nothing", ""}, {"lessons", "/learn", ""}, {"gallery", "/examples", ""}, {"reference", "/reference", ""},
	}
	for _, example := range []string{"hip", "assembly", "wide-integer", "more-sgprs"} {
		stops = append(stops, stop{example, "/examples/" + example, ""})
	}
	for _, lesson := range course.Lessons() {
		stops = append(stops, stop{"lesson " + lesson.Name, "/learn/" + lesson.Name, scene(len(lesson.Parts))})
	}
	launched := course.Lessons()[course.FindLesson("launch")].Parts[0].Scene
	for _, tab := range templates.AllTabs() {
		view := url.Values{"tab": {tab.ID}, "sel": {"arg1"}, "dump": {"00 10 00 00 ff 7f 00 00 e8 03 00 00"}}
		stops = append(stops, stop{"tab " + tab.ID, link(launched.Text, launched.Options, view), "#" + tab.ButtonID()})
	}
	return stops
}

func TestEveryPageIsAccessibleFitsAndPrints(t *testing.T) {
	for _, stop := range everyPage() {
		t.Run(stop.name, func(t *testing.T) {
			t.Parallel()
			p := Start(t, Site{})
			p.AllowError("404")
			if p.Go(stop.path); stop.click != "" {
				p.Click(stop.click)
			}
			p.Audit()
			p.ExpectNoSidewaysScroll()
			p.Resize(360, 740)
			p.Settle()
			p.Audit()
			expectCleanPrint(p)
		})
	}
}

// expectCleanPrint fails if paper of A4's width would cut anything off, or hold anything over other text.
func expectCleanPrint(p *Page) {
	p.T.Helper()
	p.Resize(720, 1000)
	p.Settle()
	_, err := chromedp.Call(p.Context, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Media: "print"})
	p.check(err)
	faults := Eval[[]string](p, `[...document.querySelectorAll("html, main *")].filter(e => {
		const style = getComputedStyle(e);
		const scrolls = e.localName == "html" ? e.scrollWidth > e.clientWidth :
			/auto|scroll/.test(style.overflow) && (e.scrollHeight > e.clientHeight + 1 || e.scrollWidth > e.clientWidth + 1);
		return e.checkVisibility() && (scrolls || /fixed|sticky/.test(style.position));
	}).map(e => e.localName + "#" + e.id + "." + e.className)`)
	if len(faults) > 0 {
		p.T.Errorf("on paper these are cut off or float: %v", faults)
	}
}
