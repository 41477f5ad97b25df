// Package engine turns a kernel, in any form that people have it, into its
// kernarg layout and the answers that follow from that. It knows nothing of HTTP or HTML.
package engine

import (
	"bytes"
	"io"

	"kernmap/engine/diag"
	"kernmap/engine/layout"
	"kernmap/engine/read/alias"
	"kernmap/engine/read/paste"
	"kernmap/engine/read/source"
)

// MaxText is the most text that is read. Binaries are read in place and have no limit here.
const MaxText = 16 << 20

// Entry is a kernel or callable function that a Document holds.
type Entry struct {
	Name string `json:"name"`
	// CPU is the GPU that a compiled kernel was built for.
	CPU      string `json:"cpu,omitempty"`
	Callable bool   `json:"callable,omitempty"`
	Line     int    `json:"line,omitempty"`
	// Header is the path of the included file that declares it, if one does. Line is then that of the #include.
	Header string `json:"-"`
}

// Document is an opened input. Its kernels are laid out only when asked for.
// It is not safe for concurrent use.
type Document struct {
	Kind    Kind
	Entries []Entry
	// Notes concern the whole input.
	Notes   []*diag.Diagnostic
	Options Options
	// Text is the input as the user sees it, and is empty for a binary.
	Text string
	// MaxFields, unless 0, bounds the fields and members of an answer for several kernels. A server sets it.
	MaxFields int
	// SkipsPassViews leaves a Kernel's Lowered and Metadata nil, for a face that draws neither.
	SkipsPassViews bool
	// IsReduced says that it comes from Without, and LeftOut counts the chosen kernels that it lacks.
	IsReduced bool
	LeftOut   int

	reader reader
	// The opener also sets those of these that its kind has, and leaves the others nil.
	predicted *predicted
	compiled  *compiled
	reading   *source.Reading
	kernels   *source.Kernels
	structs   *hostReader
	// parts are the files of a text that has several, and places says where in them each entry is.
	parts  []*file
	places []place
	// triton has the signatures of Triton's kernels, by their indices in Entries.
	triton map[int]*tritonKernel
	// others holds the text as read under other options.
	others map[string]*Document
}

// reader is what each kind of input provides. Its indices are those of Entries.
type reader interface {
	// kernel lays one kernel out, without the further views.
	kernel(i int) (*Kernel, error)
	// assume records on k, which is d.Entries[i], the defaults that decide its answer.
	assume(d *Document, i int, k *Kernel)
	// layoutOnly writes a short text that has no code, and the options under which it gives the same layout.
	layoutOnly(i int, names *alias.Table) (string, Options, error)
}

// Open reads an input that is in memory.
func Open(data []byte, options Options) (*Document, error) {
	return OpenFile(bytes.NewReader(data), int64(len(data)), options)
}

// OpenFile reads a binary in place, however large. The file must stay open while the Document is used.
func OpenFile(file io.ReaderAt, size int64, options Options) (*Document, error) {
	if err := options.Validate(); err != nil {
		return nil, err
	}
	head := make([]byte, min(size, 64))
	if _, err := io.ReadFull(io.NewSectionReader(file, 0, size), head); err != nil {
		return nil, err
	}
	if options.Kind.Has(Binary) || isBinary(head) {
		return openBinary(file, size, options)
	}
	text, err := ReadText(io.NewSectionReader(file, 0, size))
	if err != nil {
		return nil, err
	}
	return openText(text, options)
}

// ReadText decodes content that is no binary, up to MaxText.
func ReadText(content *io.SectionReader) (string, error) {
	if content.Size() > MaxText {
		return "", textTooLarge()
	}
	data := make([]byte, content.Size())
	if _, err := io.ReadFull(io.NewSectionReader(content, 0, content.Size()), data); err != nil {
		return "", err
	}
	return paste.DecodeOwn(data)
}

func textTooLarge() error {
	return diag.Errorf(diag.TooLarge, "the text is larger than the limit of %d MiB", MaxText>>20).
		Try("Cut it down to the kernel, for IR with llvm-extract.")
}

func openText(text string, options Options) (*Document, error) {
	if files := paste.Files(text); files != nil {
		return openFiles(text, files, options), nil
	}
	clean := paste.Clean(text)
	d := &Document{Kind: options.Kind, Options: options, Text: text}
	if d.Kind == "" {
		kind, err := d.recognise(clean)
		if err != nil {
			return nil, err
		}
		d.Kind = kind
	}
	row := d.Kind.row()
	err := row.open(d, clean)
	if err == nil {
		d.readTritonComments(clean)
		return d, nil
	}
	if options.Kind == "" && row.fallback != "" && diag.From(err).Code == diag.NoKernel {
		other := &Document{Kind: row.fallback, Options: options, Text: text}
		if other.Kind.row().open(other, clean) == nil {
			return other, nil
		}
	}
	return nil, err
}

// layOut is where every answer for the kernel Entries[i] starts.
func (d *Document) layOut(i int) (*Kernel, error) {
	d, _, i = d.origin(i)
	k, err := d.reader.kernel(i)
	if t := d.triton[i]; t != nil && err == nil {
		t.describe(k.Layout)
	}
	return k, err
}

// Layout lays out the kernel Entries[i], without the further views.
func (d *Document) Layout(i int) (*layout.Layout, error) {
	k, err := d.layOut(i)
	if err != nil {
		return nil, err
	}
	return k.Layout, nil
}

// LayoutOnly gives a short text without the kernel's code, and the options
// under which it has the same layout as Entries[i].
func (d *Document) LayoutOnly(i int) (string, Options, error) { return d.layoutOnly(i, nil) }

func (d *Document) layoutOnly(i int, names *alias.Table) (string, Options, error) {
	d, _, i = d.origin(i)
	text, options, err := d.reader.layoutOnly(i, names)
	// Their effect is in the text, and they can hold what the layout does not show.
	options.Define, options.Template, options.home = "", "", nil
	options.GridUnit = d.explicitGridUnit()
	if names != nil { // nothing may be added that has not been through the table
		options.Values = ""
		return text + source.AuthorsLines(withoutEffects(d.authorsAssumptions(i))), options, err
	}
	return text + source.AuthorsLines(d.authorsAssumptions(i)) + d.triton[i].comments(), options, err
}

// Shareable gives the text and options that stand for Entries[i] in the editor
// and in a link: the input itself, for a binary the facts and instructions taken from it,
// and for source that needs its headers only the declarations that the layout rests on.
func (d *Document) Shareable(i int) (string, Options, error) {
	if d.Has(Binary) {
		text, options, err := d.compiled.write(i, true, nil)
		return text + d.triton[i].comments(), options.withoutHome(), err
	}
	if d.needsProject(i) {
		return d.LayoutOnly(i)
	}
	return d.Text, d.Options.withoutHome(), nil
}
