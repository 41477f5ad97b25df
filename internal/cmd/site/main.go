// Site writes kernmap as a folder that any static host serves, at any path. It runs from the repository's root.
package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"io/fs"
	"log"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"kernmap/internal/cmd/packing"
	"kernmap/static"
	"kernmap/web/staticsite"
)

// offlineFile is the service worker, which also marks a folder as an earlier build.
const offlineFile = "offline.js"

// files maps a path in the site's folder to its content.
type files map[string][]byte

func main() {
	log.SetFlags(0)
	folder := flag.String("out", filepath.Join("dist", "site"), "the `folder` to write; an earlier build in it is replaced")
	flag.Parse()
	if err := run(*folder); err != nil {
		log.Fatal(err)
	}
}

func run(folder string) error {
	present, _ := os.ReadDir(folder) // a missing folder is made, and writing reports any other fault
	isBuild := slices.ContainsFunc(present, func(entry os.DirEntry) bool { return entry.Name() == offlineFile })
	if len(present) > 0 && !isBuild {
		return fmt.Errorf("%s holds other files: choose an empty folder", folder)
	}
	engine, err := buildEngine()
	if err != nil {
		return err
	}
	site, err := assemble(engine)
	if err != nil {
		return err
	}
	if site[packing.LicencesFile], err = licences(); err != nil {
		return err
	}
	if err := site.write(folder); err != nil {
		return err
	}
	log.Printf("%s: %d files; the engine is %.2f MB", folder, len(site), float64(len(engine.packed))/1e6)
	return nil
}

func assemble(engine engine) (files, error) {
	handlers := staticsite.New("", rootMark)
	pages, err := crawl(handlers)
	if err != nil {
		return nil, err
	}
	site := files{engine.path("worker.js"): engine.worker, engine.path("engine.bin"): engine.packed}
	assets, err := fs.Glob(static.Files(), "*.*")
	if err != nil {
		return nil, err
	}
	for _, name := range assets {
		site[strings.TrimPrefix(static.Path(name), "/")] = asset(name)
	}
	facts := pageFacts{Engine: engine.path("worker.js"), EngineBytes: len(engine.packed), Pages: map[string]string{}}
	for route := range pages {
		facts.Pages[route] = folderOf(route)
	}
	site[offlineFile] = fmt.Appendf(nil, "const site = %s;\n%s", toJSON(map[string]any{
		"release": engine.release, "openEnded": handlers.OpenEnded(),
		"files": slices.Sorted(maps.Keys(site)), "pages": slices.Sorted(maps.Values(facts.Pages)),
	}), asset("site/workers/offline.js"))
	for route, html := range pages {
		if site[folderOf(route)+"index.html"], err = adapt(html, route, facts); err != nil {
			return nil, fmt.Errorf("%s: %w", route, err)
		}
	}
	site["404.html"], site[".nojekyll"] = missingPage(handlers.OpenEnded()), nil
	return site, nil
}

// write replaces only what a build makes, so that a .git folder or a CNAME file beside it stays.
func (site files) write(folder string) error {
	for name := range site {
		top, _, _ := strings.Cut(name, "/")
		if err := os.RemoveAll(filepath.Join(folder, top)); err != nil {
			return err
		}
	}
	for name, content := range site {
		path := filepath.Join(folder, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(path, content, 0o644); err != nil {
			return err
		}
	}
	return nil
}

func asset(name string) []byte {
	content, err := fs.ReadFile(static.Files(), name)
	if err != nil {
		log.Fatalf("%v: run task generate", err)
	}
	return content
}

func toJSON(value any) string {
	text, _ := json.Marshal(value) // strings and numbers always encode
	return string(text)
}
