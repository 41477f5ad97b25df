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
		if !preprocess.Hint(word.Text).Switches() {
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
	// Without a void, a macro would hold the return type too, or make the whole declaration.
	isSuspect := !t.void && named && s.Word.LooksLikeMacro()
	switch {
	case !t.void && s.Word == s.Name:
		s.Name = token.Token{}
	case !t.void:
		isSuspect = isSuspect && s.Word == t.Ahead(-2)
	case !t.Ahead(-2).Is("*", "::") && !s.Name.Is("void"):
		s.Likely = named || t.bounded || t.bodyAsksForIndex()
		isSuspect = s.Likely || !t.helper && s.Word.Kind != token.End
	}
	if isSuspect {
		t.file.Suspects = append(t.file.Suspects, s)
	}
}

func (t *topLevel) bodyAsksForIndex() bool {
	if t.helper || !t.cPlusPlus() {
		return false
	}
	defer func(at int) { t.At = at }(t.At)
	t.skipGroup()
	if !t.Is("{") {
		return false
	}
	body := t.skipBody()
	return token.Holds(t.Tokens[body.Start:body.Stop], "threadIdx", "blockIdx", "get_global_id")
}

// clearSuspects drops those that the text calls, as it could not call a kernel.
func (f *File) clearSuspects() {
	if len(f.Suspects) == 0 {
		return
	}
	// lastCall holds where each name is last called. A suspect's own name can look like a call.
	lastCall := map[string]int32{}
	for i := 1; i+1 < len(f.Tokens); i++ {
		if f.Tokens[i+1].Text == "(" && f.Tokens[i-1].Is(";", "{", "}", ")") {
			lastCall[f.Tokens[i].Text] = f.Tokens[i].Start
		}
	}
	f.Suspects = slices.DeleteFunc(f.Suspects, func(s Suspect) bool { return lastCall[s.Name.Text] > s.Name.Start && !resemblesKeyword(s.Word) })
}
