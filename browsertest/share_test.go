package browsertest

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"kernmap/permalink"
)

// copied presses a Copy button, and gives what it put on the clipboard.
func copied(p *Page, button string) string {
	p.T.Helper()
	p.Click(button)
	p.Wait(`document.querySelector(%q).textContent == "Copied"`, button)
	return p.Clipboard()
}

func downloaded(p *Page, button, name string) string {
	p.T.Helper()
	folder := p.T.TempDir()
	_, err := chromedp.CallBrowser(p.Context, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{Behavior: "allow", DownloadPath: folder})
	p.check(err)
	p.Click(button)
	var data []byte
	for start := time.Now(); len(data) == 0 && time.Since(start) < patience; time.Sleep(20 * time.Millisecond) {
		data, err = os.ReadFile(filepath.Join(folder, name))
	}
	p.check(err)
	return string(data)
}

func TestShareSheet(t *testing.T) {
	for _, page := range []struct{ path, comment, file, opened string }{
		{"/", "**Kernel** `blend`", "kernmap-blend.svg", "#headline"},
		{"/compare", "**Host code must change:**", "kernmap-blend-diff.svg", "#old-head"},
	} {
		p := Start(t, Site{SubPath: "/km"})
		p.Go(page.path)
		p.Click("#share-button")
		p.Audit()
		full, reduced, comment := copied(p, "#share-link-copy"), copied(p, "#share-other-copy"), copied(p, "#share-markdown-copy")
		if !strings.HasPrefix(comment, page.comment) || !strings.Contains(comment, "("+full+")") {
			t.Errorf("the Markdown is:\n%s", comment)
		}
		p.Click("#share-without-code")
		if comment = p.Value("#share-markdown"); !strings.Contains(comment, "("+reduced+")") {
			t.Errorf("the Markdown lacks the layout-only link:\n%s", comment)
		}
		if picture := downloaded(p, "#share-picture", page.file); !strings.HasPrefix(picture, "<svg") || !strings.Contains(picture, ">pitch<") {
			t.Errorf("the picture is %.200s", picture)
		}
		for _, link := range []string{full, reduced} {
			p.Go(link)
			p.Expect(page.opened, "288", "14 of 16")
			if hasCode := strings.Contains(p.Value("[name$=source]"), "fmul"); hasCode != (link == full) {
				t.Errorf("%s holds code: %t", link, hasCode)
			}
		}
	}
}

func TestLongInputSharesByLayoutOnlyOrShortLink(t *testing.T) {
	needServer(t)
	var text strings.Builder
	text.WriteString(defineKernel("long", "ptr inreg %p"))
	for r := rand.New(rand.NewPCG(1, 2)); text.Len() < 150_000; {
		fmt.Fprintf(&text, "; %x%x%x\n", r.Uint64(), r.Uint64(), r.Uint64())
	}
	p := Open(t, "/")
	p.AllowError("404")
	p.Paste("", text.String())
	p.Click("#share-button")
	p.Expect("[for=share-link]", "Layout-only link")
	p.Expect(".share-note", "the limit is")
	if link := p.Value("#share-link"); len(link) > permalink.ComfortableLength {
		t.Errorf("the first link has %d characters", len(link))
	}

	p.Click("#short-create")
	short := copied(p, "#short-list [data-copy]")
	p.Audit()
	p.Go(short)
	if p.Value("#source") != text.String() {
		t.Error("the short link does not hold the text")
	}
	p.Go(strings.Replace(short, permalink.ShortPath, permalink.EmbedPath+permalink.ShortPath, 1))
	p.Click(".cell[value=arg0]")
	p.Expect(".inspector", "Preloaded")

	p.Go("/compare")
	p.Click("#share-button")
	p.Click("#short-list [data-delete]")
	p.Wait(`document.querySelector("#short-status").textContent.startsWith("Deleted")`)
	p.Go(short)
	if p.Count(".dead-end") != 1 {
		t.Error("a deleted link still opens")
	}
}

func TestShortLinkFailureIsSaid(t *testing.T) {
	p := Start(t, Site{Wrap: func(site http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if strings.HasSuffix(r.URL.Path, "/short") {
				http.Error(w, `{"error":{"message":"the store is full"}}`, http.StatusInsufficientStorage)
			} else {
				site.ServeHTTP(w, r)
			}
		})
	}})
	p.AllowError("507")
	p.Go("/compare")
	p.Click("#share-button")
	p.Click("#short-create")
	p.Wait(`document.querySelector("#short-status").textContent.includes("the store is full")`)
	if !strings.Contains(p.Value("#share-link"), permalink.ComparePath) {
		t.Error("the other links are gone")
	}
}

func TestEmbed(t *testing.T) {
	for _, path := range []string{"/", "/compare"} {
		p := Open(t, path)
		p.Click("#share-button")
		code := copied(p, "#share-embed-copy")
		p.Go(strings.Split(code, `"`)[1])
		if p.Count("nav, .editor") != 0 {
			t.Error("the embed view has the site around it")
		}
		p.Click(".cell[value=arg3]")
		p.Press(kb.ArrowRight)
		p.Expect(".cell.on", "shift")
		p.Audit()
		p.ExpectNoSidewaysScroll()
		leaves := `[...document.links].every(a => (a.addEventListener("click", e => e.preventDefault()), a.click(), a.target == "_blank"))`
		if !Eval[bool](p, leaves) {
			t.Error("a link opens inside the frame")
		}

		// Another site may frame it. A refusal would be a console error.
		course := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<!DOCTYPE html>", code) }))
		t.Cleanup(course.Close)
		p.Do(chromedp.Navigate(course.URL))
		p.Wait(`performance.getEntriesByType("resource").some(entry => entry.initiatorType == "iframe")`)
	}
}
