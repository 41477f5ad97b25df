package engine

import (
	"bytes"
	"cmp"
	"fmt"
	"strings"

	"kernmap/engine/diag"
	"kernmap/engine/read/outline"
	"kernmap/engine/read/paste"
)

// Absent is the text of a side whose file does not exist, as a unified diff names it.
const Absent = paste.Absent

// unnamed is the name of the file in a diff that has only hunks.
const unnamed = "the diff"

// IsAbsent reports whether a side's content is Absent.
func IsAbsent(data []byte) bool { return string(bytes.TrimSpace(data)) == Absent }

// SplitPatch gives the old and the new text of a unified diff. One whole file of kernels is its plain text.
// Otherwise each file stands under its name, which Open reads.
func SplitPatch(text string) (sides [2]string, ok bool) {
	if paste.Files(text) != nil {
		return sides, false
	}
	changes := paste.Changes(text)
	if len(changes) == 1 && isPlain(changes[0]) {
		return changes[0].Sides, true
	}
	var texts [2]strings.Builder
	uses := map[string]int{}
	for _, change := range changes {
		name := cmp.Or(change.Name, unnamed)
		if outline.LanguageOf(name) == outline.Prose {
			change.Sides = [2]string{}
		}
		uses[name]++
		if uses[name] > 1 {
			name += fmt.Sprintf(" (%d)", uses[name])
		}
		for side, text := range change.Sides {
			texts[side].WriteString(paste.Titled(name, text))
		}
	}
	return [2]string{texts[Old].String(), texts[New].String()}, len(changes) > 0
}

// OnlyDeclares reports whether a file's fault is that it is source without a kernel or a struct, such as a header of typedefs.
// AsFile still lets it be compared.
func OnlyDeclares(name string, fault error) bool {
	cause := diag.From(fault)
	return outline.LanguageOf(name) == outline.Source && cause.Code == diag.NoKernel && cause.Line == 0
}

// AsFile puts a text under its file's name, as on a side of a unified diff.
func AsFile(name, text string) string { return paste.Titled(name, text) }

func isPlain(change paste.Change) bool {
	for _, text := range change.Sides {
		if text == Absent {
			continue
		}
		if leavesLinesOut(text) || outline.IsHeader(change.Name) {
			return false
		}
		f := openPart(paste.File{Name: cmp.Or(change.Name, unnamed), Text: text}, Options{})
		if kernels, _ := f.document.chosenKernels(); len(kernels) == 0 {
			return false
		}
	}
	return change.Sides[Old] != Absent || change.Sides[New] != Absent
}

// leavesLinesOut recognises a side of a unified diff that is not the whole file.
func leavesLinesOut(text string) bool {
	return strings.HasPrefix(text, paste.Gap+"\n") || strings.Contains(text, "\n"+paste.Gap+"\n")
}
