// Release packs kernmap for each platform into dist, from the repository's root.
package main

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"

	"kernmap/internal/cmd/packing"
)

const (
	folder       = "dist"
	licencesFile = packing.LicencesFile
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
	if err := release(pack, checksums, *version, strings.Split(*platforms, ",")); err != nil {
		log.Fatal(err)
	}
}

func release(pack packer, checksumsFile, version string, platforms []string) error {
	if version == "" {
		described, err := packing.Output(nil, "git", "describe", "--tags", "--always", "--dirty")
		if err != nil {
			return err
		}
		version = strings.TrimSpace(described)
	}
	stage, err := os.MkdirTemp("", "kernmap-release")
	if err != nil {
		return err
	}
	defer os.RemoveAll(stage)
	var checksums strings.Builder
	for _, platform := range platforms {
		name, archive, err := pack(filepath.Join(stage, platform), version, platform)
		if err != nil {
			return fmt.Errorf("%s: %w", platform, err)
		}
		if err := writeFile(filepath.Join(folder, name), archive); err != nil {
			return err
		}
		fmt.Fprintf(&checksums, "%x  %s\n", sha256.Sum256(archive), name)
		log.Printf("%s/%s  %.1f MB", folder, name, float64(len(archive))/1e6)
	}
	return writeFile(filepath.Join(folder, checksumsFile), []byte(checksums.String()))
}

// A packer fills the empty folder stage with a platform's files, and gives their archive.
type packer func(stage, version, platform string) (name string, archive []byte, err error)

// build compiles the program into a folder, and gives the licences of all that is in it.
func build(folder, version, platform string) (licences []byte, err error) {
	system, arch, _ := strings.Cut(platform, "/")
	program := "kernmap"
	if system == "windows" {
		program += ".exe"
	}
	environment := []string{"CGO_ENABLED=0", "GOOS=" + system, "GOARCH=" + arch}
	if _, err := packing.Output(environment, "go", "build", "-trimpath", "-ldflags", "-s -w -X kernmap/cli.version="+version,
		"-o", filepath.Join(folder, program), "."); err != nil {
		return nil, err
	}
	return thirdPartyLicences(environment)
}
