package main

import (
	"bytes"
	"crypto/sha256"
	_ "embed"
	"fmt"
	"os"
	"path/filepath"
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

func buildEngine() (engine, error) {
	stage, err := os.MkdirTemp("", "kernmap-site")
	if err != nil {
		return engine{}, err
	}
	defer os.RemoveAll(stage)
	program := filepath.Join(stage, "engine.wasm")
	// Without the commit in it, a change to the docs alone makes nobody download the engine again.
	// Without inlining, the download is a sixth smaller.
	_, err = packing.Output(forBrowsers, "go", "build", "-trimpath", "-buildvcs=false", "-gcflags=all=-l", "-ldflags=-s -w", "-o", program, enginePackage)
	if err != nil {
		return engine{}, err
	}
	packed, err := packing.Output(nil, "xz", "--stdout", "--threads=1", "--check=crc32", "--lzma2=dict=32MiB,pb=0,lc=4", program)
	if err != nil {
		return engine{}, err
	}
	goRoot, err := packing.Output(nil, "go", "env", "GOROOT")
	if err != nil {
		return engine{}, err
	}
	runtime, err := os.ReadFile(filepath.Join(strings.TrimSpace(goRoot), "lib", "wasm", "wasm_exec.js"))
	if err != nil {
		return engine{}, err
	}
	worker := bytes.Join([][]byte{runtime, xzDecoder, asset("site/workers/engine.js")}, []byte("\n;"))
	hash := sha256.Sum256(append([]byte(packed), worker...))
	return engine{packed: []byte(packed), worker: worker, release: fmt.Sprintf("%x", hash[:5])}, nil
}

// licences gives those of the engine's modules, and of the page's packages and fonts.
func licences() ([]byte, error) {
	modules, err := packing.GoModules(forBrowsers, enginePackage)
	if err != nil {
		return nil, err
	}
	text, err := packing.Licences(modules)
	if err != nil {
		return nil, err
	}
	const folder = "static/licenses"
	entries, err := os.ReadDir(folder)
	for _, entry := range entries {
		licence, err := os.ReadFile(filepath.Join(folder, entry.Name()))
		if err != nil {
			return nil, err
		}
		text = packing.AppendLicence(text, strings.TrimSuffix(entry.Name(), ".txt"), licence)
	}
	return text, err
}
