package packing

import (
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// LicencesFile goes with every copy of kernmap.
const LicencesFile = "THIRD-PARTY-LICENSES.txt"

// Licences gives the licence of all that is in a program: Go itself, Go modules, and the page's packages and fonts.
func Licences(environment []string, program string) []byte {
	const line = "{{with .Module}}{{if not .Main}}{{.Path}} {{.Version}}\t{{.Dir}}{{end}}{{end}}"
	modules := Run(environment, nil, "go", "list", "-deps", "-f", line, program)
	toolchain := Run(nil, nil, "go", "env", "GOVERSION", "GOROOT")
	all := Files{}
	for module := range strings.Lines(string(modules) + strings.Replace(string(toolchain), "\n", "\t", 1)) {
		if name, folder, ok := strings.Cut(strings.TrimSpace(module), "\t"); ok && all[name] == nil {
			all[name] = licenceIn(folder)
		}
	}
	all.Add("", "static/licenses/*.txt")
	text := []byte("kernmap includes the following software and fonts.\n")
	for _, name := range all.Names() {
		text = fmt.Appendf(text, "\n%s\n%s\n\n%s", strings.Repeat("=", 78), strings.TrimSuffix(name, ".txt"), all[name])
	}
	return text
}

func licenceIn(folder string) (texts []byte) {
	for _, entry := range Must(os.ReadDir(folder)) {
		stem, _, _ := strings.Cut(strings.ToUpper(entry.Name()), ".")
		if !entry.IsDir() && slices.Contains([]string{"LICENSE", "LICENCE", "UNLICENSE", "COPYING", "NOTICE", "PATENTS"}, stem) {
			texts = fmt.Appendf(texts, "%s\n", Must(os.ReadFile(filepath.Join(folder, entry.Name()))))
		}
	}
	if texts == nil {
		log.Fatalf("no licence file is in %s", folder)
	}
	return texts
}
