package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// packArchive gives a platform's archive, which unpacks into one folder of the same name.
func packArchive(stage, version, platform string) (name string, archive []byte, err error) {
	name = "kernmap-" + version + "-" + strings.ReplaceAll(platform, "/", "-")
	root := filepath.Join(stage, name)
	licences, err := build(root, version, platform)
	if err != nil {
		return "", nil, err
	}
	err = errors.Join(
		writeFile(filepath.Join(root, licencesFile), licences),
		os.CopyFS(filepath.Join(root, "docs"), os.DirFS("docs")),
		copyFiles(root, "*.md", "LICENSE*"),
	)
	if err != nil {
		return "", nil, err
	}
	extension, compress := ".tar.gz", tarball
	if strings.HasPrefix(platform, "windows/") {
		extension, compress = ".zip", zipFile
	}
	archive, err = compress(os.DirFS(stage))
	return name + extension, archive, err
}

func tarball(files fs.FS) ([]byte, error) {
	var archive bytes.Buffer
	compressor := gzip.NewWriter(&archive)
	writer := tar.NewWriter(compressor)
	err := errors.Join(writer.AddFS(files), writer.Close(), compressor.Close())
	return archive.Bytes(), err
}

func zipFile(files fs.FS) ([]byte, error) {
	var archive bytes.Buffer
	writer := zip.NewWriter(&archive)
	err := errors.Join(writer.AddFS(files), writer.Close())
	return archive.Bytes(), err
}
