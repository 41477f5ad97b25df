package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// thirdPartyLicences gives the licence of all that is in the binary: Go itself, Go modules, npm packages and fonts.
func thirdPartyLicences(environment []string) ([]byte, error) {
	folders, err := goModules(environment)
	if err != nil {
		return nil, err
	}
	packages, err := npmPackages()
	if err != nil {
		return nil, err
	}
	maps.Copy(folders, packages)
	text := []byte("kernmap includes the following software and fonts.\n")
	for _, name := range slices.Sorted(maps.Keys(folders)) {
		licence, err := licenceIn(folders[name])
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		text = fmt.Appendf(text, "\n%s\n%s\n\n%s", strings.Repeat("=", 78), name, licence)
	}
	return text, nil
}

// goModules maps the name and version of each linked module to its folder.
func goModules(environment []string) (map[string]string, error) {
	const line = "{{with .Module}}{{if not .Main}}{{.Path}} {{.Version}}\t{{.Dir}}{{end}}{{end}}"
	listing, err := output(environment, "go", "list", "-deps", "-f", line, ".")
	if err != nil {
		return nil, err
	}
	toolchain, err := output(nil, "go", "env", "GOVERSION", "GOROOT")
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

// npmPackages does the same for what the page bundles: the dependencies, as against the devDependencies.
func npmPackages() (map[string]string, error) {
	text, err := os.ReadFile("static/package-lock.json")
	if err != nil {
		return nil, err
	}
	var lock struct {
		Packages map[string]struct {
			Version string
			Dev     bool
		}
	}
	if err := json.Unmarshal(text, &lock); err != nil {
		return nil, err
	}
	folders := map[string]string{}
	for path, entry := range lock.Packages {
		if name, installed := strings.CutPrefix(path, "node_modules/"); installed && !entry.Dev {
			folders[name+" "+entry.Version] = filepath.Join("static", path)
		}
	}
	if len(folders) == 0 {
		return nil, errors.New("static/package-lock.json marks no package as bundled")
	}
	return folders, nil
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
