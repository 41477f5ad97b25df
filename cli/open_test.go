package cli

import (
	"context"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"kernmap/internal/toolchain"
)

// fakeBrowser gives a function that waits for the next address that the browser is sent to.
func fakeBrowser(t *testing.T) func() string {
	toolchain.Need(t, "sh")
	toolchain.Need(t, "mv")
	folder := t.TempDir()
	visited := filepath.Join(folder, "visited")
	for _, variable := range []string{"HOME", "XDG_CACHE_HOME", "XDG_DATA_HOME"} {
		t.Setenv(variable, folder)
	}
	t.Setenv("BROWSER", `sh -c 'printf %s "$1" > "$0.part" && mv "$0.part" "$0"' '`+visited+`'`)
	return func() string {
		for start := time.Now(); time.Since(start) < time.Minute; time.Sleep(10 * time.Millisecond) {
			if address, err := os.ReadFile(visited); err == nil && os.Remove(visited) == nil {
				return string(address)
			}
		}
		t.Fatal("no browser was started")
		return ""
	}
}

// keepOpen runs open until the test ends.
func keepOpen(t *testing.T, operand string) {
	ctx, stop := context.WithCancel(t.Context())
	done := make(chan int)
	go func() { done <- Run(ctx, []string{"open", operand}, strings.NewReader(""), io.Discard, io.Discard) }()
	t.Cleanup(func() {
		stop()
		if code := <-done; code != exitOK {
			t.Errorf("open exits %d", code)
		}
	})
}

func pageAt(t *testing.T, address string) (host, page string) {
	t.Helper()
	parsed, err := url.Parse(address)
	if err != nil || parsed.Hostname() != "127.0.0.1" {
		t.Fatalf("the browser is sent to %.80s", address)
	}
	reply, err := http.Get(address) //nolint:noctx // the test's own server
	if err != nil {
		t.Fatal(err)
	}
	defer reply.Body.Close()
	body, _ := io.ReadAll(reply.Body)
	return parsed.Host, string(body)
}

func TestOpenStartsAServerAndThenUsesIt(t *testing.T) {
	next := fakeBrowser(t)
	t.Setenv(baseVariable, "https://team.invalid")
	keepOpen(t, scalePath)
	first, page := pageAt(t, next())
	wantContains(t, page, "<title>scale on ", `value="https://team.invalid/k/`)
	t.Setenv(baseVariable, "")

	comment := succeed(t, kernelOf("other", "i32 %n"), "explain", "--markdown", "-")
	foreign := succeed(t, kernelOf("other", "i32 %n"), "link", "--base", "https://elsewhere.invalid/#", "-")
	for _, operand := range []string{linkPattern.FindString(comment), foreign} {
		succeed(t, "", "open", operand)
		if host, page := pageAt(t, next()); host != first || !strings.Contains(page, "<title>other on ") {
			t.Errorf("%.40s opens on %s, and the server is %s", operand, host, first)
		}
	}
}

func TestOpenLeavesAnotherProgramsPortAlone(t *testing.T) {
	next := fakeBrowser(t)
	other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the other program got a request") }))
	defer other.Close()
	port := strconv.Itoa(other.Listener.Addr().(*net.TCPAddr).Port)
	// A server that was killed leaves its file behind.
	if err := os.MkdirAll(runningFolder(), 0o700); err != nil || os.WriteFile(filepath.Join(runningFolder(), port+".lock"), nil, 0o600) != nil {
		t.Fatal("cannot leave a file")
	}
	wantContains(t, run(t, "", "open", "--port", port, scalePath).stderr, "already in use")
	keepOpen(t, scalePath)
	_, page := pageAt(t, next())
	wantContains(t, page, "<title>scale on ")
}

func TestOpenTakesATextTooLongForALink(t *testing.T) {
	next := fakeBrowser(t)
	keepOpen(t, tempFile(t, "long.ll", withNoise(scaleText(t), 5000)+"; the last line\n"))
	if _, page := pageAt(t, next()); !strings.Contains(page, "; the last line") {
		t.Error("the page lacks the text")
	}
}
