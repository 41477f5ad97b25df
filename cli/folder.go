package cli

import (
	"hash/maphash"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strconv"

	"kernmap/engine/diag"
	"kernmap/engine/read/walk"
	"kernmap/internal/parallel"
)

// openFolders takes OLD, NEW and any paths within them.
func (c *call) openFolders(operands []string) (operandTrees, error) {
	opened := operandTrees{here: ".", paths: operands[2:]}
	for _, name := range operands[:2] {
		if !isFolder(name) {
			return opened, diag.Errorf(usageCode, "%s is no folder, and the other side is one", name).Try("Give two folders or two files.")
		}
	}
	seed := maphash.MakeSeed()
	for side, name := range operands[:2] {
		s := snapshot{name: name, files: os.DirFS(name), digests: map[string]string{}}
		found := walk.Files(s.files, ".")
		for i, digest := range parallel.Map(c.ctx, found, func(f walk.File) string { return s.digest(f.Name, seed) }) {
			s.digests[found[i].Name] = digest
		}
		opened.sides[side] = s
	}
	return opened, nil
}

// digest lets what cannot be read differ between the sides, so that the comparison reports it. A link to a folder stands for where it leads.
func (s snapshot) digest(name string, seed maphash.Seed) string {
	var hash maphash.Hash
	hash.SetSeed(seed)
	content, file, err := walk.Open(s.files, name)
	if err == nil {
		defer file.Close()
		_, err = io.Copy(&hash, content)
	}
	if err == nil {
		return strconv.FormatUint(hash.Sum64(), 16)
	}
	target, err := fs.ReadLink(s.files, name)
	if err != nil {
		return "unreadable in " + path.Join(s.name, name)
	}
	// Outside the two folders, one spelling can lead to two places.
	if from := filepath.Join(filepath.Dir(name), target); !filepath.IsAbs(target) && !filepath.IsLocal(from) {
		target = diskPath(filepath.Join(s.name, from))
	}
	return "a link to " + target
}
