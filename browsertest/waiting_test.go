package browsertest

import (
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/chromedp/chromedp"
)

// stall holds the replies to posts back while it is closed.
type stall struct{ gate atomic.Pointer[chan struct{}] }

func (s *stall) wrap(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if gate := s.gate.Load(); gate != nil && r.Method == http.MethodPost {
			// The server notices that a sender has gone only once the body is read.
			body, _ := io.ReadAll(r.Body)
			r.Body = io.NopCloser(strings.NewReader(string(body)))
			select {
			case <-*gate:
			case <-r.Context().Done():
			}
		}
		next.ServeHTTP(w, r)
	})
}

func (s *stall) close() { s.gate.Store(new(make(chan struct{}))) }
func (s *stall) open()  { close(*s.gate.Swap(nil)) }

func TestSlowServerGetsASignAndThenATimeOut(t *testing.T) {
	var line stall
	p := Start(t, Site{Wrap: line.wrap})
	p.Go("/")
	Eval[bool](p, `(real => AbortSignal.timeout = ms => real.call(AbortSignal, ms / 10))(AbortSignal.timeout), true`)
	line.close()
	Eval[bool](p, `(e => (e.value = "gfx90a", e.dispatchEvent(new Event("input", {bubbles: true}))))(document.querySelector("[name=cpu]"))`)
	p.Wait(`document.querySelector(".waiting") && getComputedStyle(document.querySelector(".map")).filter.includes("grayscale")`)
	p.Settle()
	p.Expect(".offline", "in time", "stale")
	line.open()
	p.Click(".offline button")
	p.Wait(`document.title.includes("gfx90a") && !document.querySelector(".offline, .waiting")`)
}

func TestEveryPressOfNextCountsOnASlowLine(t *testing.T) {
	var line stall
	p := Start(t, Site{Wrap: line.wrap})
	p.Go("/")
	openTab(p, "steps")
	p.Expect(".step-buttons", "1 of ")
	line.close()
	for range 4 {
		p.Do(chromedp.MouseClickXY(p.Middle("#step-next")))
	}
	line.open()
	p.Settle()
	p.Expect(".step-buttons", "5 of ")
}
