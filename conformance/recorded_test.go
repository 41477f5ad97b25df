package conformance_test

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"kernmap/engine/target"
	"kernmap/internal/toolchain"
)

var record = flag.Bool("record", false, "ask llc and opt of every release again for the recorded answers")

func recordedBuilds() []build {
	var builds []build
	for _, release := range target.Releases {
		v := release.Version
		builds = append(builds, build{v, "gfx942", 6, 0, false}, build{v, "gfx90a", 5, 4, true}, build{v, "gfx803", 4, 0, true})
	}
	return append(builds, build{22, "gfx1250", 6, 32, false}, build{22, "gfx1100", 5, 0, false})
}

func kernelFiles(t testing.TB) map[string]string {
	t.Helper()
	paths, _ := filepath.Glob("testdata/*.ll")
	texts := map[string]string{}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		texts[path] = string(text)
	}
	if len(texts) == 0 {
		t.Fatal("no kernels in testdata")
	}
	return texts
}

// TestRecorded needs no compiler: beside each module is what llc said of it.
func TestRecorded(t *testing.T) {
	for path, text := range kernelFiles(t) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			answers := strings.TrimSuffix(path, ".ll") + ".llc.txt"
			if *record {
				recordAnswers(t, text, answers)
			}
			recorded, err := os.ReadFile(answers)
			if err != nil {
				t.Fatal(err)
			}
			for _, b := range recordedBuilds() {
				_, section, _ := strings.Cut(string(recorded), "\n== "+b.String()+"\n")
				section, _, _ = strings.Cut(section, "\n== ")
				want := map[string]string{}
				for line := range strings.Lines(section) {
					name, says, _ := strings.Cut(strings.TrimSpace(line), ": ")
					want[name] = says
				}
				agree(t, text, b.options(), want)
			}
		})
	}
}

func recordAnswers(t *testing.T, text, path string) {
	out := "Written by `task record`, from the assembly of llc"
	for _, release := range target.Releases {
		_, version, _ := strings.Cut(string(toolchain.Run(t, nil, fmt.Sprint("llc-", release.Version), "--version")), "version ")
		out += " " + strings.Fields(version)[0]
	}
	out += ".\n"
	for _, b := range recordedBuilds() {
		out += "\n== " + b.String() + "\n"
		says := compilerSays(b.mustCompile(t, text))
		for _, name := range slices.Sorted(maps.Keys(says)) {
			out += name + ": " + says[name] + "\n"
		}
	}
	if err := os.WriteFile(path, []byte(out), 0o600); err != nil {
		t.Fatal(err)
	}
}
