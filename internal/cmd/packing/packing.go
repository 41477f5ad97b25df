// Package packing is what the programs that pack a release and the static site share.
package packing

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// LicencesFile goes with every copy of kernmap.
const LicencesFile = "THIRD-PARTY-LICENSES.txt"

// Output runs a program with more in its environment, and gives what it prints.
func Output(environment []string, program string, args ...string) (string, error) {
	command := exec.Command(program, args...)
	command.Env, command.Stderr = append(os.Environ(), environment...), os.Stderr
	printed, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("%s %s: %w", program, args[0], err)
	}
	return string(printed), nil
}

// GoModules maps the name and version of each linked module to its folder.
func GoModules(environment []string, program string) (map[string]string, error) {
	const line = "{{with .Module}}{{if not .Main}}{{.Path}} {{.Version}}\t{{.Dir}}{{end}}{{end}}"
	listing, err := Output(environment, "go", "list", "-deps", "-f", line, program)
	if err != nil {
		return nil, err
	}
	toolchain, err := Output(nil, "go", "env", "GOVERSION", "GOROOT")
	if err != nil {
		return nil, err
	}
	folders := map[string]string{}
	for module := range strings.Lines(listing + strings.Replace(toolchain, "\n", "\t", 1)) {
		if name, folder, ok := strings.Cut(strings.TrimSpace(module), "\t"); ok {
			folders[name] = folder
		}
	}
	return folders, nil
}

// Licences gives the licence in each folder, under its name.
func Licences(folders map[string]string) ([]byte, error) {
	text := []byte("kernmap includes the following software and fonts.\n")
	for _, name := range slices.Sorted(maps.Keys(folders)) {
		licence, err := licenceIn(folders[name])
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		text = AppendLicence(text, name, licence)
	}
	return text, nil
}

// AppendLicence adds one more to what Licences gave.
func AppendLicence(text []byte, name string, licence []byte) []byte {
	return fmt.Appendf(text, "\n%s\n%s\n\n%s", strings.Repeat("=", 78), name, licence)
}

func licenceIn(folder string) ([]byte, error) {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return nil, err
	}
	var texts []byte
	for _, entry := range entries {
		stem, _, _ := strings.Cut(strings.ToUpper(entry.Name()), ".")
		if entry.IsDir() || !slices.Contains([]string{"LICENSE", "LICENCE", "UNLICENSE", "COPYING", "NOTICE", "PATENTS"}, stem) {
			continue
		}
		text, err := os.ReadFile(filepath.Join(folder, entry.Name()))
		if err != nil {
			return nil, err
		}
		texts = append(append(texts, text...), '\n')
	}
	if texts == nil {
		return nil, fmt.Errorf("no licence file is in %s", folder)
	}
	return texts, nil
}
