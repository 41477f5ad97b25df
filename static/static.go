// Package static embeds the styles, fonts and script that "npm run build" makes from src.
package static

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"embed"
	"encoding/hex"
	"io/fs"
	"net/http"
	"path"
	"strings"
	"sync"
	"time"
)

//go:embed dist
var dist embed.FS

// Prefix starts the path of every asset.
const Prefix = "/static/"

type asset struct {
	plain []byte
	// packed gives the gzip form, and is nil for a format that is compressed already.
	packed func() []byte
}

type bundle struct {
	// version changes with any asset, so that browsers may keep each for ever.
	version string
	assets  map[string]asset
}

var load = sync.OnceValue(func() bundle {
	entries, _ := dist.ReadDir("dist") // embedded files always read
	hash, assets := sha256.New(), map[string]asset{}
	for _, entry := range entries {
		if entry.IsDir() { // the static site's own scripts
			continue
		}
		data, _ := dist.ReadFile("dist/" + entry.Name())
		hash.Write(data)
		file := asset{plain: data}
		if path.Ext(entry.Name()) != ".woff2" {
			file.packed = sync.OnceValue(func() []byte { return pack(data) })
		}
		assets[entry.Name()] = file
	}
	return bundle{version: hex.EncodeToString(hash.Sum(nil)[:5]), assets: assets}
})

func pack(data []byte) []byte {
	var packed bytes.Buffer
	writer, _ := gzip.NewWriterLevel(&packed, gzip.BestCompression) // a valid level, and writes to memory
	_, _ = writer.Write(data)
	_ = writer.Close()
	return packed.Bytes()
}

// Path gives the address of an asset, such as "app.css".
func Path(name string) string { return Prefix + load().version + "/" + name }

// Files gives every asset, by name.
func Files() fs.FS {
	files, _ := fs.Sub(dist, "dist") // the name is valid
	return files
}

// Serve answers for the addresses that Path gives. It answers for those of other
// versions too, uncached, since replicas are not all updated at once.
func Serve(w http.ResponseWriter, r *http.Request) {
	folder, name := path.Split(r.URL.Path)
	file, ok := load().assets[name]
	if !ok {
		http.NotFound(w, r)
		return
	}
	header, data := w.Header(), file.plain
	header.Set("Cache-Control", "no-cache")
	if path.Base(folder) == load().version {
		header.Set("Cache-Control", "public, max-age=31536000, immutable")
	}
	header.Set("Content-Type", contentType(name))
	header.Set("Vary", "Accept-Encoding")
	if file.packed != nil && strings.Contains(r.Header.Get("Accept-Encoding"), "gzip") {
		header.Set("Content-Encoding", "gzip")
		data = file.packed()
	}
	http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(data))
}

// contentType does not ask the system's tables, which on some Windows machines call a script plain text.
func contentType(name string) string {
	switch path.Ext(name) {
	case ".css":
		return "text/css; charset=utf-8"
	case ".js":
		return "text/javascript; charset=utf-8"
	case ".svg":
		return "image/svg+xml"
	}
	return "font/woff2"
}
