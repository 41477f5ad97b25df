// Release packs kernmap for each platform into dist, from the repository's root.
package main

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"log"
	"strings"

	"kernmap/internal/cmd/packing"
)

const (
	folder       = "dist"
	allPlatforms = "linux/amd64,linux/arm64,darwin/amd64,darwin/arm64,windows/amd64,windows/arm64"
)

func main() {
	log.SetFlags(0)
	version := flag.String("version", "", "the release's `name` (default: from git describe)")
	platforms := flag.String("platforms", allPlatforms, "the `OS/ARCH` pairs to build")
	wheels := flag.Bool("wheels", false, "pack Python wheels instead of archives")
	flag.Parse()
	pack, checksums := packArchive, "SHA256SUMS"
	if *wheels {
		pack, checksums = packWheel, "SHA256SUMS-wheels"
	}
	if *version == "" {
		*version = strings.TrimSpace(string(packing.Run(nil, nil, "git", "describe", "--tags", "--always", "--dirty")))
	}
	packed := packing.Files{}
	for platform := range strings.SplitSeq(*platforms, ",") {
		name, archive := pack(*version, platform)
		packed[name], packed[checksums] = archive, fmt.Appendf(packed[checksums], "%x  %s\n", sha256.Sum256(archive), name)
		log.Printf("%s/%s  %.1f MB", folder, name, float64(len(archive))/1e6)
	}
	packed.Write(folder)
}

// build gives the program and the licences of all that is in it, each in its folder.
func build(version, platform, programFolder, licencesFolder string) packing.Files {
	system, arch, _ := strings.Cut(platform, "/")
	program := programFolder + "kernmap"
	if system == "windows" {
		program += ".exe"
	}
	environment := []string{"CGO_ENABLED=0", "GOOS=" + system, "GOARCH=" + arch}
	return packing.Files{
		program:                               packing.Build(environment, "-ldflags", "-s -w -X kernmap/cli.version="+version, "."),
		licencesFolder + packing.LicencesFile: packing.Licences(environment, "."),
	}
}
