package browsertest

import (
	"context"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// Eval gives the value of a JavaScript expression, and waits for it if it is a promise.
// The arguments fill its verbs as in Printf; %q suits a selector.
func Eval[T any](p *Page, expression string, args ...any) T {
	p.T.Helper()
	value, err := evaluate[T](p, expression, args...)
	p.check(err)
	return value
}

func evaluate[T any](p *Page, expression string, args ...any) (T, error) {
	if len(args) > 0 {
		expression = fmt.Sprintf(expression, args...)
	}
	ctx, cancel := context.WithTimeout(p.Context, patience)
	defer cancel()
	return chromedp.Run(ctx, chromedp.Evaluate[T](expression, chromedp.EvalAwaitPromise))
}

// Wait waits until a JavaScript expression is truthy, across navigations too.
func (p *Page) Wait(expression string, args ...any) {
	p.T.Helper()
	var err error
	for start := time.Now(); time.Since(start) < patience; time.Sleep(10 * time.Millisecond) {
		var ok bool
		if ok, err = evaluate[bool](p, "!!("+expression+")", args...); ok {
			return
		}
	}
	p.T.Fatalf("never true: %s %v (%v)", expression, args, err)
}

// Settle waits until the page has loaded and shows the reply to every change.
func (p *Page) Settle() {
	p.T.Helper()
	p.Wait(`document.readyState == "complete" && !document.querySelector("[data-pending]") &&
		(!%t || "ready" in document.documentElement.dataset)`, p.scripted)
}

// Go opens a path of the site, or a whole URL.
func (p *Page) Go(path string) {
	p.T.Helper()
	if strings.HasPrefix(path, "/") {
		path = p.Address(path)
	}
	if strings.Contains(path, "#/") {
		p.visit(path)
	} else {
		p.Do(chromedp.Navigate(path))
	}
	p.Settle()
}

// visible is JavaScript for the elements on show that match a selector.
const visible = `[...document.querySelectorAll(%q)].filter(e => e.checkVisibility())`

// Click clicks with the mouse on the first element on show that matches, and settles.
func (p *Page) Click(selector string) {
	p.T.Helper()
	p.Do(chromedp.MouseClickXY(p.Middle(selector)))
	p.Settle()
}

// Follow clicks on something that loads another page, and settles there.
func (p *Page) Follow(selector string) {
	p.T.Helper()
	x, y := p.Middle(selector)
	p.leaveBy(func() { p.Do(chromedp.MouseClickXY(x, y)) })
	p.Settle()
}

// Middle scrolls to the first element on show that matches, and gives its middle.
func (p *Page) Middle(selector string) (x, y float64) {
	p.T.Helper()
	p.Wait(visible+`.length`, selector)
	at := Eval[[2]float64](p, `(e => {
		e.scrollIntoView({block: "nearest"});
		const box = e.getBoundingClientRect();
		return [box.x + box.width / 2, box.y + box.height / 2];
	})(`+visible+`[0])`, selector)
	return at[0], at[1]
}

// Press types keys, such as "abc" or kb.ArrowRight, and settles.
func (p *Page) Press(keys string, modifiers ...chromedp.Modifier) {
	p.T.Helper()
	for i, run := range strings.Split(keys, kb.Enter) {
		if i > 0 {
			p.pressEnter()
		}
		p.Do(chromedp.KeyEvent(run, chromedp.KeyModifiers(modifiers...)))
	}
	p.Settle()
}

// pressEnter sends the key and its character as one event, as a keyboard does. chromedp
// sends two, so its character arrives even when the page has cancelled the key.
func (p *Page) pressEnter() {
	p.T.Helper()
	for _, event := range []input.DispatchKeyEventParams{{Type: kb.KeyDown, Text: kb.Enter}, {Type: kb.KeyUp}} {
		event.Key, event.Code, event.WindowsVirtualKeyCode = "Enter", "Enter", 13
		_, err := chromedp.Call(p.Context, input.DispatchKeyEvent, event)
		p.check(err)
	}
}

// Fill replaces the text of a field, and settles.
func (p *Page) Fill(selector, text string) {
	p.T.Helper()
	p.Click(selector)
	p.Press("a", chromedp.ModifierCtrl)
	if text == "" {
		p.Press(kb.Backspace)
		return
	}
	_, err := chromedp.Call(p.Context, input.InsertText, input.InsertTextParams{Text: text})
	p.check(err)
	p.Settle()
}

// Paste replaces the text of the editor whose fields have the prefix, through the clipboard, and settles.
func (p *Page) Paste(prefix, text string) {
	p.T.Helper()
	Eval[bool](p, `navigator.clipboard.writeText(%q).then(() => true)`, text)
	p.FocusEditor(prefix)
	p.Press("a", chromedp.ModifierCtrl)
	_, err := chromedp.Call(p.Context, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: kb.KeyRawDown, Commands: []string{"paste"}})
	p.check(err)
	p.Settle()
}

// InEditor is JavaScript for the shadow root of the editor whose fields have the prefix.
func InEditor(prefix string) string {
	return fmt.Sprintf(`document.querySelector('[data-editor="%s"] > div').shadowRoot`, prefix)
}

// FocusEditor puts the keyboard in an editor without moving its caret.
func (p *Page) FocusEditor(prefix string) {
	p.T.Helper()
	Eval[bool](p, `(`+InEditor(prefix)+`.querySelector(".cm-content").focus(), true)`)
}

// Choose picks a value of the select with the given name, and settles.
func (p *Page) Choose(name, value string) {
	p.T.Helper()
	chosen := Eval[string](p, `(e => {
		e.value = %q;
		e.dispatchEvent(new Event("input", {bubbles: true}));
		return e.value;
	})(document.querySelector("select[name=%s]:enabled"))`, value, name)
	if chosen != value {
		p.T.Fatalf("%s has no choice %q", name, value)
	}
	p.Settle()
}

// Upload chooses a file in the file field with the given name, and settles.
func (p *Page) Upload(name, path string) {
	p.T.Helper()
	p.Do(chromedp.SetUploadFiles(chromedp.CSS("input[name="+name+"]"), []string{path}))
	p.Settle()
}

// Text gives the words of the elements on show that match, with one space between them.
func (p *Page) Text(selector string) string {
	p.T.Helper()
	return strings.Join(strings.Fields(Eval[string](p, visible+`.map(e => e.innerText).join(" ")`, selector)), " ")
}

// Value gives the value of the first field that matches.
func (p *Page) Value(selector string) string {
	p.T.Helper()
	return Eval[string](p, `document.querySelector(%q).value`, selector)
}

// Count counts the elements on show that match.
func (p *Page) Count(selector string) int {
	p.T.Helper()
	return Eval[int](p, visible+`.length`, selector)
}

// Expect fails the test unless the text of the elements that match holds every part.
func (p *Page) Expect(selector string, parts ...string) {
	p.T.Helper()
	text := p.Text(selector)
	for _, part := range parts {
		if !strings.Contains(text, part) {
			p.T.Errorf("%s: no %q in %q", selector, part, text)
		}
	}
}

// Clipboard gives the text that was last copied.
func (p *Page) Clipboard() string {
	p.T.Helper()
	return Eval[string](p, `navigator.clipboard.readText()`)
}

// Screenshot saves the whole page as a PNG file.
func (p *Page) Screenshot(path string) {
	p.T.Helper()
	p.Wait(`document.fonts.status == "loaded"`)
	picture, err := chromedp.Run(p.Context, chromedp.FullScreenshot(100))
	p.check(err)
	p.check(os.WriteFile(path, picture, 0o644))
}
