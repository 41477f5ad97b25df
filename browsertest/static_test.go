package browsertest

import (
	"bytes"
	"crypto/rand"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/chromedp/chromedp"

	"kernmap/permalink"
)

func axpyState() permalink.State { return permalink.State{Sides: []permalink.Side{{Text: axpy}}} }

// waitUntilKept waits until the service worker has the whole site.
func waitUntilKept(p *Page) {
	p.T.Helper()
	p.Wait(`navigator.serviceWorker.controller?.state == "activated"`)
}

// onlyFiles fails the test on any request but a plain GET of one of the site's own files. Nothing of a kernel fits in one.
func onlyFiles(t *testing.T, host http.Handler) http.Handler {
	harmlessQuery := regexp.MustCompile(`^(|open|posted=[0-9.]+)$`)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		_, missing := os.Stat(path.Join(*siteFolder, strings.TrimPrefix(r.URL.Path, "/km")))
		isFile := missing == nil && harmlessQuery.MatchString(r.URL.RawQuery)
		if r.Method != http.MethodGet || len(body) > 0 || !isFile {
			t.Errorf("the host got %s %.200s with %d bytes", r.Method, r.URL, len(body))
		}
		for name, values := range r.Header {
			if text := strings.Join(values, " "); regexp.MustCompile(`axpy|scale|/[kc]/`).MatchString(text) {
				t.Errorf("the host got the header %s: %.200s", name, text)
			}
		}
		host.ServeHTTP(w, r)
	})
}

// holding makes the host wait with one file, after its first half, until release is called.
func holding(t *testing.T, name string) (wrap func(http.Handler) http.Handler, release func()) {
	released := make(chan struct{})
	return func(host http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if path.Base(r.URL.Path) != name {
				host.ServeHTTP(w, r)
				return
			}
			whole := httptest.NewRecorder()
			host.ServeHTTP(whole, r)
			w.Header().Set("Content-Type", whole.Header().Get("Content-Type"))
			w.WriteHeader(whole.Code)
			_, _ = w.Write(whole.Body.Next(whole.Body.Len() / 2))
			_ = http.NewResponseController(w).Flush()
			select {
			case <-released:
				_, _ = whole.Body.WriteTo(w)
			case <-t.Context().Done():
			}
		})
	}, func() { close(released) }
}

// without makes the host lack one file for as long as lacking says so.
func without(name string, lacking func() bool, host http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if path.Base(r.URL.Path) == name && lacking() {
			http.NotFound(w, r)
		} else {
			host.ServeHTTP(w, r)
		}
	})
}

func TestNoRequestHoldsTheKernel(t *testing.T) {
	needStaticSite(t)
	for name, hasWorker := range map[string]bool{"with a service worker": true, "without one": false} {
		t.Run(name, func(t *testing.T) {
			p := Start(t, Site{SubPath: "/km", WrapHost: func(host http.Handler) http.Handler {
				return onlyFiles(t, without("offline.js", func() bool { return !hasWorker }, host))
			}})
			p.AllowError("404")
			if p.Go(axpyState().Path()); hasWorker {
				waitUntilKept(p)
			}
			p.Choose("cpu", "gfx90a")
			p.Reload()
			p.Expect(".counts", "11 of 16")
			p.Click("#share-button")
			downloaded(p, "#share-picture", "kernmap-axpy.svg")
			p.Go(permalink.EmbedPath + axpyState().Path())
			p.Click(".cell[value=arg1]")
			if p.Count(`[href*="/k/"]`) == 0 || p.Count(`[href*="/k/"]:not([href*="#/k/"])`) != 0 {
				t.Error("the embed view's link does not have its token in the fragment")
			}

			// A form's post ends in a link where the text is short, and else in a page of its own.
			for _, comments := range []int{0, 600} {
				text := "__global__ void scale(char mode, float *out, float *in, int n) {}\n"
				for range comments {
					text += "// " + rand.Text() + "\n"
				}
				p.Go("/")
				p.Paste("", text)
				p.Follow("#hint")
				p.Reload()
				p.Expect("main", "Host code must change", "scale")
				p.Back()
				if p.Value("#source") != text {
					t.Errorf("Back lost the text with %d comments", comments)
				}
			}
		})
	}
}

// submitUnscripted types into the plain form and sends it, as Enter in a field does.
const submitUnscripted = `(form => {
	form.elements.source.value = %q;
	form.requestSubmit();
	return window.leaving = true;
})(document.forms[0])`

func TestFormIsAnsweredBeforeTheScriptHasLoaded(t *testing.T) {
	needStaticSite(t)
	hold, release := holding(t, "app.js")
	p := Start(t, Site{WrapHost: func(host http.Handler) http.Handler { return onlyFiles(t, hold(host)) }})
	p.visit(p.Address("/"))
	p.Wait(`document.readyState != "loading"`)
	p.Expect(".counts", "288 bytes")
	Eval[bool](p, submitUnscripted, axpy)
	p.Wait(`!window.leaving && document.querySelector(".counts")?.innerText.includes("7 of 16")`)
	release()
	p.Settle()
}

func TestFormIsNotSentWithScriptsOff(t *testing.T) {
	needStaticSite(t)
	p := Start(t, Site{WrapHost: func(host http.Handler) http.Handler { return onlyFiles(t, host) }})
	p.AllowError("form-action")
	p.disableScripts()
	p.Go("/")
	p.Expect("noscript", "Without JavaScript")
	Eval[bool](p, submitUnscripted, axpy)
	p.Follow(`nav a[href*=learn]`)
	p.Follow(`main a[href*=segment]`)
	if p.Count(".cell") == 0 {
		t.Error("the lesson was not rendered ahead")
	}
}

