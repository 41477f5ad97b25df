// Package packing is what the programs that pack a release and the static site share.
// They run from the repository's root, and any fault ends them.
package packing

import (
	"bytes"
	"log"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
)

// Files maps a path, with slashes, to its content.
type Files map[string][]byte

// Check ends the program on a fault.
func Check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// Must is Check for a result.
func Must[T any](result T, err error) T {
	Check(err)
	return result
}

// Run runs a program with more in its environment, and gives what it prints.
func Run(environment []string, input []byte, program string, args ...string) []byte {
	command := exec.Command(program, args...)
	command.Env, command.Stdin, command.Stderr = append(os.Environ(), environment...), bytes.NewReader(input), os.Stderr
	printed, err := command.Output()
	if err != nil {
		log.Fatalf("%s %s: %v", program, args[0], err)
	}
	return printed
}

// Build gives the program that go build makes with these arguments.
func Build(environment []string, args ...string) []byte {
	folder := Must(os.MkdirTemp("", "kernmap"))
	defer os.RemoveAll(folder)
	program := filepath.Join(folder, "program")
	Run(environment, nil, "go", slices.Concat([]string{"build", "-trimpath", "-o", program}, args)...)
	return Must(os.ReadFile(program))
}

// Add reads the files that match the patterns, and puts them in one folder.
func (files Files) Add(folder string, patterns ...string) {
	for _, pattern := range patterns {
		for _, path := range Must(filepath.Glob(pattern)) {
			files[folder+filepath.Base(path)] = Must(os.ReadFile(path))
		}
	}
}

// Names lists the paths in order.
func (files Files) Names() []string { return slices.Sorted(maps.Keys(files)) }

// Write puts the files in a folder on the disk.
func (files Files) Write(folder string) {
	for name, content := range files {
		path := filepath.Join(folder, name)
		Check(os.MkdirAll(filepath.Dir(path), 0o755))
		Check(os.WriteFile(path, content, 0o644))
	}
}
