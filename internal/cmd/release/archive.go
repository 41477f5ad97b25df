package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"io/fs"
	"os"
	"path"
	"strings"
	"time"

	"kernmap/internal/cmd/packing"
)

// packArchive gives a platform's archive, which unpacks into one folder of the same name.
func packArchive(version, platform string) (name string, archive []byte) {
	name = "kernmap-" + version + "-" + strings.ReplaceAll(platform, "/", "-")
	files := build(version, platform, name+"/", name+"/")
	files.Add(name+"/", "*.md", "LICENSE*")
	packing.Check(fs.WalkDir(os.DirFS("."), "docs", func(doc string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[name+"/"+doc], err = os.ReadFile(doc)
		}
		return err
	}))
	if strings.HasPrefix(platform, "windows/") {
		return name + ".zip", zipFile(files)
	}
	return name + ".tar.gz", tarball(files)
}

func modeOf(name string) fs.FileMode {
	if strings.TrimSuffix(path.Base(name), ".exe") == "kernmap" {
		return 0o755
	}
	return 0o644
}

func tarball(files packing.Files) []byte {
	var archive bytes.Buffer
	compressor := gzip.NewWriter(&archive)
	writer := tar.NewWriter(compressor)
	for _, name := range files.Names() {
		packing.Check(writer.WriteHeader(&tar.Header{Name: name, Size: int64(len(files[name])), Mode: int64(modeOf(name)), ModTime: time.Now()}))
		packing.Must(writer.Write(files[name]))
	}
	packing.Check(errors.Join(writer.Close(), compressor.Close()))
	return archive.Bytes()
}

func zipFile(files packing.Files) []byte {
	var archive bytes.Buffer
	writer := zip.NewWriter(&archive)
	for _, name := range files.Names() {
		header := &zip.FileHeader{Name: name, Method: zip.Deflate, Modified: time.Now()}
		header.SetMode(modeOf(name))
		packing.Must(packing.Must(writer.CreateHeader(header)).Write(files[name]))
	}
	packing.Check(writer.Close())
	return archive.Bytes()
}
