package browsertest

import (
	"flag"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/storage"
	"github.com/chromedp/chromedp"
)

var siteFolder = flag.String("site", "", "run against the static site in this `folder`, which task site writes, and not the server")

func isStatic() bool { return *siteFolder != "" }

// needServer skips a test of what only a server does.
func needServer(t testing.TB) {
	t.Helper()
	if isStatic() {
		t.Skip("this needs a server, and -site is set")
	}
}

func needStaticSite(t testing.TB) {
	t.Helper()
	if !isStatic() {
		t.Skip("this is about the static site: run task site, and pass -site ../dist/site")
	}
}

// plainHost serves files and a 404.html, and compresses nothing.
func plainHost(files fs.FS) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, err := fs.Stat(files, path.Join(".", r.URL.Path)); err == nil {
			http.FileServerFS(files).ServeHTTP(w, r)
			return
		}
		missing, _ := fs.ReadFile(files, "404.html")
		w.WriteHeader(http.StatusNotFound)
		_, _ = w.Write(missing)
	})
}

func serveStatic(t testing.TB, site Site) string {
	if site.Wrap != nil {
		needServer(t)
	}
	host := http.StripPrefix(site.SubPath, plainHost(os.DirFS(*siteFolder)))
	if site.WrapHost != nil {
		host = site.WrapHost(host)
	}
	server := httptest.NewServer(host)
	t.Cleanup(server.Close)
	return server.URL + site.SubPath
}

// forgetSite drops the engine that the browser has kept, which would add up over the tests.
func (p *Page) forgetSite() {
	origin := strings.Join(strings.Split(p.URL, "/")[:3], "/")
	_, err := chromedp.Call(p.Context, storage.ClearDataForOrigin, storage.ClearDataForOriginParams{Origin: origin, StorageTypes: "all"})
	p.check(err)
}

// Address gives the URL that opens one of the server's paths.
func (p *Page) Address(route string) string {
	if !isStatic() {
		return p.URL + route
	}
	if _, err := os.Stat(path.Join(*siteFolder, route, "index.html")); err == nil {
		return p.URL + strings.TrimSuffix(route, "/") + "/"
	}
	return p.URL + "/#" + route
}

// currentRoute is JavaScript for the server's path that the address bar stands for, with any sub-path of a server.
const currentRoute = `(location.hash.startsWith("#/") ? location.hash.slice(1) : location.pathname)`

// visit puts a URL in the address bar, and waits only until a new document begins. chromedp's own
// Navigate does not wait for one where only the fragment changes.
func (p *Page) visit(address string) {
	p.T.Helper()
	if Eval[string](p, `location.href`) == address {
		p.Do(chromedp.Navigate("about:blank"))
	}
	p.leaveBy(func() {
		_, err := chromedp.Call(p.Context, page.Navigate, page.NavigateParams{URL: address})
		p.check(err)
	})
}

// leaveBy does something that loads another document, and waits until that has begun.
func (p *Page) leaveBy(action func()) {
	p.T.Helper()
	Eval[bool](p, `addEventListener("pagehide", () => window.leaving = false), window.leaving = true`)
	action()
	p.Wait(`!window.leaving`)
}

// Reload loads the page again, and settles.
func (p *Page) Reload() {
	p.T.Helper()
	p.leaveBy(func() { p.Do(chromedp.Reload()) })
	p.Settle()
}

// Back returns to the document before this one, and settles.
func (p *Page) Back() {
	p.T.Helper()
	p.leaveBy(func() { Eval[bool](p, `setTimeout(() => history.back()), true`) })
	p.Settle()
}
