package browsertest

import (
	"flag"
	"testing"

	"github.com/chromedp/chromedp"
)

var retake = flag.Bool("retake", false, "write docs/screenshot.png again")

func TestOpeningPageShowsTheWholeExample(t *testing.T) {
	p := Open(t, "/")
	// llc 22 gives the example kernarg_size 288, user_sgpr_count 14 and a preload length of 12.
	p.Expect(".counts", "288 bytes", "14 of 16 user SGPRs")
	p.Expect(".map", "Preload stops at byte 48", "grid_dims", "+64", "segment ends at 288")
	p.Wait(`document.fonts.status == "loaded"`)
	if !Eval[bool](p, `document.querySelector(".fold").getBoundingClientRect().top < document.querySelector(".inspector").offsetTop`) {
		t.Error("the map's last row is out of view at 1440 by 900")
	}
	if *retake {
		p.Do(chromedp.EmulateViewport(1366, 680, chromedp.EmulateScale(1.5)))
		p.Screenshot("../docs/screenshot.png")
	}
}
