package browsertest

import (
	"bytes"
	"compress/gzip"
	"io/fs"
	"os"
	"path"
	"slices"
	"testing"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
)

// maxSiteBytes is the most that a first visit may fetch, with all that it keeps for offline use.
const maxSiteBytes = 4_500_000

// siteBytes adds up every file, from a host that compresses pages, styles and scripts, and nothing else.
func siteBytes(t testing.TB) int {
	total, files := 0, os.DirFS(*siteFolder)
	err := fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := fs.ReadFile(files, name)
		if slices.Contains([]string{".html", ".css", ".js", ".txt"}, path.Ext(name)) {
			var packed bytes.Buffer
			packer := gzip.NewWriter(&packed)
			_, _ = packer.Write(content)
			_ = packer.Close()
			content = packed.Bytes()
		}
		total += len(content)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return total
}

func TestStaticSiteIsSmallEnough(t *testing.T) {
	needStaticSite(t)
	if size := siteBytes(t); size > maxSiteBytes {
		t.Errorf("the site has %d bytes, and may have %d", size, maxSiteBytes)
	}
}

// BenchmarkStaticSite measures its three targets: 4.5 MB, a link's map in 1 s on a second visit, and 50 ms for a keystroke.
func BenchmarkStaticSite(b *testing.B) {
	needStaticSite(b)
	b.Run("size", func(b *testing.B) {
		b.ReportMetric(0, "ns/op")
		b.ReportMetric(float64(siteBytes(b))/1e6, "MB")
	})
	b.Run("second visit", benchmarkSecondVisit)
	b.Run("keystroke", func(b *testing.B) { benchmarkTyping(b, axpy) })
}

// benchmarkSecondVisit times a link from the start of its navigation to the frame that has its map.
func benchmarkSecondVisit(b *testing.B) {
	p := Open(b, "/")
	waitUntilKept(p)
	_, err := chromedp.Call(p.Context, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{
		Source: `window.painted = new Promise(function look(done) {
			requestAnimationFrame(() => document.querySelector(".counts")?.checkVisibility() ? setTimeout(() => done(performance.now())) : look(done));
		})`,
	})
	p.check(err)
	var times []float64
	for b.Loop() {
		p.Do(chromedp.Navigate("about:blank"), chromedp.Navigate(p.Address(axpyState().Path())))
		times = append(times, Eval[float64](p, `window.painted`))
		p.Expect(".counts", "7 of 16")
	}
	reportPercentiles(b, times)
}
