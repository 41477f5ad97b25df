// Package walk finds the files of a folder that may hold kernels.
package walk

import (
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"kernmap/engine/read/codeobject"
	"kernmap/engine/read/source/search"
)

// File is a path of the file system. Err says why it, or the folder of that name, cannot be read.
type File struct {
	Name string
	Size int64
	Err  error
}

// Files lists the regular files under a folder, in order, but for those of version control.
// It follows no link to a folder, and takes a link to a file only if nothing else leads to that file.
func Files(files fs.FS, folder string) (found []File) {
	linked := map[string]bool{}
	_ = fs.WalkDir(files, folder, func(name string, entry fs.DirEntry, err error) error { // it never fails
		switch {
		case err != nil:
			found = append(found, File{Name: name, Err: err})
			return nil
		case entry.IsDir() && slices.Contains([]string{".git", ".hg", ".svn"}, entry.Name()):
			return fs.SkipDir
		case entry.IsDir():
			return nil
		case entry.Type() == fs.ModeSymlink:
			target := linkTarget(files, name)
			if linked[target] || Within(target, folder) {
				return nil
			}
			linked[target] = true
		}
		if info, err := fs.Stat(files, name); err == nil && info.Mode().IsRegular() {
			found = append(found, File{Name: name, Size: info.Size()})
		}
		return nil
	})
	return found
}

// Within reports whether a path is a folder's own, or lies under it.
func Within(name, folder string) bool {
	return folder == "." || name == folder || strings.HasPrefix(name, folder+"/")
}

func linkTarget(files fs.FS, name string) string {
	const maxLinks = 16
	for range maxLinks {
		target, err := fs.ReadLink(files, name)
		if err != nil {
			break
		}
		if !path.IsAbs(target) {
			target = path.Join(path.Dir(name), target)
		}
		name = strings.TrimPrefix(path.Clean(target), "/")
	}
	return name
}

// IsText reports whether a name is that of source, IR or assembly.
func IsText(name string) bool {
	return search.IsSource(name) || slices.Contains([]string{".ll", ".llir", ".mlir", ".s", ".asm", ".amdgcn"}, strings.ToLower(path.Ext(name)))
}

// MayHoldKernels goes by the name for a text, since documents and scripts quote kernels too, and by the first bytes for a binary.
func MayHoldKernels(name string, content io.ReaderAt) bool {
	if IsText(name) {
		return true
	}
	var head [32]byte
	n, _ := content.ReadAt(head[:], 0) // a short file has no magic number
	return codeobject.Recognise(head[:n])
}
