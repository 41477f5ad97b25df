package browsertest

import (
	"strings"
	"testing"
)

func TestMainPathsInFirefox(t *testing.T) {
	start := serve
	if isStatic() {
		start = serveStatic
	}
	site := &Page{URL: start(t, Site{})}
	f := startFirefox(t)

	t.Log("paste, change an option and select a field")
	f.open(site.Address("/"))
	f.expect(".counts", "288 bytes")
	f.paste("", axpy)
	f.expect(".counts", "7 of 16")
	f.wait(`(document.querySelector("select[name=cpu]").focus(), true)`)
	f.press("", "gfx90a")
	f.expect(".counts", "11 of 16")
	f.click(".cell[data-f=arg1]")
	f.expect(".inspector", "bytes 8 to 15")

	t.Log("share it, and open the link")
	f.click("#share-button")
	f.settle()
	f.open(f.wait(`document.querySelector("#share-link").value`))
	f.expect(".counts", "11 of 16")
	f.expect(".inspector", "bytes 8 to 15")

	t.Log("compare")
	f.open(site.Address(comparisonPath(axpy, axpy)))
	f.click(".new .side-source summary")
	f.paste("new-", strings.Replace(axpy, "i16", "i64", 1))
	f.expect("h1", "Host code must change")

	t.Log("take a lesson")
	f.open(site.Address("/learn/kernel"))
	f.click(scene(4))
	f.expect(".workgroup .on", "i=6")
	f.click(".parts .term")
	f.expect(".definition", "runs on the GPU")
	f.click("h1")
	f.click("#guess")
	f.press("", "40"+enterKey)
	f.expect("#marking", "Try once more")
	f.press(controlKey, "a")
	f.press("", "39"+enterKey)
	f.expect("#marking", "Right")
	f.click("#show-change")
	f.expect(".workgroup .on", "i=39")
	f.click("[rel=next]")
	f.expect(".map", "index")
	f.click("#to-explore")
	f.expect(".workbench .map", "index")
}
