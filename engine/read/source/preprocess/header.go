package preprocess

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode"

	"kernmap/engine/diag"
	"kernmap/engine/read/lex"
	"kernmap/engine/read/source/token"
)

// PackSign is something whose text is not known and that may start or end a #pragma pack.
type PackSign struct {
	// Before is the index of the token after it.
	Before int
	// Vague says that nothing in its name speaks of packing.
	Closes, Vague bool
	*Assumption
}

// include takes from a header's name what can be told without reading it.
func (p *preprocessor) include(line []token.Token) {
	name, at := strings.Trim(token.Join(line[1:]), `"<> `), p.Places.Span(line[0])
	// One in angle brackets that other macros would include is the system's, as <windows.h> is.
	if !isStandardHeader(name) && (p.active() || !strings.HasPrefix(token.Join(line[1:]), "<")) {
		p.noteUnseen(name, at)
	}
	base := strings.ToLower(path.Base(name))
	if pragma := windowsPackHeader(base); pragma != "" {
		p.pragma(token.Scan(pragma), at)
		return
	}
	hint := Hint(strings.TrimSuffix(base, path.Ext(base)))
	if hint.Packs && (hint.Switches() || hint.Bare) {
		p.addPackSign(hint.Closes, &Assumption{Macro: name, At: at, Taken: "it leaves no #pragma pack in force", Advice: "Paste the header in its place."})
	}
}

func (p *preprocessor) noteUnseen(name string, at diag.Span) {
	if p.active() {
		p.Header = cmp.Or(p.Header, name)
	}
	if p.environment.Doubted == nil {
		p.unseen = append(p.unseen, mark{len(p.Tokens), &Assumption{Macro: name, At: at}})
	}
}

func (p *preprocessor) addPackSign(closes bool, cause *Assumption) {
	p.PackSigns = append(p.PackSigns, PackSign{Before: len(p.Tokens), Closes: closes, Assumption: cause})
}

// windowsPackHeader gives the pragma that one of the Windows SDK's packing headers holds, or "".
func windowsPackHeader(file string) string {
	switch file {
	case "pshpack1.h", "pshpack2.h", "pshpack4.h", "pshpack8.h", "pshpack16.h":
		return "pack(push, " + strings.Trim(file, "pshack.") + ")"
	case "poppack.h":
		return "pack(pop)"
	}
	return ""
}

// IsBuiltIn reports whether a header is one of C, C++ or a GPU runtime, whose types the reader has itself.
func IsBuiltIn(name string) bool {
	folder, _, inFolder := strings.Cut(name, "/")
	if inFolder {
		return slices.Contains([]string{"hip", "hsa", "CL", "sys"}, folder)
	}
	return path.Ext(name) == "" && name == strings.ToLower(name) || slices.Contains([]string{
		"assert", "complex", "ctype", "errno", "float", "inttypes", "limits", "math", "stdalign", "stdarg", "stdbool", "stddef", "stdint",
		"stdio", "stdlib", "string", "time", "unistd", "wchar", "cuda", "cuda_bf16", "cuda_fp16", "cuda_fp8", "cuda_runtime", "cuda_runtime_api",
	}, strings.TrimSuffix(name, ".h"))
}

// mayBeBuiltIn reports whether the compiler, or a header that is built in, could define a macro.
func mayBeBuiltIn(macro string) bool {
	isLimit := strings.HasSuffix(macro, "_MAX") || strings.HasSuffix(macro, "_MIN") || strings.HasSuffix(macro, "_BIT")
	return isLimit || lex.StartsWithAny(macro, "_", "HIP", "hip", "ROC", "CU", "NCCL", "THRUST", "CL_", "cl_")
}

// isStandardHeader knows those of C, C++, POSIX and the GPU runtimes, which make no macro of a word that code would use as a name.
func isStandardHeader(name string) bool {
	return IsBuiltIn(name) || lex.StartsWithAny(name,
		"cublas", "cub/", "hipblas", "hipcub/", "rocblas", "rocprim/", "rocwmma/", "rccl/", "thrust/",
		"dlfcn.h", "fcntl.h", "getopt.h", "malloc.h", "memory.h", "omp.h", "pthread.h", "signal.h", "strings.h")
}

// NameHint is what the name of a header or a macro suggests that it does.
type NameHint struct {
	// Packs says that it speaks of packing, and Bare that it speaks of nothing else.
	Packs, Bare   bool
	Opens, Closes bool
}

// Switches reports whether it starts or ends something.
func (h NameHint) Switches() bool { return h.Opens || h.Closes }

// Hint reads a name such as pack_begin, packoff or END_PACKED_STRUCTS.
func Hint(name string) NameHint {
	name = strings.ToLower(name)
	for _, unrelated := range []string{"packet", "package", "lapack", "msgpack"} {
		name = strings.ReplaceAll(name, unrelated, " other ")
	}
	hint, aligns := NameHint{Bare: true}, false
	words := strings.FieldsFunc(strings.ReplaceAll(name, "pack", " pack "), func(r rune) bool { return !unicode.IsLetter(r) })
	for _, word := range words {
		switch word {
		case "pack":
			hint.Packs = true
		case "align", "aligned", "alignment":
			aligns = true
		case "begin", "start", "push", "psh", "on", "enable", "open", "set":
			hint.Opens = true
		case "end", "stop", "pop", "off", "disable", "close", "restore", "reset", "default", "un", "no":
			hint.Closes = true
		case "ed", "ing", "pragma", "struct", "structs", "byte":
		default:
			hint.Bare = false
		}
	}
	if aligns && (hint.Switches() || strings.ContainsAny(name, "1248")) {
		hint.Packs = true
	}
	return hint
}
