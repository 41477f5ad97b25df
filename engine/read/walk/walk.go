// Package walk lists and opens the files of a folder, for an audit and for a comparison alike.
package walk

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
)

// File is a path of the file system. Err says why it, or the folder of that name, cannot be read.
type File struct {
	Name string
	Size int64
	Err  error
	// IsAlias marks a link to a folder, to nothing, or to a file that is listed under another name.
	IsAlias bool
}

// Files lists the regular files and the links under a folder, in order, but for those of version control. It follows no link to a folder.
func Files(files fs.FS, folder string) (found []File) {
	linked := map[string]bool{}
	_ = fs.WalkDir(files, folder, func(name string, entry fs.DirEntry, err error) error { // it never fails
		switch {
		case err != nil:
			found = append(found, File{Name: name, Err: err})
			return nil
		case entry.IsDir() && slices.Contains([]string{".git", ".hg", ".svn"}, entry.Name()):
			return fs.SkipDir
		case entry.IsDir(), entry.Name() == ".git": // in a work tree, that is a file
			return nil
		}
		info, err := fs.Stat(files, name)
		isFile, isRepeat := err == nil && info.Mode().IsRegular(), false
		if entry.Type() == fs.ModeSymlink {
			target := linkTarget(files, name)
			isRepeat, linked[target] = linked[target] || Within(target, folder), true
		}
		if isFile {
			found = append(found, File{Name: name, Size: info.Size(), IsAlias: isRepeat})
		} else if entry.Type() == fs.ModeSymlink {
			found = append(found, File{Name: name, IsAlias: true})
		}
		return nil
	})
	return found
}

// Open gives a file's content in place, until the caller closes it.
func Open(files fs.FS, name string) (*io.SectionReader, io.Closer, error) {
	file, err := files.Open(name)
	if err != nil {
		return nil, nil, err
	}
	info, err := file.Stat()
	if inPlace, ok := file.(io.ReaderAt); ok && err == nil && info.Mode().IsRegular() {
		return io.NewSectionReader(inPlace, 0, info.Size()), file, nil
	}
	return nil, nil, cmp.Or(err, file.Close(), errors.New("it is no regular file"))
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
