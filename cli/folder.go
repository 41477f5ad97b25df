package cli

import (
	"errors"
	"hash/maphash"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"
	"strconv"
	"sync"

	"kernmap/engine/diag"
)

// openFolders takes OLD, NEW and any paths within them.
func openFolders(operands []string) (operandTrees, error) {
	opened := operandTrees{here: ".", paths: operands[2:]}
	for _, name := range operands[:2] {
		if !isFolder(name) {
			return opened, diag.Errorf(usageCode, "%s is no folder, and the other side is one", name).Try("Give two folders or two files.")
		}
	}
	seed := maphash.MakeSeed()
	var faults [2]error
	var both sync.WaitGroup
	for side, name := range operands[:2] {
		opened.sides[side] = snapshot{name: name, files: os.DirFS(name), digests: map[string]string{}}
		both.Go(func() {
			if err := opened.sides[side].digestFolder(".", nil, seed); err != nil {
				faults[side] = &inputError{name: name, err: err}
			}
		})
	}
	both.Wait()
	return opened, errors.Join(faults[:]...)
}

// digestFolder follows links, but not back into the folders above.
func (s snapshot) digestFolder(folder string, above []fs.FileInfo, seed maphash.Seed) error {
	own, err := fs.Stat(s.files, folder)
	if err != nil || slices.ContainsFunc(above, func(other fs.FileInfo) bool { return os.SameFile(own, other) }) {
		return err
	}
	entries, err := fs.ReadDir(s.files, folder)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		name := path.Join(folder, entry.Name())
		switch info, err := fs.Stat(s.files, name); {
		case entry.Name() == ".git":
		case err != nil:
			target, _ := fs.ReadLink(s.files, name) // what is no link is unreadable all the same
			s.digests[name] = "a link to " + target
		case info.IsDir():
			if err := s.digestFolder(name, append(above, own), seed); err != nil {
				return err
			}
		case info.Mode().IsRegular():
			s.digests[name] = s.digestFile(name, seed)
		}
	}
	return nil
}

// digestFile lets a file that cannot be read differ from every other, so that the comparison reports it.
func (s snapshot) digestFile(name string, seed maphash.Seed) string {
	var hash maphash.Hash
	hash.SetSeed(seed)
	file, err := s.files.Open(name)
	if err == nil {
		defer file.Close()
		_, err = io.Copy(&hash, file)
	}
	if err != nil {
		return "unreadable in " + path.Join(s.name, name)
	}
	return strconv.FormatUint(hash.Sum64(), 16)
}
