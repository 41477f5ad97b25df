package browsertest

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	"kernmap/internal/toolchain"
	"kernmap/web"
)

// patience is how long one step may take on a loaded machine.
const patience = 30 * time.Second

// TestMain runs a package's tests and then closes the browser that they share.
func TestMain(m *testing.M) {
	code := m.Run()
	if shared.stop != nil {
		shared.stop()
	}
	os.Exit(code)
}

var shared struct {
	once    sync.Once
	browser context.Context
	stop    func()
	err     error
}

func sharedBrowser(t testing.TB) context.Context {
	path := toolchain.Need(t, "chromium")
	shared.once.Do(func() {
		options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.Flag("no-sandbox", os.Geteuid() == 0))
		allocator, free := chromedp.NewExecAllocator(context.Background(), options...)
		browser, closeBrowser := chromedp.NewContext(allocator)
		shared.browser, shared.stop, shared.err = browser, func() { closeBrowser(); free() }, chromedp.Do(browser)
	})
	if shared.err != nil {
		t.Fatal(shared.err)
	}
	return shared.browser
}

// Site says how a test's server differs from the usual one.
type Site struct {
	// SubPath serves it under a path such as "/kernmap".
	SubPath string
	// Wrap puts a handler in front of it, for a test that delays or counts requests. The static site skips such a test.
	Wrap func(http.Handler) http.Handler
	// WrapHost does the same for the static site's host.
	WrapHost func(http.Handler) http.Handler
}

// Page is a browser tab with a server of its own. Its methods end the test when they fail.
type Page struct {
	T testing.TB
	// Context runs chromedp's own actions, and URL is the site's address without a last slash.
	Context context.Context
	URL     string

	mutex    sync.Mutex
	errors   []string
	allowed  []string
	scripted bool
}

// Open shows a path of the usual site in a tab of 1440 by 900, in the light theme.
func Open(t testing.TB, path string) *Page {
	t.Helper()
	p := Start(t, Site{})
	p.Go(path)
	return p
}

// Start gives a blank tab and its server.
func Start(t testing.TB, site Site) *Page {
	t.Helper()
	browserContext, start := sharedBrowser(t), serve
	if isStatic() {
		start = serveStatic
	}
	address := start(t, site)
	tab, closeTab := chromedp.NewContext(browserContext)
	p := &Page{T: t, Context: tab, URL: address, scripted: true}
	p.check(chromedp.Do(tab))
	messages, done := chromedp.Console(tab), make(chan struct{})
	go func() {
		defer close(done)
		for message, err := range messages {
			if err == nil && (message.IsException() || message.Type == chromedp.ConsoleError) {
				p.mutex.Lock()
				p.errors = append(p.errors, message.String())
				p.mutex.Unlock()
			}
		}
	}()
	t.Cleanup(func() {
		closeTab()
		<-done
		for _, text := range p.errors {
			if !slices.ContainsFunc(p.allowed, func(part string) bool { return strings.Contains(text, part) }) {
				t.Errorf("console: %s", text)
			}
		}
	})
	if isStatic() {
		t.Cleanup(p.forgetSite)
	}
	for _, name := range []string{"clipboard-read", "clipboard-write"} {
		_, err := chromedp.CallBrowser(tab, browser.SetPermission, browser.SetPermissionParams{
			Permission: &browser.PermissionDescriptor{Name: name}, Setting: browser.PermissionSettingGranted,
		})
		p.check(err)
	}
	_, err := chromedp.Call(tab, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true})
	p.check(err)
	p.Resize(1440, 900)
	p.Theme("light")
	return p
}

func serve(t testing.TB, site Site) string {
	server := httptest.NewUnstartedServer(nil)
	config := web.Config{DataDir: t.TempDir(), Log: io.Discard}
	address := "http://" + server.Listener.Addr().String() + site.SubPath
	if site.SubPath != "" {
		config.BaseURL = address
	}
	handler, err := web.New(config)
	if err != nil {
		t.Fatal(err)
	}
	if server.Config.Handler = handler; site.Wrap != nil {
		server.Config.Handler = site.Wrap(handler)
	}
	server.Start()
	t.Cleanup(server.Close)
	return address
}

// AllowError lets console errors that hold the text pass, such as "404" in a test of that page.
func (p *Page) AllowError(part string) { p.allowed = append(p.allowed, part) }

// Resize sets the viewport. At a phone's width, the browser also says that it is a phone's.
func (p *Page) Resize(width, height int64) {
	p.T.Helper()
	p.Do(chromedp.EmulateViewport(width, height))
	agent := "Chromium"
	if width < 500 {
		agent += " Mobile"
	}
	_, err := chromedp.Call(p.Context, emulation.SetUserAgentOverride, emulation.SetUserAgentOverrideParams{UserAgent: agent})
	p.check(err)
}

// Theme sets the system's colour scheme: "light" or "dark".
func (p *Page) Theme(scheme string) {
	p.T.Helper()
	_, err := chromedp.Call(p.Context, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
		Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}},
	})
	p.check(err)
}

// DisableScripts switches JavaScript off for the pages that follow. The static site skips such a test.
func (p *Page) DisableScripts() {
	p.T.Helper()
	needServer(p.T)
	p.disableScripts()
}

func (p *Page) disableScripts() {
	p.T.Helper()
	_, err := chromedp.Call(p.Context, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true})
	p.check(err)
	p.scripted = false
}

// Do runs chromedp's own actions.
func (p *Page) Do(steps ...chromedp.Action[chromedp.Void]) {
	p.T.Helper()
	ctx, cancel := context.WithTimeout(p.Context, patience)
	defer cancel()
	p.check(chromedp.Do(ctx, steps...))
}

func (p *Page) check(err error) {
	p.T.Helper()
	if err != nil {
		p.T.Fatal(err)
	}
}
