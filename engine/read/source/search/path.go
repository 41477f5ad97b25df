package search

import (
	"path"
	"slices"

	"kernmap/engine/read/source/preprocess"
)

// Path is the include path of one file. It is not safe for concurrent use.
type Path struct {
	// Guessed lists the usual folders that held a header which no given folder has.
	Guessed []string

	tree         *Tree
	own          string
	given, usual []string
	// found keeps every answer, so that all readings of the file see the same headers.
	found map[request]loaded
}

type request struct {
	folder, name string
	quoted       bool
}

// Path gives the include path of a file, with the folders of -I.
func (t *Tree) Path(file string, given []string) *Path {
	return &Path{tree: t, own: file, given: given, usual: t.usualFolders(path.Dir(file)), found: map[request]loaded{}}
}

// Own is the file's path, with its links followed.
func (p *Path) Own() string { return p.tree.resolve(".", p.own) }

// Folders are those that a compiler needs to find the same headers.
func (p *Path) Folders() []string { return slices.Concat(p.given, p.Guessed) }

// Resolve gives the paths of those headers that can be read.
func (p *Path) Resolve(names []string) (paths []string) {
	for _, name := range names {
		if h, _ := p.Find(name, true, nil); h != nil {
			paths = append(paths, h.Path)
		}
	}
	return paths
}

// Find implements preprocess.Finder.
func (p *Path) Find(name string, quoted bool, from *preprocess.Header) (*preprocess.Header, string) {
	r := request{path.Dir(p.own), name, quoted}
	if from != nil {
		r.folder = path.Dir(from.Path)
	}
	found, known := p.found[r]
	if !known {
		found = p.search(r)
		p.found[r] = found
	}
	return found.header, found.whyNot
}

func (p *Path) search(r request) loaded {
	var folders []string
	if r.quoted {
		folders = append(folders, r.folder)
	}
	builtIn := preprocess.IsBuiltIn(r.name)
	if !builtIn {
		folders = append(folders, p.given...)
	}
	for _, folder := range folders {
		if file := p.tree.resolve(folder, r.name); file != "" {
			return p.tree.load(file)
		}
	}
	if builtIn {
		return loaded{}
	}
	if p.tree.IsFlat && r.quoted && path.Base(r.name) != r.name {
		return p.search(request{".", path.Base(r.name), true})
	}
	return p.guess(r.name)
}

// guess takes a header from the usual folders, if only one of them has it.
func (p *Path) guess(name string) loaded {
	var file, holder string
	for _, folder := range p.usual {
		switch other := p.tree.resolve(folder, name); {
		case other == "" || other == file:
		case file != "":
			return loaded{whyNot: "is both in " + p.tree.Shown(holder) + " and in " + p.tree.Shown(folder)}
		default:
			file, holder = other, folder
		}
	}
	if file == "" {
		return loaded{whyNot: NotFound}
	}
	found := p.tree.load(file)
	if found.header != nil && !slices.Contains(p.Guessed, holder) {
		p.Guessed = append(p.Guessed, holder)
	}
	return found
}
