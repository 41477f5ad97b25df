package audit

import (
	"bytes"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"kernmap/engine"
	"kernmap/engine/diag"
	"kernmap/engine/read/codeobject"
	"kernmap/engine/read/triton"
	"kernmap/engine/read/walk"
)

// Path is a file or a folder that the user named.
type Path struct {
	Project *engine.Project
	// Name is its path in the Project, and Shown what to call it. What a folder holds is named after that.
	Name, Shown string
}

// file is one file to read, and then what was found in it.
type file struct {
	Path
	size int64
	// named says that the user gave this very file, so that it is read whatever its name.
	named bool

	kernels []Kernel
	unread  []Unread
}

// filesOf lists each file once. It fails for a path that is neither a file nor a folder.
func filesOf(paths []Path) (files []*file, err error) {
	seen := map[string]bool{}
	add := func(f *file) {
		if !seen[f.Name] {
			seen[f.Name], files = true, append(files, f)
		}
	}
	for _, p := range paths {
		info, err := fs.Stat(p.Project.Files, p.Name)
		switch {
		case err != nil:
			return nil, diag.Errorf(diag.Unreadable, "%s: %v", p.Shown, diag.WithoutPath(err))
		case info.Mode().IsRegular():
			add(&file{Path: p, size: info.Size(), named: true})
			continue
		case !info.IsDir():
			return nil, diag.Errorf(diag.Unreadable, "%s is neither a file nor a folder", p.Shown).Try("Save what the pipe carries to a file.")
		}
		for _, found := range walk.Files(p.Project.Files, p.Name) {
			if found.IsAlias {
				continue
			}
			inside := found.Name
			if p.Name != "." {
				inside = strings.TrimPrefix(found.Name, p.Name)
			}
			f := &file{Path: Path{p.Project, found.Name, path.Join(p.Shown, "./"+inside)}, size: found.Size}
			if found.Err != nil {
				f.refuse("", found.Err)
			}
			add(f)
		}
	}
	// Triton keeps each kernel as IR, as assembly and as a code object.
	isListed := func(name string) bool { return seen[name] }
	return slices.DeleteFunc(files, func(f *file) bool { return triton.IsRepeat(f.Name, isListed) }), nil
}

func (f *file) refuse(kernel string, err error) {
	f.unread = append(f.unread, Unread{f.Shown, kernel, diag.From(diag.WithoutPath(err))})
}

// use hands over the file's Document, unless it holds no kernel.
func (f *file) use(r Request, use func(*engine.Document) error) error {
	content, opened, err := walk.Open(f.Project.Files, f.Name)
	if err != nil {
		return err
	}
	defer opened.Close()
	if !f.named && !mayHoldKernels(f.Name, content) {
		return nil
	}
	if r.Translate != nil {
		content, err = r.Translate(f.Name, content)
		if err != nil {
			return err
		}
	}
	d, err := f.Project.OpenFile(f.Name, content, content.Size(), r.Options)
	switch {
	case err != nil && f.hasNoKernel(content, diag.From(err)):
		return nil
	case err != nil:
		return err
	case d.Has(engine.HostSide), d.Has(engine.Partial) && !f.named:
		return nil
	}
	return use(d)
}

// mayHoldKernels goes by the name for a text, since documents and scripts quote kernels too, and by the first bytes for a binary.
func mayHoldKernels(name string, content *io.SectionReader) bool {
	if engine.IsSourceFile(name) {
		return isDeviceFile(name) || mentions(content, "global", "kernel", "GLOBAL", "KERNEL")
	}
	var head [32]byte
	n, _ := content.ReadAt(head[:], 0) // a short file has no magic number
	isCode := slices.Contains([]string{".ll", ".llir", ".mlir", ".s", ".asm", ".amdgcn"}, strings.ToLower(path.Ext(name)))
	return isCode || codeobject.Recognise(head[:n])
}

// isDeviceFile reports whether a source may make its kernels with nothing but a header's macros and templates.
func isDeviceFile(name string) bool {
	return slices.Contains([]string{".cu", ".hip", ".cl"}, path.Ext(name))
}

// hasNoKernel tells a file that has nothing to read from one whose kernels cannot be read.
func (f *file) hasNoKernel(content *io.SectionReader, fault *diag.Diagnostic) bool {
	switch fault.Code {
	case diag.NoKernel, diag.Empty, diag.NotAMDGPU, diag.NoSuchGPU:
		return true
	case diag.NotText:
		return !f.named
	}
	// Host code can have a struct that the reader refuses.
	return engine.IsSourceFile(f.Name) && !isDeviceFile(f.Name) && !mentions(content, "__global__", "__kernel", "kernel void")
}

// mentions is true for a text that it cannot search: one in UTF-16, or one that the reader will refuse.
func mentions(content *io.SectionReader, words ...string) bool {
	if content.Size() > engine.MaxText {
		return true
	}
	text := make([]byte, content.Size())
	if n, _ := content.ReadAt(text, 0); n < len(text) || bytes.IndexByte(text, 0) >= 0 {
		return true
	}
	return slices.ContainsFunc(words, func(word string) bool { return bytes.Contains(text, []byte(word)) })
}

// shownAs names another file of the Project in the way that this one is named.
func (f *file) shownAs(other string) string {
	folder, up := path.Dir(f.Name), path.Dir(f.Shown)
	for !walk.Within(other, folder) {
		folder, up = path.Dir(folder), path.Join(up, "..")
	}
	return path.Join(up, strings.TrimPrefix(other, folder+"/"))
}

// Open reads the file of one of the Kernels again, and hands over its Document with the kernel's index there.
func (l *Library) Open(k *Kernel, use func(d *engine.Document, entry int) error) error {
	if k.original != nil {
		return l.Open(k.original, func(d *engine.Document, entry int) error {
			nameless, err := d.Nameless(entry, k.number)
			if err != nil {
				return err
			}
			return use(nameless, 0)
		})
	}
	found := false
	err := k.from.use(l.request, func(d *engine.Document) error {
		found = k.entry < len(d.Entries) && d.Entries[k.entry].Name == k.Symbol
		if !found {
			return nil
		}
		return use(d, k.entry)
	})
	if err == nil && !found {
		return diag.Errorf(diag.NoSuchKernel, "%s has changed since it was read", k.from.Shown).Try("Open the library again.")
	}
	return diag.WithoutPath(err)
}
