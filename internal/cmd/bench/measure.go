package main

import (
	"bytes"
	"cmp"
	"fmt"
	"os/exec"
	"slices"
	"time"
)

// cost is what a run of a program took.
type cost struct {
	time time.Duration
	// memory is the peak in bytes, or 0 where the system does not say.
	memory int64
}

// once runs a command line with its output discarded.
func once(line []string) (cost, error) {
	command := exec.Command(line[0], line[1:]...)
	var complaints bytes.Buffer
	command.Stderr = &complaints
	start := time.Now()
	if err := command.Run(); err != nil {
		return cost{}, fmt.Errorf("%q: %w\n%s", line, err, complaints.Bytes())
	}
	return cost{time.Since(start), peakMemory(command.ProcessState)}, nil
}

// race gives each command line's median cost. They take turns, so that a busy moment slows all alike.
func race(runs int, lines ...[]string) ([]cost, error) {
	times, memories := make([][]time.Duration, len(lines)), make([][]int64, len(lines))
	for range runs {
		for i, line := range lines {
			sample, err := once(line)
			if err != nil {
				return nil, err
			}
			times[i], memories[i] = append(times[i], sample.time), append(memories[i], sample.memory)
		}
	}
	costs := make([]cost, len(lines))
	for i := range costs {
		costs[i] = cost{percentile(times[i], 50), percentile(memories[i], 50)}
	}
	return costs, nil
}

func percentile[T cmp.Ordered](samples []T, percent int) T {
	slices.Sort(samples)
	return samples[len(samples)*percent/100]
}

func milliseconds(d time.Duration) string { return fmt.Sprintf("%.1f ms", d.Seconds()*1000) }
func megabytes(n int64) string            { return fmt.Sprintf("%.0f MB", float64(n)/1e6) }
