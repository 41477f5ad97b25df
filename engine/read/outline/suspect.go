package outline

import "slices"

// suspect is a function or a use of a macro that has no kernel's marker, and may be a kernel all the same.
type suspect struct {
	Declaration
	// lead is the word that may stand for the marker, or empty.
	lead string
}

// noteSuspect takes a declaration whose parameters open at an index.
func (r *sourceReader) noteSuspect(d Declaration, w words, open int) {
	if open >= len(w) || w.has("__device__", "__host__", "constexpr") {
		return
	}
	head := withoutTemplateHead(w[:open]).outer().names().without("void", "static", "extern", "inline")
	head = slices.DeleteFunc(head, isAttribute)
	s := suspect{Declaration: r.kernel(d, w, open), lead: head.at(len(head) - 2)}
	if isMacroUse(w) {
		s.Name, s.lead = w[0]+"("+w.at(2)+")", w[0]
		s.Uses = append(s.Uses, w.names()...)
	}
	s.Unsure = true
	r.file.suspects = append(r.file.suspects, s)
}

// Suspect counts as possible kernels, on both sides, what is declared on some of a side's lines,
// and all that is led by the same word. Where the lines may not be all, it counts every function that has such a word.
func Suspect(files [2]*File, lines [2][]int) {
	const mostWarnings = 4 // of the source reader
	all := max(len(lines[0]), len(lines[1])) >= mostWarnings
	leads := map[string]bool{}
	for side, f := range files {
		for _, s := range f.suspects {
			if slices.ContainsFunc(lines[side], func(line int) bool { return s.Line <= line && line <= s.LastLine }) {
				leads[s.lead] = true
			}
		}
	}
	for _, f := range files {
		for _, s := range f.suspects {
			if leads[s.lead] || all && s.lead != "" {
				f.add(s.Declaration)
			}
		}
		f.index()
	}
}
