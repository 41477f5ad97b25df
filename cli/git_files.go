package cli

import (
	"errors"
	"io/fs"
	"path"
	"strings"
	"testing/fstest"
)

// The modes of git ls-tree that are no plain file's.
const (
	gitFolder    = "040000"
	gitLink      = "120000"
	gitSubmodule = "160000"
)

// maxLinks bounds the symbolic links in one path.
const maxLinks = 16

// commitFS is the files of a commit. It follows the links that stay within it, and lists no folders.
type commitFS struct {
	entries map[string]gitEntry
	blobs   *blobs
}

type gitEntry struct{ mode, id string }

// newCommitFS takes the output of git ls-tree -r -t -z.
func newCommitFS(listing string, blobs *blobs) commitFS {
	entries := map[string]gitEntry{".": {mode: gitFolder}}
	for record := range strings.SplitSeq(listing, "\x00") {
		head, name, _ := strings.Cut(record, "\t")
		if fields := strings.Fields(head); len(fields) == 3 {
			entries[name] = gitEntry{mode: fields[0], id: fields[2]}
		}
	}
	return commitFS{entries, blobs}
}

// digests gives a link to a file that file's digest, so that it changes with it.
func (c commitFS) digests() map[string]string {
	digests := make(map[string]string, len(c.entries))
	for name, entry := range c.entries {
		if entry.mode == gitFolder {
			continue
		}
		digests[name] = entry.id
		if entry.mode != gitLink {
			continue
		}
		if target, err := c.resolve(name); err == nil && target.mode != gitFolder {
			digests[name] = target.id
		}
	}
	return digests
}

func (c commitFS) resolve(name string) (gitEntry, error) {
	at, links := ".", 0
	for parts := strings.Split(name, "/"); len(parts) > 0; {
		next := path.Join(at, parts[0])
		parts = parts[1:]
		entry, exists := c.entries[next]
		if !exists || links > maxLinks {
			return gitEntry{}, fs.ErrNotExist
		}
		if entry.mode != gitLink {
			at = next
			continue
		}
		target, err := c.blobs.read(entry.id)
		if err != nil || path.IsAbs(string(target)) {
			return gitEntry{}, fs.ErrNotExist
		}
		parts, links = append(strings.Split(string(target), "/"), parts...), links+1
	}
	return c.entries[at], nil
}

func (c commitFS) Open(name string) (fs.File, error) {
	entry, err := c.resolve(name)
	var data []byte
	switch {
	case err != nil:
	case entry.mode == gitSubmodule:
		err = errors.New("it is a submodule, whose files the commit does not hold")
	case entry.mode == gitFolder:
		err = errors.New("it is a folder")
	default:
		data, err = c.blobs.read(entry.id)
	}
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: name, Err: err}
	}
	return fstest.MapFS{"file": {Data: data}}.Open("file")
}

// Stat reads no content, and so tells only a file from a folder.
func (c commitFS) Stat(name string) (fs.FileInfo, error) {
	entry, err := c.resolve(name)
	if err != nil {
		return nil, &fs.PathError{Op: "stat", Path: name, Err: err}
	}
	file := &fstest.MapFile{}
	if entry.mode == gitFolder {
		file.Mode = fs.ModeDir
	}
	return fstest.MapFS{"file": file}.Stat("file")
}
