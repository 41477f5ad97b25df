// Package search finds the headers of a source file in a tree of files, as a compiler's include path does.
package search

import (
	"io"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"kernmap/engine/read/paste"
	"kernmap/engine/read/source/preprocess"
)

const (
	// maxLinks bounds the symbolic links in one path.
	maxLinks = 16
	// maxKept bounds the bytes of the headers that a Tree keeps for its next files.
	maxKept = 48 << 20
)

// The reasons for which a header is not read.
const (
	NotFound   = "was not found"
	notSource  = "is not read, since it is no source file"
	unreadable = "could not be read"
	tooLarge   = "is past the reader's limits"
)

// IsSource goes by a file's name. No other file is opened as a header, since a stranger's #include can name any.
func IsSource(name string) bool {
	return slices.Contains([]string{
		".h", ".hh", ".hpp", ".hxx", ".h++", ".cuh", ".clh", ".inc", ".inl", ".ipp", ".tpp", ".tcc", ".def",
		".c", ".cc", ".cpp", ".cxx", ".cu", ".hip", ".cl",
	}, strings.ToLower(path.Ext(name)))
}

// Tree is a file system with what has been read of it. It is safe for concurrent use.
type Tree struct {
	Files fs.FS
	// Here is the folder from which messages name a header.
	Here string
	// IsRepository says that the top of Files is that of a repository, although nothing there marks it.
	IsRepository bool
	// IsFlat says that the files have lost their folders, so that a header goes by its last name.
	IsFlat bool

	// entries holds an entry for each path, and headers a func() loaded.
	entries, headers sync.Map
	kept             atomic.Int64
}

// entry is what a path names. The zero value is nothing.
type entry struct {
	exists bool
	mode   fs.FileMode
	link   string
}

type loaded struct {
	header *preprocess.Header
	whyNot string
}

func (t *Tree) lstat(name string) entry {
	if known, ok := t.entries.Load(name); ok {
		return known.(entry)
	}
	var e entry
	if info, err := fs.Lstat(t.Files, name); err == nil {
		e = entry{exists: true, mode: info.Mode()}
	}
	if e.mode&fs.ModeSymlink != 0 {
		e.link, _ = fs.ReadLink(t.Files, name) // without a target it is no regular file
	}
	t.entries.Store(name, e)
	return e
}

// resolve follows a path from a folder, through its links and "..", to the file's own name. It gives "" for none.
func (t *Tree) resolve(folder, name string) string {
	name = strings.ReplaceAll(name, `\`, "/")
	if !path.IsAbs(name) {
		name = folder + "/" + name
	}
	at, links := ".", 0
	for parts := strings.Split(name, "/"); len(parts) > 0; {
		next := path.Join(at, parts[0])
		parts = parts[1:]
		if next == at {
			continue
		}
		switch e := t.lstat(next); {
		case !e.exists || links > maxLinks:
			return ""
		case e.link == "":
			at = next
		default:
			target := filepath.ToSlash(e.link)
			if path.IsAbs(target) {
				at = "."
			}
			parts, links = append(strings.Split(target, "/"), parts...), links+1
		}
	}
	if t.lstat(at).mode.IsDir() {
		return ""
	}
	return at
}

// load takes a resolved path.
func (t *Tree) load(name string) loaded {
	if !IsSource(name) || !t.lstat(name).mode.IsRegular() {
		return loaded{whyNot: notSource}
	}
	if t.kept.Load() > maxKept {
		t.kept.Store(0)
		t.headers.Clear()
	}
	read, _ := t.headers.LoadOrStore(name, sync.OnceValue(func() loaded { return t.read(name) }))
	return read.(func() loaded)()
}

func (t *Tree) read(name string) loaded {
	file, err := t.Files.Open(name)
	if err != nil {
		return loaded{whyNot: unreadable}
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, preprocess.MaxIncluded+1))
	if err != nil {
		return loaded{whyNot: unreadable}
	}
	if len(data) > preprocess.MaxIncluded {
		return loaded{whyNot: tooLarge}
	}
	text, err := paste.DecodeOwn(data)
	if err != nil || strings.IndexByte(text, 0) >= 0 {
		return loaded{whyNot: notSource}
	}
	t.kept.Add(int64(len(text)))
	return loaded{header: preprocess.NewHeader(name, t.Shown(name), text)}
}

// Shown is what messages call a file or a folder.
func (t *Tree) Shown(name string) string {
	relative, err := filepath.Rel(path.Clean(t.Here), name)
	if err != nil {
		return name
	}
	if strings.HasPrefix(filepath.ToSlash(relative), "../../../") {
		return "/" + name
	}
	return filepath.ToSlash(relative)
}

// usualFolders lists where projects keep the headers that their build names with -I: each folder
// from a file's own up to the top of its repository, and any "include" in them. Outside a repository there are none.
func (t *Tree) usualFolders(folder string) (folders []string) {
	for ; ; folder = path.Dir(folder) {
		folders = append(folders, folder, path.Join(folder, "include"))
		marks := func(name string) bool { return t.lstat(path.Join(folder, name)).exists }
		switch {
		case folder == "." && t.IsRepository, !t.IsRepository && slices.ContainsFunc([]string{".git", ".github", ".gitmodules", ".hg"}, marks):
			return folders
		case folder == ".":
			return nil
		}
	}
}
