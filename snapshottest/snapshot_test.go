package snapshottest

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"kernmap/cli"
	"kernmap/permalink"
	"kernmap/web"
)

var update = flag.Bool("update", false, "rewrite the snapshots")

const (
	folder   = "testdata/snapshots"
	examples = "../course/examples/"
)

// A sample is one input, or two that are compared. Each shows another tab, so that together they show all.
type sample struct {
	name  string
	files []string
	flags string
	view  string
}

var samples = []sample{
	{"hidden-preload", []string{"hidden-preload-fits.ll"}, "", "tab=table&sel=arg0"},
	{"shared-register", []string{"scalars-share-a-qword.ll"}, "--llvm 19 --cpu gfx90a", "tab=lowered"},
	{"hidden-reads", []string{"group-size-two-sources.ll"}, "", "tab=reads"},
	{"struct", []string{"struct-stops-preload.ll"}, "", "tab=metadata&sel=arg1"},
	{"inferred", []string{"grid-dims-at-64.ll"}, "--infer --cpu gfx1100", "tab=inputs"},
	{"launch", []string{"partial-last-group.ll"}, "--grid 1000 --group 256", "tab=launch"},
	{"reorder", []string{"reorder-for-preload.ll"}, "", "tab=reorder"},
	{"hip", []string{"histogram.hip"}, "", "tab=host"},
	{"opencl", []string{"tint.cl"}, "", "tab=steps"},
	{"assembly", []string{"row_width.s"}, "", "tab=values"},
	{"object", []string{"edge_tile.hsaco"}, "", "tab=decode&dump=01+00+00+00+02+00+00+00"},
	{"compare-kernels", []string{"struct-stops-preload.ll", "scalars-share-a-qword.ll"}, "", ""},
	{"compare-host", []string{"eight-byte-slots.h", "sixteen-byte-slots.ll"}, "", ""},
}

func TestEveryFace(t *testing.T) {
	server, err := web.New(web.Config{DataDir: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	var recorded []string
	for _, s := range samples {
		faces := map[string]string{
			".txt":  s.text(t),
			".md":   s.print(t, "--markdown", "--base", "https://kernmap.example"),
			".svg":  tagPerLine(s.print(t, "--svg")),
			".json": indented(t, s.print(t, "--json")),
			".html": tagPerLine(s.page(t, server)),
		}
		for ending, shown := range faces {
			recorded = append(recorded, s.name+ending)
			compare(t, s.name+ending, stable(shown))
		}
	}
	files, err := os.ReadDir(folder)
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range files {
		if !slices.Contains(recorded, file.Name()) {
			t.Errorf("no sample gives %s: delete it", file.Name())
		}
	}
}

func (s sample) text(t *testing.T) string {
	if len(s.files) == 2 {
		return s.print(t)
	}
	text := s.print(t, "--show", "all")
	if s.flags == "" {
		text += s.run(t, "reorder") + s.run(t, "host")
	}
	return text
}

func (s sample) print(t *testing.T, flags ...string) string {
	if len(s.files) == 2 {
		return s.run(t, "diff", flags...)
	}
	return s.run(t, "explain", flags...)
}

func (s sample) run(t *testing.T, command string, flags ...string) string {
	t.Helper()
	args := slices.Concat([]string{command}, flags, strings.Fields(s.flags))
	for _, file := range s.files {
		args = append(args, examples+file)
	}
	var stdout, stderr strings.Builder
	if cli.Run(t.Context(), args, nil, &stdout, &stderr) > 1 {
		t.Fatalf("kernmap %q: %s", args, &stderr)
	}
	return stdout.String()
}

func (s sample) link(t *testing.T) string {
	if len(s.files) == 2 {
		return s.print(t, "--link")
	}
	return s.run(t, "link")
}

// page opens the sample's link, with its view.
func (s sample) page(t *testing.T, server http.Handler) string {
	t.Helper()
	state, err := permalink.Parse(s.link(t))
	if err != nil {
		t.Fatal(err)
	}
	if state.View, err = url.ParseQuery(s.view); err != nil {
		t.Fatal(err)
	}
	reply := httptest.NewRecorder()
	server.ServeHTTP(reply, httptest.NewRequest(http.MethodGet, "https://kernmap.example"+state.Path(), nil))
	if reply.Code != http.StatusOK {
		t.Fatalf("%s: status %d", s.name, reply.Code)
	}
	return reply.Body.String()
}

func tagPerLine(markup string) string { return strings.ReplaceAll(markup, "><", ">\n<") }

func indented(t *testing.T, text string) string {
	t.Helper()
	var out bytes.Buffer
	if err := json.Indent(&out, []byte(text), "", " "); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

// These change with every build of the script, and with the compressor.
var (
	assetHash = regexp.MustCompile(`/static/[0-9a-f]+/`)
	linkToken = regexp.MustCompile(`[\w-]{100,}`)
)

func stable(shown string) string {
	return linkToken.ReplaceAllString(assetHash.ReplaceAllString(shown, "/static/HASH/"), "TOKEN")
}

func compare(t *testing.T, name, shown string) {
	t.Helper()
	path := filepath.Join(folder, name)
	if *update {
		if err := os.WriteFile(path, []byte(shown), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	recorded, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if string(recorded) != shown {
		t.Errorf("%s: %s\nIf that is meant, run: go test ./snapshottest -update", name, firstDifference(string(recorded), shown))
	}
}

func firstDifference(recorded, shown string) string {
	old, now := strings.Split(recorded+"\n(the end)", "\n"), strings.Split(shown+"\n(the end)", "\n")
	line := 0
	for old[line] == now[line] {
		line++
	}
	return fmt.Sprintf("line %d was\n\t%.300s\nand is now\n\t%.300s", line+1, old[line], now[line])
}
