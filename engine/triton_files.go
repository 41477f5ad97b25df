package engine

import (
	"io/fs"
	"path"
	"slices"
	"testing/fstest"

	"kernmap/engine/diag"
	"kernmap/engine/read/triton"
)

// readTritonFolder takes what the files beside a kernel's own say of it. A text gets that as comments, and so needs them no more.
func (d *Document) readTritonFolder(files fs.FS, name string) {
	if !triton.IsCode(name) || !d.Has(CarriesTriton) || d.hasFiles() {
		return
	}
	i, isSole := d.soleKernel()
	if !isSole || triton.FromComments(d.Text) != nil {
		return
	}
	folder := triton.Beside(files, name)
	if folder == nil {
		return
	}
	kernel := d.Entries[i].Name
	gpu := folder.GPU(kernel, d.statedGPU(i))
	s := folder.Signature(kernel, d.explicitFields(i))
	d.Notes = append(d.Notes, folder.Notes...)
	if s == nil {
		return
	}
	s.GPU = gpu
	if d.adoptTriton(i, s, d.explicitFields(i)) == nil && !d.Has(Binary) {
		d.Text += s.Comments()
	}
}

// KernelFile gives the file to open for a path. That is the path itself, but for a folder of Triton's cache
// and the files in one that fix no layout. A kind, unless empty, chooses among the kernel's files.
func KernelFile(files fs.FS, name string, kind Kind) (string, error) {
	info, err := fs.Stat(files, name)
	if err == nil && info.IsDir() {
		return kernelFileIn(files, name, kind)
	}
	if err == nil && triton.IsCompanion(name) {
		if code := bestCode(files, triton.Stem(name), kind); code != "" && triton.Beside(files, code) != nil {
			return code, nil
		}
	}
	return name, nil // opening it reports any fault
}

// IsTritonFolder reports whether a folder holds one kernel of Triton's, and no further folder.
func IsTritonFolder(files fs.FS, folder string) bool {
	entries, _ := fs.ReadDir(files, folder) // what cannot be read holds no kernel
	found, _ := codeFilesIn(files, folder, "")
	return len(found) == 1 && !slices.ContainsFunc(entries, fs.DirEntry.IsDir) && triton.Beside(files, found[0]) != nil
}

func kernelFileIn(files fs.FS, folder string, kind Kind) (string, error) {
	found, err := codeFilesIn(files, folder, kind)
	switch {
	case err != nil:
		return "", err
	case len(found) == 0:
		return "", diag.Errorf(diag.TritonFolder, "it is a directory, and has no `.hsaco`, `.amdgcn` or `.llir` as a kernel's in Triton's cache has").
			Try("Give a file, or sum up all that is under it with `kernmap audit`.")
	case len(found) > 1:
		return "", diag.Errorf(diag.TritonFolder, "it is a directory with %d kernels' files", len(found)).
			Try("Give one, such as %s, or sum them up with `kernmap audit`.", path.Base(found[0]))
	}
	return found[0], nil
}

// codeFilesIn lists the best file of each kernel.
func codeFilesIn(files fs.FS, folder string, kind Kind) (found []string, err error) {
	entries, err := fs.ReadDir(files, folder)
	for _, entry := range entries {
		name := path.Join(folder, entry.Name())
		if triton.IsCode(name) && name == bestCode(files, triton.Stem(name), kind) {
			found = append(found, name)
		}
	}
	return found, err
}

// bestCode gives "" where a kernel has no file of the kind.
func bestCode(files fs.FS, stem string, kind Kind) string {
	for _, extension := range triton.CodeExtensions {
		if kind != "" && kind.row().tritonFile != extension {
			continue
		}
		if _, err := fs.Stat(files, stem+extension); err == nil {
			return stem + extension
		}
	}
	return ""
}

func hasTritonCode(files []NamedFile) bool {
	return slices.ContainsFunc(files, func(f NamedFile) bool { return triton.IsCode(f.Name) })
}

// openTritonTogether is OpenTogether for the files of a folder of Triton's cache.
func openTritonTogether(disk fstest.MapFS, options Options) (Together, error) {
	found, _ := codeFilesIn(disk, ".", "") // a map cannot fail
	if len(found) != 1 {
		return Together{}, diag.Errorf(diag.TritonFolder, "the files are those of %d kernels", len(found)).Try("Give the files of one folder of Triton's cache.")
	}
	options.Kind, options.Kernel = "", ""
	if path.Ext(found[0]) != IR.row().tritonFile {
		options = options.ForCompiled()
	}
	d, err := (&Project{Files: disk, dropped: true}).Open(found[0], options)
	if err != nil {
		return Together{}, err
	}
	t := Together{Name: found[0], Entries: d.Entries, Notes: d.Notes}
	t.Chosen, err = d.First()
	if err != nil {
		return Together{}, err
	}
	t.Text, t.Options, err = d.Shareable(t.Chosen)
	return t, err
}

// ForCompiled drops the compiler's options, for which a compiled kernel has no use.
func (o Options) ForCompiled() Options {
	o.Kind, o.CPU, o.LLVM, o.CodeObject, o.OS = "", "", 0, 0, ""
	o.Preload, o.Infer = nil, false
	return o
}
