package browsertest

import (
	"os"
)

// Audit fails the test if axe-core finds a violation in what is on show, in either theme.
func (p *Page) Audit() {
	p.T.Helper()
	if !Eval[bool](p, `"axe" in window`) {
		Eval[bool](p, p.axeSource()+"\n;true")
	}
	for _, scheme := range []string{"dark", "light"} {
		p.Theme(scheme)
		violations := Eval[[]string](p, `axe.run({resultTypes: ["violations"], preload: false}).then(result => result.violations.flatMap(rule =>
			rule.nodes.slice(0, 3).map(node => rule.id + " at " + node.target + ": " + node.failureSummary)))`)
		for _, violation := range violations {
			p.T.Errorf("%s theme: %s", scheme, violation)
		}
	}
}

func (p *Page) axeSource() string {
	p.T.Helper()
	source, err := os.ReadFile("../static/node_modules/axe-core/axe.min.js")
	if err != nil && os.Getenv("CI") != "true" {
		p.T.Skip("axe-core is not installed: run npm ci in static")
	}
	p.check(err)
	return string(source)
}

// ExpectNoSidewaysScroll fails the test if the page is wider than the window at any width from 360 px up.
func (p *Page) ExpectNoSidewaysScroll() {
	p.T.Helper()
	for _, width := range []int64{360, 390, 719, 720, 999, 1000, 1280, 1440} {
		p.Resize(width, 900)
		Eval[bool](p, `new Promise(done => requestAnimationFrame(() => done(true)))`)
		p.Settle()
		if over := Eval[int](p, `document.documentElement.scrollWidth - innerWidth`); over > 0 {
			p.T.Errorf("at %d px the page is %d px too wide", width, over)
		}
	}
}
