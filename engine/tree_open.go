package engine

import (
	"bytes"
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
)

// version is a file as one side of a Trees has it.
type version struct {
	file
	exists bool
	// unreadable says why kernels that the file may hold are not seen. textFault says why a text has only its outline.
	unreadable, textFault error
	// own is the outline of the text, and whole has the headers' declarations too. A binary has neither.
	own, whole *outline.File
	headers    []string
	readAgain  func() *source.Reading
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
	v := &version{file: file{File: paste.File{Name: name, Text: Absent}, language: outline.LanguageOf(name)}, exists: t.Digests[name] != ""}
	if v.exists {
		v.unreadable = v.read(t)
	}
	if v.document != nil {
		v.document.readTritonFolder(t.Project.Files, name)
	}
	return v
}

func (v *version) read(t Tree) error {
	content, err := t.Project.Files.Open(v.Name)
	if err != nil {
		return err
	}
	v.content = content
	info, err := content.Stat()
	if err != nil {
		return err
	}
	head := make([]byte, min(info.Size(), 64))
	if _, err := io.ReadFull(content, head); err != nil {
		return err
	}
	options := t.Options
	options.Kind = ""
	if isBinary(head) {
		v.Text, v.language = "", outline.Prose
		return v.readBinary(content, head, info.Size(), options)
	}
	v.Text, err = t.text(v.Name)
	switch {
	case isBuildProduct(v.Name) && strings.HasPrefix(v.Text, "version https://git-lfs"):
		return diag.Errorf(diag.NotObject, "Git LFS holds its content")
	case isBuildProduct(v.Name):
		return diag.Errorf(diag.NotObject, "it is no code object")
	case path.Ext(v.Name) == ".mlir" && strings.Contains(v.Text, "kernel"):
		return diag.Errorf(diag.NotIR, "it is MLIR, which is read only as a single file")
	case err == nil && strings.IndexByte(v.Text, 0) >= 0:
		err = diag.Errorf(diag.NotText, "it is neither text nor a code object")
	}
	if err != nil && v.language == outline.Other {
		v.Text = ""
		return nil // data of some other sort
	}
	if err == nil {
		v.readText(t.Project, options)
	}
	return err
}

// isBuildProduct goes by the name of a file that can only be meant to hold code.
func isBuildProduct(name string) bool {
	if slices.Contains([]string{".gz", ".xz", ".zst"}, path.Ext(name)) {
		name = strings.TrimSuffix(name, path.Ext(name))
	}
	return slices.Contains([]string{".co", ".hsaco", ".hipfb"}, path.Ext(name))
}

func (v *version) readBinary(content io.Reader, head []byte, size int64, options Options) error {
	inPlace, ok := content.(io.ReaderAt)
	if !ok {
		rest, err := io.ReadAll(content)
		if err != nil {
			return err
		}
		inPlace = bytes.NewReader(append(head, rest...))
	}
	d, err := openBinary(inPlace, size, options)
	if err != nil {
		if slices.Contains([]diag.Code{diag.NoKernel, diag.NotAMDGPU, diag.NoGPUCode, diag.NoSuchGPU}, diag.From(err).Code) {
			return nil
		}
		return err
	}
	v.document = d
	for _, skipped := range d.Notes {
		if skipped.Code != diag.NotAMDGPU {
			return skipped
		}
	}
	return nil
}

func (v *version) readText(project *Project, options Options) {
	options.home = project.homeOf(v.Name)
	switch v.language = languageOf(v.File); v.language {
	case outline.IR:
		options.Kind = IR
	case outline.Assembly:
		options.Kind = Assembly
	case outline.Source:
		if !isIncludable(v.Name) {
			return // a script that writes kernels has only their outline
		}
		// To recognise the language would take a second pass through the preprocessor.
		options.Kind = options.home.kindByName()
		if options.Kind == "" && strings.Contains(v.Text, "__global__") {
			options.Kind = HIP
		}
		v.readAgain = sync.OnceValue(func() *source.Reading {
			language := ctype.HIP
			if options.Kind == OpenCL {
				language = ctype.OpenCL
			}
			return source.ReadHeaders(paste.Clean(v.Text), options.withBuildFlags().forKernels(language))
		})
	default:
		return
	}
	d, err := openText(v.Text, options)
	switch {
	case err == nil && !d.Has(HostSide|Partial):
		v.document = d
	case err != nil && !slices.Contains([]diag.Code{diag.NoKernel, diag.Empty}, diag.From(err).Code):
		v.textFault = err
	}
}

