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

func main() {
	log.SetFlags(0)
	folder := flag.String("out", filepath.Join("dist", "site"), "the `folder` to write; an earlier build in it is replaced")
	flag.Parse()
	present, _ := os.ReadDir(*folder) // a missing folder is made, and writing reports any other fault
	isBuild := slices.ContainsFunc(present, func(entry os.DirEntry) bool { return entry.Name() == offlineFile })
	if len(present) > 0 && !isBuild {
		log.Fatalf("%s holds other files: choose an empty folder", *folder)
	}
	engine := buildEngine()
	site := assemble(engine)
	// Only what a build makes is replaced, so that a .git folder or a CNAME file beside it stays.
	for name := range site {
		top, _, _ := strings.Cut(name, "/")
		packing.Check(os.RemoveAll(filepath.Join(*folder, top)))
	}
	site.Write(*folder)
	log.Printf("%s: %d files; the engine is %.2f MB", *folder, len(site), float64(len(engine.packed))/1e6)
}

func assemble(engine engine) packing.Files {
	handlers := staticsite.New("", rootMark)
	pages := crawl(handlers)
	site := packing.Files{engine.path("worker.js"): engine.worker, engine.path("engine.bin"): engine.packed}
	for _, name := range packing.Must(fs.Glob(static.Files(), "*.*")) {
		site[strings.TrimPrefix(static.Path(name), "/")] = asset(name)
	}
	facts := pageFacts{Engine: engine.path("worker.js"), EngineBytes: len(engine.packed), Pages: map[string]string{}}
	for route := range pages {
		facts.Pages[route] = folderOf(route)
	}
	site[offlineFile] = fmt.Appendf(nil, "const site = %s;\n%s", toJSON(map[string]any{
		"release": engine.release, "openEnded": handlers.OpenEnded(),
		"files": site.Names(), "pages": slices.Sorted(maps.Values(facts.Pages)),
	}), asset("site/workers/offline.js"))
	for route, html := range pages {
		site[folderOf(route)+"index.html"] = adapt(html, route, facts)
	}
	site["404.html"], site[".nojekyll"] = missingPage(handlers.OpenEnded()), nil
	site[packing.LicencesFile] = packing.Licences(forBrowsers, enginePackage)
	return site
}

func asset(name string) []byte {
	content, err := fs.ReadFile(static.Files(), name)
	if err != nil {
		log.Fatalf("%v: run task generate", err)
	}
	return content
}

func toJSON(value any) string { return string(packing.Must(json.Marshal(value))) }
