package source

import (
	"strconv"
	"strings"

	"kernmap/engine/read/source/ctype"
	"kernmap/engine/read/source/preprocess"
)

// CompilerFlags make clang compile a source's device code under the options. They name no file.
func (o Options) CompilerFlags(preloadCount *int) []string {
	flags := []string{"-x", "hip", "--offload-arch=" + o.GPU.Name, "--cuda-device-only", "-O3", "-fno-discard-value-names"}
	if o.Language == ctype.OpenCL {
		flags = []string{"-x", "cl", "--target=amdgcn-amd-amdhsa", "-mcpu=" + o.GPU.Name, "-O2", "-cl-kernel-arg-info"}
	}
	if o.ABI == ctype.Windows {
		flags = append(flags, "--target=x86_64-pc-windows-msvc")
	}
	if o.Std != "" {
		flags = append(flags, "-std="+o.Standard().Name)
	}
	flags = append(flags, "-mcode-object-version="+strconv.Itoa(o.CodeObject))
	if preloadCount != nil && *preloadCount > 0 {
		flags = append(flags, "-mllvm", "-amdgpu-kernarg-preload-count="+strconv.Itoa(*preloadCount))
	}
	return append(append(flags, o.Macros...), preprocess.Flags(o.Define)...)
}

// Command is the clang command that compiles the source to IR which decides the whole layout.
func (s *Kernels) Command(preloadCount int) string {
	words := s.Options.CompilerFlags(&preloadCount)
	for i, word := range words {
		if strings.HasPrefix(word, "-D") || strings.HasPrefix(word, "-U") {
			words[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	file := "kernel.hip"
	if s.Options.Language == ctype.OpenCL {
		file = "kernel.cl"
	}
	return "clang " + strings.Join(words, " ") + " -S -emit-llvm " + file + " -o kernel.ll"
}

// Identifier is a kernel's own name, without its scope or template arguments.
func (s *Kernels) Identifier(i int) string { return s.file.Kernels[i].NameToken.Text }

// ParameterNames are known even where the types are not.
func (s *Kernels) ParameterNames(i int) []string {
	var names []string
	for _, parameter := range s.file.Kernels[i].Parameters {
		names = append(names, parameter.Name.Text)
	}
	return names
}
