package main

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"kernmap/permalink"
)

const (
	targetRate = 1500
	targetP99  = 25 * time.Millisecond
	// linkCount different pages take turns.
	linkCount = 2000
)

const wrkScript = `paths = {%s}
turn = 0
request = function()
  turn = turn %% #paths + 1
  return wrk.format("GET", paths[turn], {["Accept-Encoding"] = "gzip"})
end
done = function(summary, latency)
  local e = summary.errors
  print("figures:", summary.requests, summary.duration, latency:percentile(99), e.status + e.timeout + e.connect + e.read + e.write)
end
`

// http loads a server of its own, on the loopback address, with wrk.
func (b *bench) http() error {
	script := filepath.Join(b.scratch, "links.lua")
	if err := os.WriteFile(script, fmt.Appendf(nil, wrkScript, linkPaths()), 0o644); err != nil {
		return err
	}
	server := exec.Command(b.kernmap, "serve", "--addr", "127.0.0.1:0", "--data", b.scratch)
	announcement, err := server.StdoutPipe()
	if err != nil {
		return err
	}
	if err := server.Start(); err != nil {
		return err
	}
	defer func() {
		_ = server.Process.Kill() // its data is scratch
		_ = server.Wait()
	}()
	line, _ := bufio.NewReader(announcement).ReadString('\n')
	_, address, found := strings.Cut(line, "http://")
	if !found {
		return errors.New("the server printed no URL")
	}
	b.row("permalink pages", "a second", "p99", "failed", "server's memory", "target")
	for _, round := range []string{"first 5 s", "next 5 s"} {
		rate, p99, failed, err := load(script, "http://"+strings.Fields(address)[0])
		if err != nil {
			return err
		}
		b.row(round, fmt.Sprintf("%.0f", rate), milliseconds(p99), fmt.Sprint(failed), megabytes(residentMemory(server.Process.Pid)),
			fmt.Sprintf("%d a second, p99 under %v: %s", targetRate, targetP99, verdict(rate >= targetRate && p99 < targetP99 && failed == 0)))
	}
	return nil
}

func linkPaths() string {
	var paths strings.Builder
	for n := range linkCount {
		var text strings.Builder
		text.WriteString(header)
		shape{arguments: 3 + n%8, steps: 1}.kernel(&text, n)
		fmt.Fprintf(&paths, "%q,\n", permalink.State{Sides: []permalink.Side{{Text: text.String()}}}.Path())
	}
	return paths.String()
}

func load(script, url string) (rate float64, p99 time.Duration, failed int, err error) {
	report, err := exec.Command("wrk", "--threads", "1", "--connections", "16", "--duration", "5s", "--script", script, url).Output()
	if err != nil {
		return 0, 0, 0, fmt.Errorf("wrk: %w", err)
	}
	_, figures, _ := strings.Cut(string(report), "figures:")
	var requests, microseconds, latency float64
	if _, err := fmt.Sscan(figures, &requests, &microseconds, &latency, &failed); err != nil {
		return 0, 0, 0, fmt.Errorf("wrk's report: %w", err)
	}
	return requests / microseconds * 1e6, time.Duration(latency) * time.Microsecond, failed, nil
}
