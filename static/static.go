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

// version changes with any asset, so that browsers may keep each for ever.
var version = sync.OnceValue(func() string {
	hash := sha256.New()
	entries, _ := dist.ReadDir("dist") // embedded files always read
	for _, entry := range entries {
		hash.Write(read(entry.Name()))
	}
	return hex.EncodeToString(hash.Sum(nil)[:5])
})

// packed holds the gzip form of each asset that has been asked for.
var packed sync.Map

// read gives an asset, or nil where there is none of that name.
func read(name string) []byte {
	data, _ := dist.ReadFile("dist/" + name)
	return data
}

func readPacked(name string) []byte {
	if data, ok := packed.Load(name); ok {
		return data.([]byte)
	}
	var data bytes.Buffer
	writer, _ := gzip.NewWriterLevel(&data, gzip.BestCompression) // a valid level, and writes to memory
	_, _ = writer.Write(read(name))
	_ = writer.Close()
	packed.Store(name, data.Bytes())
	return data.Bytes()
}

// Path gives the address of an asset, such as "app.css".
func Path(name string) string { return Prefix + version() + "/" + name }

// Files gives every asset, by name.
func Files() fs.FS {
	files, _ := fs.Sub(dist, "dist") // the name is valid
	return files
}

// Serve answers for the addresses that Path gives. It answers for those of other
// versions too, uncached, since replicas are not all updated at once.
func Serve(w http.ResponseWriter, r *http.Request) {
	folder, name := path.Split(r.URL.Path)
	header, data := w.Header(), read(name)
	if data == nil {
		http.NotFound(w, r)
		return
	}
	header.Set("Cache-Control", "no-cache")
	if path.Base(folder) == version() {
		header.Set("Cache-Control", "public, max-age=31536000, immutable")
	}
	header.Set("Content-Type", contentType(name))
	header.Set("Vary", "Accept-Encoding")
	if path.Ext(name) != ".woff2" && strings.Contains(r.Header.Get("Accept-Encoding"), "gzip") {
		header.Set("Content-Encoding", "gzip")
		data = readPacked(name)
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
