package source

import (
	"strconv"
	"strings"

	"kernmap/engine/read/source/ctype"
	"kernmap/engine/read/source/preprocess"
)

// Command is the clang command that compiles the source to IR which decides the whole layout.
func (s *Kernels) Command(preloadCount int) string {
	o := s.Options
	words := []string{"clang -x hip --offload-arch=" + o.GPU.Name + " --cuda-device-only -O3 -fno-discard-value-names"}
	file := "kernel.hip"
	if o.Language == ctype.OpenCL {
		words, file = []string{"clang -x cl --target=amdgcn-amd-amdhsa -mcpu=" + o.GPU.Name + " -O2 -cl-kernel-arg-info"}, "kernel.cl"
	}
	if o.ABI == ctype.Windows {
		words = append(words, "--target=x86_64-pc-windows-msvc")
	}
	if o.Std != "" {
		words = append(words, "-std="+o.Standard().Name)
	}
	words = append(words, "-mcode-object-version="+strconv.Itoa(o.CodeObject))
	if preloadCount > 0 {
		words = append(words, "-mllvm -amdgpu-kernarg-preload-count="+strconv.Itoa(preloadCount))
	}
	for _, flag := range preprocess.Flags(o.Define) {
		// A definition holds no quotes, so these keep it one word of plain text.
		words = append(words, "'"+flag+"'")
	}
	return strings.Join(append(words, "-S -emit-llvm", file, "-o kernel.ll"), " ")
}
