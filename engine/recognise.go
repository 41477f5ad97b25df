package engine

import (
	"strings"

	"kernmap/engine/diag"
	"kernmap/engine/read/paste"
	"kernmap/engine/read/source"
	"kernmap/engine/read/source/ctype"
)

// recognise tells the kind of a text from the first line that only one kind can have, unless source only quotes that line.
func (d *Document) recognise(text string) (Kind, error) {
	if strings.TrimSpace(text) == "" {
		return "", diag.Errorf("empty", "the input is empty").Try("Paste a kernel: IR, assembly, or HIP or OpenCL source.")
	}
	if strings.IndexByte(text, 0) >= 0 {
		for _, packed := range packedFormats {
			if strings.HasPrefix(text, packed.magic) {
				return "", diag.Errorf("not_text", "the input is packed with %s", packed.name).Try("Unpack it, and give the file inside.")
			}
		}
		return "", diag.Errorf("not_text", "the input is neither text nor a code object: it holds NUL bytes").
			Try("If it is UTF-16, save it with a byte order mark, or as UTF-8.")
	}
	kind, upTo := firstKind(text)
	if kind != "" && !isQuoted(text, upTo) {
		return kind, nil
	}
	if found := source.Recognise(text, d.Options.forSource(ctype.HIP), d.Options.home.isDeviceFile()); found != nil && (found.InCode || kind == "") {
		if found.Note != nil {
			d.Notes = append(d.Notes, found.Note)
		}
		return sourceKinds[found.Language], nil
	}
	if kind != "" {
		return kind, nil
	}
	// Source can quote these, so they count last. Their readers say what is missing.
	if strings.Contains(text, "s_endpgm") {
		return Assembly, nil
	}
	if strings.Contains(text, "amdgpu_kernel") {
		return IR, nil
	}
	return "", noKernel(text)
}

// firstKind gives the kind of the first line that has one, and where that line ends.
func firstKind(text string) (kind Kind, end int) {
	for line := range strings.Lines(text) {
		end += len(line)
		if kind = kindOfLine(strings.TrimSpace(line)); kind != "" {
			break
		}
	}
	return kind, end
}

// isQuoted reports whether all the lines that have a kind are in C's comments, strings or conditionals.
// Most dumps have such a line before anything that could quote it, and are spared the search.
func isQuoted(text string, firstEnd int) bool {
	if head := text[:firstEnd]; !paste.MayQuote(head) && !strings.Contains(head, ".value_kind") {
		return false
	}
	kind, _ := firstKind(paste.PlainCode(text))
	return kind == ""
}

var packedFormats = []struct{ magic, name string }{
	{"\x1f\x8b", "gzip"}, {"PK\x03\x04", "zip"}, {"\xfd7zXZ", "xz"}, {"\x28\xb5\x2f\xfd", "zstd"},
}

// otherLanguages are those in which people also have their kernels, by a mark that only that language has.
var otherLanguages = []struct{ mark, name, advice string }{
	{"@triton.", "Triton's Python", "Paste the .llir or .amdgcn file from Triton's cache."},
	{"tt.func ", "Triton's MLIR", "Paste the .llir or .amdgcn file from Triton's cache."},
	{"llvm.func ", "MLIR", "Paste the LLVM IR from: mlir-translate --mlir-to-llvmir"},
	{"gpu.func ", "MLIR", "Lower it to the ROCDL dialect, and paste the LLVM IR from: mlir-translate --mlir-to-llvmir"},
	{".entry ", "PTX, for NVIDIA's GPUs", "Paste the kernel's CUDA source, which is laid out as HIP."},
	{"OpEntryPoint ", "SPIR-V", "Build it for an AMD GPU, or paste the source."},
}

func noKernel(text string) error {
	for _, other := range otherLanguages {
		if strings.Contains(text, other.mark) {
			return diag.Errorf("no_kernel", "the text is %s, which does not fix a kernarg layout", other.name).Try("%s", other.advice)
		}
	}
	return diag.Errorf("no_kernel", "the text holds no kernel").
		Try("Paste IR (define amdgpu_kernel ...), assembly with .amdhsa_kernel or .amdgpu_metadata, " +
			"or a __global__ or __kernel function.")
}

func kindOfLine(line string) Kind {
	starts := func(prefixes ...string) bool {
		for _, prefix := range prefixes {
			if strings.HasPrefix(line, prefix) {
				return true
			}
		}
		return false
	}
	switch {
	case starts("define ", "define\t", "declare ") && (strings.Contains(line, "@") || strings.Contains(line, "_kernel")),
		starts("target triple", "target datalayout", "; ModuleID", "amdgpu_kernel "):
		return IR
	case starts(".amdgcn_target", ".amdhsa_", ".amdgpu_metadata", ".amd_kernel_code_t", ".hsa_code_object",
		".amdgpu_hsa_kernel", "amdhsa.kernels", "amdhsa.version", ".args:", ".kernarg_segment_"),
		starts("-", ".", "{") && (strings.Contains(line, ".value_kind") && !strings.Contains(line, " = ") || strings.Contains(line, ".args:")),
		starts("AMD") && strings.Contains(line, "NT_AMD"):
		return Assembly
	}
	return ""
}
