package engine

import (
	"kernmap/engine/diag"
	"kernmap/engine/read/outline"
)

// mostSuspects is where the source reader stops warning of further words.
const mostSuspects = 4

// addSuspects makes the outlines list the kernels that the source reader only warns about, so that their text is compared.
func addSuspects(files [2]*file, outlines [2]*outline.File) {
	lines := [2][]int{files[Old].unreadKernels(), files[New].unreadKernels()}
	if most := max(len(lines[Old]), len(lines[New])); most > 0 {
		outline.Suspect(outlines, lines, most >= mostSuspects)
	}
}

// unreadKernels gives the lines on which the source reader suspects a kernel.
func (f *file) unreadKernels() (lines []int) {
	if f == nil || f.language != outline.Source {
		return nil
	}
	if f.document == nil {
		// Where a file has only suspects, the error points at the first.
		if _, err := openText(f.Text, Options{}); err != nil && diag.From(err).Code == diag.NoKernel {
			return []int{diag.From(err).Line}
		}
		return nil
	}
	for _, note := range f.document.Notes {
		if note.Code == diag.KernelNotRead {
			lines = append(lines, note.Line)
		}
	}
	return lines
}