func TestLinkShowsProgressAndNoOtherKernel(t *testing.T) {
	needStaticSite(t)
	hold, release := holding(t, "engine.bin")
	p := Start(t, Site{WrapHost: hold})
	p.Resize(1366, 650)
	p.visit(p.Address(axpyState().Path()))
	p.Wait(`Math.abs(document.querySelector("progress")?.value - 0.5) < 0.01`)
	p.Wait(`document.body.innerText.includes("Loading kernmap")`)
	if p.Count(".cell") != 0 {
		t.Error("the example shows in place of the link's kernel")
	}
	release()
	p.Settle()
	p.Expect(".counts", "7 of 16")
	if p.Count("progress") != 0 {
		t.Error("the progress stays")
	}
}

func TestMissingEngineIsSaidAndTriedAgain(t *testing.T) {
	needStaticSite(t)
	var mended atomic.Bool
	p := Start(t, Site{WrapHost: func(host http.Handler) http.Handler {
		return without("engine.bin", func() bool { return !mended.Load() }, host)
	}})
	p.AllowError("404")
	p.visit(p.Address(axpyState().Path()))
	p.Wait(`document.body?.innerText.includes("The engine could not be loaded")`)
	p.Go("/")
	p.Paste("", axpy)
	p.Expect(".offline", "could not be loaded", "404")
	mended.Store(true)
	p.Click(".offline button")
	p.Expect(".counts", "7 of 16")
}

// asNextRelease serves the site as a later build would be: with other names for its engine, and other pages.
func asNextRelease(t *testing.T, host http.Handler) http.Handler {
	engines, err := fs.ReadDir(os.DirFS(*siteFolder), "engine")
	if err != nil {
		t.Fatal(err)
	}
	release := engines[0].Name()
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		r.URL.Path = strings.Replace(r.URL.Path, "/next-release/", "/"+release+"/", 1)
		r.Header.Del("If-Modified-Since")
		old := httptest.NewRecorder()
		host.ServeHTTP(old, r)
		w.Header().Set("Content-Type", old.Header().Get("Content-Type"))
		w.WriteHeader(old.Code)
		_, _ = w.Write(bytes.ReplaceAll(old.Body.Bytes(), []byte(release), []byte("next-release")))
	})
}

func TestWorksOfflineAndTakesANewRelease(t *testing.T) {
	needStaticSite(t)
	var offline, released atomic.Bool
	p := Start(t, Site{SubPath: "/km", WrapHost: func(host http.Handler) http.Handler {
		next := asNextRelease(t, host)
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Cache-Control", "no-store") // so that only the service worker can have a file
			switch {
			case offline.Load():
				panic(http.ErrAbortHandler)
			case released.Load():
				next.ServeHTTP(w, r)
			default:
				host.ServeHTTP(w, r)
			}
		})
	}})
	p.Go("/reference")
	waitUntilKept(p)
	offline.Store(true)
	p.Go(p.URL + "/learn/segment")
	p.Paste("", axpy)
	p.Expect("main", "20 bytes")
	p.Go(axpyState().URL(p.URL))
	p.Expect(".counts", "7 of 16")

	released.Store(true)
	offline.Store(false)
	p.Go("/")
	p.Wait(`caches.keys().then(names => window.kept = names), window.kept?.every(name => name.endsWith("next-release"))`)
	waitUntilKept(p)
	offline.Store(true)
	p.Go(axpyState().Path())
	p.Expect(".counts", "7 of 16")
	if !Eval[bool](p, `document.head.innerHTML.includes("next-release")`) {
		t.Error("the old release is still in use")
	}
}

func TestBothKindsOfLinkOpen(t *testing.T) {
	p := Start(t, Site{SubPath: "/km"})
	p.AllowError("404") // a static host answers a server's link with its 404.html
	comparison := permalink.State{Sides: []permalink.Side{{Text: axpy}, {Text: strings.Replace(axpy, "i16", "i64", 1)}}}
	for _, base := range []string{p.URL, p.URL + "/#"} {
		p.visit(axpyState().URL(base))
		p.Wait(`document.querySelector(".counts")?.innerText.includes("7 of 16")`)
		p.Settle()
		p.visit(comparison.URL(base))
		p.Wait(`document.body?.innerText.includes("Host code must change")`)
		p.Go("/")
		p.Paste("", axpyState().URL(base))
		p.Expect(".counts", "7 of 16")
	}
}

func TestStaticSiteSharesInTheFragmentAndEmbeds(t *testing.T) {
	needStaticSite(t)
	var code atomic.Value
	p := Start(t, Site{SubPath: "/km", WrapHost: func(host http.Handler) http.Handler {
		mux := http.NewServeMux()
		mux.Handle("/km/", host)
		mux.HandleFunc("/", func(w http.ResponseWriter, _ *http.Request) {
			_, _ = io.WriteString(w, "<!DOCTYPE html>"+code.Load().(string))
		})
		return mux
	}})
	code.Store("")
	p.Go("/")
	p.Click("#share-button")
	if link := p.Value("#share-link"); !strings.HasPrefix(link, p.URL+"/#/k/") {
		t.Errorf("the link is %s", link)
	}
	if strings.Contains(p.Text("#share"), "Short link") {
		t.Error("a short link is offered")
	}
	code.Store(p.Value("#share-embed"))
	p.Do(chromedp.Navigate(strings.TrimSuffix(p.URL, "km")))
	p.Wait(`frames[0].document.querySelector(".embedded .counts")?.innerText.includes("288 bytes")`)
}
