package main

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// layers is the table of docs/architecture.md, top first. A package may import its own row and those below it.
// A folder stands for all below it that has no row of its own.
var layers = [][]string{
	{"", "internal/cmd", "internal/irgen"},
	{"cli"},
	{"web"},
	{"handlers"},
	{"templates", "static"},
	{"present"},
	{"course", "permalink"},
	{"engine"},
	{"engine/answer"},
	{"engine/pass"},
	{"engine/predict", "engine/trace"},
	{"engine/read"},
	{"engine/kernel", "engine/irtype", "engine/layout"},
	{"engine/diag", "engine/target", "engine/hidden", "internal"},
}

func layerOf(path string) int {
	for {
		if row := slices.IndexFunc(layers, func(row []string) bool { return slices.Contains(row, path) }); row >= 0 {
			return row
		}
		path = path[:max(0, strings.LastIndex(path, "/"))]
	}
}

func TestImportsGoOneWay(t *testing.T) {
	listing, err := exec.CommandContext(t.Context(), "go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./...").Output()
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(listing)) {
		paths := strings.Fields(line)
		importer := strings.TrimPrefix(paths[0], "kernmap/")
		for _, path := range paths[1:] {
			imported, ours := strings.CutPrefix(path, "kernmap/")
			if ours && layerOf(imported) < layerOf(importer) {
				t.Errorf("%s imports %s, which is above it", importer, imported)
			}
			reachesOut := path == "os/exec" || path == "net/http"
			if reachesOut && strings.HasPrefix(importer, "engine") {
				t.Errorf("%s imports %s, but the engine runs no program and knows no HTTP", importer, path)
			}
		}
	}
}
