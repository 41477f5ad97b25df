package parse

import (
	"slices"
	"strings"

	"kernmap/engine/read/source/ctype"
	"kernmap/engine/read/source/preprocess"
	"kernmap/engine/read/source/token"
)

// Suspect is a declaration that may be a kernel, though no keyword says so.
type Suspect struct {
	// Word may be a macro for the keyword, or a misspelling of it. It is End where the keyword is only missing.
	Word token.Token
	// Name is End where a macro makes the whole declaration.
	Name token.Token
	// Likely says that more than an unknown word speaks for it.
	Likely bool
}

// noteQualifier looks at a word before a function's name.
func (t *topLevel) noteQualifier(word token.Token) {
	switch {
	case word.Kind != token.Word || t.isKeyword(word.Text) && word.Text != "__host__":
	case resemblesKeyword(word) && !hasPart(word, "API", "LAUNCHER", "DEVICE", "INLINE"):
		t.qualifier = word
	case !word.LooksLikeMacro():
	case hasPart(word, "DEV", "HOST", "INLINE", "API", "CALL", "FUNC", "NORETURN", "UNUSED", "DEPRECATED", "NAMESPACE"):
		t.helper = true
	case t.qualifier.Kind == token.End:
		if hint := preprocess.Hint(word.Text); !hint.Opens && !hint.Closes {
			t.qualifier = word
		}
	}
}

// resemblesKeyword recognises GPU_KERNEL, __global, _Global_ and __kernal.
func resemblesKeyword(word token.Token) bool {
	if word.LooksLikeMacro() && hasPart(word, "KERNEL", "GLOBAL") {
		return true
	}
	spelled := strings.Trim(word.Text, "_")
	if len(spelled) < len("kernel")-1 || len(spelled) > len("kernel")+1 {
		return false
	}
	spelled = strings.ToLower(spelled)
	return slices.ContainsFunc([]string{"global", "kernel"}, func(keyword string) bool {
		head, tail, shorter := 0, 0, min(len(spelled), len(keyword))
		for head < shorter && spelled[head] == keyword[head] {
			head++
		}
		for tail < shorter && spelled[len(spelled)-1-tail] == keyword[len(keyword)-1-tail] {
			tail++
		}
		return head+tail >= len(keyword)-2
	})
}

// noteSuspect looks at a declaration from the "(" after its name.
func (t *topLevel) noteSuspect() {
	if t.file.Language == ctype.Host || t.device || !t.inText() {
		return
	}
	s := Suspect{Word: t.qualifier, Name: t.Ahead(-1)}
	named := resemblesKeyword(s.Word)
	switch {
	case s.Word == s.Name && !t.void:
		if s.Name = (token.Token{}); !named || !s.Word.LooksLikeMacro() {
			return
		}
	case !t.void:
		// The macro would hold the return type too.
		if !named || !s.Word.LooksLikeMacro() || s.Word != t.Ahead(-2) {
			return
		}
	case t.Ahead(-2).Text == "*" || t.Ahead(-2).Text == "::" || s.Name.Text == "void":
		return
	default:
		s.Likely = named || t.bounded || !t.helper && t.cPlusPlus() && t.bodyAsksForIndex()
		if !s.Likely && (t.helper || s.Word.Kind == token.End) {
			return
		}
	}
	t.file.Suspects = append(t.file.Suspects, s)
}

func (p *parser) bodyAsksForIndex() bool {
	defer func(at int) { p.At = at }(p.At)
	p.skipGroup()
	if !p.Is("{") {
		return false
	}
	start := p.At
	p.skipGroup()
	return slices.ContainsFunc(p.Tokens[start:p.At], func(t token.Token) bool {
		return t.Text == "threadIdx" || t.Text == "blockIdx" || t.Text == "get_global_id"
	})
}

// clearSuspects drops those that the text calls, as it could not call a kernel.
func (f *File) clearSuspects() {
	if len(f.Suspects) == 0 {
		return
	}
	// lastCall holds where each name is last called. A suspect's own name can look like a call.
	lastCall := map[string]int32{}
	for i := 1; i+1 < len(f.Tokens); i++ {
		if f.Tokens[i+1].Text == "(" && slices.Contains([]string{";", "{", "}", ")"}, f.Tokens[i-1].Text) {
			lastCall[f.Tokens[i].Text] = f.Tokens[i].Start
		}
	}
	f.Suspects = slices.DeleteFunc(f.Suspects, func(s Suspect) bool { return lastCall[s.Name.Text] > s.Name.Start && !resemblesKeyword(s.Word) })
}
