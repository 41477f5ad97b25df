// Package audit sums up every kernel of some files and folders, on every core. It keeps a few facts of each kernel and no layout,
// so that a library of any size fits in memory.
package audit

import (
	"maps"
	"slices"
	"strconv"

	"kernmap/engine/diag"
)

// Library is all that was read. It does not change, and is safe for concurrent use.
type Library struct {
	// Kernels has one for each kernel and GPU, in the order of the files.
	Kernels []Kernel
	Unread  []Unread
	// Skipped counts the files that hold no kernel.
	Skipped int

	request Request
}

// Kernel is one kernel for one GPU.
type Kernel struct {
	// File is where it is declared, which may be a header of the file that was read.
	File string `json:"file"`
	*Name
	CPU  string `json:"cpu"`
	Line int    `json:"line,omitempty"`
	*Profile

	from *file
	// entry indexes the file's Entries.
	entry int
	// original is set where the names are left out, and number then gives the alias.
	original *Kernel
	number   int
}

// Name is a kernel's name in each of its forms.
type Name struct {
	Symbol string `json:"name"`
	// Function is demangled, with template arguments and without parameters.
	Function string `json:"function"`
	// Template is the Function without its arguments, or "" where it has none.
	Template string `json:"-"`
}

// Unread is a file that cannot be read, or a kernel or another part of one.
type Unread struct {
	File   string           `json:"file"`
	Kernel string           `json:"name,omitempty"`
	Error  *diag.Diagnostic `json:"error"`
}

// Totals sums some kernels up.
type Totals struct {
	Kernels      int      `json:"kernels"`
	Files        int      `json:"files"`
	GPUs         []string `json:"gpus"`
	PaddingBytes int      `json:"padding_bytes"`
	Saving       int      `json:"reorder_saves"`
	WithFindings int      `json:"kernels_with_findings"`
	// CodeRead counts the kernels whose machine code was read, and so could have findings.
	CodeRead int `json:"kernels_with_code"`
	// ByTopic counts the kernels under each topic that has some.
	ByTopic map[Topic]int `json:"topics"`
}

// TotalsOf sums kernels up.
func TotalsOf(kernels []*Kernel) Totals {
	t := Totals{Kernels: len(kernels), ByTopic: map[Topic]int{}}
	files, gpus := map[string]bool{}, map[string]bool{}
	for _, k := range kernels {
		files[k.File], gpus[k.CPU] = true, true
		t.PaddingBytes += k.PaddingBytes
		t.Saving += k.Saving
		if len(k.Findings) > 0 {
			t.WithFindings++
		}
		if k.Code != NoCode {
			t.CodeRead++
		}
		for _, topic := range k.topics {
			t.ByTopic[topic]++
		}
	}
	delete(gpus, "")
	t.Files, t.GPUs = len(files), slices.AppendSeq([]string{}, maps.Keys(gpus))
	slices.Sort(t.GPUs)
	return t
}

// Title names what was read: the one path, or the first and a count of the rest.
func (l *Library) Title() string {
	paths := l.request.Paths
	if len(paths) == 1 {
		return paths[0].Shown
	}
	return paths[0].Shown + " and " + strconv.Itoa(len(paths)-1) + " more"
}
