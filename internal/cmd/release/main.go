// Release packs kernmap for each platform into dist, from the repository's root.
package main

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

const (
	folder       = "dist"
	allPlatforms = "linux/amd64,linux/arm64,darwin/amd64,darwin/arm64,windows/amd64,windows/arm64"
)

func main() {
	log.SetFlags(0)
	version := flag.String("version", "", "the release's `name` (default: from git describe)")
	platforms := flag.String("platforms", allPlatforms, "the `OS/ARCH` pairs to build")
	flag.Parse()
	if err := release(*version, strings.Split(*platforms, ",")); err != nil {
		log.Fatal(err)
	}
}

func release(version string, platforms []string) error {
	if version == "" {
		described, err := output(nil, "git", "describe", "--tags", "--always", "--dirty")
		if err != nil {
			return err
		}
		version = strings.TrimSpace(described)
	}
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return err
	}
	var checksums strings.Builder
	for _, platform := range platforms {
		name, archive, err := pack(version, platform)
		if err != nil {
			return fmt.Errorf("%s: %w", platform, err)
		}
		if err := os.WriteFile(filepath.Join(folder, name), archive, 0o644); err != nil {
			return err
		}
		fmt.Fprintf(&checksums, "%x  %s\n", sha256.Sum256(archive), name)
		log.Printf("%s/%s  %.1f MB", folder, name, float64(len(archive))/1e6)
	}
	return os.WriteFile(filepath.Join(folder, "SHA256SUMS"), []byte(checksums.String()), 0o644)
}

// pack gives a platform's archive, which unpacks into one folder of the same name.
func pack(version, platform string) (name string, archive []byte, err error) {
	system, arch, _ := strings.Cut(platform, "/")
	program, extension, compress := "kernmap", ".tar.gz", tarball
	if system == "windows" {
		program, extension, compress = "kernmap.exe", ".zip", zipFile
	}
	stage, err := os.MkdirTemp("", "kernmap-release")
	if err != nil {
		return "", nil, err
	}
	defer os.RemoveAll(stage)
	name = "kernmap-" + version + "-" + system + "-" + arch
	root := filepath.Join(stage, name)
	environment := []string{"CGO_ENABLED=0", "GOOS=" + system, "GOARCH=" + arch}
	if _, err := output(environment, "go", "build", "-trimpath", "-ldflags", "-s -w -X kernmap/cli.version="+version,
		"-o", filepath.Join(root, program), "."); err != nil {
		return "", nil, err
	}
	if err := addDocuments(root, environment); err != nil {
		return "", nil, err
	}
	archive, err = compress(os.DirFS(stage))
	return name + extension, archive, err
}

func addDocuments(root string, environment []string) error {
	licences, err := thirdPartyLicences(environment)
	if err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(root, "THIRD-PARTY-LICENSES.txt"), licences, 0o644); err != nil {
		return err
	}
	if err := os.CopyFS(filepath.Join(root, "docs"), os.DirFS("docs")); err != nil {
		return err
	}
	for _, pattern := range []string{"*.md", "LICENSE*"} {
		names, _ := fs.Glob(os.DirFS("."), pattern) // the patterns are well formed
		for _, name := range names {
			text, err := os.ReadFile(name)
			if err != nil {
				return err
			}
			if err := os.WriteFile(filepath.Join(root, name), text, 0o644); err != nil {
				return err
			}
		}
	}
	return nil
}

func output(environment []string, program string, args ...string) (string, error) {
	command := exec.Command(program, args...)
	command.Env, command.Stderr = append(os.Environ(), environment...), os.Stderr
	printed, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("%s %s: %w", program, args[0], err)
	}
	return string(printed), nil
}
