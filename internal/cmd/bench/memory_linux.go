package main

import (
	"fmt"
	"os"
	"syscall"
)

func peakMemory(state *os.ProcessState) int64 {
	return int64(state.SysUsage().(*syscall.Rusage).Maxrss) << 10 //nolint:unconvert // 32 bits on some CPUs
}

// residentMemory is what a running process holds now, in bytes.
func residentMemory(pid int) int64 {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/statm", pid))
	var size, pages int64
	_, _ = fmt.Sscan(string(status), &size, &pages) // 0 stands for unknown
	return pages * int64(os.Getpagesize())
}
