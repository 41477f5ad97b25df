package browsertest

import (
	"net/url"
	"slices"
	"testing"

	"kernmap/permalink"
	"kernmap/templates"
)

// openTab presses the tab, or its group and then the tab.
func openTab(p *Page, id string) {
	p.T.Helper()
	tabs := templates.AllTabs()
	tab := tabs[slices.IndexFunc(tabs, func(tab templates.Tab) bool { return tab.ID == id })]
	p.Click("#" + tab.ButtonID())
	if tab.Group != "" {
		p.Click("#view-" + id)
	}
}

func TestTabsAreOneRowAndClosedAtFirst(t *testing.T) {
	p := openLaptop(t, "/")
	if n := p.Count("[role=tab]"); n > 7 || p.Count(tabPanel) > 0 {
		t.Errorf("%d tabs, and %d open", n, p.Count(tabPanel))
	}
	if height := Eval[int](p, `document.querySelector(".tabs").offsetHeight`); height > 40 {
		t.Errorf("the closed tabs take %d px", height)
	}
	p.Click("#toggle-tabs")
	p.Expect(tabPanel, "grid_dims")
	p.Click("#toggle-tabs")
	if p.Count(tabPanel) > 0 {
		t.Error("the tab does not close")
	}
}

func TestLinksOfTheFirstReleaseOpenTheirTabs(t *testing.T) {
	p := openLaptop(t, "/")
	for _, id := range []string{"table", "lowered", "reads", "metadata", "inputs", "values", "launch", "decode", "host", "reorder", "steps"} {
		p.Go(permalink.State{Sides: []permalink.Side{{Text: passesKernel}}, View: url.Values{"tab": {id}}}.Path())
		if p.Count("#panel-"+id) != 1 || p.Count("[role=tab][aria-selected=true]") != 1 {
			t.Errorf("the link does not open %s", id)
		}
	}
}

func TestOpenTabHasRoomForItsResult(t *testing.T) {
	p := openLaptop(t, "/")
	openTab(p, "reorder")
	expectInView(p, "table.order tbody tr:last-child")
	openTab(p, "launch")
	p.Fill("#launch-grid", "4096")
	p.Fill("#launch-group", "4096")
	expectInView(p, "#panel-launch .message > span")
	openTab(p, "decode")
	p.Fill("#dump", "00 10 00 00 12 7f 00 00 03 00 00 00 00 00 00 00 00 20 00 00 12 7f 00 00")
	expectInView(p, "#panel-decode [data-f=arg2]")
}
