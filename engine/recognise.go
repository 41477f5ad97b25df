package engine

import (
	"strings"

	"kernmap/engine/diag"
	"kernmap/engine/read/lex"
	"kernmap/engine/read/paste"
	"kernmap/engine/read/source"
	"kernmap/engine/read/source/ctype"
)

// recognise tells the kind of a text from the first line that only one kind can have, unless source only quotes that line.
func (d *Document) recognise(text string) (Kind, error) {
	if strings.TrimSpace(text) == "" {
		return "", diag.Errorf(diag.Empty, "the input is empty").Try("Paste a kernel: IR, assembly, or HIP or OpenCL source.")
	}
	if strings.IndexByte(text, 0) >= 0 {
		for _, packed := range packedFormats {
			if strings.HasPrefix(text, packed.magic) {
				return "", diag.Errorf(diag.NotText, "the input is packed with %s", packed.name).Try("Unpack it, and give the file inside.")
			}
		}
		return "", diag.Errorf(diag.NotText, "the input is neither text nor a code object: it holds NUL bytes").
			Try("If it is UTF-16, save it with a byte order mark, or as UTF-8.")
	}
	marked, upTo := firstKind(text)
	if marked != "" && !isQuoted(text, upTo) {
		return marked, nil
	}
	asSource := source.Recognise(text, d.Options.forSource(ctype.HIP), d.Options.home.isDeviceFile())
	if marked != "" && (asSource == nil || !asSource.InCode) {
		return marked, nil
	}
	if asSource != nil && asSource.Note != nil {
		d.Notes = append(d.Notes, asSource.Note)
	}
	for _, row := range kindRows {
		if row.fits != nil && row.fits(unmarked{text, asSource}) {
			return row.kind, nil
		}
	}
	return "", noKernel(text)
}

// unmarked is a text in which no line tells the kind.
type unmarked struct {
	text string
	// asSource is nil where the text has no kernel and no struct in C.
	asSource *source.Recognition
}

func isWrittenIn(language ctype.Language) func(unmarked) bool {
	return func(u unmarked) bool { return u.asSource != nil && u.asSource.Language == language }
}

// mentionsIR is a last resort, since source can quote the word. The reader says what is missing.
func mentionsIR(u unmarked) bool {
	return u.asSource == nil && strings.Contains(u.text, "amdgpu_kernel") && !isDisassembly(u)
}

// firstKind gives the kind of the first line that has one, and where that line ends.
func firstKind(text string) (kind Kind, end int) {
	for line := range strings.Lines(text) {
		end += len(line)
		line = strings.TrimSpace(line)
		for i := range kindRows {
			if marks := kindRows[i].marks; marks != nil && marks(line) {
				return kindRows[i].kind, end
			}
		}
	}
	return "", end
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
	{"tt.func ", "Triton's MLIR", "Open it together with the .hsaco, .amdgcn or .llir from its folder of Triton's cache."},
	{"llvm.func ", "MLIR", "Paste the LLVM IR from: mlir-translate --mlir-to-llvmir"},
	{"gpu.func ", "MLIR", "Lower it to the ROCDL dialect, and paste the LLVM IR from: mlir-translate --mlir-to-llvmir"},
	{".entry ", "PTX, for NVIDIA's GPUs", "Paste the kernel's CUDA source, which is laid out as HIP."},
	{"OpEntryPoint ", "SPIR-V", "Build it for an AMD GPU, or paste the source."},
}

func noKernel(text string) error {
	for _, other := range otherLanguages {
		if strings.Contains(text, other.mark) {
			return diag.Errorf(diag.NoKernel, "the text is %s, which does not fix a kernarg layout", other.name).Try("%s", other.advice)
		}
	}
	if word := strings.TrimSpace(text); strings.Contains(word, "_") && !strings.ContainsAny(word, " \t\n") {
		return diag.Errorf(diag.NoKernel, "the text holds no kernel, and a plain name says nothing of its arguments").
			Try("Paste a C++ name with its parameter types, or the kernel's source or code object.")
	}
	return diag.Errorf(diag.NoKernel, "the text holds no kernel").
		Try("Paste IR (`define amdgpu_kernel ...`), assembly with `.amdhsa_kernel` or `.amdgpu_metadata`, " +
			"or a `__global__` or `__kernel` function.")
}

func marksIR(line string) bool {
	if lex.StartsWithAny(line, "define ", "define\t", "declare ") {
		return strings.Contains(line, "@") || strings.Contains(line, "_kernel")
	}
	return lex.StartsWithAny(line, "target triple", "target datalayout", "; ModuleID", "amdgpu_kernel ")
}

func marksAssembly(line string) bool {
	switch {
	case lex.StartsWithAny(line, ".amdgcn_target", ".amdhsa_", ".amdgpu_metadata", ".amd_kernel_code_t", ".hsa_code_object",
		".amdgpu_hsa_kernel", "amdhsa.kernels", "amdhsa.version", ".kernarg_segment_"):
		return true
	case lex.StartsWithAny(line, "-", ".", "{"): // YAML, unless it is a designated initialiser of C
		return strings.Contains(line, ".args:") || strings.Contains(line, ".value_kind") && !strings.Contains(line, " = ")
	}
	return strings.HasPrefix(line, "AMD") && strings.Contains(line, "NT_AMD") // a note, as llvm-readelf heads it
}
