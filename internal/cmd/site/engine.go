package main

import (
	"bytes"
	"crypto/sha256"
	_ "embed"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// xzDecoder is the npm package xz-decompress, which "task generate" copies here.
//
//go:embed xz-decompress.min.js
var xzDecoder []byte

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
	if _, err := output("go", "build", "-trimpath", "-buildvcs=false", "-ldflags=-s -w", "-o", program, "kernmap/web/staticsite/wasm"); err != nil {
		return engine{}, err
	}
	packed, err := output("xz", "--stdout", "--threads=1", "--check=crc32", "--lzma2=dict=32MiB,pb=0,lc=4,nice=273", program)
	if err != nil {
		return engine{}, err
	}
	goRoot, err := output("go", "env", "GOROOT")
	if err != nil {
		return engine{}, err
	}
	runtime, err := os.ReadFile(filepath.Join(strings.TrimSpace(string(goRoot)), "lib", "wasm", "wasm_exec.js"))
	if err != nil {
		return engine{}, err
	}
	worker := bytes.Join([][]byte{runtime, xzDecoder, asset("site/workers/engine.js")}, []byte("\n;"))
	hash := sha256.Sum256(slices.Concat(packed, worker))
	return engine{packed: packed, worker: worker, release: fmt.Sprintf("%x", hash[:5])}, nil
}

func output(program string, args ...string) ([]byte, error) {
	command := exec.Command(program, args...)
	command.Env, command.Stderr = append(os.Environ(), "GOOS=js", "GOARCH=wasm"), os.Stderr
	printed, err := command.Output()
	if err != nil {
		return nil, fmt.Errorf("%s %s: %w", program, args[0], err)
	}
	return printed, nil
}