// kernels gives the indices of the chosen kernels.
func (v *version) kernels() []int {
	chosen, _ := v.document.chosenKernels() // most files of a tree lack a kernel of some name
	return chosen
}

// reading is nil for what is no source. A text without kernels has no Document, and so is read again.
func (v *version) reading() *source.Reading {
	if v.document != nil {
		return v.document.reading
	}
	if v.readAgain == nil {
		return nil
	}
	return v.readAgain()
}

// mayInclude is false for a header that only a skipped branch includes, such as one for the host's pass.
func (v *version) mayInclude(header string) bool {
	if !slices.Contains(v.headers, header) {
		return false
	}
	r := v.reading()
	return r == nil || r.MayInclude(header, v.headers)
}

// outlineKey names a header's content, and the language in which its includer reads it.
type outlineKey struct {
	name, digest string
	language     outline.Language
}

// headerOutline is shared, and must not be changed. That of a header which cannot be read differs whenever the header does.
func (c *treeComparer) headerOutline(side int, name string, language outline.Language) *outline.File {
	tree := c.Sides[side]
	once, _ := c.outlines.LoadOrStore(outlineKey{name, tree.Digests[name], language}, sync.OnceValue(func() *outline.File {
		text, err := tree.text(name)
		if err != nil && tree.Digests[name] != "" {
			return &outline.File{Name: name, Declarations: []outline.Declaration{{Role: outline.Setting, Name: name, Text: tree.Digests[name]}}}
		}
		return outline.Read(name, text, language)
	}))
	return once.(func() *outline.File)()
}

// outline gives the two versions their outlines, unless one is a binary or they are in different languages.
func (c *treeComparer) outline(versions [2]*version) bool {
	before, after := versions[Old], versions[New]
	language := max(before.language, after.language)
	if language == outline.Prose || min(before.language, after.language) != outline.Other && before.language != after.language {
		return false
	}
	var whole [2]*outline.File
	for side, v := range versions {
		whole[side] = outline.Read(v.Name, v.Text, language)
	}
	addSuspects([2]*file{&before.file, &after.file}, whole)
	for side, v := range versions {
		v.own, v.whole = new(*whole[side]), whole[side]
		v.whole.Declarations = slices.Clone(v.own.Declarations)
		var read []string
		if v.document != nil {
			read = v.document.Headers()
		}
		v.headers = c.includes[side].headers(v.Name, read)
	}
	only := [2][]string{c.sameHeadersOnlyOf(before, after), c.sameHeadersOnlyOf(after, before)}
	for side, v := range versions {
		var lent []*outline.File
		if len(only[side]) == 0 && v.exists {
			lent = c.headerOutlines(side, only[1-side], language)
		}
		isFound := func(name string) bool { return len(c.includes[side].candidates(".", name)) > 0 }
		v.whole.Include(c.headerOutlines(side, v.headers, language), lent, isFound)
	}
	return true
}

// sameHeadersOnlyOf lists the unchanged headers that one version includes and the other does not.
func (c *treeComparer) sameHeadersOnlyOf(v, other *version) []string {
	return slices.DeleteFunc(slices.Clone(v.headers), func(name string) bool { return c.changed[name] || slices.Contains(other.headers, name) })
}

func (c *treeComparer) headerOutlines(side int, names []string, language outline.Language) []*outline.File {
	outlines := make([]*outline.File, len(names))
	for i, name := range names {
		outlines[i] = c.headerOutline(side, name, language)
	}
	return outlines
}
