package handlers

import (
	"context"
	"encoding/json"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"testing/fstest"

	"kernmap/engine"
	"kernmap/engine/audit"
	"kernmap/engine/diag"
	"kernmap/handlers/request"
	"kernmap/present"
)

// Bounds on an upload. Listing a folder in memory takes a look at every file.
const (
	maxLibraryFiles   = 20_000
	maxLibraryFolders = 2_000
	maxLibraryPath    = 1024
	maxLibraryKernels = 200_000
)

// takeUpload reads the form's files and shelves them. It gives their id, or "" where the form has none.
func (h *Handlers) takeUpload(ctx context.Context, f form) (string, error) {
	if f.Has("too-large") {
		return "", diag.From(request.TooLarge()).Try("Run `kernmap serve PATH`, which opens files of any size in this page.")
	}
	files, err := uploadedFiles(f)
	if err != nil || len(files) == 0 {
		return "", err
	}
	paths, err := pathsOf(files)
	if err != nil {
		return "", err
	}
	library, err := audit.Read(ctx, audit.Request{Paths: paths, MaxKernels: maxLibraryKernels})
	if err != nil {
		return "", err
	}
	size := 0
	for _, file := range files {
		size += len(file.Data)
	}
	return h.shelf.put(library, size), nil
}

// uploadedFiles takes a plain form's files as they are. A form's part has no folder, and a form few parts,
// so the script joins all files into one, and lists their paths and sizes.
func uploadedFiles(f form) ([]request.File, error) {
	files := f.files["file"]
	if !f.Has("listing") || len(files) != 1 {
		return files, nil
	}
	var listing []struct {
		Path string
		Size uint
	}
	// Counting first keeps a long list of nothing from filling the memory.
	if strings.Count(f.Get("listing"), ",") > 2*maxLibraryFiles {
		return nil, tooManyFiles()
	}
	badListing := diag.Errorf(request.BadRequest, "the list of files does not fit the upload").Try("Open them again.")
	if json.Unmarshal([]byte(f.Get("listing")), &listing) != nil {
		return nil, badListing
	}
	rest := files[0].Data
	files = nil
	for _, entry := range listing {
		if entry.Size > uint(len(rest)) {
			return nil, badListing
		}
		files, rest = append(files, request.File{Name: entry.Path, Data: rest[:entry.Size]}), rest[entry.Size:]
	}
	return files, nil
}

func tooManyFiles() error {
	return diag.Errorf(diag.TooLarge, "an upload may have at most %s in %s",
		present.GroupedCount(maxLibraryFiles, "file"), present.GroupedCount(maxLibraryFolders, "folder")).
		Try("Run `kernmap serve PATH`, which opens any folder in this page.")
}

// pathsOf puts the files on a disk of their own, and gives what is at its top.
func pathsOf(files []request.File) (paths []audit.Path, err error) {
	disk, folders, tops := fstest.MapFS{}, map[string]bool{}, map[string]bool{}
	for _, file := range files {
		if !fs.ValidPath(file.Name) || file.Name == "." || len(file.Name) > maxLibraryPath {
			return nil, diag.Errorf(request.BadRequest, "a file cannot have the path %.80q", file.Name)
		}
		if disk[file.Name] != nil {
			return nil, diag.Errorf(request.BadRequest, "two files have the path %.80q", file.Name).Try("Open the folder that holds both.")
		}
		for folder := path.Dir(file.Name); folder != "." && !folders[folder]; folder = path.Dir(folder) {
			folders[folder] = true
		}
		if len(folders) > maxLibraryFolders {
			return nil, tooManyFiles()
		}
		top, _, _ := strings.Cut(file.Name, "/")
		disk[file.Name], tops[top] = &fstest.MapFile{Data: file.Data}, true
	}
	project := &engine.Project{Files: disk, IsRepository: true}
	for _, top := range slices.Sorted(maps.Keys(tops)) {
		paths = append(paths, audit.Path{Project: project, Name: top, Shown: top})
	}
	return paths, nil
}
