package main

import (
	"encoding/json"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"strings"

	"kernmap/internal/cmd/packing"
)

// thirdPartyLicences gives the licence of all that is in the binary: Go itself, Go modules, npm packages and fonts.
func thirdPartyLicences(environment []string) ([]byte, error) {
	folders, err := packing.GoModules(environment, ".")
	if err != nil {
		return nil, err
	}
	packages, err := npmPackages()
	if err != nil {
		return nil, err
	}
	maps.Copy(folders, packages)
	return packing.Licences(folders)
}

// npmPackages maps to its folder each package that the page bundles: the dependencies, as against the devDependencies.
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
