package cli

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"kernmap/engine/audit"
	"kernmap/engine/read/walk"
)

var errNotNamed = errors.New("it lies outside the paths that were given to kernmap serve")

// servedPaths is auditPaths for the page: no link, #include or -I leads to a file outside the operands.
func (c *call) servedPaths(operands []string) ([]audit.Path, error) {
	paths, err := c.auditPaths(operands)
	if err != nil {
		return nil, err
	}
	for i, operand := range operands {
		// The user chose the operand, even if it is a link.
		target, err := filepath.EvalSymlinks(filepath.Join(diskTop(operand), diskPath(operand)))
		if err != nil {
			return nil, err
		}
		project := paths[i].Project
		disk, isConfined := project.Files.(*confined)
		if !isConfined {
			disk = &confined{ReadLinkFS: project.Files.(fs.ReadLinkFS)}
			project.Files = disk
		}
		paths[i].Name = diskPath(target)
		if err := c.allow(disk, target); err != nil {
			return nil, err
		}
	}
	return paths, nil
}

// confined is a disk on which any path can be looked up, but only what was named can be opened.
type confined struct {
	fs.ReadLinkFS
	named []namedPath
}

// namedPath is a folder with its own root, or a file with that of its folder.
type namedPath struct {
	name, folder string
	root         *os.Root
}

func (c *call) allow(disk *confined, target string) error {
	folder := target
	if info, err := os.Stat(target); err == nil && !info.IsDir() {
		folder = filepath.Dir(target)
	}
	root, err := os.OpenRoot(folder)
	if err != nil {
		return err
	}
	c.opened, disk.named = append(c.opened, root), append(disk.named, namedPath{diskPath(target), diskPath(folder), root})
	return nil
}

func (d *confined) Stat(name string) (fs.FileInfo, error) { return fs.Stat(d.ReadLinkFS, name) }

// Open goes through an os.Root, which follows no link out of its folder, even one that is made later.
func (d *confined) Open(name string) (fs.File, error) {
	for _, named := range d.named {
		if !walk.Within(name, named.name) || !fs.ValidPath(name) {
			continue
		}
		inside := path.Clean("./" + strings.TrimPrefix(name+"/", named.folder+"/"))
		// A named file that has become a link would lead to its neighbours.
		if info, err := named.root.Lstat(inside); named.name != named.folder && (err != nil || !info.Mode().IsRegular()) {
			continue
		}
		return named.root.FS().Open(inside)
	}
	return nil, &fs.PathError{Op: "open", Path: name, Err: errNotNamed}
}
