package browsertest

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/performance"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// BenchmarkKeystrokeToPaint types into an argument's name, and times each key until the frame with the new map is drawn.
func BenchmarkKeystrokeToPaint(b *testing.B) {
	var body, arguments, kernels strings.Builder
	for i := 0; body.Len() < 250_000; i++ {
		fmt.Fprintf(&body, "  %%p%d = getelementptr float, ptr addrspace(1) %%x, i64 %d\n  store float %%a, ptr addrspace(1) %%p%[1]d\n", i, i)
	}
	for i := range 2000 {
		fmt.Fprintf(&arguments, ",\n  i32 %%a%d", i)
	}
	for i := range 10000 {
		fmt.Fprintf(&kernels, "define amdgpu_kernel void @k%d(i32 %%n) {\n  ret void\n}\n", i)
	}
	for _, c := range []struct{ name, text string }{
		{"small", axpy},
		{"250KB", strings.Replace(axpy, "  ret", body.String()+"  ret", 1)},
		{"2000 arguments", strings.Replace(axpy, "%n)", "%n"+arguments.String()+")", 1)},
		{"10000 kernels", axpy + kernels.String()},
	} {
		b.Run(c.name, func(b *testing.B) { benchmarkTyping(b, c.text) })
	}
}

// mainThread gives the page's CPU time so far, which a busy machine changes less than it does the clock.
func mainThread(p *Page) map[string]float64 {
	result, err := chromedp.Call(p.Context, performance.GetMetrics, cdp.Empty{})
	p.check(err)
	seconds := map[string]float64{}
	for _, metric := range result.Metrics {
		if part, ok := strings.CutSuffix(metric.Name, "Duration"); ok && slices.Contains([]string{"Task", "Script", "Layout", "RecalcStyle"}, part) {
			seconds[strings.ToLower(part)+"-cpu-ms"] = metric.Value
		}
	}
	return seconds
}

func benchmarkTyping(b *testing.B, text string) {
	benchmarkAt(b, text, func(p *Page) {
		p.Click(".cell[data-f=arg2]")
		p.Press(kb.Enter + kb.ArrowRight + "z") // jump to the name, and step over its %
		p.Expect(".cell.on", "zn")
	})
}

// benchmarkAt types at the place in a text where place puts the caret.
func benchmarkAt(b *testing.B, text string, place func(*Page)) {
	p := Open(b, "/")
	p.Paste("", text)
	place(p)
	Eval[bool](p, `(document.addEventListener("keydown", key => {
		window.painted = new Promise(done => document.addEventListener("live:shown",
			() => requestAnimationFrame(() => setTimeout(() => done(performance.now() - key.timeStamp))), {once: true}));
	}, true), true)`)
	_, err := chromedp.Call(p.Context, performance.Enable, performance.EnableParams{TimeDomain: "threadTicks"})
	p.check(err)
	before := mainThread(p)
	var times []float64
	for b.Loop() {
		p.Do(chromedp.KeyEvent([]string{"z", kb.Backspace}[len(times)%2]))
		times = append(times, Eval[float64](p, `window.painted`))
	}
	for name, seconds := range mainThread(p) {
		b.ReportMetric(1000*(seconds-before[name])/float64(len(times)), name)
	}
	reportPercentiles(b, times)
}

func reportPercentiles(b *testing.B, times []float64) {
	slices.Sort(times)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(times[len(times)/2], "p50-ms")
	b.ReportMetric(times[len(times)*95/100], "p95-ms")
}
