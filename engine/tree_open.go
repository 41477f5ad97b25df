package engine

import (
	"cmp"
	"io"
	"path"
	"slices"
	"strings"
	"sync"

	"kernmap/engine/diag"
	"kernmap/engine/read/outline"
	"kernmap/engine/read/paste"
	"kernmap/engine/read/source"
	"kernmap/engine/read/source/ctype"
	"kernmap/engine/read/walk"
)

// version is a file as one side of a Trees has it.
type version struct {
	file
	exists bool
	// unreadable says why kernels that the file may hold are not seen.
	unreadable error
	// own is the outline of the text, and whole has the headers' declarations too. A binary has neither.
	own, whole *outline.File
	headers    []string
	// reading gives nil for what is no source.
	reading func() *source.Reading
	// content stays open while a binary is read in place.
	content io.Closer
}

func (v *version) close() {
	if v.content != nil {
		_ = v.content.Close() // only read
	}
}

// open never fails: what went wrong is in the version, which the caller closes.
func (t Tree) open(name string) *version {
	v := &version{exists: t.Digests[name] != "", reading: func() *source.Reading { return nil }}
	v.Name, v.Text, v.language = name, Absent, outline.LanguageOf(name)
	if v.exists {
		v.unreadable = v.read(t)
	}
	if v.document != nil {
		v.document.readTritonFolder(t.Project.Files, name)
	}
	return v
}

func (v *version) read(t Tree) error {
	content, file, err := walk.Open(t.Project.Files, v.Name)
	if err != nil {
		return err
	}
	v.content, t.Options.Kind = file, ""
	var head [64]byte
	n, _ := content.ReadAt(head[:], 0) // ReadText meets any fault again
	if isBinary(head[:n]) {
		return v.readBinary(content, t.Options)
	}
	v.Text, err = ReadText(content)
	switch {
	case isBuildProduct(v.Name) && strings.HasPrefix(v.Text, "version https://git-lfs"):
		return diag.Errorf(diag.NotObject, "Git LFS holds its content")
	case isBuildProduct(v.Name):
		return diag.Errorf(diag.NotObject, "it is no code object")
	case path.Ext(v.Name) == ".mlir" && strings.Contains(v.Text, "kernel"):
		return diag.Errorf(diag.NotIR, "it is MLIR, which is read only as a single file")
	case err == nil && strings.IndexByte(v.Text, 0) < 0:
		v.readText(t.Project, t.Options)
		return nil
	case v.language == outline.Other:
		v.Text = ""
		return nil // data of some other sort
	}
	return cmp.Or[error](err, diag.Errorf(diag.NotText, "it is neither text nor a code object"))
}

// isBuildProduct goes by the name of a file that can only be meant to hold code.
func isBuildProduct(name string) bool {
	if slices.Contains([]string{".gz", ".xz", ".zst"}, path.Ext(name)) {
		name = strings.TrimSuffix(name, path.Ext(name))
	}
	return slices.Contains([]string{".co", ".hsaco", ".hipfb"}, path.Ext(name))
}

// readBinary fails for any part that it skips, unless that is for another vendor.
func (v *version) readBinary(content *io.SectionReader, options Options) error {
	v.Text, v.language = "", outline.Prose
	d, err := openBinary(content, content.Size(), options)
	if err != nil {
		return unlessKernelless(err)
	}
	v.document = d
	for _, skipped := range d.Notes {
		if skipped.Code != diag.NotAMDGPU {
			return skipped
		}
	}
	return nil
}

// unlessKernelless drops the fault of a file that has nothing to compare.
func unlessKernelless(fault error) error {
	harmless := []diag.Code{diag.NoKernel, diag.Empty, diag.NotAMDGPU, diag.NoGPUCode, diag.NoSuchGPU}
	if fault == nil || slices.Contains(harmless, diag.From(fault).Code) {
		return nil
	}
	return fault
}

func (v *version) readText(project *Project, options Options) {
	options.home, v.language = project.homeOf(v.Name), languageOf(v.File)
	if v.language != outline.Source {
		v.open(v.Text, options)
		return
	}
	if !isIncludable(v.Name) {
		return // a script that writes kernels has only their outline
	}
	// To recognise the language would take a second pass through the preprocessor.
	options.Kind = options.home.kindByName()
	if options.Kind == "" && strings.Contains(v.Text, "__global__") {
		options.Kind = HIP
	}
	v.open(v.Text, options)
	v.reading = sync.OnceValue(func() *source.Reading {
		if v.document != nil {
			return v.document.reading
		}
		language := ctype.HIP
		if options.Kind == OpenCL {
			language = ctype.OpenCL
		}
		return source.ReadHeaders(paste.Clean(v.Text), options.withBuildFlags().forKernels(language))
	})
}

// kernels gives the indices of the chosen kernels.
func (v *version) kernels() []int {
	chosen, _ := v.document.chosenKernels() // most files of a tree lack a kernel of some name
	return chosen
}

func (v *version) siteOf(i int) site {
	entry := v.document.Entries[i]
	return site{
		symbol: entry.Name, cpu: entry.CPU, opened: v.Name, file: cmp.Or(entry.Header, v.Name), line: entry.Line,
		variant: v.document.triton[i].comments(),
	}
}

// mayInclude is false for a header that only a skipped branch includes, such as one for the host's pass.
func (v *version) mayInclude(header string) bool {
	return slices.Contains(v.headers, header) && (v.reading() == nil || v.reading().MayInclude(header, v.headers))
}
