package browsertest

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"kernmap/internal/toolchain"
)

// firefox is a tab of Firefox, driven through WebDriver BiDi. Its methods end the test when they fail.
type firefox struct {
	t      *testing.T
	socket *websocket.Conn
	tab    string
	lastID int
}

type object = map[string]any

// WebDriver's codes for two keys.
const controlKey, enterKey = "\uE009", "\uE007"

// startFirefox gives a blank tab of 1366 by 650.
func startFirefox(t *testing.T) *firefox {
	t.Helper()
	socket, _, err := websocket.Dial(t.Context(), launchFirefox(t)+"/session", nil) //nolint:bodyclose // Dial closes it
	if err != nil {
		t.Fatal(err)
	}
	socket.SetReadLimit(-1)
	t.Cleanup(func() { _ = socket.CloseNow() })
	f := &firefox{t: t, socket: socket}
	f.call("session.new", object{"capabilities": object{}}, nil)
	f.call("session.subscribe", object{"events": []string{"log.entryAdded"}}, nil)
	var tab struct{ Context string }
	f.call("browsingContext.create", object{"type": "tab"}, &tab)
	f.tab = tab.Context
	f.call("browsingContext.setViewport", object{"context": f.tab, "viewport": object{"width": 1366, "height": 650}}, nil)
	return f
}

// launchFirefox runs a browser until the test ends, and gives the address at which it takes commands.
func launchFirefox(t *testing.T) string {
	t.Helper()
	program, profile := toolchain.Need(t, "firefox-esr"), t.TempDir()
	command := exec.CommandContext(t.Context(), program, "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0")
	command.Env = append(os.Environ(), "HOME="+profile)
	command.Cancel = func() error { return command.Process.Signal(os.Interrupt) }
	command.WaitDelay = patience
	log, logWriter := io.Pipe()
	command.Stderr = logWriter
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = command.Wait(), logWriter.Close() })
	address := make(chan string, 1)
	go func() {
		for lines := bufio.NewScanner(log); lines.Scan(); {
			if found, ok := strings.CutPrefix(lines.Text(), "WebDriver BiDi listening on "); ok {
				address <- found
			}
		}
	}()
	select {
	case found := <-address:
		return found
	case <-time.After(4 * patience):
		t.Fatal("Firefox did not start")
		return ""
	}
}

// try sends a command and waits for its result. An exception that the page throws meanwhile fails the test.
func (f *firefox) try(method string, params object, result any) error {
	f.t.Helper()
	ctx, cancel := context.WithTimeout(f.t.Context(), 4*patience)
	defer cancel()
	f.lastID++
	if err := wsjson.Write(ctx, f.socket, object{"id": f.lastID, "method": method, "params": params}); err != nil {
		return err
	}
	for {
		var message struct {
			ID             int
			Error, Message string
			Result         json.RawMessage
			Params         struct{ Level, Text string }
		}
		switch err := wsjson.Read(ctx, f.socket, &message); {
		case err != nil:
			return err
		case message.Params.Level == "error":
			f.t.Errorf("console: %s", message.Params.Text)
		case message.ID != f.lastID:
		case message.Error != "":
			return fmt.Errorf("%s: %s: %s", method, message.Error, message.Message)
		case result == nil:
			return nil
		default:
			return json.Unmarshal(message.Result, result)
		}
	}
}

func (f *firefox) call(method string, params object, result any) {
	f.t.Helper()
	if err := f.try(method, params, result); err != nil {
		f.t.Fatal(err)
	}
}

// wait gives an expression's value as a string, once it is truthy. The arguments fill its verbs as in Printf.
func (f *firefox) wait(expression string, args ...any) string {
	f.t.Helper()
	expression = fmt.Sprintf(expression, args...)
	var err error
	for start := time.Now(); time.Since(start) < 2*patience; time.Sleep(20 * time.Millisecond) {
		var reply struct{ Result struct{ Value string } }
		err = f.try("script.evaluate", object{
			"expression": `(async () => String(await (` + expression + `) || ""))()`,
			"target":     object{"context": f.tab}, "awaitPromise": true, "userActivation": true,
		}, &reply)
		if reply.Result.Value != "" {
			return reply.Result.Value
		}
	}
	f.t.Fatalf("never true: %s (%v)", expression, err)
	return ""
}

func (f *firefox) settle() {
	f.t.Helper()
	f.wait(`"ready" in document.documentElement.dataset && !document.querySelector("[data-pending]")`)
}

// open loads an address afresh, even where only its fragment is new.
func (f *firefox) open(address string) {
	f.t.Helper()
	for _, url := range []string{"about:blank", address} {
		f.call("browsingContext.navigate", object{"context": f.tab, "url": url, "wait": "interactive"}, nil)
	}
	f.settle()
}

// expect waits until the elements on show that match hold a text.
func (f *firefox) expect(selector, text string) {
	f.t.Helper()
	f.wait(visible+`.map(e => e.innerText).join(" ").replace(/\s+/g, " ").includes(%q)`, selector, text)
}

func (f *firefox) perform(kind string, actions ...object) {
	f.t.Helper()
	f.call("input.performActions", object{"context": f.tab, "actions": []object{{"type": kind, "id": kind, "actions": actions}}}, nil)
}

func (f *firefox) click(selector string) {
	f.t.Helper()
	f.settle()
	var x, y int
	middle := f.wait(`(e => {
		e.scrollIntoView({block: "nearest"});
		const box = e.getBoundingClientRect();
		return Math.round(box.x + box.width / 2) + " " + Math.round(box.y + box.height / 2);
	})(`+visible+`[0])`, selector)
	if _, err := fmt.Sscan(middle, &x, &y); err != nil {
		f.t.Fatal(err)
	}
	f.perform("pointer", object{"type": "pointerMove", "x": x, "y": y}, object{"type": "pointerDown", "button": 0}, object{"type": "pointerUp", "button": 0})
}

// press types keys, with a modifier held down unless that is "".
func (f *firefox) press(modifier, keys string) {
	f.t.Helper()
	var actions []object
	for _, key := range keys {
		actions = append(actions, object{"type": "keyDown", "value": string(key)}, object{"type": "keyUp", "value": string(key)})
	}
	if modifier != "" {
		actions = append([]object{{"type": "keyDown", "value": modifier}}, append(actions, object{"type": "keyUp", "value": modifier})...)
	}
	f.perform("key", actions...)
}

// paste replaces the text of the editor whose fields have the prefix, through the clipboard.
func (f *firefox) paste(prefix, text string) {
	f.t.Helper()
	f.click(`[data-editor="` + prefix + `"]`)
	f.wait(`navigator.clipboard.writeText(%q).then(() => true)`, text)
	f.press(controlKey, "av")
}
