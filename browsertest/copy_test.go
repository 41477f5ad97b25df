package browsertest

import (
	"fmt"
	"strings"
	"testing"
)

// copyEach presses every Copy button on show, holds the clipboard against the text beside it, and counts them.
func copyEach(p *Page, within string) int {
	p.T.Helper()
	ids := Eval[[]string](p, visible+`.map(e => e.dataset.copy)`, within+" [data-copy]")
	for _, id := range ids {
		button := fmt.Sprintf("[data-copy=%q]", id)
		Eval[bool](p, `navigator.clipboard.writeText("").then(() => true)`)
		p.Click(button)
		p.Wait(`document.querySelector(%q).textContent == "Copied"`, button)
		want := Eval[string](p, `(e => e.tagName == "PRE" ? e.innerText : e.value)(document.getElementById(%q))`, id)
		if got := p.Clipboard(); len(got) < 20 || strings.TrimSpace(got) != strings.TrimSpace(want) {
			p.T.Errorf("%s: the clipboard holds %.60q, not %.60q", id, got, want)
		}
	}
	return len(ids)
}

func TestEveryCopyButtonFillsTheClipboard(t *testing.T) {
	p := openLoose(t)
	for tab, buttons := range map[string]int{"lowered": 1, "metadata": 2, "host": 1, "reorder": 1} {
		openTab(p, tab)
		if n := copyEach(p, ".tabs"); n < buttons {
			t.Errorf("%s has %d Copy buttons", tab, n)
		}
	}
	for _, path := range []string{"/", "/compare"} {
		p.Go(path)
		p.Click("#share-button")
		if !isStatic() {
			p.Click("#short-create")
			p.Wait(`document.querySelector("#short-list [data-copy]")`)
		}
		if n := copyEach(p, "#share"); n < 4 {
			t.Errorf("Share has %d Copy buttons at %s", n, path)
		}
	}
}
