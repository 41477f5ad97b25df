package main

import (
	"bytes"
	"crypto/sha256"
	_ "embed"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"kernmap/internal/cmd/packing"
)

// xzDecoder is the npm package xz-decompress, which "task generate" copies here.
//
//go:embed xz-decompress.min.js
var xzDecoder []byte

const enginePackage = "kernmap/web/staticsite/wasm"

var forBrowsers = []string{"GOOS=js", "GOARCH=wasm"}

// engine is the handlers as WebAssembly, and the script that runs them.
type engine struct {
	packed, worker []byte
	// release changes with the code and with any asset, since those are embedded in it.
	release string
}

func (e engine) path(name string) string { return "engine/" + e.release + "/" + name }

func buildEngine() engine {
	// Without the commit in it, a change to the docs alone makes nobody download the engine again.
	// Without inlining, the download is a sixth smaller.
	program := packing.Build(forBrowsers, "-buildvcs=false", "-gcflags=all=-l", "-ldflags=-s -w", enginePackage)
	packed := packing.Run(nil, program, "xz", "--stdout", "--threads=1", "--check=crc32", "--lzma2=dict=32MiB,pb=0,lc=4")
	goRoot := strings.TrimSpace(string(packing.Run(nil, nil, "go", "env", "GOROOT")))
	runtime := packing.Must(os.ReadFile(filepath.Join(goRoot, "lib", "wasm", "wasm_exec.js")))
	worker := bytes.Join([][]byte{runtime, xzDecoder, asset("site/workers/engine.js")}, []byte("\n;"))
	hash := sha256.Sum256(slices.Concat(packed, worker))
	return engine{packed: packed, worker: worker, release: fmt.Sprintf("%x", hash[:5])}
}
