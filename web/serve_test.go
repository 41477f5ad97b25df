package web

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptrace"
	"strings"
	"testing"
	"time"

	"kernmap/engine/diag"
	"kernmap/handlers/request"
)

// start serves on a free port. It gives the URL that was printed, and a function that stops the server and waits for it.
func start(t *testing.T) (base string, stop func() error) {
	t.Helper()
	printed, stdout := io.Pipe()
	ctx, cancel := context.WithCancel(context.Background())
	config, done := Config{Addr: "127.0.0.1:0", DataDir: t.TempDir(), Stdout: stdout}, make(chan error, 1)
	go func() {
		done <- Serve(ctx, config)
		close(done)
		_ = stdout.Close()
	}()
	stop = func() error { cancel(); return <-done }
	t.Cleanup(func() { _ = stop() })
	line, err := bufio.NewReader(printed).ReadString('\n')
	if err != nil {
		t.Fatal(stop())
	}
	return strings.TrimSpace(strings.TrimPrefix(line, "kernmap is serving on ")), stop
}

func fetch(ctx context.Context, method, url string, body io.Reader) (status int, text string, err error) {
	r, err := http.NewRequestWithContext(ctx, method, url, body)
	if err != nil {
		return 0, "", err
	}
	if _, stalls := body.(*io.PipeReader); stalls {
		r.Header.Set("Expect", "100-continue") // its answer shows that the handler has begun
	}
	response, err := http.DefaultClient.Do(r)
	if err != nil {
		return 0, "", err
	}
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	return response.StatusCode, string(data), err
}

func TestTakenPortIsNamed(t *testing.T) {
	base, _ := start(t)
	addr := strings.TrimPrefix(base, "http://")
	err := Serve(t.Context(), Config{Addr: addr})
	if d := diag.From(err); d.Code != "port_taken" || !strings.Contains(d.Message, addr) || !strings.Contains(d.Hint, "--addr") {
		t.Errorf("got %+v", d)
	}
}

// Many clients read nothing until they have sent everything.
func TestRefusalReachesAClientThatKeepsSending(t *testing.T) {
	base, _ := start(t)
	connection, err := net.Dial("tcp", strings.TrimPrefix(base, "http://"))
	if err != nil {
		t.Fatal(err)
	}
	defer connection.Close()
	const size = request.MaxBody + 1
	_, _ = fmt.Fprintf(connection, "POST /api/v1/explain HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n", size)
	if _, err := io.CopyN(connection, zeros{}, size); err != nil {
		t.Fatal(err)
	}
	if reply, _ := io.ReadAll(connection); !strings.Contains(string(reply), "128 MiB") {
		t.Errorf("got %q", reply)
	}
}

func TestStopFinishesRequestsUnderWay(t *testing.T) {
	base, stop := start(t)
	body, sender := io.Pipe()
	begun, stopped := make(chan struct{}), make(chan error)
	go func() { <-begun; stopped <- stop() }()
	go func() {
		<-begun
		for {
			connection, err := net.Dial("tcp", strings.TrimPrefix(base, "http://"))
			if err != nil {
				break
			}
			_ = connection.Close()
			time.Sleep(time.Millisecond)
		}
		_, _ = io.WriteString(sender, kernelText)
		_ = sender.Close()
	}()
	ctx := httptrace.WithClientTrace(t.Context(), &httptrace.ClientTrace{Got100Continue: func() { close(begun) }})
	if status, text, err := fetch(ctx, "POST", base+"/api/v1/explain", body); status != 200 || !strings.Contains(text, "confidential") {
		t.Fatalf("got %d, %v: %.200s", status, err, text)
	}
	if err := <-stopped; err != nil {
		t.Error(err)
	}
}
