package main

import (
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// wheelTags gives each platform's tags. The program links no C library, so one file serves glibc and musl.
var wheelTags = map[string][]string{
	"linux/amd64":   {"manylinux_2_17_x86_64", "manylinux2014_x86_64", "musllinux_1_1_x86_64"},
	"linux/arm64":   {"manylinux_2_17_aarch64", "manylinux2014_aarch64", "musllinux_1_1_aarch64"},
	"darwin/amd64":  {"macosx_12_0_x86_64"},
	"darwin/arm64":  {"macosx_12_0_arm64"},
	"windows/amd64": {"win_amd64"},
	"windows/arm64": {"win_arm64"},
}

const wheelMetadata = `Metadata-Version: 2.1
Name: kernmap
Version: %s
Summary: Shows an AMDGPU kernel's kernarg segment as a byte map, with the SGPRs that its arguments land in
Requires-Python: >=3.9
`

// packWheel gives a platform's wheel. The program goes in as a script, so that the command starts no Python.
func packWheel(stage, version, platform string) (name string, archive []byte, err error) {
	tags, known := wheelTags[platform]
	if !known {
		return "", nil, errors.New("no wheel tag is known for it")
	}
	number := pythonVersion(version)
	name = "kernmap-" + number
	info := name + ".dist-info"
	licences, err := build(filepath.Join(stage, name+".data", "scripts"), version, platform)
	if err != nil {
		return "", nil, err
	}
	wheel := "Wheel-Version: 1.0\nGenerator: kernmap\nRoot-Is-Purelib: false\n"
	for _, tag := range tags {
		wheel += "Tag: py3-none-" + tag + "\n"
	}
	err = errors.Join(
		copyFiles(filepath.Join(stage, "kernmap"), "python/kernmap/*.py", "python/kernmap/py.typed"),
		writeFile(filepath.Join(stage, info, "METADATA"), fmt.Appendf(nil, wheelMetadata, number)),
		writeFile(filepath.Join(stage, info, "WHEEL"), []byte(wheel)),
		writeFile(filepath.Join(stage, info, "licenses", licencesFile), licences),
	)
	if err != nil {
		return "", nil, err
	}
	if err := writeRecord(stage, info+"/RECORD"); err != nil {
		return "", nil, err
	}
	archive, err = zipFile(os.DirFS(stage))
	return name + "-py3-none-" + strings.Join(tags, ".") + ".whl", archive, err
}

// writeRecord lists every file of the wheel with its hash, as the format demands.
func writeRecord(stage, path string) error {
	var record []byte
	files := os.DirFS(stage)
	err := fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := fs.ReadFile(files, name)
		hash := sha256.Sum256(content)
		record = fmt.Appendf(record, "%s,sha256=%s,%d\n", name, base64.RawURLEncoding.EncodeToString(hash[:]), len(content))
		return err
	})
	if err != nil {
		return err
	}
	return writeFile(filepath.Join(stage, path), fmt.Appendf(record, "%s,,\n", path))
}

// pythonVersion spells what git describe says as PEP 440 allows: v1.2.0-3-gabc becomes 1.2.0+3.gabc.
func pythonVersion(version string) string {
	number, rest := "0.0.0", version
	if match := regexp.MustCompile(`^v?(\d+(?:\.\d+)+)(?:-(.*))?$`).FindStringSubmatch(version); match != nil {
		number, rest = match[1], match[2]
	}
	words := regexp.MustCompile(`[a-z0-9]+`).FindAllString(strings.ToLower(rest), -1)
	if len(words) == 0 {
		return number
	}
	return number + "+" + strings.Join(words, ".")
}
