package source

import (
	"cmp"
	"slices"
	"strings"

	"kernmap/engine/diag"
	"kernmap/engine/read/source/ctype"
	"kernmap/engine/read/source/parse"
	"kernmap/engine/read/source/preprocess"
	"kernmap/engine/read/source/token"
)

// Recognition is what a text's code says of its language.
type Recognition struct {
	Language ctype.Language
	// InCode is false where only a comment, a string or a dead branch names a kernel.
	InCode bool
	// Note says that the text has kernels in both languages, or is nil.
	Note *diag.Diagnostic
}

// evidence is how firmly a text holds a kernel of one language.
type evidence int

const (
	none evidence = iota
	// undecided is in a branch that some macro may select.
	undecided
	// expanded comes from a macro, and written stands in the code itself.
	expanded
	written
)

// Recognise gives the language of a text's kernels, else Host where it defines a struct. It gives nil for neither.
// A header's kernels count where the text defines no struct, or is known to be device code.
func Recognise(text string, o Options, isDeviceCode bool) *Recognition {
	seen := survey(text)
	if seen.plainHIP {
		return &Recognition{Language: ctype.HIP, InCode: true}
	}
	var hip, openCL evidence
	hasHeaders := o.Headers != nil && (strings.Contains(text, "include") || len(o.Forced) > 0)
	elsewhere := o.Define + strings.Join(o.Macros, " ")
	ownOnly := seen.record && !isDeviceCode
	mayBeOpenCL := seen.marks[ctype.OpenCL] || strings.Contains(elsewhere, "kernel")
	mayBeHIP := seen.marks[ctype.HIP] || strings.Contains(text, "((global))") || strings.Contains(elsewhere, "global")
	if hasHeaders || mayBeHIP {
		var settles func(*preprocess.Header) bool
		if !mayBeOpenCL && !ownOnly {
			settles = hasPlainKernel
		}
		hip = weigh(text, o, ctype.HIP, ownOnly, settles)
	}
	hasHeaders = hasHeaders && isDeviceCode && hip == none
	if hasHeaders || mayBeOpenCL {
		openCL = weigh(text, o, ctype.OpenCL, ownOnly, nil)
	}
	switch {
	case hip > none || openCL > none:
		return choose(hip, openCL)
	case seen.function && hasLikelyKernel(text, o):
		// The reader says what keeps it from being one.
		return &Recognition{Language: ctype.HIP, InCode: true}
	case seen.record:
		return &Recognition{Language: ctype.Host, InCode: true}
	case strings.Contains(text, "__global__"):
		return &Recognition{Language: ctype.HIP}
	case seen.marks[ctype.OpenCL] || strings.Contains(text, "__kernel"):
		return &Recognition{Language: ctype.OpenCL}
	}
	return nil
}

func choose(hip, openCL evidence) *Recognition {
	r, shown, other := &Recognition{Language: ctype.HIP, InCode: true}, "HIP", "opencl"
	if openCL > hip {
		r.Language, shown, other = ctype.OpenCL, "OpenCL", "hip"
	}
	if min(hip, openCL) >= expanded {
		r.Note = diag.Warnf(diag.KernelNotRead, "the text has kernels both as HIP and as OpenCL, which lay arguments out differently; it is read as %s", shown).
			Try("Set the kind to %s to see the other.", other)
	}
	return r
}

// sightings are what a text holds outside its comments and strings.
type sightings struct {
	marks [ctype.OpenCL + 1]bool
	// plainHIP is a __global__ outside any directive or conditional, which settles the matter.
	plainHIP         bool
	record, function bool
}

func survey(text string) (seen sightings) {
	var before, word token.Token
	inRecordHead, inDirective, conditionals := false, false, 0
	for s := token.NewScanner(text); !seen.plainHIP; {
		after := s.Next()
		if word.First {
			inDirective = word.Text == "#"
		}
		if language, marks := parse.KernelLanguage(before, word, after); marks {
			seen.marks[language] = true
			seen.plainHIP = language == ctype.HIP && !inDirective && conditionals == 0
		} else if inDirective && word.Text == "kernel" {
			seen.marks[ctype.OpenCL] = true
		}
		switch word.Text {
		case "#":
			if after.Is("if", "ifdef", "ifndef") {
				conditionals++
			} else if after.Is("endif") {
				conditionals--
			}
		case "void":
			// In IR a function's name starts with "@".
			seen.function = seen.function || after.Kind == token.Word
		case "struct", "class", "union":
			inRecordHead = true
		case ";", "=":
			inRecordHead = false
		case "{":
			seen.record = seen.record || inRecordHead
		}
		before, word = word, after
		if word.Kind == token.End {
			break
		}
	}
	return seen
}

