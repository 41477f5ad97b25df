package cli

import (
	"bufio"
	"context"
	"io"
	"net/http"
	"strings"
	"testing"
)

// startServer runs kernmap serve until the test ends, and gives the address that it printed.
func startServer(t *testing.T) string {
	t.Helper()
	ctx, stop := context.WithCancel(t.Context())
	printed, stdout := io.Pipe()
	exited := make(chan int, 1)
	args := []string{"serve", "--addr", "127.0.0.1:0", "--data", t.TempDir()}
	go func() {
		exited <- Run(ctx, args, nil, stdout, io.Discard)
		stdout.Close()
	}()
	t.Cleanup(func() {
		stop()
		printed.Close()
		if code := <-exited; code != exitOK {
			t.Errorf("serve exited with %d", code)
		}
	})
	line, _ := bufio.NewReader(printed).ReadString('\n')
	_, address, found := strings.Cut(line, "http://")
	if !found {
		t.Fatalf("serve printed %q", line)
	}
	return strings.TrimSuffix(strings.Fields(address)[0], "/")
}

func TestServerAndCommandGiveTheSameJSON(t *testing.T) {
	reply, err := http.Post("http://"+startServer(t)+"/api/v1/explain?cpu=gfx90a", "text/plain", strings.NewReader(scaleText(t)))
	if err != nil {
		t.Fatal(err)
	}
	defer reply.Body.Close()
	body, err := io.ReadAll(reply.Body)
	if want := succeed(t, "", "explain", "--json", "--cpu", "gfx90a", scalePath); err != nil || string(body) != want {
		t.Errorf("error %v, got\n%s\nwant\n%s", err, body, want)
	}
}

func TestTakenPortIsExplained(t *testing.T) {
	address := startServer(t)
	got := run(t, "", "serve", "--addr", address, "--data", t.TempDir())
	if got.code != exitError {
		t.Errorf("got %+v", got)
	}
	wantContains(t, got.stderr, address, "--addr")
}
