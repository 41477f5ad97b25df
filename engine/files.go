package engine

import (
	"slices"
	"strconv"
	"strings"

	"kernmap/engine/answer/diff"
	"kernmap/engine/diag"
	"kernmap/engine/read/outline"
	"kernmap/engine/read/paste"
)

// file is one of the files of a text, as the side of a unified diff has them.
type file struct {
	paste.File
	language outline.Language
	// document is nil where the file has no kernel that can be read. fault then has the reader's complaint, if it made one.
	document *Document
	fault    error
}

// place is where an entry is within its file's own Document.
type place struct {
	*file
	index int
}

// openFiles takes any files: one without a kernel can still change what another rests on.
// The Document has the kind of its first kernel, and no reader: each entry is answered by its origin.
func openFiles(text string, files []paste.File, options Options) *Document {
	d := &Document{Kind: HIP, Options: options, Text: text}
	for _, each := range files {
		f := openPart(each, options)
		d.parts = append(d.parts, f)
		if f.document == nil {
			continue
		}
		for i, entry := range f.document.Entries {
			if entry.Callable {
				continue
			}
			if len(d.Entries) == 0 {
				d.Kind = f.document.Kind
			}
			entry.Line += f.Line
			d.Entries, d.places = append(d.Entries, entry), append(d.places, place{f, i})
		}
	}
	return d
}

// openPart opens one file of a text that has several.
func openPart(part paste.File, options Options) *file {
	f := &file{File: part, language: languageOf(part)}
	options.Kernel, options.Kind = "", ""
	f.open(paste.WithoutHeadings(f.Text), options)
	return f
}

// open lists the file's kernels. What cannot be read is still compared by its outline.
func (f *file) open(text string, options Options) {
	switch f.language {
	case outline.IR:
		options.Kind = IR
	case outline.Assembly:
		options.Kind = Assembly
	case outline.Other, outline.Prose:
		return
	}
	d, err := openText(text, options)
	f.fault = err
	if err == nil && !d.Has(HostSide|Partial) {
		f.document = d
	}
}

// languageOf goes by a file's name, and where that says nothing by its text.
func languageOf(f paste.File) outline.Language {
	language := outline.LanguageOf(withoutCount(f.Name))
	if language != outline.Other {
		return language
	}
	kind, _ := new(Document).recognise(strings.ReplaceAll(f.Text, "\n"+paste.Heading, "\n")) // what has no kind stays Other
	switch {
	case kind.Has(IsIR), f.Name == unnamed && kind.row().language == outline.Other && strings.Contains(f.Text, " %"):
		return outline.IR
	case kind.row().language == outline.Assembly, strings.Contains(f.Text, ".value_kind:"):
		return outline.Assembly
	case kind.Has(Estimated), f.Name == unnamed:
		return outline.Source
	}
	return outline.Other
}

// withoutCount drops the number that tells a file from the same one in an earlier commit of a series.
func withoutCount(name string) string {
	if at := strings.LastIndex(name, " ("); at >= 0 {
		if _, err := strconv.Atoi(strings.TrimSuffix(name[at+2:], ")")); err == nil {
			return name[:at]
		}
	}
	return name
}

// kernel answers with the lines of the whole text, which the editor shows.
func (p place) kernel() (*Kernel, error) {
	k, err := p.document.Kernel(p.index)
	if err != nil {
		return nil, err
	}
	shift := func(span *diag.Span) {
		if span.Line > 0 {
			span.Line += p.Line
		}
	}
	shift(&k.Span)
	for i := range k.Fields {
		shift(&k.Fields[i].Span)
	}
	return k, nil
}

// files gives the files of a text, which is mostly one without a name.
func (d *Document) files() []*file {
	switch {
	case d == nil || d.Has(Binary):
		return nil
	case d.hasFiles():
		return d.parts
	}
	return []*file{{File: paste.File{Text: d.Text}, language: d.Kind.row().language, document: d}}
}

// origin gives the Document of an entry's own file, that file's name, and the entry's index there.
func (d *Document) origin(i int) (own *Document, name string, index int) {
	if d.places != nil {
		return d.places[i].document, d.places[i].Name, d.places[i].index
	}
	return d, "", i
}

// unseen says what a side of a diff has besides the kernels that are laid out. It is empty for any other text.
func (d *Document) unseen() string {
	switch {
	case d == nil:
		return ""
	case leavesLinesOut(d.Text):
		return "Only the lines in its hunks are read, so an #ifdef, a decltype or the start of a struct outside them can make a change move an argument. " +
			diff.WiderContext
	case slices.ContainsFunc(d.files(), func(f *file) bool { return f.document == nil && f.language != outline.Prose }):
		return "Kernels outside the diff may rest on its other files. To see them, compare the two commits with --git."
	}
	return ""
}

func (d *Document) hasFiles() bool { return d != nil && len(d.parts) > 0 }
