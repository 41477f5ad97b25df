package cli

import (
	"fmt"
	"io"
	"runtime"
	"strings"
	"testing"
)

// heapAtFirstWrite notes the live heap when output begins, and then stops the command as a closed pipe does.
type heapAtFirstWrite struct{ bytes uint64 }

func (h *heapAtFirstWrite) Write([]byte) (int, error) {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	h.bytes = stats.HeapAlloc
	return 0, io.ErrClosedPipe
}

func TestNoOutputHoldsEveryKernel(t *testing.T) {
	const kernels, mostPerKernel = 4000, 5 << 10 // a kernel with its views takes over 20 KiB
	var module strings.Builder
	for i := range kernels {
		fmt.Fprintf(&module, "define amdgpu_kernel void @k%d(i8 %%a, ptr %%b) {\n  ret void\n}\n", i)
	}
	for _, flag := range []string{"--show=all", "--json", "--svg", "--markdown"} {
		var heap heapAtFirstWrite
		Run(t.Context(), []string{"explain", flag, "-"}, strings.NewReader(module.String()), &heap, io.Discard)
		if heap.bytes == 0 || heap.bytes > ballastSize+kernels*mostPerKernel {
			t.Errorf("%s holds %d bytes", flag, heap.bytes)
		}
	}
}