func hasPlainKernel(h *preprocess.Header) bool {
	return strings.Contains(h.Text, "__global__") && survey(h.Text).plainHIP
}

// weigh preprocesses a text with only the macros that tell the languages apart, so that no option hides a kernel.
// Where any evidence will do, settles names the headers that are enough.
func weigh(text string, o Options, language ctype.Language, ownOnly bool, settles func(*preprocess.Header) bool) evidence {
	environment := newEnvironment([]string{"__OPENCL_VERSION__ 120", "__OPENCL_C_VERSION__ 120"}, o.Define, o.Build)
	environment.NeverDefined, environment.WholeBuild = func(string) bool { return false }, false
	if language == ctype.HIP {
		environment.Macros, environment.Keywords = []string{"__HIP__ 1", "__HIPCC__ 1", "__cplusplus 201703L"}, []string{"__global__"}
	}
	environment.StopsAt, environment.IsBrief = settles, true
	result, err := preprocess.Run(text, environment)
	if err != nil {
		// Either a header settled it, or the reader will report the fault.
		return undecided
	}
	defer result.Release()
	found := markIn(result.Places, result.Tokens, language, ownOnly)
	for _, branch := range result.Skipped {
		found = max(found, min(undecided, markIn(result.Places, branch.Tokens, language, ownOnly)))
	}
	return found
}

func markIn(places *token.Places, tokens []token.Token, language ctype.Language, ownOnly bool) (found evidence) {
	for c := (token.Cursor{Tokens: tokens}); !c.Done() && found < written; c.At++ {
		word := c.Peek()
		if word.Kind != token.Word {
			continue
		}
		marked, marks := parse.KernelLanguage(c.Ahead(-1), word, c.Ahead(1))
		if !marks || marked != language {
			continue
		}
		if places.IsWritten(word) {
			found = written
		} else if !ownOnly || places.HeaderOf(word) == nil {
			found = expanded
		}
	}
	return found
}

func hasLikelyKernel(text string, o Options) bool {
	reading, err := read(text, Options{Language: ctype.HIP, Define: o.Define, Build: o.Build})
	return err == nil && slices.ContainsFunc(reading.file.Suspects, func(s parse.Suspect) bool { return s.Likely })
}

// suspectWarnings name the words that may stand for a kernel's keyword, each once.
func suspectWarnings(file *parse.File) (warnings []*diag.Diagnostic) {
	const most = 4
	keyword, told := "__global__", map[string]bool{}
	if file.Language == ctype.OpenCL {
		keyword = "__kernel"
	}
	for _, s := range file.Suspects {
		if told[s.Word.Text] || len(told) == most {
			continue
		}
		told[s.Word.Text] = true
		var warning *diag.Diagnostic
		switch word, name := ctype.Abbreviate(s.Word.Text), ctype.Abbreviate(s.Name.Text); {
		case word == "":
			warning = diag.Warnf(diag.KernelNotRead, "`%s` is not read as a kernel, since it has no %s", name, keyword).Try("If it is one, write %s before it.", keyword)
		case name == "":
			warning = diag.Warnf(diag.KernelNotRead, "any kernel that `%s` declares is left out, since the text does not define that macro", word).Try("Paste its definition above.")
		default:
			warning = diag.Warnf(diag.KernelNotRead, "`%s` is not read as a kernel, since `%s` is neither %s nor a macro that the text defines", name, word, keyword).
				Try("If it is one, correct the word, or define it: %s=%s", word, keyword)
		}
		warnings = append(warnings, warning.At(file.Places.Span(cmp.Or(s.Word, s.Name))))
	}
	return warnings
}
