package main

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"log"
	"regexp"
	"strings"

	"kernmap/internal/cmd/packing"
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
func packWheel(version, platform string) (name string, archive []byte) {
	tags, known := wheelTags[platform]
	if !known {
		log.Fatalf("no wheel tag is known for %s", platform)
	}
	number := pythonVersion(version)
	name = "kernmap-" + number
	info := name + ".dist-info/"
	files := build(version, platform, name+".data/scripts/", info+"licenses/")
	files.Add("kernmap/", "python/kernmap/*.py", "python/kernmap/py.typed")
	files[info+"METADATA"] = fmt.Appendf(nil, wheelMetadata, number)
	files[info+"WHEEL"] = []byte("Wheel-Version: 1.0\nGenerator: kernmap\nRoot-Is-Purelib: false\n")
	for _, tag := range tags {
		files[info+"WHEEL"] = fmt.Appendf(files[info+"WHEEL"], "Tag: py3-none-%s\n", tag)
	}
	files[info+"RECORD"] = fmt.Appendf(record(files), "%sRECORD,,\n", info)
	return name + "-py3-none-" + strings.Join(tags, ".") + ".whl", zipFile(files)
}

// record lists every file of the wheel with its hash, as the format demands.
func record(files packing.Files) (lines []byte) {
	for _, name := range files.Names() {
		hash := sha256.Sum256(files[name])
		lines = fmt.Appendf(lines, "%s,sha256=%s,%d\n", name, base64.RawURLEncoding.EncodeToString(hash[:]), len(files[name]))
	}
	return lines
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
